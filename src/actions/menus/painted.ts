// Menu items that are only pixels. Only a whole name counts here too.
import { GlasshandError } from '../../base/errors.js';
import { quote } from '../../base/text.js';
import { boundsOf, contains, grow, intersection, mapRect, rectOf, type Rect } from '../../desktop/geometry.js';
import type { View } from '../../desktop/screens.js';
import { crop } from '../../image/pixels.js';
import { rowsOf, type Match } from '../../ocr/lines.js';
import { bestHits, type Hit } from '../../ocr/match.js';
import type { SeenWindow } from '../../safety/seen-window.js';
import type { DesktopCall } from '../call.js';
import { captureArea } from '../capture/views.js';
import { OcrTarget, type Choice } from '../targets/ocr.js';
import type { Target } from '../targets/target.js';

/** A menu bar lies within this much of its window's top, under a title bar that the program may draw itself. */
const barHeight = 90;

/** A title in the menu bar, which OCR may read as one line. `place` is the bar's, where that is known. */
export function paintedTitle(call: DesktopCall, window: SeenWindow, name: string, place?: Rect): Promise<Target> {
  const area = place ?? { ...window.rect, h: Math.min(barHeight, window.rect.h) };
  const choose: Choice = (reading) => {
    const [bar = []] = rowsOf(reading.lines).filter((row) => row.some(({ text }) => text !== window.title));
    const inBar = ({ center }: Hit): boolean => bar.some(({ rect }) => contains(grow(rect, 2), center));
    return onlyHit(
      reading.hits(name).filter((hit) => hit.fit !== 'part' && inBar(hit)),
      name,
      bar,
    );
  };
  return OcrTarget.find(call, window, choose, () => captureArea(call, area));
}

/** An item in one of these pop-ups. Without any, it is in what has changed in the window since `before`. */
export function paintedItem(
  call: DesktopCall,
  window: SeenWindow,
  name: string,
  popups: SeenWindow[],
  before?: View,
): Promise<Target> {
  const area = popups.length > 0 ? boundsOf(popups.map(({ rect }) => rect)) : undefined;
  const choose: Choice = (reading) => {
    const isNew = ({ rect }: Match): boolean => !!area || !before || !samePixels(before, reading.view, rect);
    return onlyHit(reading.labels(name).filter(isNew), name, reading.lines.filter(isNew));
  };
  return OcrTarget.find(call, window, choose, area && (() => captureArea(call, area)));
}

function onlyHit(hits: Hit[], name: string, lines: Match[]): Hit {
  const [hit, second] = bestHits(hits);
  if (hit && !second) return hit;
  const message = `The menu exposes no elements, and OCR finds ${hit ? 'more than one' : 'no'} item ${quote(name)} in it`;
  throw new GlasshandError(hit ? 'ambiguous' : 'not_found', message, {
    hint: 'Use the whole name of a candidate. Or open the menu with click_text, and take a screenshot.',
    candidates: lines.slice(0, 100).map(({ text }) => text),
  });
}

function samePixels(a: View, b: View, rect: Rect): boolean {
  const [first, second] = [a, b].map((view) => {
    const part = intersection(rect, view.rect);
    return part && crop(view.pixels, mapRect(part, view.rect, rectOf(view.pixels))).data;
  });
  return !!first && !!second && first.equals(second);
}
