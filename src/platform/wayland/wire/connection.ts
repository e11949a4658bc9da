// libwayland-client is not used: it needs C tables generated for each protocol, and so a compiler at install time.
import { setMaxListeners } from 'node:events';
import { closeSync } from 'node:fs';
import { resolve } from 'node:path';
import { GlasshandError, messageOf } from '../../../base/errors.js';
import { abortable, within } from '../../../base/wait.js';
import { connectTo, peerOf, receive, send, whenReadable, type Watcher } from './libc.js';
import { decodeArguments, encodeMessage, splitMessages, type Message } from './messages.js';
import { protocols, type Interface, type Listeners, type Requests } from './protocols.js';

const deadlineMs = 10_000;
/** Objects from this id on are the compositor's creations. */
const firstServerId = 0xff000000;

/** One object on a connection. */
export class Proxy<I extends Interface> {
  constructor(
    private readonly wire: Wire,
    readonly id: number,
    readonly type: I,
  ) {}

  /** A descriptor among the arguments is closed once it has been sent. */
  send<Name extends keyof Requests<I> & string>(name: Name, ...args: Extract<Requests<I>[Name], unknown[]>): void {
    const requests: Record<string, string> = protocols[this.type].requests;
    this.wire.enqueue(encodeMessage(this.id, Object.keys(requests).indexOf(name), requests[name]!, args));
    if (name === 'destroy' && this.id >= firstServerId) this.wire.forget(this.id);
  }
}

export interface Global {
  name: number;
  type: string;
  version: number;
}

export function socketOf(env: NodeJS.ProcessEnv): string {
  return resolve(env.XDG_RUNTIME_DIR ?? '/', env.WAYLAND_DISPLAY ?? 'wayland-0');
}

/** A connection to a compositor. Requests made in one turn of the event loop reach it together. */
export class Wire {
  readonly globals = new Map<number, Global>();
  /** The compositor's. */
  readonly pid: number;
  private readonly ending = new AbortController();
  private readonly objects = new Map<number, { type: Interface; listeners: object }>();
  private readonly freeIds: number[] = [];
  private nextId = 1;
  private outgoing: { bytes: Buffer; fds: number[] }[] = [];
  private incoming: Buffer = Buffer.alloc(0);
  private readonly incomingFds: number[] = [];
  private readonly watcher: Watcher;
  private readonly display: Proxy<'wl_display'>;
  private readonly registry: Proxy<'wl_registry'>;
  private readonly singletons = new Map<string, unknown>();

  private constructor(private readonly fd: number) {
    setMaxListeners(0, this.ended);
    this.pid = peerOf(fd);
    this.watcher = whenReadable(fd, () => this.guarded(() => this.read()));
    this.display = this.create('wl_display', {
      error: (_object, _code, message) => this.close(`the compositor objected: ${message}`),
      delete_id: (id) => this.objects.delete(id) && this.freeIds.push(id),
    });
    this.registry = this.create('wl_registry', {
      global: (name, type, version) => this.globals.set(name, { name, type, version }),
      global_remove: (name) => this.globals.delete(name),
    });
    this.display.send('get_registry', this.registry);
  }

  static async open(socket: string): Promise<Wire> {
    let wire: Wire;
    try {
      wire = new Wire(connectTo(socket));
    } catch (thrown) {
      throw new GlasshandError(
        'unavailable',
        `The Wayland desktop at ${socket} is out of reach: ${messageOf(thrown)}`,
        {
          hint: 'Check WAYLAND_DISPLAY and XDG_RUNTIME_DIR, or run `glasshand doctor`.',
        },
      );
    }
    await wire.sync();
    return wire;
  }

  get ended(): AbortSignal {
    return this.ending.signal;
  }

  get alive(): boolean {
    return !this.ended.aborted;
  }

  offered(type: string): Global | undefined {
    return [...this.globals.values()].find((global) => global.type === type);
  }

  /** Makes an object of ours. The request that introduces it has to follow before another is made. */
  create<I extends Interface>(type: I, listeners: Listeners<I> = {}): Proxy<I> {
    return this.adopt(this.freeIds.pop() ?? this.nextId++, type, listeners);
  }

  /** Takes up an object that an event has introduced. */
  adopt<I extends Interface>(id: number, type: I, listeners: Listeners<I>): Proxy<I> {
    this.objects.set(id, { type, listeners });
    return new Proxy(this, id, type);
  }

  forget(id: number): void {
    this.objects.delete(id);
  }

  bind<I extends Interface>(global: Global, type: I, version: number, listeners?: Listeners<I>): Proxy<I> {
    const proxy = this.create(type, listeners);
    this.registry.send('bind', global.name, global.type, Math.min(version, global.version), proxy);
    return proxy;
  }

  /** The one binding of a global whose events are of no interest. */
  use<I extends Interface>(type: I, version = 1): Proxy<I> {
    if (!this.singletons.has(type)) this.singletons.set(type, this.bind(this.needed(type), type, version));
    return this.singletons.get(type) as Proxy<I>;
  }

  needed(type: string): Global {
    const global = this.offered(type);
    if (global) return global;
    throw new GlasshandError('unsupported', `This compositor does not offer ${type}`, {
      hint: '`glasshand doctor` lists what works on this desktop.',
    });
  }

  /** Calls `listener` at the point among the events where the compositor has handled every request so far. */
  mark(listener: () => void): void {
    this.display.send('sync', this.create('wl_callback', { done: listener }));
  }

  sync(): Promise<void> {
    return this.answer(new Promise((done) => this.mark(done)));
  }

  /** Waits for something that only an event can settle. A compositor that stays silent counts as lost. */
  answer<T>(work: Promise<T>): Promise<T> {
    return within(deadlineMs, abortable(work, this.ended), () => {
      this.close('the compositor does not answer');
      throw this.ended.reason as Error;
    });
  }

  enqueue(message: { bytes: Buffer; fds: number[] }): void {
    if (!this.alive) message.fds.forEach((fd) => closeSync(fd));
    else if (this.outgoing.push(message) === 1) queueMicrotask(() => this.guarded(() => this.flush()));
  }

  close(why = 'it was closed'): void {
    if (!this.alive) return;
    const hint = 'Try again: it is opened anew. If that fails too, run `glasshand doctor`.';
    this.ending.abort(new GlasshandError('unavailable', `The Wayland connection ended: ${why}`, { hint }));
    this.watcher.close();
    for (const fd of [this.fd, ...this.incomingFds, ...this.outgoing.flatMap(({ fds }) => fds)]) closeSync(fd);
  }

  private guarded(work: () => void): void {
    try {
      if (this.alive) work();
    } catch (thrown) {
      this.close(messageOf(thrown));
    }
  }

  private flush(): void {
    const bytes = Buffer.concat(this.outgoing.map((message) => message.bytes));
    const fds = this.outgoing.flatMap((message) => message.fds);
    const sent = send(this.fd, bytes, fds);
    if (sent > 0) fds.splice(0).forEach((fd) => closeSync(fd));
    this.outgoing = sent < bytes.length ? [{ bytes: bytes.subarray(sent), fds }] : [];
    // A full socket is too rare to be worth a watch of its own.
    if (sent < bytes.length) setTimeout(() => this.guarded(() => this.flush()), 2);
  }

  private read(): void {
    for (let chunk; this.alive && (chunk = receive(this.fd));) {
      if (chunk.bytes.length === 0) return this.close('the compositor has gone');
      this.incomingFds.push(...chunk.fds);
      const { messages, rest } = splitMessages(Buffer.concat([this.incoming, chunk.bytes]));
      this.incoming = rest;
      for (const message of messages) if (this.alive) this.dispatch(message);
    }
  }

  private dispatch({ object, opcode, body }: Message): void {
    const target = this.objects.get(object);
    const event = target && Object.entries<string>(protocols[target.type].events)[opcode];
    if (!event) return;
    const args = decodeArguments(event[1], body, this.incomingFds);
    (target.listeners as Record<string, (...args: unknown[]) => void>)[event[0]]?.(...args);
  }
}
