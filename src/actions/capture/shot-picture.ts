// Coordinates sent together with a shot's id are pixels of that shot's picture as this server returns it.
import { GlasshandError } from '../../base/errors.js';
import { intersection, rectOf, rectText, type Rect } from '../../desktop/geometry.js';
import { fittedSize } from '../../image/fit.js';
import type { Call } from '../call.js';
import type { StoredShot } from './shots.js';

/** The bounds of a shot's picture as this server returns it. */
export function pictureRect({ settings }: Call, shot: StoredShot): Rect {
  return rectOf(fittedSize(shot, settings.imageSize));
}

/** `area` clipped to a shot's picture. */
export function partOfPicture(call: Call, shot: StoredShot, area: Rect): Rect {
  const part = intersection(area, pictureRect(call, shot));
  if (!part) throw outsidePicture(rectText(area), shot, pictureRect(call, shot));
  return part;
}

export function outsidePicture(what: string, shot: StoredShot, { w, h }: Rect): GlasshandError {
  return new GlasshandError('invalid_argument', `${what} lies outside the ${w}x${h} picture of shot ${shot.id}`, {
    hint: 'With shot, x and y are pixels of that picture. For desktop coordinates, leave shot out.',
  });
}
