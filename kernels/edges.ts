const differences = memory.data(32, 16);

/**
 * Lists the pixels of a row that differ by `least` or more, in any channel, from the one to their left or above them.
 * Each is 32 bits: `x << 10 | difference << 2 | above << 1 | left`. The row above is at `row - width * 3`. Gives the count.
 */
export function findEdges(row: usize, width: usize, least: i32, to: usize): usize {
  const stride = width * 3;
  const faint = i8x16.splat(i8(least - 1));
  let out = to;
  for (let first: usize = 1; first < width; first += 5) {
    const at = row + first * 3;
    const bytes = v128.load(at);
    const across = distance(bytes, v128.load(at - 3));
    const down = distance(bytes, v128.load(at - stride));
    if (!v128.any_true(i8x16.sub_sat_u(i8x16.max_u(across, down), faint))) continue;
    v128.store(differences, across);
    v128.store(differences, down, 16);
    for (let x = first, own = differences; x < min(first + 5, width); x++, own += 3) {
      const left = greatestOfThree(own);
      const above = greatestOfThree(own + 16);
      store<u32>(out, (i32(x) << 10) | (max(left, above) << 2) | (i32(above >= least) << 1) | i32(left >= least));
      if (max(left, above) >= least) out += 4;
    }
  }
  return (out - to) / 4;
}

function distance(a: v128, b: v128): v128 {
  return i8x16.sub(i8x16.max_u(a, b), i8x16.min_u(a, b));
}

function greatestOfThree(at: usize): i32 {
  return max(max(i32(load<u8>(at)), i32(load<u8>(at, 1))), i32(load<u8>(at, 2)));
}
