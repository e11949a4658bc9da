import type { Pixels } from '../../desktop/screens.js';
import { fitPicture, type Fit, type Picture } from '../../image/fit.js';
import type { Call } from '../call.js';

/** The key under which a tool's value carries its picture. The pipeline takes it out; JSON never shows it. */
export const picture = Symbol('picture');

export interface Pictured {
  [picture]?: Picture;
}

/** In base64 this leaves about 145 KB of a 1 MB reply to the text. */
const budgetBytes = 640_000;

export function fitFor({ settings: { imageSize, imageFormat } }: Call): Fit {
  return { imageSize, imageFormat, maxBytes: imageSize === 'full' ? Infinity : budgetBytes };
}

/** The picture as this server returns it. `fullPng`, where the caller has one anyway, saves encoding it again. */
export function returnable(call: Call, pixels: Pixels, fullPng?: Promise<Buffer>): Promise<Picture> {
  return fitPicture(pixels, fitFor(call), fullPng);
}
