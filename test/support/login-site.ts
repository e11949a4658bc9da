// A site whose login lasts as long as a session cookie does.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

const style = `<meta charset="utf-8"><style>body { font: 20px sans-serif; margin: 60px } input, button { font: inherit }</style>`;
const form = `<title>Sign in</title><form method="post"><p><label>User <input name="user"></label>
  <p><label>Password <input name="password" type="password"></label><p><button>Sign in</button></form>`;

/** `attempts` fills with the forms that were sent. */
export async function startLoginSite(password: string) {
  const cookie = `session=${randomUUID()}`;
  const attempts: Record<string, string>[] = [];
  const server = createServer(async (request, response) => {
    if (request.method === 'POST') {
      attempts.push(Object.fromEntries(new URLSearchParams(await text(request))));
      if (attempts.at(-1)!.password === password) response.setHeader('set-cookie', `${cookie}; HttpOnly`);
      return void response.writeHead(303, { location: '/' }).end();
    }
    response.writeHead(200, { 'content-type': 'text/html', 'cache-control': 'no-store' });
    response.end(style + (request.headers.cookie === cookie ? '<title>Account</title><h1>Balance 4711</h1>' : form));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`, attempts, close: () => server.close() };
}
