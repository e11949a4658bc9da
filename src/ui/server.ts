import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import {
  createServer,
  STATUS_CODES,
  type IncomingHttpHeaders,
  type IncomingMessage,
  type ServerResponse,
} from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join } from 'node:path';
import type { Duplex } from 'node:stream';
import { errnoOf, GlasshandError } from '../base/errors.js';
import { packageFile } from '../base/folders.js';
import { controlPageTitle, takeOverTitle } from '../safety/apps.js';
import type { Settings } from '../settings/settings.js';
import { Access } from './access.js';
import { Api, Content, type Body } from './api.js';
import { Relay } from './relay.js';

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
  // noVNC hands its JPEG tiles and the pointer's shape to the browser as `data:` addresses.
  "img-src 'self' blob: data:",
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
  private readonly relay = new Relay();
  private readonly server = createServer((request, response) => void this.serve(request, response));
  private port = 0;

  private constructor(settings: Settings, onArmed: () => Promise<unknown>) {
    this.api = new Api(settings, onArmed);
    this.server.on('upgrade', (request, socket, head) => void this.upgrade(request, socket, head));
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
    this.relay.closeAll();
    this.server.close().closeAllConnections();
    await this.api.close();
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [status, answer] = await this.route(request).catch((thrown: unknown): [number, Body] => {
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

  private async route({ method = '', url: target = '', headers }: IncomingMessage): Promise<[number, Body]> {
    if (!isOwn(headers)) return [403, refusal('Only the control page itself may ask this')];
    const url = urlOf(target);
    const file = method === 'GET' && this.files.get(url.pathname);
    if (file) return [200, url.pathname === '/' ? this.filledIn(file) : file];
    const bearer = (headers.authorization ?? '').replace(/^Bearer /, '');
    if (method === 'POST' && url.pathname === '/api/session') {
      const secret = this.access.redeem(bearer);
      if (!secret) return [401, refusal('This link was used already, or has expired')];
      // The earlier tab is locked now, and its views go with it.
      this.relay.closeAll();
      return [200, { secret }];
    }
    if (!this.access.admits(bearer)) return [401, refusal('This needs the secret of a session')];
    return [200, await this.api.answer(method, url)];
  }

  /** A live view. A browser lets a WebSocket set no header but its protocols, so the secret is one of those. */
  private async upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void> {
    socket.on('error', () => socket.destroy());
    const refuse = (status: number): void =>
      void socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`, () =>
        socket.destroy(),
      );
    const secret = /\bsecret\.([\w-]+)/.exec(request.headers['sec-websocket-protocol'] ?? '')?.[1] ?? '';
    if (!isOwn(request.headers)) return refuse(403);
    if (!this.access.admits(secret)) return refuse(401);
    try {
      const { pathname, searchParams: query } = urlOf(request.url ?? '');
      if (pathname !== '/api/view') return refuse(404);
      const desktop = await this.api.servers.view(query.get('desktop') ?? '', query.get('input') === 'true');
      this.relay.open(request, socket, head, desktop);
    } catch (thrown) {
      refuse(statuses[GlasshandError.from(thrown).code] ?? 500);
    }
  }

  private filledIn({ type, bytes }: Content): Content {
    const { preferences } = this.api;
    const values: Record<string, string> = {
      title: controlPageTitle,
      takeOverTitle,
      language: preferences.get('language'),
      theme: preferences.get('theme'),
    };
    return new Content(
      type,
      Buffer.from(bytes.toString().replace(/\{\{(\w+)\}\}/g, (_, name: string) => values[name]!)),
    );
  }
}

/** Another site's name can be made to point at loopback, but it still arrives in Host. A tunnel may change the port. */
function isOwn({ host = '', origin }: IncomingHttpHeaders): boolean {
  return /^(127\.0\.0\.1|localhost)(:\d{1,5})?$/.test(host) && (origin === undefined || origin === `http://${host}`);
}

function urlOf(target: string): URL {
  return new URL(`http://localhost/${target.replace(/^\//, '')}`);
}

function refusal(message: string): Body {
  return { error: { message, hint: 'Run `glasshand ui`, and open the link that it gives.' } };
}

function pageFiles(): Map<string, Content> {
  const folder = packageFile('dist', 'page');
  const files = readdirSync(folder).map((name): [string, Content] => {
    const content = new Content(types[extname(name)]!, readFileSync(join(folder, name)));
    return [name === 'index.html' ? '/' : `/${name}`, content];
  });
  return new Map(files);
}
