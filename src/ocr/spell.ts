import type { Rect } from '../desktop/geometry.js';
import { isUnspaced } from '../desktop/labels.js';
import type { Pixels } from '../desktop/screens.js';
import { bitmapCharacter } from './bitmap.js';
import { widest, type Span } from './ink.js';
import type { Line } from './lines.js';

/** A character as the network gives it. */
export interface Glyph {
  character: string;
  /** Roughly its middle. */
  x: number;
  chance: number;
  /** The best chance of a space since the glyph before. */
  spaceBefore: number;
  /** The chances that it is an O, and an l. */
  letterO: number;
  letterL: number;
}

/** A glyph with the columns that its ink covers. */
type Placed = Glyph & Span;

/** A line's own measures, in pixels. */
interface Metrics {
  height: number;
  /** From one character to the next. */
  advance: number;
  usualGap: number;
}

const leastConfidence = 0.5;

/** Makes labels of the glyphs in a box. The gaps in the ink say where each character ends, and where spaces were dropped. */
export function spell(glyphs: Glyph[], gaps: Span[], box: Rect, label: Pixels): Line[] {
  const placed = place(glyphs, gaps, box).map((glyph, index) => {
    const seen = bitmapCharacter(label, { ...box, x: glyph.start, w: glyph.end - glyph.start }, glyph.character);
    // A few fonts give their 1 a level serif too.
    const isDigit =
      glyph.letterL < 0.001 ||
      [glyphs[index - 1], glyphs[index + 1]].some((other) => /[02-9]/.test(other?.character ?? ''));
    return seen && !(seen === 'l' && isDigit) ? { ...glyph, character: seen } : glyph;
  });
  const pairs = placed.slice(1).map((after, index) => ({ before: placed[index]!, after }));
  const metrics = {
    height: box.h,
    advance: Math.max(box.h / 2, median(pairs.map(({ before, after }) => after.x - before.x))),
    usualGap: median(pairs.map(({ before, after }) => after.start - before.end)),
  };
  const labels: Placed[][] = [];
  placed.forEach((glyph, index) => {
    const before = placed[index - 1];
    if (!before || partsLabels(before, glyph, metrics)) labels.push([glyph]);
    else if (!partsWords(before, glyph, metrics)) labels.at(-1)!.push(glyph);
    else labels.at(-1)!.push({ ...glyph, character: ' ', start: before.end, end: glyph.start }, glyph);
  });
  const illegible = (rect: Rect): Line => ({ text: '', rect, confidence: 0, edges: [] });
  if (labels.length === 0) return [illegible(box)];
  return labels
    .map((label) => lineOf(label, box))
    .map((line) => (line.confidence >= leastConfidence ? line : illegible(line.rect)));
}

function place(glyphs: Glyph[], gaps: Span[], box: Rect): Placed[] {
  const gapWithin = (from: number, to: number): Span | undefined =>
    widest(gaps.filter(({ start, end }) => start + end > 2 * from && start + end <= 2 * to));
  const inside = (x: number): number => Math.min(box.x + box.w, Math.max(box.x, Math.round(x)));
  const partings = Array.from({ length: glyphs.length + 1 }, (_, index): Span => {
    const [before, after] = [glyphs[index - 1]?.x, glyphs[index]?.x];
    if (before !== undefined && after !== undefined) {
      const middle = inside((before + after) / 2);
      return gapWithin(before, after) ?? { start: middle, end: middle };
    }
    // Ink well beyond the outer glyphs is an icon or a rule.
    const [edge, x] = after === undefined ? [box.x + box.w, before ?? 0] : [box.x, after];
    const beyond = Math.abs(edge - x) > box.h ? gapWithin(Math.min(edge, x), Math.max(edge, x)) : undefined;
    return beyond ?? { start: edge, end: edge };
  });
  return glyphs.map((glyph, index) => {
    const start = Math.min(partings[index]!.end, box.x + box.w - 1);
    const character = narrowed(glyph.character, glyphs[index - 1], glyphs[index + 1]);
    return { ...glyph, character, start, end: Math.max(start + 1, partings[index + 1]!.start) };
  });
}

/** The network likes Chinese punctuation, also in the middle of English. */
function narrowed(character: string, ...neighbours: (Glyph | undefined)[]): string {
  if (neighbours.some((glyph) => /\p{Script=Han}/u.test(glyph?.character ?? ''))) return character;
  return /[\uff01-\uff5e]/.test(character)
    ? character.normalize('NFKC')
    : character.replace(/[“”]/, '"').replace(/[‘’]/, "'");
}

function partsLabels(before: Placed, after: Placed, { height, advance }: Metrics): boolean {
  const gap = after.start - before.end;
  if (/^\p{Script=Han}+$/u.test(before.character + after.character)) return gap > 0.7 * height;
  return /[\p{L}\p{N})]/u.test(before.character) && gap >= Math.max(0.8 * height, 1.7 * advance);
}

function partsWords(before: Placed, after: Placed, { height, advance, usualGap }: Metrics): boolean {
  const gap = after.start - before.end;
  const pair = before.character + after.character;
  if (isUnspaced(before.character) && isUnspaced(after.character)) return /^\p{L}+$/u.test(pair) && gap > 0.45 * height;
  if (/[\u3000-\u303f\uff00-\uff60]/.test(pair)) return false;
  const extra = gap - usualGap;
  if (after.spaceBefore > 0.5) return gap >= 0.1 * height || !/\p{Script=Han}/u.test(pair);
  // Narrow glyphs stand in wide gaps of their own.
  const narrow = (pair.match(/[^\p{L}\p{N}]|[ijlIr1]/gu) ?? []).length;
  const least = after.spaceBefore > 0.02 ? 0.25 + 0.15 * narrow : 0.45 + 0.25 * narrow;
  return extra >= Math.max(2, least * Math.min(advance, 0.8 * height));
}

function lineOf(label: Placed[], box: Rect): Line {
  const x = label[0]!.start;
  const read = label.map(({ character }) => character).join('');
  const glyphs = label.flatMap((glyph) => Array.from({ length: glyph.character.length }, () => glyph));
  return {
    text: read.replace(/\b0(?=[A-Za-z]+\b)/g, (zero, index: number) => (glyphs[index]!.letterO > 0.02 ? 'O' : zero)),
    rect: { ...box, x, w: Math.max(1, label.at(-1)!.end - x) },
    confidence: label.reduce((sum, { chance }) => sum + chance, 0) / label.length,
    edges: glyphs.map(({ start, end }) => [start - x, end - x]),
  };
}

function median(values: number[]): number {
  return values.sort((a, b) => a - b)[(values.length - 1) >> 1] ?? 0;
}
