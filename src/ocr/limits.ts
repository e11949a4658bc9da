// What OCR cannot read, so that "not there" is said only of what it could have seen.
import { quote, shorten } from '../base/text.js';
import type { Line } from './lines.js';
import { plainOf } from './match.js';
import { loadAlphabet } from './models.js';
import { simplifiedOf } from './traditional.js';

/** Ordinary text is read with 0.95 or more. Another script comes out as Latin or Chinese nonsense, with less. */
const sureConfidence = 0.87;
/** Small Cyrillic letters look like Latin capitals, and are read as those with fair confidence: Отмена as OTMeHa. */
const oddCapitals = /[A-Z]{2}[a-z]+[A-Z]|[a-z][A-Z]{2,}[a-z]|[a-z][A-Z]+\b/;

let alphabet: Promise<Set<string>> | undefined;

/** Why OCR may miss `text` though it is on the screen. `undefined` if it can read all of it. */
export async function whyUnreadable(text: string): Promise<string | undefined> {
  const known = await (alphabet ??= loadAlphabet().then((entries) => new Set(entries)));
  // The dictionary has a few kana and Cyrillic letters, too few to spell with.
  const isReadable = (letter: string): boolean =>
    /\p{Script=Han}/u.test(letter)
      ? known.has(letter) || known.has(simplifiedOf(letter))
      : /^[a-zßøłđı]+$/i.test(plainOf(letter));
  const others = new Set(
    text
      .normalize('NFKC')
      .match(/\p{L}/gu)
      ?.filter((letter) => !isReadable(letter)),
  );
  if (others.size === 0) return undefined;
  return `OCR reads Latin letters and simplified Chinese, and cannot read ${quote(shorten([...others].join(''), 20))}`;
}

/** The places that are long enough for a word, and were read with little confidence or not at all. Icons are shorter. */
export function unsureLines(lines: readonly Line[]): Line[] {
  return lines.filter(
    ({ text, rect, confidence }) =>
      rect.w >= 2.5 * rect.h && confidence < (oddCapitals.test(text) ? 0.97 : sureConfidence),
  );
}
