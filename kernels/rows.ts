export function bgrxToRgb(from: usize, to: usize, pixels: usize): void {
  for (const end = from + pixels * 4; from < end; from += 16, to += 12) {
    const four = v128.load(from);
    v128.store(to, i8x16.shuffle(four, four, 2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, 0, 0, 0, 0));
  }
}

const noFilter: u8 = 0;
const upFilter: u8 = 2;
/** A difference of up to this much between neighbours is grain or a gradient, and no edge. */
const grain: i8 = 12;

/**
 * Writes PNG's scanlines: each row behind the byte that names its filter. The row above the first is at `from - stride`.
 * Windows and text repeat exactly, which shows best unfiltered. In a photo each row is only close to the one above.
 */
export function filterRows(from: usize, to: usize, stride: usize, rows: i32): void {
  for (let row = 0; row < rows; row++, from += stride, to += stride) {
    const photo = isGrainy(from, stride);
    store<u8>(to++, photo ? upFilter : noFilter);
    if (!photo) memory.copy(to, from, stride);
    for (let x: usize = 0; photo && x < stride; x += 16) {
      v128.store(to + x, i8x16.sub(v128.load(from + x), v128.load(from + x - stride)));
    }
  }
}

/** Whether, in samples of a row, many bytes differ slightly from those above them, and also from those beside them. */
function isGrainy(row: usize, stride: usize): bool {
  let grainy = 0;
  let samples = 0;
  for (let at = row; at + 19 <= row + stride; at += 64, samples++) {
    const bytes = v128.load(at);
    const change = i8x16.abs(i8x16.sub(bytes, v128.load(at - stride)));
    const slight = i8x16.lt_u(i8x16.sub(change, i8x16.splat(1)), i8x16.splat(grain));
    if (popcnt(i8x16.bitmask(v128.and(slight, i8x16.ne(bytes, v128.load(at, 3))))) >= 4) grainy++;
  }
  return grainy * 5 > samples;
}
