// `dbus-native` is not used: its current releases need a newer Node than 20, and this client is only what we call.
import type { Socket } from 'node:net';
import { GlasshandError, hasCode, messageOf } from '../../../base/errors.js';
import { MessageParser, messageTypes, writeMessage, type Content, type Message } from './message.js';
import { Variant } from './signature.js';
import { openSocket } from './socket.js';
import { Writer } from './writer.js';

/** One interface of one remote object. A peer needs no `destination`. */
export interface Target {
  destination?: string;
  path: string;
  interface: string;
}

export interface Call extends Target {
  member: string;
  signature?: string;
  body?: readonly unknown[];
  /** What the body's `h` values are indexes into. Only for an idle connection that has a `SendDescriptors`. */
  descriptors?: number[];
  timeoutMs?: number;
}

/** `sendmsg`, which Node lacks. */
type SendDescriptors = (socket: number, bytes: Buffer, descriptors: number[]) => void;

type Method = (body: unknown[]) => Promise<unknown[]>;

/** A signal has to equal it in every field given. `sender` is a unique name, such as `:1.7`. */
export type Match = Partial<Pick<Message, 'sender' | 'path' | 'interface' | 'member'>>;

interface Pending {
  call: Call;
  deadline: number;
  resolve(body: unknown[]): void;
  reject(error: GlasshandError): void;
}

export const busDaemon: Target = {
  destination: 'org.freedesktop.DBus',
  path: '/org/freedesktop/DBus',
  interface: 'org.freedesktop.DBus',
};

const propertiesInterface = 'org.freedesktop.DBus.Properties';
const defaultTimeoutMs = 3000;
const sweepMs = 50;

/** The name of the error that the other side answered with, if that is what was thrown. */
export function dbusErrorOf(thrown: unknown): string | undefined {
  return hasCode(thrown, 'unsupported') ? (thrown.details.dbusError as string | undefined) : undefined;
}

/**
 * A D-Bus connection. Calls made in one turn go out in one write, and none waits for another. A call fails with
 * `timeout`, with `unavailable` once the connection is lost, or with `unsupported` for an error reply (`dbusErrorOf`).
 */
export class Connection {
  /** Our unique name on a bus. */
  name = '';
  readonly closed: Promise<void>;
  private readonly writer = new Writer();
  private readonly pending = new Map<number, Pending>();
  private readonly listeners = new Set<{ match: Match; listen(signal: Message): void }>();
  private readonly methods = new Map<string, { sender: string; signature: string; run: Method }>();
  private serial = 0;
  private sweeper: NodeJS.Timeout | undefined;
  private lostBecause = 'it was closed';

  static async toBus(address: string, timeoutMs = defaultTimeoutMs, sendmsg?: SendDescriptors): Promise<Connection> {
    const bus = await Connection.toPeer(address, timeoutMs, sendmsg);
    try {
      [bus.name] = await bus.call<[string]>({ ...busDaemon, member: 'Hello', timeoutMs });
      return bus;
    } catch (error) {
      bus.close();
      throw unreachable(error);
    }
  }

  static async toPeer(address: string, timeoutMs = defaultTimeoutMs, sendmsg?: SendDescriptors): Promise<Connection> {
    try {
      return new Connection(await openSocket(address, AbortSignal.timeout(timeoutMs), Boolean(sendmsg)), sendmsg);
    } catch (error) {
      throw unreachable(error);
    }
  }

  private constructor(
    private readonly socket: Socket,
    private readonly sendmsg?: SendDescriptors,
  ) {
    const parser = new MessageParser();
    // A call's deadline keeps the process alive while an answer is due. An idle connection must not.
    socket.unref();
    socket.on('error', (error) => (this.lostBecause = error.message));
    socket.on('data', (chunk: Buffer) => {
      try {
        for (const message of parser.push(chunk)) this.receive(message);
      } catch (error) {
        socket.destroy(error as Error);
      }
    });
    this.closed = new Promise((resolve) => socket.once('close', () => resolve()));
    socket.once('close', () => {
      for (const pending of this.pending.values()) pending.reject(this.lost());
      this.pending.clear();
      this.sweep();
    });
  }

  get alive(): boolean {
    return !this.socket.destroyed;
  }

  /** Gives the values of the reply. */
  call<Reply extends unknown[] = []>(call: Call): Promise<Reply> {
    return new Promise((resolve, reject) => {
      if (!this.alive) throw this.lost();
      const deadline = performance.now() + (call.timeoutMs ?? defaultTimeoutMs);
      this.pending.set(this.send(messageTypes.call, call), { call, deadline, resolve: resolve as never, reject });
      // setImmediate lets in the answers that arrived while this process was itself stalled.
      this.sweeper ??= setInterval(() => setImmediate(() => this.sweep()), sweepMs);
    });
  }

  async get<Value>(target: Target, property: string, timeoutMs?: number): Promise<Value> {
    const call = { member: 'Get', timeoutMs, signature: 'ss', body: [target.interface, property] };
    return (await this.call<[Value]>({ ...target, ...call, interface: propertiesInterface }))[0];
  }

  async set(target: Target, property: string, signature: string, value: unknown): Promise<void> {
    const call = { member: 'Set', signature: 'ssv', body: [target.interface, property, new Variant(signature, value)] };
    await this.call({ ...target, ...call, interface: propertiesInterface });
  }

  /** Hears matching signals from now on, until the function that it gives is called. */
  async subscribe(match: Match, listen: (signal: Message) => void): Promise<() => void> {
    const listener = { match, listen };
    const rule = Object.entries({ type: 'signal', ...match }).map(([key, value]) => `${key}='${value}'`);
    const ask = async (member: string): Promise<unknown> =>
      this.name && this.call({ ...busDaemon, member, signature: 's', body: [rule.join(',')] });
    const stop = (): void => {
      // A rule that stays behind only brings signals that nobody hears.
      if (this.listeners.delete(listener)) ask('RemoveMatch').catch(() => undefined);
    };
    this.listeners.add(listener);
    await ask('AddMatch').catch((error: unknown) => {
      stop();
      throw error;
    });
    return stop;
  }

  /** Answers the calls of that member from that sender alone. `signature` is the reply's. */
  serve({ sender, member }: { sender: string; member: string }, signature: string, run: Method): void {
    this.methods.set(member, { sender, signature, run });
  }

  close(): void {
    this.socket.destroy();
  }

  private send(type: number, content: Content & Pick<Call, 'descriptors'>): number {
    const { descriptors } = content;
    if (this.writer.length === 0) process.nextTick(() => this.socket.write(this.writer.take()));
    this.serial = (this.serial % 0xffffffff) + 1;
    writeMessage(this.writer, type, this.serial, descriptors ? { ...content, unixFds: descriptors.length } : content);
    if (descriptors) {
      const { _handle } = this.socket as Socket & { _handle: { fd: number } };
      this.sendmsg!(_handle.fd, this.writer.take(), descriptors);
    }
    return this.serial;
  }

  private receive(message: Message): void {
    if (message.type === messageTypes.signal) {
      for (const listener of this.listeners) if (matches(listener.match, message)) listener.listen(message);
    } else if (message.type === messageTypes.call) {
      void this.answer(message);
    } else {
      const pending = this.pending.get(message.replySerial!);
      this.pending.delete(message.replySerial!);
      if (message.type === messageTypes.reply) pending?.resolve(message.body);
      else pending?.reject(refused(pending.call, message));
    }
  }

  private async answer({ member, sender, serial, body }: Message): Promise<void> {
    const to = { replySerial: serial, destination: sender };
    const method = this.methods.get(member!);
    // Without an error, the caller would wait.
    if (!method || method.sender !== sender)
      return void this.send(messageTypes.error, { ...to, errorName: 'org.freedesktop.DBus.Error.UnknownMethod' });
    const reply = await method.run(body).catch(() => undefined);
    if (reply) this.send(messageTypes.reply, { ...to, signature: method.signature, body: reply });
    else this.send(messageTypes.error, { ...to, errorName: 'org.freedesktop.DBus.Error.Failed' });
  }

  private sweep(): void {
    const now = performance.now();
    for (const [serial, pending] of this.pending) {
      if (pending.deadline > now) continue;
      this.pending.delete(serial);
      pending.reject(
        new GlasshandError('timeout', `${pending.call.interface}.${pending.call.member} got no answer`, {
          hint: 'The service is busy or frozen. Try again.',
        }),
      );
    }
    if (this.pending.size > 0) return;
    clearInterval(this.sweeper);
    this.sweeper = undefined;
  }

  private lost(): GlasshandError {
    return new GlasshandError('unavailable', `The D-Bus connection was lost: ${this.lostBecause}`, {
      hint: 'Try again: the next call connects anew.',
    });
  }
}

function matches(match: Match, signal: Message): boolean {
  return (Object.keys(match) as (keyof Match)[]).every((key) => match[key] === signal[key]);
}

function refused(call: Call, { errorName, body: [reason] }: Message): GlasshandError {
  const why = typeof reason === 'string' && reason ? reason : errorName;
  return new GlasshandError('unsupported', `${call.interface}.${call.member} was refused: ${why}`, {
    hint: 'Run `glasshand doctor` to see what this desktop offers.',
    dbusError: errorName,
  });
}

function unreachable(cause: unknown): GlasshandError {
  return new GlasshandError('unavailable', `D-Bus cannot be reached: ${messageOf(cause)}`, {
    hint: 'Check that the desktop session has a bus, and that DBUS_SESSION_BUS_ADDRESS names it.',
  });
}
