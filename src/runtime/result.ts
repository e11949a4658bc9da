import type { picture, Pictured } from '../actions/capture/picture.js';
import { errorPicture, type GlasshandError } from '../base/errors.js';

export interface Result {
  value: object;
  picture?: Pictured[typeof picture];
  /** How to get the rest, should a reply have room for only `shown` items. */
  rest?: (shown: number) => string;
}

/** An error in the form of a result. */
export function failure(error: GlasshandError): Result {
  return { value: { error: error.toJSON() }, picture: error.details[errorPicture] as Result['picture'] };
}
