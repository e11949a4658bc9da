// sharp compresses a whole picture each time. This encoder works in bands, and keeps those that have not changed.
import { promisify } from 'node:util';
import { constants, crc32, deflateRaw, deflateRawSync, deflateSync, type ZlibOptions } from 'node:zlib';
import type { Size } from '../desktop/geometry.js';
import type { Pixels } from '../desktop/screens.js';
import { free } from './free.js';

const signature = Buffer.from('\x89PNG\r\n\x1a\n', 'latin1');
const rgb8 = [8, 2, 0, 0, 0];
const zlibHeader = Buffer.from([0x78, 0x01]);
/** An empty deflate block that is marked as the last. */
const lastBlock = Buffer.from([0x03, 0x00]);
const adlerBase = 65_521;
const sampleRows = 12;
const [leastBandRows, mostBands] = [64, 16];

/** A PNG row filter, and the way of deflating that suits it. */
interface Method {
  filter: number;
  zlib: ZlibOptions;
}

/** Windows and text repeat exactly, which deflate finds best in unfiltered pixels. */
const forDrawings: Method = { filter: 0, zlib: { level: 2 } };
/** In a wallpaper nothing repeats, and looking for it takes four times as long. Each row is close to the one above. */
const forPhotos: Method = { filter: 2, zlib: { strategy: constants.Z_HUFFMAN_ONLY } };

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
export function packBands(pixels: Pixels, earlier?: { bands: Band[]; changed: Uint8Array }): Promise<Band[]> {
  const bandRows = Math.max(leastBandRows, Math.ceil(pixels.height / mostBands));
  let method: Method | undefined;
  const pack = async (index: number): Promise<Band> => {
    const [top, bottom] = [index * bandRows, Math.min((index + 1) * bandRows, pixels.height)];
    // A filtered row depends on the one above it.
    if (earlier && !earlier.changed.subarray(Math.max(0, top - 1), bottom).includes(1)) return earlier.bands[index]!;
    method ??= methodFor(pixels);
    const rows = scanlines(pixels, method, { top, bottom, step: 1 });
    const { length } = rows;
    // Each chunk of output is a trip through the event loop, which may be busy scaling the same picture.
    const options = { ...method.zlib, finishFlush: constants.Z_SYNC_FLUSH, chunkSize: 1024 + (length >> 3) };
    const packing = promisify(deflateRaw)(rows, options);
    const checksum = adler32(rows);
    const packed = Buffer.from(await packing);
    free(rows);
    return { packed, checksum, length };
  };
  return Promise.all(Array.from({ length: Math.ceil(pixels.height / bandRows) }, (_, index) => pack(index)));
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

/** Node offers no Adler-32, but it ends every zlib stream, and a stream without compression is hardly more than a copy. */
function adler32(bytes: Buffer): number {
  const stored = deflateSync(bytes, { level: 0, memLevel: 1, chunkSize: 1024 + bytes.length + (bytes.length >> 6) });
  const checksum = stored.readUInt32BE(stored.length - 4);
  free(Buffer.from(stored.buffer));
  return checksum;
}

function methodFor(pixels: Pixels): Method {
  if (pixels.height < sampleRows * 8) return forDrawings;
  const ratio = (method: Method): number => {
    const sample = scanlines(pixels, method, {
      top: 0,
      bottom: pixels.height,
      step: Math.ceil(pixels.height / sampleRows),
    });
    return deflateRawSync(sample, method.zlib).length / sample.length;
  };
  // Rows taken singly hide what a drawing repeats downwards, so a narrow lead for the other method means nothing.
  const asDrawing = ratio(forDrawings);
  return asDrawing > 0.25 && ratio(forPhotos) < asDrawing + (asDrawing > 0.5 ? 0.05 : -0.05) ? forPhotos : forDrawings;
}

/** Every `step`th row, filtered, each behind the byte that names its filter. */
function scanlines(
  { data, width }: Pixels,
  { filter }: Method,
  { top, bottom, step }: Record<'top' | 'bottom' | 'step', number>,
): Buffer {
  const stride = width * 3;
  const rows = Buffer.allocUnsafe((stride + 1) * Math.ceil((bottom - top) / step));
  for (let y = top, out = 0; y < bottom; y += step, out += stride) {
    rows[out++] = filter;
    if (filter === 0 || y === 0) data.copy(rows, out, y * stride, (y + 1) * stride);
    else for (let x = 0, at = y * stride; x < stride; x++, at++) rows[out + x] = data[at]! - data[at - stride]!;
  }
  return rows;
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
