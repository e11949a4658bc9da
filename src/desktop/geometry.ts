export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export interface Rect extends Point {
  w: number;
  h: number;
}

export function isEmpty(rect: Rect): boolean {
  return rect.w <= 0 || rect.h <= 0;
}

export function contains(rect: Rect, { x, y }: Point): boolean {
  return x >= rect.x && y >= rect.y && x < rect.x + rect.w && y < rect.y + rect.h;
}

export function sameRect(a: Rect, b: Rect): boolean {
  return a.x === b.x && a.y === b.y && a.w === b.w && a.h === b.h;
}

export function centerOf(rect: Rect): Point {
  return { x: rect.x + Math.floor(rect.w / 2), y: rect.y + Math.floor(rect.h / 2) };
}

export function intersection(a: Rect, b: Rect): Rect | undefined {
  const x = Math.max(a.x, b.x);
  const y = Math.max(a.y, b.y);
  const rect = { x, y, w: Math.min(a.x + a.w, b.x + b.w) - x, h: Math.min(a.y + a.h, b.y + b.h) - y };
  return isEmpty(rect) ? undefined : rect;
}

/** The smallest rect around all of them. There must be at least one. */
export function boundsOf(rects: readonly Rect[]): Rect {
  return rects.reduce((a, b) => {
    const x = Math.min(a.x, b.x);
    const y = Math.min(a.y, b.y);
    return { x, y, w: Math.max(a.x + a.w, b.x + b.w) - x, h: Math.max(a.y + a.h, b.y + b.h) - y };
  });
}

export function grow({ x, y, w, h }: Rect, by: number): Rect {
  return { x: x - by, y: y - by, w: w + 2 * by, h: h + 2 * by };
}

export function moved(rect: Rect, x: number, y: number): Rect {
  return { ...rect, x: rect.x + x, y: rect.y + y };
}

export function rectOf({ width, height }: Size): Rect {
  return { x: 0, y: 0, w: width, h: height };
}

/** Where a pixel of `from` lies in `to`, when both show the same thing. It maps the pixel's centre. */
export function mapPoint({ x, y }: Point, from: Rect, to: Rect): Point {
  return {
    x: to.x + Math.floor(((x - from.x + 0.5) * to.w) / from.w),
    y: to.y + Math.floor(((y - from.y + 0.5) * to.h) / from.h),
  };
}

/** As `mapPoint`, rounded outwards so that the result covers all of `rect`. */
export function mapRect(rect: Rect, from: Rect, to: Rect): Rect {
  const x = Math.floor(((rect.x - from.x) * to.w) / from.w);
  const y = Math.floor(((rect.y - from.y) * to.h) / from.h);
  const right = Math.ceil(((rect.x + rect.w - from.x) * to.w) / from.w);
  const bottom = Math.ceil(((rect.y + rect.h - from.y) * to.h) / from.h);
  return { x: to.x + x, y: to.y + y, w: right - x, h: bottom - y };
}

/** The parts of `rect` that `hole` leaves. */
export function subtract(rect: Rect, hole: Rect): Rect[] {
  const cut = intersection(rect, hole);
  if (!cut) return [rect];
  return [
    { ...rect, h: cut.y - rect.y },
    { ...rect, y: cut.y + cut.h, h: rect.y + rect.h - cut.y - cut.h },
    { ...cut, x: rect.x, w: cut.x - rect.x },
    { ...cut, x: cut.x + cut.w, w: rect.x + rect.w - cut.x - cut.w },
  ].filter((part) => !isEmpty(part));
}

/** About `count` evenly spaced points along the line through `corners`. They include every corner but the first. */
export function pathThrough(corners: readonly Point[], count: number): Point[] {
  const legs = corners.slice(1).map((to, index) => {
    const from = corners[index]!;
    return { from, to, length: Math.hypot(to.x - from.x, to.y - from.y) || 1 };
  });
  const total = legs.reduce((sum, { length }) => sum + length, 0);
  return legs.flatMap(({ from, to, length }) => {
    const steps = Math.max(1, Math.round((count * length) / total));
    const along = (a: number, b: number, step: number): number => Math.round(a + ((b - a) * (step + 1)) / steps);
    return Array.from({ length: steps }, (_, step) => ({ x: along(from.x, to.x, step), y: along(from.y, to.y, step) }));
  });
}

export function rectText({ x, y, w, h }: Rect): string {
  return `${x},${y} ${w}x${h}`;
}
