import { GlasshandError } from '../../base/errors.js';
import { boundsOf, intersection } from '../../desktop/geometry.js';
import type { Screens, View } from '../../desktop/screens.js';
import { familyOf } from '../../desktop/windows.js';
import type { Placed } from './windows.js';

/** A window's picture, cut from the screen's. It is refused if that would show another window. */
export async function captureInView(window: Placed, all: Placed[], screens: Screens): Promise<View> {
  checkInView(window, all);
  const rect = intersection(window.rect, boundsOf((await screens.list()).map((screen) => screen.rect)));
  if (rect) return { rect, pixels: await screens.capture(rect) };
  throw outOfView('is on no screen');
}

function outOfView(why: string): GlasshandError {
  return new GlasshandError(
    'unsupported',
    `That window ${why}, and this compositor shares only what is on the screen`,
    {
      hint: 'Call activate_window first.',
    },
  );
}

function checkInView(window: Placed, all: Placed[]): void {
  if (!window.shown) throw outOfView(window.minimized ? 'is minimized' : 'is hidden behind another');
  const family = familyOf(window, all);
  const above = all.slice(0, all.indexOf(window)).filter((other) => !family.includes(other));
  if (above.some(({ shown, frame, rect }) => shown && intersection(frame ?? rect, window.rect)))
    throw outOfView('is covered');
}
