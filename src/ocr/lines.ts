import { boundsOf, centerOf, type Point, type Rect } from '../desktop/geometry.js';

/** A piece of text with nothing wider than a space in it: a label, a menu item, a cell, a line of prose. */
export interface Line {
  /** Empty where the pixels look like text, and could not be read. */
  text: string;
  rect: Rect;
  confidence: number;
  /** The left and right edge of each UTF-16 unit of `text`, counted from `rect.x`. */
  edges: [number, number][];
}

/** Text as tools return it. */
export interface Match {
  text: string;
  rect: Rect;
  center: Point;
  confidence: number;
}

export function legible(lines: readonly Line[]): Line[] {
  return lines.filter(({ text }) => text !== '');
}

export function toMatch({ text, rect, confidence }: Omit<Match, 'center'>): Match {
  return { text, rect, center: centerOf(rect), confidence: Math.round(confidence * 100) / 100 };
}

/** Groups what stands side by side: the rows from the top, each from the left. */
export function rowsOf<Item extends { rect: Rect }>(items: readonly Item[]): Item[][] {
  const middle = ({ rect }: Item): number => rect.y + rect.h / 2;
  const rows: Item[][] = [];
  for (const item of items.toSorted((a, b) => middle(a) - middle(b))) {
    const row = rows.at(-1);
    // Beside one high item, two lines are both level with it, and yet one is under the other.
    if (row && isLevel(row[0]!.rect, item.rect) && !row.some(({ rect }) => isUnder(item.rect, rect))) row.push(item);
    else rows.push([item]);
  }
  return rows.map((row) => row.sort((a, b) => a.rect.x - b.rect.x));
}

function isLevel(a: Rect, b: Rect): boolean {
  return Math.min(a.y + a.h, b.y + b.h) - Math.max(a.y, b.y) >= Math.min(a.h, b.h) / 2;
}

function isUnder(a: Rect, b: Rect): boolean {
  return a.x < b.x + b.w && b.x < a.x + a.w && !isLevel(a, b);
}

export function inReadingOrder<Item extends { rect: Rect }>(items: readonly Item[]): Item[] {
  return rowsOf(items).flat();
}

/** Cuts a row where the gap is too wide for one sentence to run across it. */
export function passagesOf<Item extends { rect: Rect }>(row: readonly Item[]): Item[][] {
  const passages: Item[][] = [];
  for (const item of row) {
    const last = passages.at(-1)?.at(-1)?.rect;
    if (last && item.rect.x - last.x - last.w <= 1.5 * boundsOf([last, item.rect]).h) passages.at(-1)!.push(item);
    else passages.push([item]);
  }
  return passages;
}

/** One row a line, with a tab across each wide gap. */
export function textOf(lines: readonly Pick<Line, 'text' | 'rect'>[]): string {
  const sentence = (passage: Pick<Line, 'text'>[]): string => passage.map(({ text }) => text).join(' ');
  return rowsOf(lines)
    .map((row) => passagesOf(row).map(sentence).join('\t'))
    .join('\n');
}
