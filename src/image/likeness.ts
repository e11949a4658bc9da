// Finds a small picture again after the scale or the theme has changed. Shapes are compared by their ink: how far each
// pixel is from the background, which is the same for a dark icon on white and a light one on black.
import { centerOf, contains, grow, intersection, rectOf, type Point, type Rect } from '../desktop/geometry.js';
import type { Pixels } from '../desktop/screens.js';
import { resize } from './codec.js';
import { offsetOf } from './pixels.js';

const scales = [1, 2, 1 / 2, 3 / 2, 2 / 3, 5 / 4, 4 / 5];
/** A channel that is this far from the background is ink. */
const inkLevel = 40;
const largestIcon = 96;
/** Parts of one icon may lie this far apart. */
const iconGap = 3;
const probes = 40;

/** The icon at `point`, with a margin of background. `undefined` where there is none, or only a part of something larger. */
export function iconAt(pixels: Pixels, point: Point): Rect | undefined {
  const whole = rectOf(pixels);
  const around = (by: number): Rect | undefined => intersection(grow({ ...point, w: 1, h: 1 }, by), whole);
  if (!contains(whole, point)) return undefined;
  // A solid icon may fill the near surroundings, and a button's face may be less than the far ones.
  for (const reach of [14, 40]) {
    const background = commonest(pixels, around(reach)!);
    let box = inkBounds(pixels, around(7)!, background);
    while (box && Math.max(box.w, box.h) <= largestIcon) {
      const wider = inkBounds(pixels, intersection(grow(box, iconGap), whole)!, background)!;
      if (wider.w > box.w || wider.h > box.h) box = wider;
      else if (Math.min(box.w, box.h) < 2 || Math.max(box.w, box.h) < 7) break;
      else return intersection(grow(box, 2), whole);
    }
  }
  return undefined;
}

/** Every place where `picture` shows, at the first scale at which it shows at all. */
export async function findPicture(pixels: Pixels, picture: Pixels): Promise<Rect[]> {
  for (const scale of scales) {
    const [width, height] = [Math.round(picture.width * scale), Math.round(picture.height * scale)];
    if (Math.min(width, height) < 5 || width > pixels.width || height > pixels.height) continue;
    const found = search(pixels, await resize(picture, { width, height }));
    if (found.length > 0) return found;
  }
  return [];
}

function search(pixels: Pixels, picture: Pixels): Rect[] {
  const { width, height } = picture;
  const ink = inkOf(picture, rectOf(picture));
  const byInk = [...ink.keys()].sort((a, b) => ink[b]! - ink[a]!);
  const inked = byInk.filter((at) => ink[at]! > ink[byInk[0]!]! / 2);
  const spread = (all: number[]): number[] =>
    Array.from({ length: probes / 2 }, (_, n) => all[Math.floor((n * all.length * 2) / probes)]!);
  if (ink[byInk[0]!]! < inkLevel) return [];
  const sampled = [...spread(inked), ...spread(byInk.slice(inked.length).sort((a, b) => a - b))];
  const offsets = sampled.map((at) => offsetOf(pixels, at % width, Math.floor(at / width)));
  const wanted = Float32Array.from(sampled, (at) => ink[at]!);
  const [seen, smooth] = [new Float32Array(probes), blurred(ink, width)];

  const hits: { rect: Rect; score: number }[] = [];
  const { data } = pixels;
  for (let y = 0; y + height <= pixels.height; y++) {
    for (let x = 0, corner = offsetOf(pixels, 0, y); x + width <= pixels.width; x++, corner += 3) {
      // Nearly all of a window fails at the darkest pixel, and most of the rest at a few more.
      if (distance(data, corner + offsets[0]!, corner) < inkLevel / 2) continue;
      for (let n = 0; n < probes; n++) seen[n] = distance(data, corner + offsets[n]!, corner);
      if (correlation(seen, wanted) < 0.7) continue;
      const rect = { x, y, w: width, h: height };
      const score = likeness(blurred(inkOf(pixels, rect), width), smooth);
      if (score > 0 && sameHue(pixels, rect, picture, inked)) hits.push({ rect, score });
    }
  }
  const places: Rect[] = [];
  for (const { rect } of hits.sort((a, b) => b.score - a.score))
    if (!places.some((place) => contains(place, centerOf(rect)))) places.push(rect);
  return places;
}

/** 0 unless they agree as a whole and in every part: the icons for zooming in and out differ by one stroke. */
function likeness(seen: Float32Array, wanted: Float32Array): number {
  const score = correlation(seen, wanted);
  if (score < 0.95) return 0;
  const sum = (values: Float32Array): number => values.reduce((total, value) => total + value, 0);
  const gain = sum(wanted) / sum(seen);
  const tolerance = 0.2 * wanted.reduce((most, value) => Math.max(most, value), 0);
  // A much fainter one is disabled.
  return gain < 2 && wanted.every((value, at) => Math.abs(seen[at]! * gain - value) <= tolerance) ? score : 0;
}

/** A red light is not a green one. */
function sameHue(pixels: Pixels, { x, y }: Rect, picture: Pixels, inked: number[]): boolean {
  return [0, 2].every((channel) => {
    const tint = ({ data }: Pixels, at: number): number => data[at + channel]! - data[at + 1]!;
    const apart = (at: number): number =>
      tint(pixels, offsetOf(pixels, x + (at % picture.width), y + Math.floor(at / picture.width))) -
      tint(picture, at * 3);
    return Math.abs(inked.reduce((sum, at) => sum + apart(at), 0)) / inked.length < 50;
  });
}

/** The top left pixel is taken for the background. */
function inkOf(pixels: Pixels, { x, y, w, h }: Rect): Float32Array {
  const corner = offsetOf(pixels, x, y);
  const ink = new Float32Array(w * h);
  for (let row = 0; row < h; row++)
    for (let column = 0; column < w; column++)
      ink[row * w + column] = distance(pixels.data, offsetOf(pixels, x + column, y + row), corner);
  return ink;
}

/** Evens out what drawing at another scale changes. A larger picture is blurred further. */
function blurred(values: Float32Array, width: number): Float32Array {
  let result = values;
  for (let rounds = Math.min(6, Math.max(1, Math.round(values.length / 450))); rounds > 0; rounds--) {
    for (const step of [1, width]) {
      const source = result;
      result = source.map((value, at) => ((source[at - step] ?? 0) + 2 * value + (source[at + step] ?? 0)) / 4);
    }
  }
  return result;
}

function correlation(a: Float32Array, b: Float32Array): number {
  let [sumA, sumB, squaresA, squaresB, products] = [0, 0, 0, 0, 0];
  for (let at = 0; at < a.length; at++) {
    sumA += a[at]!;
    sumB += b[at]!;
    squaresA += a[at]! ** 2;
    squaresB += b[at]! ** 2;
    products += a[at]! * b[at]!;
  }
  const spread = Math.sqrt((a.length * squaresA - sumA ** 2) * (a.length * squaresB - sumB ** 2));
  return spread > 0 ? (a.length * products - sumA * sumB) / spread : 0;
}

function distance(data: Buffer, a: number, b: number): number {
  return Math.max(
    Math.abs(data[a]! - data[b]!),
    Math.abs(data[a + 1]! - data[b + 1]!),
    Math.abs(data[a + 2]! - data[b + 2]!),
  );
}

/** The offset of a pixel that has the commonest colour of `area`. */
function commonest(pixels: Pixels, area: Rect): number {
  const counts = new Map<number, number>();
  let best = { count: 0, at: 0 };
  for (let y = area.y; y < area.y + area.h; y++) {
    for (let x = area.x; x < area.x + area.w; x++) {
      const at = offsetOf(pixels, x, y);
      const colour = pixels.data.readUIntBE(at, 3) & 0xf0f0f0;
      const count = (counts.get(colour) ?? 0) + 1;
      counts.set(colour, count);
      if (count > best.count) best = { count, at };
    }
  }
  return best.at;
}

function inkBounds(pixels: Pixels, area: Rect, background: number): Rect | undefined {
  let [left, top, right, bottom] = [Infinity, Infinity, -1, -1];
  for (let y = area.y; y < area.y + area.h; y++) {
    for (let x = area.x; x < area.x + area.w; x++) {
      if (distance(pixels.data, offsetOf(pixels, x, y), background) < inkLevel) continue;
      [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), y];
    }
  }
  return right < 0 ? undefined : { x: left, y: top, w: right - left + 1, h: bottom - top + 1 };
}
