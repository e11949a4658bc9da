import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Size } from '../desktop/geometry.js';
import type { Pixels } from '../desktop/screens.js';
import { batchBytes, workspace } from './kernels.js';

/** For each pixel along one axis of the result: the source pixels under it, and each one's share, out of 256. */
interface Taps {
  first: Int32Array;
  end: Int32Array;
  /** Each pixel has `count` of them, an even number. Those past its `end` are 0. */
  shares: Int16Array;
  count: number;
}

/** Scales down by averaging the area under each pixel, which keeps text crisp. It needs no image library. */
export async function shrink(source: Pixels, size: Size): Promise<Pixels> {
  if (size.width === source.width && size.height === source.height) return source;
  const result = { data: Buffer.allocUnsafe(size.width * size.height * 3), width: size.width, height: size.height };
  await shrinkInto(result, source);
  return result;
}

/**
 * Where `result` holds the scaled form of an earlier picture, `changed` marks the rows in which `source` differs from
 * that, and only what depends on those is worked out. Gives the rows of `result` that were written.
 */
export async function shrinkInto(result: Pixels, source: Pixels, changed?: Uint8Array): Promise<Uint8Array> {
  const [across, down] = [tapsOf(source.width, result.width), tapsOf(source.height, result.height)];
  const isDue = (y: number): boolean => changed?.subarray(down.first[y], down.end[y]).includes(1) ?? true;
  const written = new Uint8Array(result.height).map((_, y) => Number(isDue(y)));
  const batchRows = Math.ceil((2 * batchBytes * result.height) / source.data.length);
  for (let top = written.indexOf(1); top >= 0;) {
    let bottom = top + 1;
    while (bottom < top + batchRows && written[bottom]) bottom++;
    writeRows(result, source, { across, down, top, bottom });
    await nextTurn();
    top = written.indexOf(1, bottom);
  }
  return written;
}

function writeRows(
  result: Pixels,
  source: Pixels,
  { across, down, top, bottom }: { across: Taps; down: Taps; top: number; bottom: number },
): void {
  const stride = source.width * 3;
  const blended = stride + across.count * 3;
  const inputs = {
    rows: source.data.subarray(down.first[top]! * stride, down.end[bottom - 1]! * stride),
    down: down.shares.subarray(top * down.count, bottom * down.count),
    firsts: across.first,
    across: across.shares,
  };
  const { kernels, memory, at } = workspace({
    rows: inputs.rows.byteLength,
    down: inputs.down.byteLength,
    firsts: inputs.firsts.byteLength,
    across: inputs.across.byteLength,
    even: blended,
    odd: blended,
    scaled: result.width * 3,
  });
  for (const [part, { buffer, byteOffset, byteLength }] of Object.entries(inputs)) {
    memory.set(new Uint8Array(buffer, byteOffset, byteLength), at[part as keyof typeof inputs]);
  }
  for (let y = top; y < bottom; y++) {
    const [row, before] = y % 2 ? [at.odd, at.even] : [at.even, at.odd];
    const from = at.rows + (down.first[y]! - down.first[top]!) * stride;
    kernels.blendRows(from, row, stride, at.down + (y - top) * down.count * 2, down.end[y]! - down.first[y]!);
    kernels.blendColumns(row, y > top ? before : 0, at.scaled, result.width, at.firsts, at.across, across.count);
    memory.copy(result.data, y * result.width * 3, at.scaled, at.scaled + result.width * 3);
  }
}

function tapsOf(from: number, to: number): Taps {
  const count = 2 * Math.ceil((Math.ceil(from / to) + 1) / 2);
  const [first, end, shares] = [new Int32Array(to), new Int32Array(to), new Int16Array(to * count)];
  for (let pixel = 0; pixel < to; pixel++) {
    let source = (first[pixel] = Math.floor((pixel * from) / to));
    // Rounding the running total, not each share, makes the shares add up to exactly 256.
    for (let given = 0, tap = pixel * count; given < 256; source++) {
      const covered = Math.min(256, Math.round((256 * ((source + 1) * to - pixel * from)) / from));
      shares[tap++] = covered - given;
      given = covered;
    }
    end[pixel] = source;
  }
  return { first, end, shares, count };
}
