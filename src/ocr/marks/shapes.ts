// Icons, and the frames of buttons and fields, from edges alone. Sizes are in `em`: the usual height of a line's ink.
import { boundsOf, centerOf, contains, grow, intersection, type Rect } from '../../desktop/geometry.js';
import type { Pixels } from '../../desktop/screens.js';
import { runsOf } from '../ink.js';
import { clear, componentsOf, countSet, type Component, type Mask } from './components.js';
import { edgesOf, eraseRules } from './edges.js';

export interface Shapes {
  icons: Rect[];
  /** The inside of each. */
  frames: Rect[];
}

const largestIcon = 8;
const shortestRule = 2.4;

/** `texts` are the places that OCR has explained. */
export function findShapes(pixels: Pixels, texts: readonly Rect[], em: number): Shapes {
  const edges = edgesOf(pixels);
  const { borders, ink } = edges;
  const gap = { x: Math.round(em / 6), y: Math.round(em / 6) };
  const frames = componentsOf(borders, 0, { x: 0, y: 0 }).filter((flat) => isFrame(flat, borders, em));
  for (const text of texts) for (const mask of [ink, borders]) clear(mask, grow(text, 1));

  for (const frame of frames.filter(({ w, h }) => Math.min(w, h) > 1.2 * em)) clearRim(ink, frame);
  eraseRules(edges, Math.round(shortestRule * em));
  const strokes = componentsOf(ink, 1, gap).filter((shape) => isIcon(shape, em));
  const outlines = componentsOf(borders, 1, { x: 1, y: 1 }).filter(
    (outline) => isOneThing(outline, strokes, em) && !texts.some((text) => intersection(outline, grow(text, -1))),
  );
  const isLoose = (part: Rect): boolean => !outlines.some((outline) => contains(outline, centerOf(part)));
  const loose = strokes.filter((shape) => isLoose(shape) && !isScrap(shape, borders, em));
  const icons = assembled(outermost([...outlines, ...loose.flatMap((shape) => partsOf(shape, ink, em))]), em);
  return { icons: icons.filter((icon) => standsOut(icon, borders)), frames: frames.filter(isLoose).map(plain) };
}

/** A large icon, a switch or a thumbnail has straight or faint sides, so its strokes alone would be found in bits. */
function isOneThing(outline: Component, strokes: readonly Rect[], em: number): boolean {
  const [short, long] = [Math.min(outline.w, outline.h), Math.max(outline.w, outline.h)];
  if (short < 1.1 * em || long > largestIcon * em || long > 2.3 * short || outline.area < 2.5 * long) return false;
  const large = strokes.filter((shape) => Math.min(shape.w, shape.h) >= 0.7 * em && contains(outline, centerOf(shape)));
  return large.length <= (long <= 1.4 * short ? 3 : 1);
}

/** What erasing the straight lines leaves of a curve or a round corner: one thin stroke, which goes on beyond its box. */
function isScrap(shape: Component, borders: Mask, em: number): boolean {
  // A minus sign is as thin.
  if (shape.h < 0.35 * em) return false;
  const isThin = shape.area < 3.2 * Math.max(shape.w, shape.h) || Math.max(shape.w, shape.h) < 0.7 * em;
  return isThin && countSet(borders, grow(shape, 2)) - countSet(borders, grow(shape, 1)) >= 2 && !isArrow(shape, em);
}

/** As on a drop-down list. */
export function isArrow({ w, h }: Rect, em: number): boolean {
  return h <= 0.75 * em && h >= 0.3 * em && w > 1.2 * h && w < 2.4 * h;
}

/** Joins close parts that make a square icon together, and leaves out the dashes and specks beside an icon. */
function assembled(shapes: Rect[], em: number): Rect[] {
  const icons: Rect[] = [];
  for (const shape of shapes.toSorted((a, b) => b.w * b.h - a.w * a.h)) {
    const near = icons.filter((icon) => intersection(grow(shape, Math.round(0.4 * em)), icon));
    const host = near.find((icon) => {
      const { w, h } = boundsOf([icon, shape]);
      return Math.max(w, h) <= Math.min(3.2 * em, 1.3 * Math.min(w, h));
    });
    if (host) Object.assign(host, boundsOf([host, shape]));
    else if (near.length === 0 || Math.min(shape.w, shape.h) >= 0.55 * em || isArrow(shape, em))
      icons.push(plain(shape));
  }
  return icons;
}

/** A flat area of a control's size, with a border along its top and bottom and at both ends. The ends may be round. */
function isFrame({ x, y, w, h, area }: Component, borders: Mask, em: number): boolean {
  if (h < 0.7 * em || h > 5 * em || w < 0.7 * em || w < 0.6 * h || area < 0.3 * w * h) return false;
  const [corner, third] = [Math.floor(Math.min(w, h) / 3), Math.floor(h / 3)];
  const sides = [
    ...[y - 1, y + h].map((y) => ({ x: x + corner, y, w: w - 2 * corner, h: 1 })),
    ...[x - 1, x + w].map((x) => ({ x, y: y + third, w: 1, h: h - 2 * third })),
  ];
  return sides.every((side) => countSet(borders, side) >= 0.75 * side.w * side.h);
}

function clearRim(ink: Mask, frame: Rect): void {
  const { x, y, w, h } = grow(frame, 3);
  for (const top of [y, y + h - 3]) clear(ink, { x, y: top, w, h: 3 });
  for (const left of [x, x + w - 3]) clear(ink, { x: left, y, w: 3, h });
  for (const top of [y, y + h - 6]) for (const left of [x, x + w - 6]) clear(ink, { x: left, y: top, w: 6, h: 6 });
}

/** Not a speck, a separator or what is left of a round corner. A minus sign and three dots are icons. */
function isIcon({ w, h, area }: Component, em: number): boolean {
  if (h > largestIcon * em || w > 3 * largestIcon * em) return false;
  if (w < 0.4 * em) return w >= 3 && h >= 0.7 * em && h <= 1.3 * em;
  if (h < 0.35 * em) return w >= 0.6 * em && w <= 1.4 * em && h >= 2;
  return Math.max(w, h) >= 0.55 * em && h < 4 * w && area >= 1.6 * Math.max(w, h) && area >= 0.12 * w * h;
}

/** Icons that stand close in a row are cut apart at the empty columns between them. */
function partsOf(shape: Rect, ink: Mask, em: number): Rect[] {
  if (shape.h < 1.1 * em || shape.w < 1.8 * shape.h) return [shape];
  const filled = Array.from({ length: shape.w }, (_, x) => countSet(ink, { ...shape, x: shape.x + x, w: 1 }) > 0);
  const parts: Rect[] = [];
  for (const { start, end } of runsOf(filled, shape.x)) {
    const last = parts.at(-1);
    if (last && end - last.x <= 1.3 * shape.h) last.w = end - last.x;
    else parts.push({ ...shape, x: start, w: end - start });
  }
  return parts;
}

/** In a photo or a texture, the surroundings are as busy as the shape. */
function standsOut(icon: Rect, borders: Mask): boolean {
  const [near, far] = [grow(icon, 2), grow(icon, 10)];
  return countSet(borders, far) - countSet(borders, near) < 0.55 * (far.w * far.h - near.w * near.h);
}

/** Leaves out the loose strokes within another shape. */
function outermost(shapes: Rect[]): Rect[] {
  const isIn = (inner: Rect, outer: Rect): boolean => {
    const shared = outer.w * outer.h > inner.w * inner.h && intersection(inner, outer);
    return !!shared && shared.w * shared.h > 0.7 * inner.w * inner.h;
  };
  return shapes.filter((shape) => !shapes.some((other) => isIn(shape, other)));
}

function plain({ x, y, w, h }: Rect): Rect {
  return { x, y, w, h };
}
