// What an icon looked like, in a few hundred bytes, to tell later whether it is still the same.
import type { Pixels } from '../../desktop/screens.js';
import { shrink } from '../../image/shrink.js';

const most = { width: 24, height: 8 };
/** Out of 255. Hovering tints all of a button. A caret or JPEG's grain changes single cells a little. */
const [widestTint, widestChange] = [48, 24];

export async function thumbnailOf(pixels: Pixels): Promise<string> {
  const width = Math.min(most.width, Math.ceil(pixels.width / 2));
  const height = Math.min(most.height, Math.ceil(pixels.height / 2));
  return (await shrink(pixels, { width, height })).data.toString('base64');
}

export function looksSame(before: string, after: string): boolean {
  const [old, now] = [Buffer.from(before, 'base64'), Buffer.from(after, 'base64')];
  const changes = Array.from(old, (value, at) => now[at]! - value);
  const tint = changes.reduce((sum, change) => sum + change) / changes.length;
  return (
    old.length === now.length &&
    Math.abs(tint) <= widestTint &&
    changes.every((change) => Math.abs(change - tint) <= widestChange)
  );
}
