// Which of OCR's lines are text, and which are icons that it took for characters.
import { centerOf, contains, type Rect } from '../../desktop/geometry.js';
import { isUnspaced } from '../../desktop/labels.js';
import type { Line } from '../lines.js';

/** Words that belong together, and the line that they are all or a part of. */
export interface Label {
  text: string;
  rect: Rect;
  line: Line;
}

const usualEm = 12;

/** The usual height of a line's ink. Icons and controls grow with it, so it tells the scale of a remote desktop too. */
export function emOf(lines: readonly Line[]): number {
  const heights = lines.filter((line) => isText(line) && line.text.length >= 3).map(({ rect }) => rect.h);
  // A few words may be a heading.
  if (heights.length < 3) return Math.min(usualEm * 1.5, Math.max(usualEm, ...heights));
  return Math.max(10, heights.sort((a, b) => a - b)[heights.length >> 1]!);
}

export function labelsOf(lines: readonly Line[]): Label[] {
  return lines.flatMap((line) => piecesOf(line).filter(({ text }) => isText({ text, confidence: line.confidence })));
}

/** One character is too short to count as text. It is found as an icon, and named all the same. */
export function signIn(icon: Rect, lines: readonly Line[]): string | undefined {
  const isOwn = ({ rect, text, confidence }: Line): boolean =>
    text.length === 1 && confidence >= 0.85 && contains(icon, centerOf(rect)) && /[!-~]/.test(text);
  return lines.find(isOwn)?.text;
}

/** A row of icons reads as single signs, or as a word of which the network is unsure. */
function isText({ text, confidence }: Pick<Line, 'text' | 'confidence'>): boolean {
  if (/[\p{L}\p{N}]{4}/u.test(text)) return confidence >= 0.75;
  return confidence >= 0.85 && /[\p{L}\p{N}][^ ]*[\p{L}\p{N}%]/u.test(text);
}

/** Cuts a line where a gap is much wider than a space, as between the items of a tight menu bar. */
function piecesOf(line: Line): Label[] {
  const { text, edges, rect } = line;
  const advance = rect.w / text.length;
  const pieces: { start: number; end: number }[] = [];
  for (const { index: start, 0: word } of text.matchAll(/\S+/g)) {
    const last = pieces.at(-1);
    const gap = last ? edges[start]![0] - edges[last.end - 1]![1] : Infinity;
    const widest = isUnspaced(word[0]!) ? 0.5 * rect.h : Math.max(0.65 * rect.h, 1.45 * advance);
    // An icon before its label reads as a sign.
    const afterIcon = start === 2 && /[^!-~]/.test(text[0]!) && !isUnspaced(word[0]!);
    if (last && !afterIcon && (gap < widest || /[.,:;!?]/.test(text[last.end - 1]!))) last.end = start + word.length;
    else pieces.push({ start, end: start + word.length });
  }
  return pieces.map(({ start, end }) => {
    const [left, right] = [edges[start]![0], edges[end - 1]![1]];
    return { text: text.slice(start, end), rect: { ...rect, x: rect.x + left, w: Math.max(1, right - left) }, line };
  });
}
