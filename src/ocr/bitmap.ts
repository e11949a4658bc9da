// In a terminal's bitmap font, l and 1 differ by a pixel or two, which the network overlooks and a rule does not.
import type { Rect } from '../desktop/geometry.js';
import type { Pixels } from '../desktop/screens.js';
import { offsetOf } from '../image/pixels.js';

/** What the character in `box` is, if it is drawn without smoothing and its pixels say otherwise than the network. */
export function bitmapCharacter(label: Pixels, box: Rect, read: string): string | undefined {
  const rows = /[1lI丨,]/.test(read) ? inkOf(label, box) : undefined;
  if (!rows?.length) return undefined;
  const isSymmetric = rows.every((row) => row[0]! + row.at(-1)! === rows[0]![0]! + rows[0]!.at(-1)!);
  // Some fonts draw the full stop as a small cross, which hangs below the line.
  if (read === ',') return isSymmetric && rows.some((row) => row.length > 1) ? '.' : undefined;
  if (rows.length < 7) return undefined;
  const [top, stem] = [rows[0]!, rows[rows.length >> 1]!];
  if (rows.every((row) => row.length === stem.length)) return read === '丨' ? '|' : undefined;
  // The flag of a 1 slopes down from the stem. The serif of an l is level with its top.
  const slopes = rows.slice(1, rows.length >> 1).some((row) => row[0]! < top[0]!);
  if (slopes) return '1';
  return top[0]! < stem[0]! && top.at(-1) === stem.at(-1) ? 'l' : undefined;
}

/** For each row with ink, the columns that have it. `undefined` if there are more than two colours. */
function inkOf(label: Pixels, box: Rect): number[][] | undefined {
  const colourAt = (x: number, y: number): number => label.data.readUIntBE(offsetOf(label, x, y), 3);
  const paper = colourAt(Math.max(0, box.x - 1), box.y);
  const inks = new Set<number>();
  const rows: number[][] = [];
  for (let y = box.y; y < box.y + box.h; y++) {
    const row = Array.from({ length: box.w }, (_, x) => box.x + x).filter((x) => colourAt(x, y) !== paper);
    for (const x of row) inks.add(colourAt(x, y));
    if (row.length > 0) rows.push(row);
  }
  return inks.size === 1 ? rows : undefined;
}
