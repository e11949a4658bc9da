import { once } from 'node:events';
import { closeSync } from 'node:fs';
import { connect, Socket } from 'node:net';
import { unescape } from 'node:querystring';

/** Connects to the first local socket of a D-Bus address that takes the call, and authenticates as this user. */
export async function openSocket(address: string, signal: AbortSignal, descriptors = false): Promise<Socket> {
  let failure: unknown = new Error('it names no local socket');
  for (const entry of address.split(';')) {
    const [, kind, name] = /^unix:(?:.*,)?(path|abstract)=([^,]+)/.exec(entry) ?? [];
    if (!name) continue;
    let socket: Socket | undefined;
    try {
      socket = kind === 'path' ? connect({ path: unescape(name) }) : await connectAbstract(unescape(name));
      await authenticate(socket, signal, descriptors);
      return socket;
    } catch (error) {
      socket?.destroy();
      failure = signal.aborted ? new Error('it does not answer') : error;
    }
  }
  throw failure;
}

async function authenticate(socket: Socket, signal: AbortSignal, descriptors: boolean): Promise<void> {
  const hangUp = (): void => void socket.destroy(new Error('it hung up'));
  socket.once('end', hangUp);
  async function ask(command: string): Promise<string> {
    socket.write(`${command}\r\n`);
    let answer = '';
    while (!answer.endsWith('\r\n')) answer += String((await once(socket, 'data', { signal }))[0]);
    return answer;
  }
  const user = Buffer.from(String(process.geteuid?.())).toString('hex');
  if (!(await ask(`\0AUTH EXTERNAL ${user}`)).startsWith('OK ')) throw new Error('it does not let this user in');
  if (descriptors) await ask('NEGOTIATE_UNIX_FD');
  socket.off('end', hangUp).write('BEGIN\r\n');
}

/** Node 20 pads an abstract name with zeros, which makes it another name. */
async function connectAbstract(name: string): Promise<Socket> {
  const { default: koffi } = await import('koffi');
  const libc = koffi.load(null);
  const [unix, stream, nonBlocking, closeOnExec] = [1, 1, 0o4000, 0o2000000];
  const fd = libc.func('int socket(int, int, int)')(unix, stream | nonBlocking | closeOnExec, 0) as number;
  const address = Buffer.concat([Buffer.from(Uint16Array.of(unix).buffer), Buffer.from(`\0${name}`)]);
  if (libc.func('int connect(int, const void *, uint32_t)')(fd, address, address.length) === 0) {
    return new Socket({ fd });
  }
  if (fd >= 0) closeSync(fd);
  throw new Error('nothing listens there');
}
