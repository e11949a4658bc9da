import { GlasshandError } from '../../base/errors.js';
import { contains, mapPoint, sameRect, type Point } from '../../desktop/geometry.js';
import type { ShotPlace } from '../../history/history.js';
import type { SeenWindow } from '../../safety/seen-window.js';
import type { DesktopCall } from '../call.js';
import { outsidePicture, pictureRect } from '../capture/shot-picture.js';
import { findShot, placeOf } from '../capture/shots.js';
import type { Target } from './target.js';

export interface PointQuery {
  x?: number;
  y?: number;
  shot?: number;
}

/** A bare point. One from a shot is `stale_element` once the window there has changed. */
export interface PointTarget extends Target {
  readonly where: Point;
  readonly verify: () => Promise<void>;
}

/** `undefined` where the cursor is meant. */
export function namedPoint({ x, y, shot }: PointQuery): Point | undefined {
  if (x !== undefined && y !== undefined) return { x, y };
  if ((x ?? y ?? shot) === undefined) return undefined;
  throw new GlasshandError('invalid_argument', 'A point needs both x and y', {
    hint: 'Send both, or leave out x, y and shot for where the cursor is.',
  });
}

/** Where a tool's `x`, `y` and `shot` point. Without them, the cursor. */
export async function pointTarget(call: DesktopCall, query: PointQuery): Promise<PointTarget> {
  const named = namedPoint(query);
  if (!named || query.shot === undefined) return targetAt(named ?? (await call.eyes.screens.cursor()));

  const shot = await findShot(call, query.shot);
  const place = placeOf(shot);
  const bounds = pictureRect(call, shot);
  if (!contains(bounds, named)) throw outsidePicture(`${named.x},${named.y}`, shot, bounds);
  const point = mapPoint(named, bounds, place.rect);
  return targetAt(point, () => checkUnmoved(call, place, point));
}

function targetAt(point: Point, verify = async (): Promise<void> => undefined): PointTarget {
  return { where: point, verify, limit: { attempts: 1 }, aim: async () => ({ point, verify }) };
}

/** Throws unless the window that the shot showed at `point` is still there, in the same place and on top. */
export async function checkUnmoved(call: DesktopCall, place: ShotPlace, point: Point): Promise<void> {
  const then = place.windows.find(({ rect }) => contains(rect, point));
  const same = (now: SeenWindow | undefined): boolean =>
    then && now ? now.hwnd === then.hwnd && sameRect(now.frame ?? now.rect, then.rect) : !then && !now;
  const { windows } = call.eyes;
  if (same(await windows.at(point))) return;
  // A shot knows only rects, and those differ from where clicks land at shaped windows and overlays.
  if (same((await windows.list()).find((each) => !each.minimized && contains(each.frame ?? each.rect, point)))) return;
  throw new GlasshandError('stale_element', 'The window at that point has moved or is covered since the shot', {
    hint: 'Take a new screenshot. If the window is covered, call activate_window first.',
  });
}
