// VNC's protocol (RFC 6143), as far as the control page's viewer needs it.
import type { Readable } from 'node:stream';
import type { Point, Size } from '../desktop/geometry.js';
import type { Pixels } from '../desktop/screens.js';

export type ViewerMessage =
  /** It concerns only the picture. */
  | { kind: 'picture'; bytes: Buffer }
  | { kind: 'key'; keysym: number; down: boolean }
  | { kind: 'pointer'; point: Point; buttons: number };

const types = { pixelFormat: 0, encodings: 2, update: 3, key: 4, pointer: 5, cutText: 6 };
const encodings = { raw: 0, desktopSize: -223, lastPlain: -256, desktopName: -307 };
/** 32 bits a pixel, with red in the first byte. It is also the one that noVNC asks for. */
const pixelFormat = [32, 24, 0, 1, 0, 255, 0, 255, 0, 255, 0, 8, 16, 0, 0, 0];
const noAuthentication = 1;
const mostTextBytes = 2 ** 20;

/** Ends when the viewer leaves, or sends what the page never would. Text for the clipboard is dropped. */
export async function* viewerMessages(viewer: Readable): AsyncGenerator<ViewerMessage> {
  const chunks = viewer[Symbol.asyncIterator]() as AsyncIterator<Buffer, undefined>;
  let buffered = Buffer.alloc(0);
  const read = async (length: number): Promise<Buffer> => {
    while (buffered.length < length) {
      const { value } = await chunks.next();
      if (!value) throw new Error('The viewer has left');
      buffered = Buffer.concat([buffered, value]);
    }
    const bytes = buffered.subarray(0, length);
    buffered = buffered.subarray(length);
    return bytes;
  };
  const picture = (...parts: Buffer[]): ViewerMessage => ({ kind: 'picture', bytes: Buffer.concat(parts) });
  try {
    // Its version, its choice of security, and whether it shares the desktop.
    for (const length of [12, 1, 1]) yield picture(await read(length));
    for (;;) {
      const head = await read(1);
      const [type] = head;
      if (type === types.pixelFormat) yield picture(head, await read(19));
      else if (type === types.update) yield picture(head, await read(9));
      else if (type === types.encodings) yield picture(plainEncodings(await read((await read(3)).readUInt16BE(1) * 4)));
      else if (type === types.key) {
        const body = await read(7);
        yield { kind: 'key', down: body[0] !== 0, keysym: body.readUInt32BE(3) };
      } else if (type === types.pointer) {
        const body = await read(5);
        yield { kind: 'pointer', buttons: body[0]!, point: { x: body.readUInt16BE(1), y: body.readUInt16BE(3) } };
      } else if (type === types.cutText) await read(Math.min((await read(7)).readUInt32BE(3), mostTextBytes));
      else return;
    }
  } catch {
    // However the connection ended, there is nobody left to tell.
  }
}

/** Leaves out the extensions with which the two sides would agree on further kinds of message. */
function plainEncodings(list: Buffer): Buffer {
  const all = Array.from({ length: list.length / 4 }, (_, at) => list.readInt32BE(at * 4));
  const plain = all.filter((encoding) => encoding >= encodings.lastPlain);
  return Buffer.concat([Buffer.from([types.encodings, 0]), shorts(plain.length), ...plain.map(long)]);
}

/** What a server says first, and then to each step of the viewer's handshake. */
export function greetings({ width, height }: Size): Buffer[] {
  const init = Buffer.concat([shorts(width, height), Buffer.from(pixelFormat), long(0)]);
  return [Buffer.from('RFB 003.008\n'), Buffer.from([1, noAuthentication]), long(0), init];
}

/** What a message asks for, if it asks for a picture. */
export function requestIn([type, incremental]: Buffer): 'whole' | 'changes' | undefined {
  return type !== types.update ? undefined : incremental ? 'changes' : 'whole';
}

export function update(rects: Buffer[]): Buffer {
  return Buffer.concat([shorts(0, rects.length), ...rects]);
}

/** The rows from `top` up to `bottom`. */
export function rowsRect({ data, width }: Pixels, top: number, bottom: number): Buffer {
  const body = Buffer.alloc(width * (bottom - top) * 4);
  for (let from = top * width * 3, to = 0; to < body.length; from += 3, to += 4) {
    body[to] = data[from]!;
    body[to + 1] = data[from + 1]!;
    body[to + 2] = data[from + 2]!;
  }
  return Buffer.concat([shorts(0, top, width, bottom - top), long(encodings.raw), body]);
}

export function sizeRect({ width, height }: Size): Buffer {
  return Buffer.concat([shorts(0, 0, width, height), long(encodings.desktopSize)]);
}

export function nameRect(name: string): Buffer {
  return Buffer.concat([
    shorts(0, 0, 0, 0),
    long(encodings.desktopName),
    long(Buffer.byteLength(name)),
    Buffer.from(name),
  ]);
}

function shorts(...values: number[]): Buffer {
  return Buffer.from(values.flatMap((value) => [value >> 8, value & 0xff]));
}

function long(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeInt32BE(value);
  return bytes;
}
