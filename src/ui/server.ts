import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join } from 'node:path';
import { errnoOf, GlasshandError } from '../base/errors.js';
import { packageFile } from '../base/folders.js';
import { controlPageTitle } from '../safety/apps.js';
import type { Settings } from '../settings/settings.js';
import { Access } from './access.js';
import { Api, Content, type Answer } from './api.js';

const types: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.svg': 'image/svg+xml',
};

const pagePolicy = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "connect-src 'self'",
  "img-src 'self' blob:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  // With this, no string can become markup, whatever a script does.
  "require-trusted-types-for 'script'",
].join('; ');

/** Any other answer, shown in the page's tab, would lack the title that keeps agents out and yet reach the secret. */
const otherPolicy = "default-src 'none'; frame-ancestors 'none'; sandbox";

const statuses: Record<string, number> = { invalid_argument: 400, not_found: 404 };

/** The control page's server, on loopback. */
export class ControlPage {
  private readonly access = new Access();
  private readonly files = pageFiles();
  private readonly api;
  private readonly server = createServer((request, response) => void this.serve(request, response));
  private port = 0;

  private constructor(settings: Settings, onArmed: () => Promise<unknown>) {
    this.api = new Api(settings, onArmed);
  }

  /** Port 0 is any free one. */
  static async start(settings: Settings, port: number, onArmed: () => Promise<unknown>): Promise<ControlPage> {
    const page = new ControlPage(settings, onArmed);
    await once(page.server.listen(port, '127.0.0.1'), 'listening').catch((thrown: unknown) => {
      throw new GlasshandError('unavailable', `Port ${port} cannot be used (${errnoOf(thrown)})`, {
        hint: 'Choose another with --port, or leave that out.',
      });
    });
    page.port = (page.server.address() as AddressInfo).port;
    return page;
  }

  /** A link that works once. Its token is in the fragment, which a browser neither sends nor passes on. */
  newLink(): string {
    return `http://127.0.0.1:${this.port}/#${this.access.invite()}`;
  }

  get linkUnused(): boolean {
    return this.access.invitationOpen;
  }

  async close(): Promise<void> {
    this.server.close().closeAllConnections();
    await this.api.close();
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [status, answer] = await this.route(request).catch((thrown: unknown): [number, Answer] => {
      const error = GlasshandError.from(thrown);
      return [statuses[error.code] ?? 500, { error }];
    });
    const { type, bytes } =
      answer instanceof Content ? answer : new Content('application/json', Buffer.from(JSON.stringify(answer)));
    response.writeHead(status, {
      'Content-Type': type,
      'Content-Length': bytes.length,
      'Content-Security-Policy': type === types['.html'] ? pagePolicy : otherPolicy,
      // A deleted shot must not live on in the browser's cache.
      'Cache-Control': 'no-store',
      'Cross-Origin-Opener-Policy': 'same-origin',
      'Cross-Origin-Resource-Policy': 'same-origin',
      'Referrer-Policy': 'same-origin',
      'X-Content-Type-Options': 'nosniff',
    });
    response.end(bytes);
  }

  private async route({ method = '', url: target = '', headers }: IncomingMessage): Promise<[number, Answer]> {
    const { host = '', origin, authorization = '' } = headers;
    // Another site's name can be made to point at loopback, but it still arrives in Host. A tunnel may change the port.
    if (!/^(127\.0\.0\.1|localhost)(:\d{1,5})?$/.test(host) || (origin !== undefined && origin !== `http://${host}`)) {
      return [403, refusal('Only the control page itself may ask this')];
    }
    const url = new URL(`http://localhost/${target.replace(/^\//, '')}`);
    const file = method === 'GET' && this.files.get(url.pathname);
    if (file) return [200, file];
    const bearer = authorization.replace(/^Bearer /, '');
    if (method === 'POST' && url.pathname === '/api/session') {
      const secret = this.access.redeem(bearer);
      return secret ? [200, { secret }] : [401, refusal('This link was used already, or has expired')];
    }
    if (!this.access.admits(bearer)) return [401, refusal('This needs the secret of a session')];
    return [200, await this.api.answer(method, url)];
  }
}

function refusal(message: string): Answer {
  return { error: { message, hint: 'Run `glasshand ui`, and open the link that it gives.' } };
}

function pageFiles(): Map<string, Content> {
  const folder = packageFile('dist', 'page');
  const files = readdirSync(folder).map((name): [string, Content] => {
    const text = readFileSync(join(folder, name), 'utf8').replace('{{title}}', controlPageTitle);
    return [name === 'index.html' ? '/' : `/${name}`, new Content(types[extname(name)]!, Buffer.from(text))];
  });
  return new Map(files);
}
