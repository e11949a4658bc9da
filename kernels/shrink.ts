// Scaling by the mean of the area under each pixel. Shares are 16-bit integers that add up to 256.

/** Blends `count` rows, which start at `from`, into one. */
export function blendRows(from: usize, to: usize, stride: usize, shares: usize, count: usize): void {
  for (let x: usize = 0; x < stride; x += 16) {
    let first = i16x8.splat(128);
    let second = first;
    for (let tap: usize = 0, at = from + x; tap < count; tap++, at += stride) {
      const share = v128.load16_splat(shares + tap * 2);
      first = i16x8.add(first, i16x8.mul(v128.load8x8_u(at), share));
      second = i16x8.add(second, i16x8.mul(v128.load8x8_u(at, 8), share));
    }
    v128.store(to + x, i8x16.narrow_i16x8_u(i16x8.shr_u(first, 8), i16x8.shr_u(second, 8)));
  }
}

const spanPixels: usize = 16;

/**
 * Scales the row `from` to the `width` pixels at `to`. Each of them blends `count` pixels, an even number, from the
 * one that `firsts` names. Most of a screen is the same as the row above, so where `from` is the same as `before`, `to`
 * is taken to be right already. `before` is 0 if there is no such row.
 */
export function blendColumns(
  from: usize,
  before: usize,
  to: usize,
  width: usize,
  firsts: usize,
  shares: usize,
  count: usize,
): void {
  for (let start: usize = 0; start < width; start += spanPixels) {
    const end = min(start + spanPixels, width);
    const left = load<u32>(firsts + start * 4) * 3;
    const right = (usize(load<u32>(firsts + (end - 1) * 4)) + count) * 3;
    if (before && isSame(from + left, before + left, right - left)) continue;
    // Each pixel is stored as four bytes.
    const next = load<u8>(to + end * 3);
    for (let x = start, share = shares + start * count * 2; x < end; x++) {
      let sums = i32x4.splat(128);
      let at = from + load<u32>(firsts + x * 4) * 3;
      for (const stop = share + count * 2; share < stop; share += 4, at += 6) {
        const pair = i8x16.swizzle(v128.load(at), i8x16(0, -1, 3, -1, 1, -1, 4, -1, 2, -1, 5, -1, -1, -1, -1, -1));
        sums = i32x4.add(sums, i32x4.dot_i16x8_s(pair, v128.load32_splat(share)));
      }
      v128.store32_lane(to + x * 3, i8x16.swizzle(sums, i8x16(1, 5, 9, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)), 0);
    }
    store<u8>(to + end * 3, next);
  }
}

function isSame(a: usize, b: usize, length: usize): bool {
  let differences = i8x16.splat(0);
  for (let at: usize = 0; at < length; at += 16) {
    differences = v128.or(differences, v128.xor(v128.load(a + at), v128.load(b + at)));
  }
  return !v128.any_true(differences);
}
