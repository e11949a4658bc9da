// Describing and finding what is only in pixels: a text, an icon, or a blank place beside a text.
import { GlasshandError } from '../../../base/errors.js';
import {
  centerOf,
  contains,
  grow,
  mapPoint,
  mapRect,
  rectOf,
  type Point,
  type Rect,
} from '../../../desktop/geometry.js';
import type { View } from '../../../desktop/screens.js';
import { decode, encodePng } from '../../../image/codec.js';
import { findPicture, iconAt } from '../../../image/likeness.js';
import { crop } from '../../../image/pixels.js';
import type { Match } from '../../../ocr/lines.js';
import { bestHits, type Hit } from '../../../ocr/match.js';
import { sideBySide } from '../../elements/reading-order.js';
import type { Reading } from '../../reading/ocr.js';
import { hasTwins, prefixes, wordsFirst, type Described, type Description, type SightOptions } from './description.js';

/** Where the text or the words stand, whatever is around them. */
export function textsAlike(reading: Reading, { text, words = '' }: Description): Hit[] {
  const hits = text === undefined ? reading.hits(words).filter(({ fit }) => fit !== 'part') : reading.labels(text);
  // A look-alike counts only where no label reads so to the letter.
  return hits.some(({ literal }) => literal) ? hits.filter(({ literal }) => literal) : bestHits(hits);
}

export async function picturesAlike({ pixels, rect }: View, picture: string): Promise<Rect[]> {
  const wanted = await decode(Buffer.from(picture, 'base64'));
  if (Math.max(wanted.width, wanted.height) > 256)
    throw new GlasshandError('too_large', 'A picture has more than 256 pixels a side', {
      hint: 'Crop it to the icon.',
    });
  return (await findPicture(pixels, wanted)).map((found) => mapRect(found, rectOf(pixels), rect));
}

/** The texts by which `rect` stands where the description says. `undefined` if it does not. */
export function paintedAnchors(reading: Reading, rect: Rect, { row = [], under }: Description): Rect[] | undefined {
  const above = textAbove(reading, rect);
  const found = [
    ...row.map((text) => textsAlike(reading, { text }).find((hit) => sideBySide(hit.rect, rect))),
    ...(under === undefined
      ? []
      : [textsAlike(reading, { text: under }).find(({ center }) => above && contains(above.rect, center))]),
  ];
  return found.every((each) => each !== undefined) ? found.map((each) => each.rect) : undefined;
}

export function describeText(reading: Reading, hit: Hit, sought = hit.text): Described {
  const own = hit.fit === 'label' ? { text: sought } : hit.fit === 'words' ? { words: sought } : { text: hit.label };
  const twins = textsAlike(reading, own).map(({ rect }) => rect);
  const whole = twins.find((rect) => contains(rect, hit.center)) ?? hit.rect;
  const described = placed(reading, own, whole, twins);
  return hit.fit === 'part' ? withPoint(described, hit.center, whole) : described;
}

/** `undefined` where neither a text nor an icon is there. */
export async function describePaintedAt(
  reading: Reading,
  point: Point,
  { exact }: SightOptions,
): Promise<Described | undefined> {
  const line = legible(reading).find(({ rect }) => contains(grow(rect, rect.h / 3), point));
  const hit = line && hitOf(reading, line);
  // OCR reads many an icon as one character.
  const icon = hit && [...hit.text].length > 1 ? undefined : await describeIcon(reading, point);
  if (!hit || (icon && !/\d/.test(hit.text))) return icon;
  const isMiddle = !exact && (!hit.text.includes(' ') || Math.abs(point.x - hit.center.x) <= 2 * hit.rect.h);
  return isMiddle ? describeText(reading, hit) : withPoint(describeText(reading, hit), point, hit.rect);
}

/** An empty field is known by the label beside it. */
export function describeBeside(reading: Reading, point: Point): Described | undefined {
  const away = ({ rect }: Match): number =>
    Math.max(rect.x - point.x, point.x - rect.x - rect.w, 0) * (point.x < rect.x ? 3 : 1) +
    Math.max(rect.y - point.y, point.y - rect.y - rect.h, 0) * 12;
  const labels = legible(reading).filter(({ text }) => /\p{L}.|.\p{L}/u.test(text));
  for (const line of labels.sort((a, b) => away(a) - away(b)).slice(0, 5)) {
    const hit = hitOf(reading, line);
    const described = hit && describeText(reading, hit);
    if (described && !described.doubt) return withPoint(described, point, hit.rect);
  }
  return undefined;
}

/** The icon at `point` as a PNG in base64, and its place. */
export async function iconPicture(
  { pixels, rect }: View,
  point: Point,
): Promise<{ picture: string; rect: Rect } | undefined> {
  const box = iconAt(pixels, mapPoint(point, rect, rectOf(pixels)));
  const png = box && (await encodePng(crop(pixels, box)));
  return png && { picture: png.toString('base64'), rect: mapRect(box, rectOf(pixels), rect) };
}

export function withPoint(described: Described, { x, y }: Point, rect: Rect): Described {
  return {
    ...described,
    description: { ...described.description, at: [x - rect.x, y - rect.y], of: [rect.w, rect.h] },
  };
}

async function describeIcon(reading: Reading, point: Point): Promise<Described | undefined> {
  const icon = await iconPicture(reading.view, point);
  if (!icon) return undefined;
  const twins = await picturesAlike(reading.view, icon.picture);
  return twins.length > 0 ? placed(reading, { picture: icon.picture }, icon.rect, twins) : undefined;
}

function placed(reading: Reading, own: Description, rect: Rect, twins: Rect[]): Described {
  if (twins.length <= 1) return { description: own };
  const isUnique = (place: Description): boolean =>
    !!paintedAnchors(reading, rect, place) && twins.filter((twin) => paintedAnchors(reading, twin, place)).length === 1;
  const level = legible(reading).filter((line) => sideBySide(line.rect, rect) && !contains(line.rect, centerOf(rect)));
  const rowTexts = wordsFirst(level.sort((a, b) => a.rect.x - b.rect.x).map(({ text }) => text));
  const above = textAbove(reading, rect);
  // In a column of twins, the text above one is the twin before it, and that is a position.
  const isTitle = above && !twins.some((twin) => contains(above.rect, centerOf(twin)));
  const places: Description[] = [
    ...prefixes(rowTexts).map((row) => ({ row })),
    ...(isTitle ? [{ under: above.text }] : []),
  ];
  const place = places.find(isUnique);
  if (!place) return { description: own, doubt: hasTwins };
  return {
    description: { ...own, ...place },
    rowKeys: place.row && rowTexts.filter((text) => isUnique({ row: [text] })),
  };
}

function textAbove(reading: Reading, { x, y, w }: Rect): Match | undefined {
  const above = legible(reading).filter(({ rect, center }) => center.y < y && rect.x < x + w && x < rect.x + rect.w);
  return above.sort((a, b) => b.center.y - a.center.y)[0];
}

function legible({ lines }: Reading): Match[] {
  return lines.filter(({ text, confidence }) => confidence >= 0.75 && /[\p{L}\p{N}]/u.test(text));
}

function hitOf(reading: Reading, { text, rect }: Match): Hit | undefined {
  return reading.labels(text).find(({ center }) => contains(rect, center));
}
