// A point that is kept relative to something else.
import { GlasshandError } from '../../../base/errors.js';
import type { Role } from '../../../desktop/elements.js';
import { contains, type Point, type Rect } from '../../../desktop/geometry.js';
import { inWords, isElement, type Description, type Pair } from './description.js';

const usualScales = [1, 2, 1 / 2, 3 / 2, 2 / 3, 5 / 4, 4 / 5, 3, 1 / 3];
/** What these show stays at their top left corner when they grow. */
const keepsContent = new Set<Role | undefined>(['canvas', 'document', 'generic', 'img', 'terminal', 'textbox']);
/** These lay their parts out anew when they grow. */
const rearranges = new Set<Role | undefined>([
  'dialog',
  'form',
  'group',
  'spinbutton',
  'tabpanel',
  'toolbar',
  'window',
]);

/** How lengths have grown, across and down, since the description was made of what now has `rect`. */
export function scaleOf(description: Description, rect: Rect): Pair {
  const { role, of: [w, h] = [rect.w, rect.h] } = description;
  const [across, down] = [rect.w / w, rect.h / h];
  const near = (ratio: number, scale: number, pixels: number, share: number): boolean =>
    Math.abs(ratio - scale) <= scale * share + 2 / pixels;
  if (!isElement(description) && role !== 'window') {
    // OCR boxes a text a little differently each time, and its width is the better measure.
    const scale = usualScales.find((each) => near(across, each, w, 0.08)) ?? across;
    return [scale, scale];
  }
  const scale = usualScales.find((each) => near(across, each, w, 0.01) && near(down, each, h, 0.01));
  if (scale) return [across, down];
  if (keepsContent.has(role)) return [1, 1];
  if (!rearranges.has(role)) return [across, down];
  throw lost(description, `was ${w}x${h} and is ${rect.w}x${rect.h}`);
}

/** Where the description's `at` lies now. */
export function pointOf(description: Description, rect: Rect): Point {
  const [x, y] = description.at!;
  const [across, down] = scaleOf(description, rect);
  const point = { x: rect.x + Math.round(x * across), y: rect.y + Math.round(y * down) };
  if (isElement(description) && !contains(rect, point)) throw lost(description, `has shrunk to ${rect.w}x${rect.h}`);
  return point;
}

function lost(description: Description, how: string): GlasshandError {
  return new GlasshandError('not_found', `The ${inWords(description)} ${how}, so the point in it is not known`, {
    hint: 'Give the window its old size, with a window_control step before this one.',
    candidates: [],
  });
}
