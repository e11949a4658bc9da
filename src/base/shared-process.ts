import { createHash } from 'node:crypto';
import { rmSync } from 'node:fs';
import { connect, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { GlasshandError } from './errors.js';
import { runtimeFolder } from './folders.js';
import { lock } from './lock.js';
import { Caller, respond, type Methods, type Request, type Response } from './rpc.js';
import { spawnSide, type SideOptions } from './side-process.js';
import { poll } from './wait.js';

/** A socket's name never changes, so that a server finds the process that an older release started. */
const socketNames = { 'clipboard-host': 'keeper', 'cli-daemon': 'shell', 'stop-key': 'stop-key' };

/** A connection to a side process that this user's processes share, and that may outlive them all. */
export class SharedProcess<Api extends Methods<Api>> extends Caller<Api> {
  private constructor(
    name: string,
    private readonly socket: Socket,
  ) {
    super(name);
    onMessages<Response>(socket, (response) => this.receive(response));
    socket.unref().once('close', () => this.lost());
  }

  /** Reaches the `src/processes/NAME.ts` that serves `key`, and starts it if none does. Its first argument is its address. */
  static async reach<Api extends Methods<Api>>(
    name: keyof typeof socketNames,
    key: string,
    { args = [], folder = runtimeFolder(), ...options }: SideOptions & { folder?: string } = {},
  ): Promise<SharedProcess<Api>> {
    const id = `${socketNames[name]}-${createHash('sha256').update(`${folder} ${key}`).digest('hex').slice(0, 16)}`;
    const address = process.platform === 'win32' ? `\\\\.\\pipe\\glasshand-${id}` : join(folder, id);
    const start = async (): Promise<Socket | undefined> => {
      spawnSide(name, { ...options, args: [address, ...args] }, false)
        .on('error', () => undefined)
        .unref();
      return poll(() => dial(address), { timeoutMs: 15_000, intervalMs: 10 });
    };
    const release = await lock(address);
    try {
      const socket = (await dial(address)) ?? (await start());
      if (socket) return new SharedProcess(name, socket);
    } finally {
      release();
    }
    throw new GlasshandError('unavailable', `The ${name} process did not start`, { hint: 'Run `glasshand doctor`.' });
  }

  close(): void {
    this.socket.destroy();
  }

  protected send(request: Request): void {
    sendMessage(this.socket, request);
  }

  protected holdOpen(hold: boolean): void {
    this.socket[hold ? 'ref' : 'unref']();
  }
}

export interface SharedService<Api> {
  /** The methods for one connection. The signal aborts when that connection closes. */
  connected(gone: AbortSignal): Api;
  /** Whether it has a reason to stay with nobody connected. */
  needed(): boolean;
  /** How long it stays without one. */
  idleMs: number;
  finish?(): Promise<void> | void;
}

/** The other end. Call `reconsider` when `needed` may have turned false, and `leave` to exit now. */
export function serveShared<Api extends Methods<Api>>(
  service: SharedService<Api>,
): { reconsider: () => void; leave: () => void } {
  const address = process.argv[2]!;
  let connections = 0;
  let timer: NodeJS.Timeout | undefined;
  const leave = (): void => {
    server.close();
    void Promise.resolve(service.finish?.()).finally(() => process.exit());
  };
  const reconsider = (): void => {
    clearTimeout(timer);
    timer = setTimeout(() => connections === 0 && !service.needed() && leave(), service.idleMs);
  };
  const server = createServer((socket) => {
    const gone = new AbortController();
    const api = service.connected(gone.signal);
    connections++;
    onMessages<Request>(socket, (request) => void respond(api, request).then((reply) => sendMessage(socket, reply)));
    socket.once('close', () => {
      gone.abort(new GlasshandError('cancelled', 'The caller went away', { hint: 'Call again.' }));
      connections--;
      reconsider();
    });
  });
  // Whoever started this process holds the lock and found nobody listening, so a file there is a dead one's.
  if (process.platform !== 'win32') rmSync(address, { force: true });
  server.listen(address);
  process.once('SIGTERM', leave);
  timer = setTimeout(reconsider, 5000);
  return { reconsider, leave };
}

function dial(address: string): Promise<Socket | undefined> {
  return new Promise((resolve) => {
    const socket = connect(address, () => resolve(socket)).on('error', () => resolve(undefined));
  });
}

function sendMessage(socket: Socket, message: Request | Response): void {
  const body = serialize(message);
  const length = Buffer.alloc(4);
  length.writeUInt32LE(body.length);
  socket.write(length);
  socket.write(body);
}

function onMessages<Message>(socket: Socket, listener: (message: Message) => void): void {
  let chunks: Buffer[] = [];
  let have = 0;
  let length: number | undefined;
  socket.on('error', () => socket.destroy());
  socket.on('data', (chunk: Buffer) => {
    chunks.push(chunk);
    have += chunk.length;
    for (let need = length ?? 4; have >= need; need = length ?? 4) {
      const all = chunks.length === 1 ? chunks[0]! : Buffer.concat(chunks);
      chunks = [all.subarray(need)];
      have -= need;
      if (length !== undefined) listener(deserialize(all.subarray(0, need)) as Message);
      length = length === undefined ? all.readUInt32LE() : undefined;
    }
  });
}
