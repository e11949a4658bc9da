// Measures of where a picture has ink, whatever the colours of ink and paper.
import type { Rect } from '../desktop/geometry.js';
import type { Pixels } from '../desktop/screens.js';

/** From `start` up to, but without, `end`. */
export interface Span {
  start: number;
  end: number;
}

/** A difference in one channel below this is a gradient or noise. */
const faint = 20;

/** The runs of columns of `box` that hold ink. A border or a change of background is level from top to bottom, and is none. */
export function inkColumns(pixels: Pixels, box: Rect): Span[] {
  const top = Math.max(0, box.y - 1);
  const count = Math.min(pixels.height, box.y + box.h + 1) - top;
  const contrasts = Array.from({ length: box.w }, (_, x) =>
    contrast(pixels.data, (top * pixels.width + box.x + x) * 3, pixels.width * 3, count),
  );
  // An underline, or the edge of a field, gives every column the same contrast: look again without the outer rows.
  if (box.h > 6 && contrasts.every((value) => value > faint)) {
    for (let x = 0; x < box.w; x++) {
      contrasts[x] = contrast(pixels.data, (box.y * pixels.width + box.x + x) * 3, pixels.width * 3, box.h - 1);
    }
  }
  return strongRuns(contrasts, box.x);
}

/** Whether not even faint ink is in `box`. */
export function isBlank({ data, width }: Pixels, box: Rect): boolean {
  for (let x = box.x; x < box.x + box.w; x++)
    if (contrast(data, (box.y * width + x) * 3, width * 3, box.h) > faint) return false;
  return true;
}

export function widest(spans: Span[]): Span | undefined {
  return spans.reduce<Span | undefined>((a, b) => (a && a.end - a.start >= b.end - b.start ? a : b), undefined);
}

export function inkRows(pixels: Pixels, box: Rect): Span[] {
  const contrasts = Array.from({ length: box.h }, (_, y) =>
    contrast(pixels.data, ((box.y + y) * pixels.width + box.x) * 3, 3, box.w),
  );
  return strongRuns(contrasts, box.y);
}

/** For each row of `box`, how many edges of strokes it crosses. Borders that run through the whole box do not count. */
export function strokesPerRow(pixels: Pixels, box: Rect): number[] {
  const steps = stepsIn(pixels, box);
  const rules = rulesOf(steps, box, box.h * (box.w > 2 * box.h ? 0.4 : 0.2));
  const strongest = steps.reduce((most, step, index) => (rules[index % box.w] ? most : Math.max(most, step)), 0);
  const least = Math.max(faint, strongest / 4);
  const counts = new Array<number>(box.h).fill(0);
  steps.forEach((step, index) => {
    if (step >= least && !rules[index % box.w]) counts[Math.floor(index / box.w)]!++;
  });
  return counts;
}

/** For each column of `box`, whether an edge runs down all of it. */
export function rulesIn(pixels: Pixels, box: Rect): boolean[] {
  return rulesOf(stepsIn(pixels, box), box, 1);
}

/** One channel of the paper behind some columns of a picture: the median of their rim. */
export function backgroundOf({ data, width, height }: Pixels, { start, end }: Span, channel: number): number {
  const rim: number[] = [];
  const add = (x: number, y: number): number => rim.push(data[(y * width + x) * 3 + channel]!);
  for (let x = start; x < end; x++) for (const y of [0, height - 1]) add(x, y);
  for (let y = 0; y < height; y++) for (const x of [start, end - 1]) add(x, y);
  return Uint8Array.from(rim).sort()[rim.length >> 1]!;
}

export function runsOf(flags: boolean[], offset = 0): Span[] {
  const runs: Span[] = [];
  flags.forEach((flag, index) => {
    if (!flag) return;
    const last = runs.at(-1);
    if (last?.end === offset + index) last.end++;
    else runs.push({ start: offset + index, end: offset + index + 1 });
  });
  return runs;
}

/** How much each pixel of `box` differs from the one to its left. */
function stepsIn({ data, width }: Pixels, box: Rect): Uint8Array {
  const steps = new Uint8Array(box.w * box.h);
  for (let y = 0; y < box.h; y++) {
    for (let x = box.x === 0 ? 1 : 0; x < box.w; x++) {
      const at = ((box.y + y) * width + box.x + x) * 3;
      steps[y * box.w + x] = Math.max(
        Math.abs(data[at]! - data[at - 3]!),
        Math.abs(data[at + 1]! - data[at - 2]!),
        Math.abs(data[at + 2]! - data[at - 1]!),
      );
    }
  }
  return steps;
}

/** A border is as sharp in every row, unlike stems that happen to line up. It may fall `slack` rows short. */
function rulesOf(steps: Uint8Array, { w, h }: Rect, slack: number): boolean[] {
  return Array.from({ length: w }, (_, x) => {
    const middle = steps[(h >> 1) * w + x]!;
    if (h < 12 || middle < faint) return false;
    let unlike = 0;
    for (let y = 0; y < h; y++) if (Math.abs(steps[y * w + x]! - middle) > middle / 5) unlike++;
    return unlike <= slack;
  });
}

/** The widest range of any channel over `count` pixels that lie `step` bytes apart. */
function contrast(data: Buffer, from: number, step: number, count: number): number {
  let widest = 0;
  for (let channel = from; channel < from + 3; channel++) {
    let low = 255;
    let high = 0;
    for (let at = channel, left = count; left > 0; at += step, left--) {
      const value = data[at]!;
      if (value < low) low = value;
      if (value > high) high = value;
    }
    widest = Math.max(widest, high - low);
  }
  return widest;
}

function strongRuns(contrasts: number[], offset: number): Span[] {
  const least = Math.max(faint, contrasts.reduce((a, b) => Math.max(a, b), 0) / 4);
  return runsOf(
    contrasts.map((value) => value >= least),
    offset,
  );
}
