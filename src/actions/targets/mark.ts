import { GlasshandError, ignoring } from '../../base/errors.js';
import { quote, shorten } from '../../base/text.js';
import { centerOf, contains, grow, moved, type Rect } from '../../desktop/geometry.js';
import type { Hit } from '../../ocr/match.js';
import { describeWindow } from '../../safety/seen-window.js';
import type { Call, DesktopCall } from '../call.js';
import { published, type MarkedShot, type StoredMark } from '../capture/mark.js';
import { findShot } from '../capture/shots.js';
import { controlById } from '../elements/control.js';
import { windowNow } from '../windows/find.js';
import { drawingTarget } from './drawing.js';
import { ElementTarget } from './element.js';
import { OcrTarget, unreachable } from './ocr.js';
import type { Target } from './target.js';

/** The last marked shot that this client made: on the call's own desktop, if it is bound to one. */
export function lastMarkedShot({ services, bound }: Call): MarkedShot | undefined {
  return bound === undefined ? [...services.lastMarked.values()].at(-1) : services.lastMarked.get(bound);
}

export async function markTarget(call: DesktopCall, number: number, shot: number | undefined): Promise<Target> {
  const mark = await findMark(call, number, shot);
  const named = mark.name && ` (${quote(shorten(mark.name, 80))})`;
  const gone = new GlasshandError('stale_element', `Mark ${mark.mark}${named} is gone, or has changed`, {
    hint: 'Call screenshot_with_marks again.',
  });
  if (mark.id !== undefined) {
    const control = await controlById(call, mark.id).catch(ignoring('stale_element'));
    if (!control) throw gone;
    return new ElementTarget(control);
  }
  const window = await windowNow(call, mark.window.hwnd);
  if (!window) throw gone;
  if (window.minimized) throw unreachable(window, `${describeWindow(window)} is minimized`);
  // It is followed when its window moves, but not within it: the same words or icon elsewhere are another thing.
  const now = (rect: Rect): Rect => moved(rect, window.rect.x - mark.window.rect.x, window.rect.y - mark.window.rect.y);
  const findLabel = ({ text, line, rect }: NonNullable<StoredMark['label']>): Promise<Target> =>
    OcrTarget.find(call, window, (reading) => {
      const isOwn = ({ center, fit, label }: Hit): boolean =>
        (fit === 'label' || label === line) && contains(grow(now(rect), 2), center);
      const hit = reading.hits(text).find(isOwn);
      if (!hit) throw gone;
      return hit;
    });
  const { name, rect, label, drawing } = mark;
  if (!drawing) return findLabel(label ?? { text: name, line: name, rect });
  return drawingTarget({
    window,
    point: centerOf(now(rect)),
    name: name || `mark ${mark.mark}`,
    drawing: { ...drawing, rect: now(drawing.rect) },
    caption: label && (await findLabel(label)),
    gone,
  });
}

async function findMark(call: Call, mark: number, shot: number | undefined): Promise<StoredMark> {
  const marks = shot === undefined ? lastMarkedShot(call)?.marks : ((await findShot(call, shot)).marks as StoredMark[]);
  const found = marks?.[mark - 1];
  if (found) return found;
  const none = shot === undefined ? 'No shot has been marked yet' : `Shot ${shot} has no marks`;
  throw new GlasshandError('not_found', marks ? `There is no mark ${mark} among the ${marks.length}` : none, {
    hint: 'Call screenshot_with_marks, and use a number from its picture.',
    candidates: (marks ?? []).slice(0, 30).map(published),
  });
}
