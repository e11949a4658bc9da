import { GlasshandError, ignoring } from '../../base/errors.js';
import { quote, shorten } from '../../base/text.js';
import { contains, grow, moved } from '../../desktop/geometry.js';
import type { Call, DesktopCall } from '../call.js';
import type { MarkedShot, StoredMark } from '../capture/mark.js';
import { findShot } from '../capture/shots.js';
import { controlById } from '../elements/control.js';
import { windowNow } from '../windows/find.js';
import { ElementTarget } from './element.js';
import { OcrTarget } from './ocr.js';
import type { Target } from './target.js';

/** The last marked shot that this client made: on the call's own desktop, if it is bound to one. */
export function lastMarkedShot({ services, bound }: Call): MarkedShot | undefined {
  return bound === undefined ? [...services.lastMarked.values()].at(-1) : services.lastMarked.get(bound);
}

export async function markTarget(call: DesktopCall, number: number, shot: number | undefined): Promise<Target> {
  const mark = await findMark(call, number, shot);
  const gone = new GlasshandError('stale_element', `Mark ${mark.mark} (${quote(shorten(mark.name, 80))}) is gone`, {
    hint: 'Call screenshot_with_marks again.',
  });
  if (mark.id !== undefined) {
    const control = await controlById(call, mark.id).catch(ignoring('stale_element'));
    if (!control) throw gone;
    return new ElementTarget(control);
  }
  const window = await windowNow(call, mark.window.hwnd);
  if (!window) throw gone;
  // Text is followed when its window moves, but not within it: the same words elsewhere are another thing.
  const expected = moved(mark.rect, window.rect.x - mark.window.rect.x, window.rect.y - mark.window.rect.y);
  return OcrTarget.find(call, window, (reading) => {
    const hits = reading.hits(mark.name);
    const hit = hits.find(({ center, fit }) => fit === 'label' && contains(grow(expected, 2), center));
    if (!hit) throw gone;
    return hit;
  });
}

async function findMark(call: Call, mark: number, shot: number | undefined): Promise<StoredMark> {
  const marks = shot === undefined ? lastMarkedShot(call)?.marks : ((await findShot(call, shot)).marks as StoredMark[]);
  const found = marks?.[mark - 1];
  if (found) return found;
  const none = shot === undefined ? 'No shot has been marked yet' : `Shot ${shot} has no marks`;
  throw new GlasshandError('not_found', marks ? `There is no mark ${mark} among the ${marks.length}` : none, {
    hint: 'Call screenshot_with_marks, and use a number from its picture.',
    candidates: (marks ?? []).slice(0, 30).map(({ window: _, ...known }) => known),
  });
}
