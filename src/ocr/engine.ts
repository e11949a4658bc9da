import { centerOf, contains, intersection, mapRect, rectOf, type Rect } from '../desktop/geometry.js';
import type { Pixels } from '../desktop/screens.js';
import { resize } from '../image/codec.js';
import { Detector } from './detect.js';
import { inkBoxes } from './boxes.js';
import { inReadingOrder, legible, type Line } from './lines.js';
import type { Models } from './models.js';
import { Recogniser } from './recognise.js';
import { Typeface } from './typeface.js';

/** Heights in pixels from which text counts as large. */
const largeCore = 18;
const largeInk = 40;

/** Pixels to text. What was read before is used again only for the very same pixels. */
export class Engine {
  private readonly detector: Detector;
  private readonly recogniser: Recogniser;

  constructor(models: Models) {
    this.detector = new Detector((input) => models.detect(input));
    this.recogniser = new Recogniser(models);
  }

  /** `breathe` is awaited before each run of a network, none of which takes much over 100 ms. It may throw, or hold the work. */
  async read(pixels: Pixels, breathe: () => Promise<void>): Promise<Line[]> {
    const { cores, islands } = await this.detector.search(pixels, breathe);
    const large = await this.largeText(pixels, cores, breathe);
    const small = cores.filter((core) => !large.some((box) => contains(box, centerOf(core))));
    const boxes = [...large, ...inkBoxes(pixels, small)];
    const lines: Line[] = [];
    const typeface = new Typeface();
    for (const box of boxes) lines.push(...(await this.recogniser.read(pixels, box, typeface, breathe)));
    for (const island of islands.filter((island) => !boxes.some((box) => intersection(box, island)))) {
      lines.push(...(await this.recogniser.read(pixels, island, typeface, breathe)).filter(isLoneSign));
    }
    return [...inReadingOrder(legible(lines)), ...lines.filter(({ text }) => text === '')];
  }

  /** Letters that are high beside a tile's margin are found in bits. In a smaller picture they are found whole. */
  private async largeText(pixels: Pixels, found: Rect[], breathe: () => Promise<void>): Promise<Rect[]> {
    const signs = found.filter(({ h }) => h >= largeCore);
    if (signs.length === 0) return [];
    const smaller = await resize(pixels, { width: Math.ceil(pixels.width / 4), height: Math.ceil(pixels.height / 4) });
    const { cores } = await this.detector.search(smaller, breathe);
    const enlarged = cores.map((core) => mapRect(core, rectOf(smaller), rectOf(pixels)));
    // A paragraph of small print also shrinks to what looks like one line, but has no large core.
    return inkBoxes(pixels, enlarged).filter(
      (box) => box.h >= largeInk && signs.some((sign) => intersection(sign, box)),
    );
  }
}

/** Most islands are icons, which read as letters: a magnifier as Q, a cross as X. */
function isLoneSign({ text, confidence }: Line): boolean {
  return /^[\d=+()]$/.test(text) && confidence >= 0.75;
}
