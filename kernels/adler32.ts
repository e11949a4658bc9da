const base: u64 = 65521;
/** The 32-bit lanes cannot overflow within this many bytes. */
const blockBytes: usize = 4096;
const constants = memory.data<i16>([1, 1, 1, 1, 1, 1, 1, 1, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1]);

export function adler32(start: usize, length: usize): u32 {
  // V8 would build a constant vector anew in each round of the loop.
  const ones = v128.load(constants);
  const firstWeights = v128.load(constants, 16);
  const secondWeights = v128.load(constants, 32);
  const end = start + length;
  let low: u64 = 1;
  let high: u64 = 0;
  let at = start;
  while (end - at >= 16) {
    const size = min(blockBytes, (end - at) & ~15);
    let sums = i32x4.splat(0);
    let earlierSums = i32x4.splat(0);
    let weighted = i32x4.splat(0);
    for (const stop = at + size; at < stop; at += 16) {
      const first = v128.load8x8_u(at);
      const second = v128.load8x8_u(at, 8);
      earlierSums = i32x4.add(earlierSums, sums);
      sums = i32x4.add(sums, i32x4.dot_i16x8_s(i16x8.add(first, second), ones));
      weighted = i32x4.add(weighted, i32x4.dot_i16x8_s(first, firstWeights));
      weighted = i32x4.add(weighted, i32x4.dot_i16x8_s(second, secondWeights));
    }
    high = (high + low * size + 16 * total(earlierSums) + total(weighted)) % base;
    low = (low + total(sums)) % base;
  }
  for (; at < end; at++) {
    low = (low + load<u8>(at)) % base;
    high = (high + low) % base;
  }
  return u32((high << 16) | low);
}

function total(lanes: v128): u64 {
  const pairs = i64x2.add(i64x2.extend_low_i32x4_u(lanes), i64x2.extend_high_i32x4_u(lanes));
  return i64x2.extract_lane(pairs, 0) + i64x2.extract_lane(pairs, 1);
}
