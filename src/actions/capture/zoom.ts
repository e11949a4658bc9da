import { hasCode } from '../../base/errors.js';
import { centerOf, mapRect, rectOf, type Rect } from '../../desktop/geometry.js';
import { crop } from '../../image/pixels.js';
import type { DesktopCall } from '../call.js';
import { checkUnmoved } from '../targets/point.js';
import { partOfPicture, pictureRect } from './shot-picture.js';
import { findShot, shotPixels, storeShot, type Capture } from './shots.js';
import { captureArea } from './views.js';

/** Captures anew what a part of a shot's picture shows. Where the screen no longer shows it, the stored picture is cut. */
export async function zoomInto(call: DesktopCall, id: number, area: Rect): Promise<Capture> {
  const shot = await findShot(call, id);
  const part = partOfPicture(call, shot, area);
  const inStored = mapRect(part, pictureRect(call, shot), rectOf(shot));
  const place = shot.place && { ...shot.place, rect: mapRect(part, pictureRect(call, shot), shot.place.rect) };
  try {
    if (place) {
      await checkUnmoved(call, place, centerOf(place.rect));
      return await storeShot(call, 'region', await captureArea(call, place.rect));
    }
  } catch (thrown) {
    if (!hasCode(thrown, 'stale_element')) throw thrown;
  }
  const pixels = crop(await shotPixels(call, id), inStored);
  const capture = await storeShot(call, 'region', { pixels, rect: place?.rect ?? inStored, place, subject: shot });
  const warning = `This is cut from shot ${id} as it was stored, because the screen does not show that now.`;
  return { ...capture, warnings: [warning, ...(capture.warnings ?? [])] };
}
