import { boundsOf, type Rect } from '../desktop/geometry.js';
import { isWordCharacter, splitsNumber } from '../desktop/labels.js';
import { passagesOf, rowsOf, toMatch, type Line, type Match } from './lines.js';
import { simplifiedOf } from './traditional.js';

/** How well a match fits, best first: a whole label, whole words within one, or a part of a word or number. */
export const fits = ['label', 'words', 'part'] as const;

export interface Hit extends Match {
  fit: (typeof fits)[number];
  /** False where it matches only if a look-alike, such as l for I, or a stray space was misread. */
  literal: boolean;
  /** All of the label that it is in. */
  label: string;
}

/** One character of a passage, other than a space. */
interface Letter {
  plain: string;
  line: Line;
  index: number;
  afterSpace: boolean;
}

/** What many fonts draw alike, or the network cannot tell apart. */
const lookAlikes = ['lI1|', 'Oo0', '-一—–', '×xX', 'ßBβ', 'øo', 'ØO', 'łlt', 'đd', 'ıi'];

/** A menu's underlined T is read as I, and its O as Q. In a word shorter than this, that would as likely be another word. */
const underlinedAs: Record<string, number> = { TI: 5, OQ: 4 };

/** Every place where `wanted` stands, in reading order. Case, spaces, character width and a closing ellipsis do not count. */
export function findText(lines: readonly Line[], wanted: string): Hit[] {
  const sought = lettersOf(wanted.normalize('NFKC').replace(/(?<=[^.\s])\s*(\.{3}|:)\s*$/, ''));
  if (sought.length === 0) return [];
  return rowsOf(lines)
    .flatMap(passagesOf)
    .flatMap((passage) => {
      const letters = passage.flatMap((line) => lettersOf(line.text).map((letter) => ({ ...letter, line })));
      const hits: Hit[] = [];
      for (let start = 0; start + sought.length <= letters.length; start++) {
        const hit = hitAt(letters, start, sought);
        if (!hit) continue;
        hits.push(hit);
        start += sought.length - 1;
      }
      return hits;
    });
}

/** The hits that fit best. One alone is what the caller meant. */
export function bestHits<Found extends Hit>(hits: readonly Found[]): Found[] {
  const rank = ({ fit, literal }: Hit): number => 2 * fits.indexOf(fit) + (literal ? 0 : 1);
  const best = hits.reduce((least, hit) => Math.min(least, rank(hit)), Infinity);
  return hits.filter((hit) => rank(hit) === best);
}

function lettersOf(text: string): Omit<Letter, 'line'>[] {
  return [...text.matchAll(/\S/gu)].flatMap(({ 0: character, index }) =>
    [...plainOf(character)].map((plain) => ({ plain, index, afterSpace: /\s/.test(text[index - 1] ?? ' ') })),
  );
}

/** The network knows few accented letters, and picks among kinds of quotation mark at random. */
export function plainOf(character: string): string {
  return character
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .replace(/[‘’]/, "'")
    .replace(/[“”]/, '"');
}

function hitAt(letters: Letter[], start: number, sought: Omit<Letter, 'line'>[]): Hit | undefined {
  let literal = true;
  for (const [offset, { plain, afterSpace }] of sought.entries()) {
    const seen = letters[start + offset]!;
    if (seen.plain.toLowerCase() !== plain.toLowerCase()) {
      const alike =
        lookAlikes.some((group) => group.includes(plain) && group.includes(seen.plain)) ||
        simplifiedOf(plain) === simplifiedOf(seen.plain);
      const underlined = offset === 0 && sought.length >= (underlinedAs[plain + seen.plain] ?? Infinity);
      if (!alike && !underlined) return undefined;
      literal = false;
    }
    if (offset > 0 && seen.afterSpace && !afterSpace) {
      // The page links 2 and 3 are no 23. Only Chinese is set that wide within one word.
      const before = letters[start + offset - 1]!;
      if (before.line !== seen.line && isWordCharacter(before.plain) && isWordCharacter(seen.plain)) return undefined;
      literal = false;
    }
  }
  const end = start + sought.length;
  const wholeWords = isBoundary(letters, start) && isBoundary(letters, end);
  if (!literal && !wholeWords) return undefined;

  const matched = letters.slice(start, end);
  const lines = [...new Set(matched.map(({ line }) => line))];
  const pieces = lines.map((line) => pieceOf(line, matched));
  const rest = letters.filter(({ line }, index) => (index < start || index >= end) && lines.includes(line));
  const wholeLabel = wholeWords && !rest.some(({ plain }) => /[\p{L}\p{N}]/u.test(plain));
  return {
    ...toMatch({
      text: pieces.map(({ text }) => text).join(' '),
      rect: boundsOf(pieces.map(({ rect }) => rect)),
      confidence: Math.min(...lines.map(({ confidence }) => confidence)),
    }),
    fit: wholeLabel ? 'label' : wholeWords ? 'words' : 'part',
    literal,
    label: lines.map(({ text }) => text).join(' '),
  };
}

/** Whether no word or number runs on from the letter before `at` to that one. */
function isBoundary(letters: Letter[], at: number): boolean {
  const [before, after] = [letters[at - 1], letters[at]];
  if (!before || !after || after.afterSpace) return true;
  const text = (from: number, to: number): string =>
    letters
      .slice(Math.max(0, from), to)
      .reduce((all, { plain, afterSpace }) => all + (afterSpace ? ' ' : '') + plain, '');
  const inWord = isWordCharacter(before.plain) && isWordCharacter(after.plain);
  return !inWord && !splitsNumber(text(at - 4, at), text(at, at + 4));
}

function pieceOf(line: Line, matched: Letter[]): { text: string; rect: Rect } {
  const own = matched.filter((letter) => letter.line === line);
  const [first, last] = [own[0]!.index, own.at(-1)!.index];
  const left = Math.min(line.edges[first]![0], line.rect.w - 1);
  const rect = { ...line.rect, x: line.rect.x + left, w: Math.max(1, line.edges[last]![1] - left) };
  return { text: line.text.slice(first, last + (line.text.codePointAt(last)! > 0xffff ? 2 : 1)), rect };
}
