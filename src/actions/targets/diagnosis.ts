import { hasCode } from '../../base/errors.js';
import { contains, type Point } from '../../desktop/geometry.js';
import type { Screen } from '../../desktop/screens.js';
import type { Window } from '../../desktop/windows.js';
import { shownWindow } from '../../safety/seen-window.js';
import type { DesktopCall } from '../call.js';
import { controlAt, publishOne } from '../elements/control.js';
import type { Element } from '../elements/ids.js';
import type { PointTarget } from './point.js';

export interface Diagnosis {
  logical: Point;
  physical: Point;
  screen: Screen | null;
  window: Window | null;
  element: Element | null;
  warnings: string[];
}

/** What a click at a point would meet. Whatever stands in its way is a warning, not an error. */
export async function diagnose(call: DesktopCall, { where: point, verify }: PointTarget): Promise<Diagnosis> {
  const warnings: string[] = [];
  const warn = (thrown: unknown): undefined => {
    if (!hasCode(thrown, 'stale_element', 'app_unresponsive', 'app_denied', 'unsupported', 'unavailable')) throw thrown;
    warnings.push(`${thrown.message}.`);
  };
  const screen = (await call.eyes.screens.list()).find(({ rect }) => contains(rect, point));
  if (!screen) {
    warnings.push('The point is on no screen.');
    return { logical: point, physical: point, screen: null, window: null, element: null, warnings };
  }
  await verify().catch(warn);
  const window = await call.eyes.windows.at(point);
  const node = (await controlAt(call, point).catch(warn))?.node;
  const { rect, dpr } = screen;
  if (dpr !== 1) warnings.push(`This screen is scaled by ${dpr}. Tools take logical coordinates.`);
  if (!window) warnings.push('No window is there.');
  if (node?.states.includes('disabled')) warnings.push('The element there is disabled.');
  return {
    logical: point,
    physical: { x: Math.round(rect.x + (point.x - rect.x) * dpr), y: Math.round(rect.y + (point.y - rect.y) * dpr) },
    screen,
    window: window ? shownWindow(window) : null,
    element: node ? await publishOne(call, node) : null,
    warnings,
  };
}
