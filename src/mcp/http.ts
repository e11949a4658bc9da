import { createHash, randomUUID, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer as createHttpServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import { localhostHostValidation, localhostOriginValidation, toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { GlasshandError, messageOf } from '../base/errors.js';
import type { Session } from '../runtime/session.js';
import { createServer, type Cancellations } from './server.js';

/** Above the limit of a request, so that one just past it gets `too_large` like anywhere else. */
const maxRequestBodySize = 16 * 2 ** 20;

/** Set by us on each request, for the handler. */
const clientHeader = 'x-glasshand-client';

/**
 * Streamable HTTP at `/mcp` on loopback, for the current and the older protocol revisions. Gives its URL.
 * `peerOf` tells apart the programs that connect, for the requests that carry no session id.
 */
export async function serveOnHttp(
  session: Session,
  port: number,
  token: string,
  peerOf: (socket: Socket) => Promise<unknown>,
): Promise<string> {
  const cancellations: Cancellations = new Map();
  const served = { settings: session.caller.settings, call: session.call.bind(session) };
  const handler = createMcpHandler(
    ({ requestInfo }) => createServer(served, { cancellations, client: requestInfo?.headers.get(clientHeader) ?? '' }),
    { maxRequestBodySize },
  );

  const respond = toNodeHandler(handler, { maxRequestBodySize });
  // A web page can reach loopback, under its own name too. Its Host or its Origin header tells it from a client.
  const checks = [localhostHostValidation(), localhostOriginValidation(), tokenValidation(token)];

  const server = createHttpServer((request, response) => {
    if (!checks.every((passes) => passes(request, response))) return;
    if (request.url?.split('?')[0] !== '/mcp') return refuse(response, 404, 'The server is at /mcp');
    // Older clients send this back with each request. It says which of them is calling, and never expires.
    const sessionId = request.headers['mcp-session-id'];
    response.setHeader('mcp-session-id', sessionId ?? randomUUID());
    const identified = async (): Promise<void> => {
      const name = new URL(request.url!, 'http://localhost').searchParams.get('client');
      request.headers[clientHeader] = digest(
        JSON.stringify([name ?? sessionId ?? (await peerOf(request.socket))]),
      ).toString('hex');
      await respond(request, response);
    };
    identified().catch(() => response.destroy());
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
  return ({ headers }, response) => {
    const given = /^Bearer +(.+)$/i.exec(headers.authorization ?? '')?.[1] ?? '';
    if (timingSafeEqual(digest(given), digest(token))) return true;
    refuse(response.setHeader('www-authenticate', 'Bearer'), 401, 'Send the token as "Authorization: Bearer TOKEN"');
    return false;
  };
}

function digest(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}

function refuse(response: ServerResponse, status: number, message: string): void {
  response.writeHead(status, { 'content-type': 'application/json' });
  response.end(JSON.stringify({ jsonrpc: '2.0', id: null, error: { code: -32000, message } }));
}
