// Between Windows' physical pixels and the logical ones of the ports.
import { centerOf, mapPoint, type Point, type Rect } from '../../../desktop/geometry.js';
import type { Screen } from '../../../desktop/screens.js';

export interface Monitor {
  name: string;
  physical: Rect;
  dpr: number;
  primary: boolean;
}

type Space = 'physical' | 'logical';

/** Each screen keeps its physical origin, and its size is divided by its scale. So screens may have gaps, but never overlap. */
export class Scale {
  readonly monitors: (Monitor & { logical: Rect })[];

  constructor(monitors: Monitor[]) {
    this.monitors = monitors.map((monitor) => {
      const { physical, dpr } = monitor;
      return { ...monitor, logical: { ...physical, w: Math.round(physical.w / dpr), h: Math.round(physical.h / dpr) } };
    });
  }

  screens(): Screen[] {
    return this.monitors.map(({ name, logical, dpr, primary }, index) => ({
      index,
      name,
      rect: logical,
      dpr,
      primary,
    }));
  }

  logicalPoint(point: Point): Point {
    const { physical, logical } = this.nearest(point, 'physical');
    return mapPoint(point, physical, logical);
  }

  physicalPoint(point: Point): Point {
    const { physical, logical } = this.nearest(point, 'logical');
    return mapPoint(point, logical, physical);
  }

  /** A rect across two screens goes by the one that holds its centre, which is where a click would aim. */
  logicalRect(rect: Rect): Rect {
    const { physical, logical } = this.nearest(centerOf(rect), 'physical');
    return scaleRect(rect, physical, logical);
  }

  physicalRect(rect: Rect): Rect {
    const { physical, logical } = this.nearest(centerOf(rect), 'logical');
    return scaleRect(rect, logical, physical);
  }

  private nearest({ x, y }: Point, space: Space): Record<Space, Rect> {
    const outside = (at: number, from: number, length: number): number =>
      Math.max(from - at, 0, at - from - length + 1);
    const distance = ({ [space]: rect }: Record<Space, Rect>): number =>
      Math.hypot(outside(x, rect.x, rect.w), outside(y, rect.y, rect.h));
    return this.monitors.reduce((best, other) => (distance(other) < distance(best) ? other : best));
  }
}

/** Each edge goes to the nearest pixel, so a logical rect comes back from physical pixels as it was. Nothing shrinks to nothing. */
export function scaleRect(rect: Rect, from: Rect, to: Rect): Rect {
  const across = (x: number): number => to.x + Math.round(((x - from.x) * to.w) / from.w);
  const down = (y: number): number => to.y + Math.round(((y - from.y) * to.h) / from.h);
  const [x, y] = [across(rect.x), down(rect.y)];
  const w = Math.max(across(rect.x + rect.w) - x, Math.min(rect.w, 1));
  const h = Math.max(down(rect.y + rect.h) - y, Math.min(rect.h, 1));
  return { x, y, w, h };
}

/** SendInput's 0 to 65535 across the virtual screen. It aims a quarter into the pixel, which is right whether Windows rounds or truncates. */
export function absolutePoint({ x, y }: Point, virtual: Rect): Point {
  return {
    x: Math.floor(((x - virtual.x + 0.25) * 65536) / virtual.w),
    y: Math.floor(((y - virtual.y + 0.25) * 65536) / virtual.h),
  };
}
