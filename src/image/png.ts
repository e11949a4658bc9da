// sharp compresses a whole picture each time. This encoder works in bands, and keeps those that have not changed.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { crc32 } from 'node:zlib';
import type { Size } from '../desktop/geometry.js';
import type { Pixels } from '../desktop/screens.js';
import { batchBytes, workspace } from './kernels.js';

const signature = Buffer.from('\x89PNG\r\n\x1a\n', 'latin1');
const rgb8 = [8, 2, 0, 0, 0];
const zlibHeader = Buffer.from([0x78, 0x01]);
/** An empty deflate block that is marked as the last. */
const lastBlock = Buffer.from([0x03, 0x00]);
const adlerBase = 65_521;

/** Some rows of a picture, deflated apart from the others, so that they can serve again while they stay the same. */
export interface Band {
  packed: Buffer;
  /** The Adler-32 and the length of what was deflated. */
  checksum: number;
  length: number;
}

/** Written here because every capture needs it, and using the image library adds 60 MB to the server. */
export async function encodePng(pixels: Pixels): Promise<Buffer> {
  return pngOf(pixels, await packBands(pixels));
}

/** With the bands of an earlier picture of this size, only those are packed in which a row is marked as `changed`. */
export async function packBands(pixels: Pixels, earlier?: { bands: Band[]; changed: Uint8Array }): Promise<Band[]> {
  const bandRows = Math.ceil(batchBytes / (pixels.width * 3));
  const bands: Band[] = [];
  for (let top = 0; top < pixels.height; top += bandRows) {
    const bottom = Math.min(top + bandRows, pixels.height);
    // A filtered row depends on the one above it.
    if (earlier && !earlier.changed.subarray(Math.max(0, top - 1), bottom).includes(1)) {
      bands.push(earlier.bands[bands.length]!);
    } else {
      bands.push(packBand(pixels, top, bottom));
      await nextTurn();
    }
  }
  return bands;
}

function packBand({ data, width }: Pixels, top: number, bottom: number): Band {
  const stride = width * 3;
  const length = (stride + 1) * (bottom - top);
  const room = 2 * length + 1000;
  const { kernels, memory, at } = workspace({ lines: length, rows: stride + room, matches: room });
  // To PNG's filters, the row above the first is black.
  if (top === 0) memory.fill(0, at.rows, at.rows + stride);
  data.copy(memory, at.rows + (top === 0 ? stride : 0), Math.max(0, top - 1) * stride, bottom * stride);
  kernels.filterRows(at.rows + stride, at.lines, stride, bottom - top);
  const packedLength = kernels.deflate(at.lines, length, stride + 1, at.matches, at.rows);
  const packed = Buffer.from(memory.subarray(at.rows, at.rows + packedLength));
  return { packed, checksum: kernels.adler32(at.lines, length) >>> 0, length };
}

export function pngOf({ width, height }: Size, bands: Band[]): Buffer {
  let [low, high] = [1, 0];
  for (const { checksum, length } of bands) {
    high = (high + (checksum >>> 16) + (length % adlerBase) * (low + adlerBase - 1)) % adlerBase;
    low = (low + (checksum & 0xffff) + adlerBase - 1) % adlerBase;
  }
  const stream = [zlibHeader, ...bands.map(({ packed }) => packed), lastBlock, uint32(high * 0x10000 + low)];
  const header = Buffer.from([...uint32(width), ...uint32(height), ...rgb8]);
  return Buffer.concat([signature, ...chunk('IHDR', [header]), ...chunk('IDAT', stream), ...chunk('IEND', [])]);
}

function chunk(type: string, parts: Buffer[]): Buffer[] {
  const length = parts.reduce((total, part) => total + part.length, 0);
  const checksum = parts.reduce((sum, part) => crc32(part, sum), crc32(type));
  return [uint32(length), Buffer.from(type), ...parts, uint32(checksum)];
}

function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}
