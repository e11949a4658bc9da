// On a screen, the same letter has the same pixels. Once the network has read a few lines of a page, most words consist
// of shapes that it has named already, and need not be shown to it.
import type { Rect } from '../desktop/geometry.js';
import type { Pixels } from '../desktop/screens.js';
import { crop } from '../image/pixels.js';
import { isBlank, type Span } from './ink.js';
import type { Line } from './lines.js';
import type { Glyph } from './spell.js';

/** What is known of the gap on one side of a shape, in pixels. */
interface Side {
  widestInWord: number;
  narrowestSpace: number;
}

/** The ink between two gaps: a letter, or several that touch. */
interface Shape {
  /** How often it was read as each text. */
  votes: Map<string, number>;
  before: Side;
  after: Side;
}

type Gap = 'space' | 'in word';

/** A shape in a line. */
export type Blot = Span & { shape: Shape };

/** Its span reaches to the middle of the spaces around it. It has `glyphs` if they are known. */
export type Word = Span & { glyphs?: Glyph[] };

/** A shape is known once it has been read alike this often, and `majority` times as often as in all other ways. */
const [leastVotes, majority] = [2, 4];
/** For every letter of a word. One reading that is certain is enough. */
const [leastChance, certainChance] = [0.9, 0.99];
/** Many fonts draw l and I alike, so only a small letter before it says that a known shape is an l. */
const needsContext = /(?<![a-z])l|I/;

/** The shapes of one picture. */
export class Typeface {
  private readonly shapes = new Map<string, Shape>();

  blotsOf(label: Pixels, box: Rect, ink: readonly Span[]): Blot[] {
    return ink.map(({ start, end }) => {
      const key = `${box.h} ${crop(label, { ...box, x: start, w: end - start }).data.toString('latin1')}`;
      const side = (): Side => ({ widestInWord: 0, narrowestSpace: Infinity });
      if (!this.shapes.has(key)) this.shapes.set(key, { votes: new Map(), before: side(), after: side() });
      return { start, end, shape: this.shapes.get(key)! };
    });
  }
}

/** Cuts a line at the gaps that are known to be spaces. */
export function wordsOf(label: Pixels, box: Rect, blots: readonly Blot[]): Word[] {
  const words: Word[] = [];
  const space = leastSpace(blots);
  let [first, start, sure] = [0, 0, true];
  blots.forEach((blot, index) => {
    const next = blots[index + 1];
    // Text in a faint colour is in no blot. Next to a blot, a column is the blur of its edge.
    const empty = !next || isBlank(label, { ...box, x: blot.end + 1, w: next.start - blot.end - 2 });
    const gap = !next ? 'space' : empty ? kindOfGap(blot, next, space) : undefined;
    if (!gap) sure = false;
    if (gap !== 'space') return;
    const end = next ? (blot.end + next.start) >> 1 : label.width;
    const outer = [
      { ...box, w: first > 0 ? 0 : blots[0]!.start - 1 - box.x },
      { ...box, x: blot.end + 1, w: next ? 0 : box.x + box.w - blot.end - 1 },
    ];
    sure &&= outer.every((part) => isBlank(label, part));
    words.push({ start, end, glyphs: sure ? glyphsOf(blots.slice(first, index + 1)) : undefined });
    [first, start, sure] = [index + 1, end, true];
  });
  return words;
}

/** From this width on a gap is a space: as wide as one of the line's known spaces, and well clear of its gaps in words. */
function leastSpace(blots: readonly Blot[]): number {
  const widthsOf = (kind: Gap): number[] =>
    blots
      .slice(1)
      .flatMap((right, at) => (kindOfGap(blots[at]!, right) === kind ? [right.start - blots[at]!.end] : []))
      .sort((a, b) => a - b);
  const [spaces, inWords] = [widthsOf('space'), widthsOf('in word')];
  return spaces.length >= 3 && inWords.length >= 10 ? Math.max(spaces[0]!, inWords.at(-1)! + 2) : Infinity;
}

function kindOfGap(left: Blot, right: Blot, leastSpace = Infinity): Gap | undefined {
  const [gap, sides] = [right.start - left.end, [left.shape.after, right.shape.before]];
  const inWord = sides.some(({ widestInWord }) => gap <= widestInWord);
  // Digits, marks and narrow letters stand in wide gaps of their own, as in 11.
  const byWidth =
    gap >= leastSpace &&
    (/[a-hkm-z]$/.test(agreedText(left.shape) ?? '') || /^[a-hkm-z]/.test(agreedText(right.shape) ?? ''));
  const space = byWidth || sides.some(({ narrowestSpace }) => gap >= narrowestSpace);
  return inWord === space ? undefined : space ? 'space' : 'in word';
}

function glyphsOf(blots: Blot[]): Glyph[] | undefined {
  const texts = blots.map(({ shape }) => agreedText(shape));
  if (texts.includes(undefined) || needsContext.test(texts.join(''))) return undefined;
  return blots.flatMap(({ start, end }, index) =>
    [...texts[index]!].map((character, at, all) => {
      const x = start + ((at + 0.5) * (end - start)) / all.length;
      return { character, x, chance: 0.99, spaceBefore: 0, letterO: 0, letterL: 0 };
    }),
  );
}

function agreedText({ votes }: Shape): string | undefined {
  const total = [...votes.values()].reduce((sum, count) => sum + count, 0);
  return [...votes].find(([, count]) => count >= Math.max(leastVotes, majority * (total - count)))?.[0];
}

/** Notes what the network has made of the blots. `read` are its glyphs, and `lines` how all of the box was spelled. */
export function learn(blots: readonly Blot[], read: readonly Glyph[], lines: readonly Line[]): void {
  for (const { text, edges, rect } of lines) {
    for (const { 0: word, index } of text.matchAll(/\S+/g)) {
      const spans = edges
        .slice(index, index + word.length)
        .map(([from, to]) => ({ start: rect.x + from, end: rect.x + to }));
      const [start, end] = [spans[0]!.start, spans.at(-1)!.end];
      const chances = read.filter(({ x }) => x >= start - 2 && x < end + 2).map(({ chance }) => chance);
      if (chances.length !== word.length || Math.min(...chances) < leastChance) continue;
      const own = blots.filter((blot) => blot.start < end && blot.end > start);
      const texts = own.map((blot) => {
        const [first, last] = [
          spans.findIndex((span) => span.start === blot.start),
          spans.findIndex((span) => span.end === blot.end),
        ];
        return first < 0 || last < 0 ? '' : word.slice(first, last + 1);
      });
      // Where a character spans a gap, or a blot has none, nobody knows which is which.
      if (texts.includes('') || texts.join('') !== word) continue;
      const weight = Math.min(...chances) >= certainChance ? leastVotes : 1;
      own.forEach((blot, at) => {
        blot.shape.votes.set(texts[at]!, (blot.shape.votes.get(texts[at]!) ?? 0) + weight);
        const [before, after] = [blots[blots.indexOf(blot) - 1], blots[blots.indexOf(blot) + 1]];
        if (before) noteGap(blot.shape.before, blot.start - before.end, at === 0);
        if (after) noteGap(blot.shape.after, after.start - blot.end, at === own.length - 1);
      });
    }
  }
}

function noteGap(side: Side, width: number, isSpace: boolean): void {
  if (isSpace) side.narrowestSpace = Math.min(side.narrowestSpace, width);
  else side.widestInWord = Math.max(side.widestInWord, width);
}
