import { grow, intersection, moved, rectOf, type Rect } from '../desktop/geometry.js';
import type { Pixels } from '../desktop/screens.js';
import { crop, paste } from '../image/pixels.js';
import { backgroundOf, inkColumns, widest, type Span } from './ink.js';
import type { Line } from './lines.js';
import { Memo } from './memo.js';
import type { Models, Planes } from './models.js';
import { spell, type Glyph } from './spell.js';
import { learn, wordsOf, type Typeface } from './typeface.js';

const inputHeight = 48;
/** How much of the input's height the ink fills. */
const inkHeight = 32;
const sideMargin = 8;
const columnsPerStep = 8;
/** In line heights. A longer line is read in pieces: the network gets worse, and one step would block for too long. */
const longestPiece = 28;
/** In line heights. A shorter text is a label, which is likely to be clicked, and always goes to the network whole. */
const shortestProse = 15;

/** Reads the text in a box of ink. */
export class Recogniser {
  private readonly known = new Memo<Line[]>(10_000);

  constructor(private readonly models: Pick<Models, 'recognise' | 'alphabet'>) {}

  /** `typeface` is shared by the boxes of one picture. */
  async read(pixels: Pixels, rect: Rect, typeface: Typeface, breathe: () => Promise<void>): Promise<Line[]> {
    const framed = intersection(grow(rect, 1), rectOf(pixels))!;
    const label = crop(pixels, framed);
    const box = moved(rect, -framed.x, -framed.y);
    const lines = await this.known.of(label, () => this.readAfresh(label, box, typeface, breathe), JSON.stringify(box));
    return lines.map((line) => ({ ...line, rect: moved(line.rect, framed.x, framed.y) }));
  }

  private async readAfresh(
    label: Pixels,
    box: Rect,
    typeface: Typeface,
    breathe: () => Promise<void>,
  ): Promise<Line[]> {
    const ink = inkColumns(label, box);
    if (box.w < shortestProse * box.h || ink.length === 0)
      return spell(await this.glyphsIn(label, box, gapsOf(ink), breathe), gapsOf(ink), box, label);

    const blots = typeface.blotsOf(label, box, ink);
    const words = wordsOf(label, box, blots);
    const unknown = words.filter(({ glyphs }) => !glyphs);
    const read = unknown.length > 0 ? await this.glyphsInSpans(label, box, unknown, breathe) : [];
    const glyphs = words.flatMap(({ start, end, glyphs = read.filter(({ x }) => x >= start && x < end) }) =>
      glyphs.map((glyph, index) => (index === 0 ? { ...glyph, spaceBefore: 1 } : glyph)),
    );
    const lines = spell(glyphs, gapsOf(ink), box, label);
    learn(blots, read, lines);
    return lines;
  }

  /** Shows the network some parts of a line side by side, which is quicker than one by one and leaves it some context. */
  private async glyphsInSpans(label: Pixels, box: Rect, spans: Span[], breathe: () => Promise<void>): Promise<Glyph[]> {
    const columns = spans.flatMap(({ start, end }) => Array.from({ length: end - start }, (_, x) => start + x));
    const strip = {
      width: columns.length,
      height: label.height,
      data: Buffer.alloc(columns.length * label.height * 3),
    };
    for (const { start, end } of spans) {
      paste(strip, crop(label, { ...rectOf(label), x: start, w: end - start }), { x: columns.indexOf(start), y: 0 });
    }
    const whole = { ...box, x: 0, w: strip.width };
    const glyphs = await this.glyphsIn(strip, whole, gapsOf(inkColumns(strip, whole)), breathe);
    return glyphs.map((glyph) => {
      const x = Math.min(Math.max(glyph.x, 0), strip.width - 1);
      return { ...glyph, x: columns[Math.floor(x)]! + (x % 1) };
    });
  }

  private async glyphsIn(label: Pixels, box: Rect, gaps: Span[], breathe: () => Promise<void>): Promise<Glyph[]> {
    // A dash or a row of dots must not be blown up to the height of a letter.
    const height = Math.max(box.h, 8);
    const scale = inkHeight / height;
    const glyphs: Glyph[] = [];
    for (const piece of piecesOf({ start: 0, end: label.width }, gaps, longestPiece * height)) {
      await breathe();
      const chances = await this.models.recognise(planesOf(label, piece, box.y + box.h / 2, scale));
      const read = decode(chances, this.models.alphabet, (column) => piece.start + (column - sideMargin) / scale);
      if (read[0]) read[0].spaceBefore = 1;
      glyphs.push(...read);
    }
    return glyphs;
  }
}

function gapsOf(ink: Span[]): Span[] {
  return ink.slice(1).map((run, index) => ({ start: ink[index]!.end, end: run.start }));
}

function piecesOf({ start, end }: Span, gaps: Span[], longest: number): Span[] {
  const pieces: Span[] = [];
  while (end - start > longest) {
    const last = Math.min(start + longest, end - longest / 8);
    const gap = widest(gaps.filter((gap) => gap.start > start + longest / 2 && gap.start < last));
    const cut = Math.floor(gap ? (gap.start + gap.end) / 2 : last);
    pieces.push({ start, end: cut });
    start = cut;
  }
  return [...pieces, { start, end }];
}

/** The piece, scaled and centred on a margin of its own background. */
function planesOf(label: Pixels, piece: Span, middle: number, scale: number): Planes {
  const height = inputHeight;
  const width = Math.ceil(((piece.end - piece.start) * scale + 2 * sideMargin) / columnsPerStep) * columnsPerStep;
  const data = new Float32Array(3 * height * width);
  // The label's rows, stretched sideways, between two rows of background.
  const rows = new Float32Array((label.height + 2) * width);
  for (let plane = 0; plane < 3; plane++) {
    const channel = 2 - plane;
    const background = backgroundOf(label, piece, channel);
    const at = (x: number, y: number): number =>
      x < piece.start || x >= piece.end ? background : label.data[(y * label.width + x) * 3 + channel]!;
    rows.fill(background);
    for (let column = 0; column < width; column++) {
      const x = piece.start + (column + 0.5 - sideMargin) / scale - 0.5;
      const left = Math.floor(x);
      for (let y = 0; y < label.height; y++) {
        rows[(y + 1) * width + column] = at(left, y) * (left + 1 - x) + at(left + 1, y) * (x - left);
      }
    }
    for (let row = 0, out = plane * height * width; row < height; row++) {
      const y = Math.min(label.height + 1, Math.max(0, middle + (row + 0.5 - height / 2) / scale + 0.5));
      const top = Math.min(label.height, Math.floor(y));
      for (let from = top * width, end = from + width; from < end; from++) {
        data[out++] = (rows[from]! * (top + 1 - y) + rows[from + width]! * (y - top)) / 127.5 - 1;
      }
    }
  }
  return { data, width, height };
}

/** Greedy CTC decoding: the likeliest entry of each step, with repeats and blanks left out. */
function decode(chances: Float32Array, alphabet: string[], place: (column: number) => number): Glyph[] {
  const space = alphabet.length - 1;
  const [letterO, letterL] = [alphabet.indexOf('O'), alphabet.indexOf('l')];
  const glyphs: Glyph[] = [];
  let previous = 0;
  let spaceBefore = 0;
  for (let step = 0; step * alphabet.length < chances.length; step++) {
    const row = chances.subarray(step * alphabet.length, (step + 1) * alphabet.length);
    const best = likeliest(row);
    spaceBefore = Math.max(spaceBefore, row[space]!);
    if (best !== 0 && best !== space) {
      const last = glyphs.at(-1);
      if (best === previous && last) {
        last.x = (last.x + place((step + 0.5) * columnsPerStep)) / 2;
        last.chance = Math.max(last.chance, row[best]!);
      } else {
        const x = place((step + 0.5) * columnsPerStep);
        glyphs.push({
          character: alphabet[best]!,
          x,
          chance: row[best]!,
          spaceBefore,
          letterO: row[letterO]!,
          letterL: row[letterL]!,
        });
      }
      spaceBefore = 0;
    }
    previous = best;
  }
  return glyphs;
}

function likeliest(chances: Float32Array): number {
  let best = 0;
  // They add up to 1, so nothing beats a half. Most steps are blank, which is the first entry.
  for (let entry = 1, most = chances[0]!; entry < chances.length && most <= 0.5; entry++) {
    if (chances[entry]! > most) most = chances[(best = entry)]!;
  }
  return best;
}
