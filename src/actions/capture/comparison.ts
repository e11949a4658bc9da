import { mapRect, rectOf } from '../../desktop/geometry.js';
import type { Pixels } from '../../desktop/screens.js';
import { compare, differencePicture, type Comparison } from '../../image/compare.js';
import type { Call } from '../call.js';
import { windowNow } from '../windows/find.js';
import { picture, returnable, type Pictured } from './picture.js';
import { findShot, placeOf, shotPixels } from './shots.js';
import { captureArea, captureWindow } from './views.js';

/** Its regions are in pixels of the picture as this server returns it. */
export async function compareShots(
  call: Call,
  beforeId: number,
  afterId: number | undefined,
  threshold: number,
): Promise<Comparison & Pictured> {
  const [before, after] = await Promise.all([
    shotPixels(call, beforeId),
    afterId === undefined ? retake(call, beforeId) : shotPixels(call, afterId),
  ]);
  const comparison = compare(before, after, threshold);
  const fitted = await returnable(call, differencePicture(after, comparison.regions));
  const regions = comparison.regions.map((region) => mapRect(region, rectOf(after), rectOf(fitted)));
  return { ...comparison, regions, [picture]: fitted };
}

/** What a shot showed, as it is now: a window's own pixels again while that window is open, and otherwise the area. */
async function retake(call: Call, id: number): Promise<Pixels> {
  const shot = await findShot(call, id);
  const { desktop, rect, windows } = placeOf(shot);
  const there = await call.onDesktop(desktop);
  const window = shot.kind === 'window' && windows.length === 1 ? await windowNow(there, windows[0]!.hwnd) : undefined;
  const own = window && (await captureWindow(there, window)).pixels;
  return own?.width === shot.width && own.height === shot.height ? own : (await captureArea(there, rect)).pixels;
}
