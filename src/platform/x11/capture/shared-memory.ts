import { randomBytes } from 'node:crypto';
import type { XConnection } from '../protocol/connection.js';
import { ifRefused } from '../protocol/core.js';
import { pack, words } from '../protocol/wire.js';

const Shm = { Attach: 1, Detach: 2, GetImage: 4 };
const Ipc = { private: 0, create: 0o1000, remove: 0 };

export interface Segment {
  bytes: Buffer;
  /** Has the server put a picture at the start of `bytes`. `area` is the body of a core GetImage. Gives the reply. */
  getImage(area: Buffer): Promise<Buffer>;
  free(): void;
}

/** Makes memory that the server writes pictures into, or `undefined` where the two cannot share any. */
export type Share = (size: number) => Promise<Segment | undefined>;

export async function loadSharing(x: XConnection, opcode: number): Promise<Share> {
  const { default: koffi } = await import('koffi');
  const libc = koffi.load('libc.so.6');
  const shmget = libc.func('int shmget(int, size_t, int)') as (key: number, size: number, flags: number) => number;
  const shmat = libc.func('void *shmat(int, void *, int)') as (id: number, at: null, flags: number) => unknown;
  const shmctl = libc.func('int shmctl(int, int, void *)') as (id: number, command: number, status: null) => number;
  const shmdt = libc.func('int shmdt(void *)') as (address: unknown) => number;

  return async (size) => {
    const id = shmget(Ipc.private, size, Ipc.create | 0o600);
    if (id < 0) return undefined;
    const address = shmat(id, null, 0);
    // Linux lets the server attach a segment that is marked for removal, so not even kill -9 leaves one behind.
    shmctl(id, Ipc.remove, null);
    if (BigInt.asIntN(64, koffi.address(address)) === -1n) return undefined;
    const name = x.newId();
    const segment: Segment = {
      bytes: Buffer.from(koffi.view(address, size)),
      getImage: (area) => x.request(opcode, Shm.GetImage, area, pack('Bxxx II', 2, name, 0)),
      free() {
        x.send(opcode, Shm.Detach, words(name));
        x.freeId(name);
        shmdt(address);
      },
    };
    x.send(opcode, Shm.Attach, words(name, id, 0));
    // A server in another container may know some other segment by this number.
    const mark = randomBytes(4);
    mark.copy(segment.bytes);
    const reply = await segment.getImage(pack('I hhHH I', x.root, 0, 0, 2, 1, 0xffffffff)).catch(ifRefused);
    if (reply && !mark.equals(segment.bytes.subarray(0, 4))) return segment;
    segment.free();
    return undefined;
  };
}
