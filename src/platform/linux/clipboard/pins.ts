import { GlasshandError } from '../../../base/errors.js';
import type { Point, Rect, Size } from '../../../desktop/geometry.js';

export const maxEdge = 16_384;
export const minZoomedEdge = 24;
export const zoomStep = 1.1;
export const doubleClickMs = 400;

export function scaled(length: number, scale: number): number {
  return Math.max(1, Math.round(length * scale));
}

export function pinRect({ width, height }: Size, { x, y, scale }: Point & { scale: number }): Rect {
  if (Math.max(width, height) * Math.max(1, scale) > maxEdge) {
    throw new GlasshandError('too_large', `A pin is at most ${maxEdge} pixels wide and high`, {
      hint: 'Use a smaller `scale`, or a smaller shot.',
    });
  }
  return { x, y, w: scaled(width, scale), h: scaled(height, scale) };
}
