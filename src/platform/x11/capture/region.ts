import { moved, subtract as around, type Rect } from '../../../desktop/geometry.js';

/** What is left of `region` without `holes`. */
export function subtract(region: Rect[], holes: readonly Rect[]): Rect[] {
  return holes.reduce((left, hole) => left.flatMap((rect) => around(rect, hole)), region);
}

export function relativeTo(origin: Rect, rect: Rect): Rect {
  return moved(rect, -origin.x, -origin.y);
}

/** The protocol's RECTANGLE. */
export function readRect(bytes: Buffer, offset: number): Rect {
  return {
    x: bytes.readInt16LE(offset),
    y: bytes.readInt16LE(offset + 2),
    w: bytes.readUInt16LE(offset + 4),
    h: bytes.readUInt16LE(offset + 6),
  };
}
