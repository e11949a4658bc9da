import { expect, test } from 'vitest';
import { wordsOf } from '../../src/ocr/typeface.js';

/** A line of known words with gaps of 1 px and spaces of 5, and then `left` and `right` 5 px apart, as never seen before. */
function wordCount(left: string, right: string) {
  const [seen, unseen] = [
    { widestInWord: 1, narrowestSpace: 5 },
    { widestInWord: 0, narrowestSpace: Infinity },
  ];
  const blot = (text: string, start: number, before = seen, after = seen) => ({
    start,
    end: start + 6,
    shape: { votes: new Map([[text, 2]]), before, after },
  });
  const known = [0, 32, 64, 96].flatMap((x) => [...'word'].map((letter, at) => blot(letter, x + 7 * at)));
  const blots = [...known, blot(left, 128, seen, unseen), blot(right, 139, unseen)];
  const paper = { width: 146, height: 13, data: Buffer.alloc(146 * 13 * 3, 255) };
  return wordsOf(paper, { x: 0, y: 0, w: 146, h: 13 }, blots).length - 4;
}

test("a gap as wide as the line's spaces parts two letters", () => expect(wordCount('a', 'b')).toBe(2));

test.each(['11', '1.', 'il'])('such a gap does not cut %s in two', ([left, right]) =>
  expect(wordCount(left, right)).toBe(1),
);
