// Screens full of text: 55 lines of 100 characters.
import { readFileSync } from 'node:fs';
import { seededRandom, type Sheet } from './labels.js';

export interface Page {
  name: string;
  lines: string[];
  sheet: Sheet;
}

const [rows, columns] = [55, 100];

/** The engine's constants were chosen on the GPL, and the figures come from the GFDL. */
export function generatePages(licence: 'GPL-3' | 'GFDL-1.3'): Page[] {
  const prose = readFileSync(`/usr/share/common-licenses/${licence}`, 'utf8').match(/\S+/g)!;
  const random = seededRandom(prose.length);
  // Made of the halves of real words, and of numbers, so that no word comes twice.
  const long = prose.filter((word) => /^[a-z]{6,}$/.test(word));
  const half = (from: number, to?: number) => long[random(long.length)].slice(from, to);
  const invented = Array.from({ length: 3000 }, (_, index) =>
    index % 6 === 0 ? String(random(1_000_000)) : half(0, 2 + random(3)) + half(-2 - random(3)),
  );
  return [
    page('prose, fixed width', prose, 'gtk', 'DejaVu Sans Mono', 15, true),
    page('prose, proportional', prose.slice(1200), 'qt', 'DejaVu Sans', 13, false),
    page('no word twice', [...new Set(invented)], 'tk', 'DejaVu Sans Mono', 14, false),
  ];
}

function page(name: string, words: string[], toolkit: string, font: string, px: number, dark: boolean): Page {
  const lines = [''];
  for (const word of words) {
    if (lines.at(-1)!.length + word.length < columns) lines.push(`${lines.pop()} ${word}`.trim());
    else if (lines.push(word) > rows) break;
  }
  lines.pop();
  const labels = lines.map((word, row) => ({
    before: '',
    word,
    after: '',
    font,
    px,
    button: false,
    x: 20,
    y: 10 + 19 * row,
  }));
  return { name, lines, sheet: { toolkit, dark, labels } };
}

/** How many of `lines` stand in `text`, right in every character and space. */
export function exactLines(lines: string[], text: string): number {
  const read = new Set(text.split('\n').map((line) => line.trim().replace(/\s+/g, ' ')));
  return lines.filter((line) => read.has(line)).length;
}
