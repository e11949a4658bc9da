import { randomUUID } from 'node:crypto';
import { GlasshandError, ignoring, messageOf } from '../../../base/errors.js';
import { abortable } from '../../../base/wait.js';
import { boundsOf, sameRect, type Rect } from '../../../desktop/geometry.js';
import type { Screen } from '../../../desktop/screens.js';
import { dbusErrorOf, type Connection, type Target } from '../../linux/dbus/connection.js';
import { Variant } from '../../linux/dbus/signature.js';

const portal = (name: string, path = '/org/freedesktop/portal/desktop'): Target => ({
  destination: 'org.freedesktop.portal.Desktop',
  path,
  interface: `org.freedesktop.portal.${name}`,
});
export const remoteDesktop = portal('RemoteDesktop');
const screenCast = portal('ScreenCast');

const keyboardAndPointer = 1 | 2;
const monitors = 1;
const untilRevoked = 2;
/** The response of a request that the user turned down. Any other failure is 2. */
const cancelled = 1;
/** The bus may have to start the portal first, which in turn starts its back ends. */
const portalStartMs = 30_000;
/** A compositor answers on the thread that paints, which takes its time without a graphics card. */
export const answerMs = 10_000;

type Options = Record<string, Variant>;

interface Results {
  session_handle: string;
  devices?: number;
  streams?: [number, { position?: [number, number]; size?: [number, number] }][];
  restore_token?: string;
}

export interface Stream {
  node: number;
  /** The part of the desktop that it shows. */
  rect: Rect;
}

/** A stream for each screen, one that shows them all, or none. */
export type Sources = 'each' | 'all' | 'none';

function refused(): GlasshandError {
  return new GlasshandError('unavailable', 'The user refused to share the screen', {
    hint: 'Ask the user whether they want to. Another call shows the question again; they should allow remote interaction, pick every screen and press Share.',
  });
}

function failed(step: string): GlasshandError {
  return new GlasshandError('unavailable', `The remote desktop portal failed at ${step}`, {
    hint: 'Unless the user closed its question, the fault is the desktop’s: `journalctl --user -g portal` shows it. Check that PipeWire runs, then `systemctl --user restart xdg-desktop-portal`.',
  });
}

/** The user's leave to see the screens and to send input. It ends with the D-Bus connection at the latest. */
export class PortalSession {
  streams: { node: number; rect?: Rect }[] = [];
  /** Whether input was allowed too. */
  controls = false;
  /** Good for one later session without a question. */
  restoreToken: string | undefined;
  private handle = '';
  private granted = false;
  private sources: Sources = 'each';
  private readonly ending = new AbortController();

  constructor(private readonly bus: Connection) {
    void bus.closed.then(() => this.end('The session bus has gone'));
  }

  get ended(): AbortSignal {
    return this.ending.signal;
  }

  /** Has no deadline once the question is on the screen: the user may take their time. */
  async start(restoreToken: string | undefined, sources: Sources = 'each'): Promise<void> {
    this.sources = sources;
    try {
      const created = await this.request(remoteDesktop, 'CreateSession', '', [], { session_handle_token: token() });
      this.handle = created.session_handle;
      await this.bus.subscribe({ path: this.handle, member: 'Closed' }, () => this.closed());
      // Before version 2, the portal has no tokens for remote control.
      const persists = (await this.bus.get<number>(remoteDesktop, 'version')) >= 2;
      await this.request(remoteDesktop, 'SelectDevices', 'o', [this.handle], {
        types: new Variant('u', keyboardAndPointer),
        ...(persists && { persist_mode: new Variant('u', untilRevoked) }),
        ...(persists && restoreToken && { restore_token: new Variant('s', restoreToken) }),
      });
      const wanted = { types: new Variant('u', monitors), multiple: new Variant('b', sources === 'each') };
      if (sources !== 'none') await this.request(screenCast, 'SelectSources', 'o', [this.handle], wanted);
      this.accept(await this.request(remoteDesktop, 'Start', 'os', [this.handle, ''], {}));
    } catch (thrown) {
      this.close();
      if (!dbusErrorOf(thrown)) throw thrown;
      throw new GlasshandError('unavailable', `The remote desktop portal does not work: ${(thrown as Error).message}`, {
        hint: 'Run `glasshand doctor`.',
      });
    }
  }

  /** `undefined` if that screen is not shared. */
  streamOf(screen: Screen, screens: Screen[]): Stream | undefined {
    const whole = boundsOf(screens.map(({ rect }) => rect));
    const { streams, sources } = this;
    if (streams.length === 1 && (screens.length === 1 || sources === 'all')) return { ...streams[0]!, rect: whole };
    const stream = streams.find(({ rect }) => rect && sameRect(rect, screen.rect));
    return stream && { ...stream, rect: screen.rect };
  }

  /** Calls have to be awaited one by one, because the portal handles each in a thread of its own. */
  async notify(event: string, signature: string, ...values: unknown[]): Promise<void> {
    this.ended.throwIfAborted();
    const call = {
      member: `Notify${event}`,
      signature: `oa{sv}${signature}`,
      body: [this.handle, {}, ...values],
      timeoutMs: answerMs,
    };
    await this.bus.call({ ...remoteDesktop, ...call }).catch((thrown: unknown) => {
      this.end(`The screen is no longer shared: ${messageOf(thrown)}`);
      // What is down is no longer known. The compositor releases it all when the session closes.
      this.close();
      throw this.ended.reason;
    });
  }

  close(): void {
    this.end('Screen sharing has ended');
    // It may have closed already.
    if (this.handle) this.bus.call({ ...portal('Session', this.handle), member: 'Close' }).catch(() => undefined);
  }

  end(why: string): void {
    const hint = 'Ask the user whether they want to go on. Another call asks for their consent again.';
    this.ending.abort(new GlasshandError('unavailable', why, { hint }));
  }

  private closed(): void {
    if (this.granted) return this.end('The user stopped sharing the screen');
    // A refusal or failure closes the session too, and may do so before the answer that tells which it was.
    setTimeout(() => this.ending.abort(failed('Start')), 1000).unref();
  }

  private accept({ devices = 0, streams = [], restore_token }: Results): void {
    this.granted = true;
    this.controls = (devices & keyboardAndPointer) === keyboardAndPointer;
    this.restoreToken = restore_token;
    this.streams = streams.map(([node, { position, size: [w, h] = [0, 0] }]) => ({
      node,
      rect: position && { x: position[0], y: position[1], w, h },
    }));
  }

  /** A portal answers with a signal, on a path that follows from our name and a token that was never used before. */
  private async request(
    target: Target,
    member: string,
    signature: string,
    args: unknown[],
    options: Options,
  ): Promise<Results> {
    const handle_token = token();
    const sender = this.bus.name.slice(1).replaceAll('.', '_');
    const path = `${target.path}/request/${sender}/${handle_token.value as string}`;
    let respond: (body: unknown[]) => void;
    const responded = new Promise<unknown[]>((resolve) => (respond = resolve));
    const stop = await this.bus.subscribe({ path, member: 'Response' }, ({ body }) => respond(body));
    try {
      const body = [...args, { ...options, handle_token }];
      await this.bus.call({ ...target, member, signature: `${signature}a{sv}`, body, timeoutMs: portalStartMs });
      const [outcome, results] = (await abortable(responded, this.ended)) as [number, Results];
      if (outcome === 0) return results;
      throw outcome === cancelled ? refused() : failed(member);
    } finally {
      stop();
    }
  }
}

/** `undefined` where there is no RemoteDesktop portal. */
export function portalVersion(bus: Connection): Promise<number | undefined> {
  return bus.get<number>(remoteDesktop, 'version', answerMs).catch(ignoring('unsupported', 'timeout'));
}

function token(): Variant {
  return new Variant('s', `glasshand_${randomUUID().replaceAll('-', '')}`);
}

export function backEndOf(desktop: string): Target {
  return {
    destination: `org.freedesktop.impl.portal.desktop.${desktop}`,
    path: remoteDesktop.path,
    interface: 'org.freedesktop.impl.portal.RemoteDesktop',
  };
}

/** The portal answers once it has passed our input to its back end, which passes it to the compositor in order. */
export async function backEndCaughtUp(bus: Connection, desktop: string): Promise<void> {
  await bus.get(backEndOf(desktop), 'AvailableDeviceTypes', answerMs).catch(ignoring('unsupported'));
}

/** `name` is a screen saver's interface, and by default also its name on the bus. */
export async function screenSaverActive(bus: Connection, name: string, destination = name): Promise<boolean> {
  const call = { destination, path: `/${name.replaceAll('.', '/')}`, interface: name, member: 'GetActive' };
  const reply = await bus.call<[boolean]>({ ...call, timeoutMs: answerMs }).catch(ignoring('unsupported'));
  return reply?.[0] ?? false;
}
