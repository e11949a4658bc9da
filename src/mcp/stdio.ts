import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { createServer, type Served } from './server.js';

/** Well above the limit of a request, so that one past it gets `too_large` and not a closed connection. */
const maxBufferSize = 256 * 2 ** 20;

/** Serves the current and the older protocol revisions. Resolves when the client has gone. */
export function serveOnStdio(session: Served): Promise<void> {
  return new Promise((resolve) => {
    const transport = new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize });
    serveStdio(() => createServer(session), { transport });
    const { onclose } = transport;
    transport.onclose = () => {
      onclose?.();
      resolve();
    };
  });
}
