import { createHash, randomUUID, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer as createHttpServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { localhostHostValidation, localhostOriginValidation, toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { GlasshandError, messageOf } from '../base/errors.js';
import type { Session } from '../runtime/session.js';
import { createServer, type Cancellations } from './server.js';

/** Above the limit of a request, so that one just past it gets `too_large` like anywhere else. */
const maxRequestBodySize = 16 * 2 ** 20;

/** Streamable HTTP at `/mcp` on loopback, for the current and the older protocol revisions. Gives its URL. */
export async function serveOnHttp(session: Session, port: number, token: string): Promise<string> {
  const cancellations: Cancellations = new Map();
  const handler = createMcpHandler(
    ({ requestInfo }) =>
      createServer(session, { cancellations, client: requestInfo?.headers.get('mcp-session-id') ?? '' }),
    { maxRequestBodySize },
  );

  const respond = toNodeHandler(handler, { maxRequestBodySize });
  // A web page can reach loopback, under its own name too. Its Host or its Origin header tells it from a client.
  const checks = [localhostHostValidation(), localhostOriginValidation(), tokenValidation(token)];

  const server = createHttpServer((request, response) => {
    if (!checks.every((passes) => passes(request, response))) return;
    if (request.url?.split('?')[0] !== '/mcp') return refuse(response, 404, 'The server is at /mcp');
    // Older clients send this back with each request. It holds no state: it only says whose call a cancellation means.
    response.setHeader('mcp-session-id', request.headers['mcp-session-id'] ?? randomUUID());
    respond(request, response).catch(() => response.destroy());
  });
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
  } catch (thrown) {
    throw new GlasshandError('unavailable', `Port ${port} cannot be used: ${messageOf(thrown)}`, {
      hint: 'Choose another with --http, or 0 for any free one.',
    });
  }
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`;
}

function tokenValidation(token: string): (request: IncomingMessage, response: ServerResponse) => boolean {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return ({ headers }, response) => {
    const given = /^Bearer +(.+)$/i.exec(headers.authorization ?? '')?.[1] ?? '';
    if (timingSafeEqual(digest(given), digest(token))) return true;
    refuse(response.setHeader('www-authenticate', 'Bearer'), 401, 'Send the token as "Authorization: Bearer TOKEN"');
    return false;
  };
}

function refuse(response: ServerResponse, status: number, message: string): void {
  response.writeHead(status, { 'content-type': 'application/json' });
  response.end(JSON.stringify({ jsonrpc: '2.0', id: null, error: { code: -32000, message } }));
}
