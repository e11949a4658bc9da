// The `x11` package is not used: its requests hang once the server dies, and it lacks RandR monitors and XkbSetMap.
import type { Socket } from 'node:net';
import { GlasshandError, messageOf } from '../../../base/errors.js';
import { handshake, type Setup } from './handshake.js';
import { Op, XError } from './core.js';
import { pack, PacketReader, padded } from './wire.js';

const answerDeadlineMs = 10_000;

export interface XEvent {
  /** Without the bit that marks an event as sent by a client. */
  code: number;
  /** Of the last request of ours that the server had begun, comparable with what `send` returns. */
  sequence: number;
  /** The whole event, so offsets are the protocol's. */
  bytes: Buffer;
}

export interface Extension {
  opcode: number;
  firstEvent: number;
}

interface Waiter {
  resolve(reply: Buffer): void;
  reject(error: Error): void;
}

/**
 * One connection to an X server. Requests made in one turn go out in one write, so `Promise.all` pipelines them.
 * A request is its opcode, the byte after it (an extension's minor opcode), and its body from offset 4, in parts.
 * Once the server is gone or silent, all that awaits it fails with `unavailable`. Idle, it keeps no process alive.
 */
export class XConnection {
  readonly root: number;
  /** Resolves once the connection has ended, for whatever reason. */
  readonly closed: Promise<void>;
  private failure: GlasshandError | undefined;
  private outgoing: Buffer[] = [];
  private sent = 0;
  private lastAwaited = 0;
  private heard = 0;
  private deadline: NodeJS.Timeout | undefined;
  private idsMade = 0;
  private readonly freeIds: number[] = [];
  private readonly awaited = new Map<number, Waiter>();
  private readonly listeners = new Set<(event: XEvent) => void>();
  private readonly atoms = new Map<string, Promise<number>>();
  private readonly extensions = new Map<string, Promise<Extension | undefined>>();

  /** Opens `env.DISPLAY`, with the cookie from `env.XAUTHORITY`. */
  static async open(env: NodeJS.ProcessEnv): Promise<XConnection> {
    const { socket, setup } = await handshake(env);
    return new XConnection(env.DISPLAY!, setup, socket);
  }

  private constructor(
    readonly display: string,
    readonly setup: Setup,
    private readonly socket: Socket,
  ) {
    this.root = setup.root;
    const reader = new PacketReader((packet) => this.receive(packet));
    socket.on('data', (chunk: Buffer) => {
      try {
        reader.push(chunk);
      } catch (thrown) {
        this.fail(`sent what could not be read (${messageOf(thrown)})`);
      }
    });
    socket.once('end', () => this.fail('went away'));
    this.closed = new Promise((resolve) => socket.once('close', () => resolve(this.fail('went away'))));
    socket.resume().unref();
  }

  get alive(): boolean {
    return !this.failure;
  }

  /** Sends a request that has no reply, and gives its sequence number. Should it fail, nobody is told. */
  send(opcode: number, detail: number, ...body: Buffer[]): number {
    // The wire has 16 bits of a sequence number, so the server must be heard from before they wrap.
    if (this.sent - this.lastAwaited > 30_000) this.sync().catch(() => undefined);
    return this.enqueue(opcode, detail, body);
  }

  /** Sends a request that has a reply. Gives all of it, so offsets are the protocol's, or throws `XError`. */
  request(opcode: number, detail: number, ...body: Buffer[]): Promise<Buffer> {
    return new Promise((resolve, reject) => {
      if (this.failure) return reject(this.failure);
      this.lastAwaited = this.enqueue(opcode, detail, body);
      this.awaited.set(this.lastAwaited, { resolve, reject });
      this.deadline ??= this.startDeadline();
    });
  }

  /** As `send`, but waits until the server has done it, and throws `XError` if it would not. */
  async checked(opcode: number, detail: number, ...body: Buffer[]): Promise<void> {
    await Promise.all([this.request(opcode, detail, ...body), this.sync()]);
  }

  /** Returns once the server has done all that was sent, and the events from before then have been delivered. */
  async sync(): Promise<void> {
    await this.request(Op.GetInputFocus, 0);
  }

  /** Gives the way to stop listening. */
  onEvent(listener: (event: XEvent) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** An id for a new window, pixmap or the like. Hand it to `freeId` after the request that destroys the thing. */
  newId(): number {
    const { idBase, idMask } = this.setup;
    return this.freeIds.pop() ?? idBase + ++this.idsMade * (idMask & -idMask);
  }

  freeId(id: number): void {
    // Events that name it may still be on their way.
    this.sync().then(
      () => this.freeIds.push(id),
      () => undefined,
    );
  }

  atom(name: string): Promise<number> {
    return remembered(this.atoms, name, async () => {
      return (await this.request(Op.InternAtom, 0, ...counted(name))).readUInt32LE(8);
    });
  }

  async atomName(atom: number): Promise<string> {
    const reply = await this.request(Op.GetAtomName, 0, pack('I', atom));
    return reply.toString('latin1', 32, 32 + reply.readUInt16LE(8));
  }

  /** `undefined` where the server lacks it. */
  extension(name: string): Promise<Extension | undefined> {
    return remembered(this.extensions, name, async () => {
      const reply = await this.request(Op.QueryExtension, 0, ...counted(name));
      return reply[8] ? { opcode: reply[9]!, firstEvent: reply[10]! } : undefined;
    });
  }

  /** Lets the server finish what was sent, which it would drop on seeing the connection end. */
  async close(): Promise<void> {
    await this.sync().catch(() => undefined);
    this.fail('was closed');
  }

  private enqueue(opcode: number, detail: number, body: Buffer[]): number {
    const length = body.reduce((sum, part) => sum + part.length, 4);
    if (length > this.setup.maxRequestBytes) throw new RangeError(`An X request of ${length} bytes is too long`);
    if (this.outgoing.length === 0) process.nextTick(() => this.flush());
    this.outgoing.push(pack('BBH', opcode, detail, padded(length) / 4), ...body);
    if (length % 4 !== 0) this.outgoing.push(Buffer.alloc(padded(length) - length));
    return ++this.sent;
  }

  private flush(): void {
    if (!this.failure) this.socket.write(Buffer.concat(this.outgoing));
    this.outgoing = [];
  }

  private receive(bytes: Buffer): void {
    const code = bytes[0]! & 0x7f;
    // KeymapNotify alone has no sequence number.
    if (code !== 11) this.heard += (bytes.readUInt16LE(2) - this.heard) & 0xffff;
    if (code > 1) {
      for (const listener of this.listeners) listener({ code, sequence: this.heard, bytes });
      return;
    }
    for (const [sequence, awaited] of this.awaited) {
      if (sequence > this.heard) break;
      this.awaited.delete(sequence);
      if (sequence === this.heard && code === 0) awaited.reject(new XError(bytes));
      else awaited.resolve(bytes);
    }
    clearTimeout(this.deadline);
    this.deadline = this.awaited.size > 0 ? this.startDeadline() : undefined;
  }

  private startDeadline(): NodeJS.Timeout {
    // setImmediate lets in an answer that arrived while this process was itself stalled.
    const timer: NodeJS.Timeout = setTimeout(
      () => setImmediate(() => this.deadline === timer && this.fail('does not answer')),
      answerDeadlineMs,
    );
    return timer;
  }

  private fail(what: string): void {
    this.failure ??= new GlasshandError('unavailable', `X display ${this.display} ${what}`, {
      hint: 'Try again once the desktop is back: glasshand reconnects by itself.',
    });
    clearTimeout(this.deadline);
    this.socket.destroy();
    for (const awaited of this.awaited.values()) awaited.reject(this.failure);
    this.awaited.clear();
  }
}

function counted(name: string): Buffer[] {
  return [pack('Hxx', name.length), Buffer.from(name, 'latin1')];
}

function remembered<T>(known: Map<string, T>, key: string, make: () => T): T {
  if (!known.has(key)) known.set(key, make());
  return known.get(key)!;
}
