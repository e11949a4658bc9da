import { centerOf, contains, isEmpty, type Point, type Rect } from '../../../desktop/geometry.js';
import type { TopLevel } from '../../../desktop/windows.js';
import type { Host } from '../host.js';

/** Turns a program's coordinates into the desktop's: multiply by `scale`, then add `x` and `y`. */
export interface Placement extends Point {
  scale: number;
}

const allScales = [1, 1.1, 1.2, 1.25, 4 / 3, 1.4, 1.5, 1.6, 1.75, 2, 2.25, 2.5, 3, 4];

export function place({ x, y, w, h }: Rect, { scale, ...offset }: Placement): Rect {
  const scaled = (value: number): number => Math.round(value * scale);
  return { x: Math.round(x * scale + offset.x), y: Math.round(y * scale + offset.y), w: scaled(w), h: scaled(h) };
}

export function unplace({ x, y }: Point, placement: Placement): Point {
  return { x: Math.floor((x - placement.x) / placement.scale), y: Math.floor((y - placement.y) / placement.scale) };
}

/** The placement that puts the program's point `from` on the desktop's point `to`. */
export function anchored(from: Point, to: Point, scale: number): Placement {
  return { scale, x: to.x - from.x * scale, y: to.y - from.y * scale };
}

/** How far two rects are from being the same, in pixels. */
export function misfit(a: Rect, b: Rect): number {
  return Math.abs(a.x - b.x) + Math.abs(a.y - b.y) + Math.abs(a.w - b.w) + Math.abs(a.h - b.h);
}

export function least<T>(options: readonly T[], cost: (option: T) => number): T | undefined {
  const costs = options.map(cost);
  return options[costs.indexOf(costs.reduce((a, b) => Math.min(a, b), Infinity))];
}

/** Of these scales, the one that puts a frame's extents nearest to its window. */
export function bestScale(extents: Rect, { rect, frame = rect }: TopLevel, scales = allScales): Placement {
  const cost = (option: Placement): number =>
    Math.min(...[rect, frame].map((area) => misfit(place(extents, option), area)));
  return least(
    scales.map((scale) => ({ scale, x: 0, y: 0 })),
    cost,
  )!;
}

/** How many times wider a window is than its frame says. */
export function widthRatio(extents: Rect, { rect }: TopLevel): number {
  return isEmpty(extents) ? 1 : rect.w / extents.w;
}

export async function dprOf(window: TopLevel, host: Host): Promise<number> {
  return (await host.screens.list()).find(({ rect }) => contains(rect, centerOf(window.rect)))?.dpr ?? 1;
}

/** Content that is smaller than its window has a border as wide below as at the sides, and the rest above. */
export function fitInside(window: Rect, content: Rect, scale: number): Placement {
  const border = Math.round((window.w - content.w * scale) / 2);
  const top = border < 0 ? Math.round((window.h - content.h * scale) / 2) : window.h - content.h * scale - border;
  return anchored(content, { x: window.x + border, y: window.y + top }, scale);
}
