import { GlasshandError } from '../base/errors.js';
import { intersection, rectOf, type Point, type Rect } from '../desktop/geometry.js';
import type { Pixels } from '../desktop/screens.js';
import { batchBytes, workspace } from './kernels.js';

/** A copy of the part of `rect` that lies within the picture. */
export function crop(pixels: Pixels, rect: Rect): Pixels {
  const area = intersection(rect, rectOf(pixels));
  if (!area) {
    throw new GlasshandError('invalid_argument', 'The area lies outside the picture', {
      hint: `The picture is ${pixels.width}x${pixels.height}.`,
    });
  }
  const data = Buffer.allocUnsafe(area.w * area.h * 3);
  for (let row = 0; row < area.h; row++) {
    const start = offsetOf(pixels, area.x, area.y + row);
    pixels.data.copy(data, row * area.w * 3, start, start + area.w * 3);
  }
  return { data, width: area.w, height: area.h };
}

/** `part` lies wholly within the picture. */
export function paste(pixels: Pixels, part: Pixels, { x, y }: Point): void {
  for (let row = 0; row < part.height; row++) {
    part.data.copy(pixels.data, offsetOf(pixels, x, y + row), offsetOf(part, 0, row), offsetOf(part, 0, row + 1));
  }
}

export function blackOut(pixels: Pixels, rect: Rect): void {
  const area = intersection(rect, rectOf(pixels));
  if (!area) return;
  for (let y = area.y; y < area.y + area.h; y++) {
    pixels.data.fill(0, offsetOf(pixels, area.x, y), offsetOf(pixels, area.x + area.w, y));
  }
}

/** Fills `target` from pixels of four bytes, blue first. */
export function fromBgrx(source: Buffer, target: Buffer): void {
  const { kernels, memory, at } = workspace({ from: batchBytes, to: batchBytes });
  for (let first = 0, total = target.length / 3; first < total; first += batchBytes / 4) {
    const count = Math.min(batchBytes / 4, total - first);
    source.copy(memory, at.from, first * 4, (first + count) * 4);
    kernels.bgrxToRgb(at.from, at.to, count);
    memory.copy(target, first * 3, at.to, at.to + count * 3);
  }
}

export function offsetOf({ width }: Pixels, x: number, y: number): number {
  return (y * width + x) * 3;
}

/** Whether it has only flat colour, straight lines across it, and gradients. Anything that is drawn has corners. */
export function isPlain({ data, width }: Pixels): boolean {
  const stride = width * 3;
  for (let row = stride; row < data.length; row += stride) {
    for (let at = row + 3; at < row + stride; at++)
      if (Math.abs(data[at]! - data[at - 3]! - data[at - stride]! + data[at - stride - 3]!) > 3) return false;
  }
  return true;
}
