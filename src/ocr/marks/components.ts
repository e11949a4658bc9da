import type { Rect, Size } from '../../desktop/geometry.js';

/** One byte a pixel: 1 or 0. */
export interface Mask extends Size {
  data: Buffer;
}

export interface Component extends Rect {
  /** How many pixels it has. */
  area: number;
}

/** How many pixels may lie between two parts of one component. */
export interface Gap {
  x: number;
  y: number;
}

/** The connected groups of pixels that have `value`. It joins runs of pixels, of which a screen has far fewer. */
export function componentsOf({ data, width, height }: Mask, value: 0 | 1, gap: Gap): Component[] {
  const [lefts, rights, parents]: [number[], number[], number[]] = [[], [], []];
  const firstOfRow = new Int32Array(height + 1);
  const rootOf = (run: number): number => {
    while (parents[run] !== run) run = parents[run] = parents[parents[run]!]!;
    return run;
  };
  const join = (a: number, b: number): void => void (parents[rootOf(a)] = rootOf(b));

  const addRow = (y: number): void => {
    const row = data.subarray(y * width, (y + 1) * width);
    for (let left = indexIn(row, value, 0); left < width;) {
      const right = indexIn(row, 1 - value, left);
      const run = parents.push(parents.length) - 1;
      lefts.push(left);
      rights.push(right);
      if (run > firstOfRow[y]! && left - rights[run - 1]! <= gap.x) join(run, run - 1);
      left = indexIn(row, value, right);
    }
    firstOfRow[y + 1] = parents.length;
    for (let above = Math.max(0, y - 1 - gap.y); above < y; above++) {
      for (let a = firstOfRow[above]!, b = firstOfRow[y]!; a < firstOfRow[above + 1]! && b < parents.length;) {
        if (lefts[a]! < rights[b]! + gap.x && lefts[b]! < rights[a]! + gap.x) join(b, a);
        if (rights[a]! < rights[b]!) a++;
        else b++;
      }
    }
  };
  for (let y = 0; y < height; y++) addRow(y);

  const components = new Map<number, Component>();
  for (let run = 0, y = 0; run < parents.length; run++) {
    while (run >= firstOfRow[y + 1]!) y++;
    const [left, right, root] = [lefts[run]!, rights[run]!, rootOf(run)];
    let whole = components.get(root);
    if (!whole) components.set(root, (whole = { x: left, y, w: 0, h: 0, area: 0 }));
    whole.w = Math.max(whole.x + whole.w, right) - Math.min(whole.x, left);
    whole.x = Math.min(whole.x, left);
    whole.h = y + 1 - whole.y;
    whole.area += right - left;
  }
  return [...components.values()];
}

/** The row's length if there is none. A call of `indexOf` pays only over a long way. */
function indexIn(row: Buffer, value: number, from: number): number {
  for (const end = Math.min(from + 32, row.length); from < end; from++) if (row[from] === value) return from;
  const found = row.indexOf(value, from);
  return found < 0 ? row.length : found;
}

export function clear({ data, width, height }: Mask, { x, y, w, h }: Rect): void {
  const [left, right] = [Math.max(0, x), Math.min(width, x + w)];
  for (let row = Math.max(0, y); row < Math.min(height, y + h); row++)
    data.fill(0, row * width + left, row * width + right);
}

/** What lies outside the mask is not set. */
export function countSet({ data, width, height }: Mask, { x, y, w, h }: Rect): number {
  let count = 0;
  for (let row = Math.max(0, y); row < Math.min(height, y + h); row++) {
    const end = row * width + Math.min(width, x + w);
    for (let at = row * width + Math.max(0, x); at < end; at++) count += data[at]!;
  }
  return count;
}
