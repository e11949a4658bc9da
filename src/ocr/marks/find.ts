import { setImmediate as nextTurn } from 'node:timers/promises';
import { grow, intersection, mapRect, rectOf, type Rect } from '../../desktop/geometry.js';
import type { Pixels } from '../../desktop/screens.js';
import { shrink } from '../../image/shrink.js';
import type { Line } from '../lines.js';
import { groupsOf, type Group } from './group.js';
import { emOf, labelsOf, type Label } from './labels.js';
import { findShapes } from './shapes.js';

/** Something in a picture that looks as if it could be clicked. */
export interface PixelMark {
  /** Empty for an icon or a field without text. */
  name: string;
  rect: Rect;
  /** Its text, or the first line of that. */
  label?: Label;
  /** Its icon, or the inside of its empty field. */
  drawing?: Rect;
}

/** Larger text means a scaled desktop. Its shapes are found as well in a smaller picture, and sooner. */
const largestEm = 18;

/** The icons, buttons, fields and texts of a picture whose `lines` have been read. The likeliest controls come first. */
export async function findPixelMarks(pixels: Pixels, lines: readonly Line[]): Promise<PixelMark[]> {
  const em = emOf(lines);
  const step = Math.ceil(em / largestEm);
  const small = await shrink(pixels, {
    width: Math.ceil(pixels.width / step),
    height: Math.ceil(pixels.height / step),
  });
  const [whole, reduced] = [rectOf(pixels), rectOf(small)];
  const labels = labelsOf(lines);
  const found = findShapes(
    small,
    labels.map(({ rect }) => mapRect(rect, whole, reduced)),
    em / step,
  );
  await nextTurn();
  const [icons, frames] = [found.icons, found.frames].map((rects) =>
    rects.map((rect) => mapRect(rect, reduced, whole)),
  );
  return groupsOf({ icons: icons!, frames: frames! }, lines, labels, em)
    .sort((a, b) => rankOf(a) - rankOf(b))
    .map(({ rect, labels, drawing, sign, prompt }) => ({
      name: [prompt, ...(labels.length > 0 ? labels.map(({ text }) => text) : [sign])].filter(Boolean).join(' '),
      rect: intersection(grow(rect, 2), whole)!,
      label: labels[0],
      drawing,
    }));
}

/** Bare text comes last, since click_text reaches it without a mark. */
function rankOf({ drawing, frame, rect }: Group): number {
  return drawing || frame ? 0 : rect.w;
}
