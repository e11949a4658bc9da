import { GlasshandError } from '../../base/errors.js';
import { timeLimits } from '../../base/time-limits.js';
import { poll } from '../../base/wait.js';
import { intersection, rectText, sameRect, type Rect } from '../../desktop/geometry.js';
import { offScreen } from '../../desktop/screens.js';
import { isListed, type Window, type WindowChange } from '../../desktop/windows.js';
import type { Delivery } from '../../safety/hands.js';
import { describeWindow, shownWindow, type SeenWindow } from '../../safety/seen-window.js';
import type { ControlCall } from '../call.js';
import type { Effect } from '../observe/outcome.js';
import { windowNow } from './find.js';

export const windowActions = ['maximize', 'minimize', 'restore', 'close', 'move', 'resize'] as const;

type WindowAction = (typeof windowActions)[number];

export function checkChange({ action, x, y, w, h }: Partial<Rect> & { action: WindowAction }): void {
  if (action !== 'move' && action !== 'resize') return;
  if ((action === 'move' ? (x ?? y) : (w ?? h)) === undefined) {
    const needs = action === 'move' ? 'x and y' : 'w and h';
    throw new GlasshandError('invalid_argument', `${action} needs ${needs}`, {
      hint: `Send ${needs}, in desktop coordinates.`,
    });
  }
}

/** Checks that `move` and `resize` would leave the window on a screen. */
export async function changeFor(
  call: ControlCall,
  window: SeenWindow,
  action: WindowAction,
  { x, y, w, h }: Partial<Rect>,
): Promise<WindowChange> {
  if (action !== 'move' && action !== 'resize') return { action };
  const rect = { x: x ?? window.rect.x, y: y ?? window.rect.y, w: w ?? window.rect.w, h: h ?? window.rect.h };
  const screens = await call.eyes.screens.list();
  if (!screens.some((screen) => intersection(screen.rect, rect))) throw offScreen(rectText(rect), screens);
  return { action: 'place', rect };
}

/** Asks for the change, and waits to see it. */
export async function changeWindow(
  call: ControlCall,
  window: SeenWindow,
  change: WindowChange,
): Promise<Delivery & { effect: Effect; window?: Window; note?: string }> {
  const { eyes, hands, signal } = call;
  const known = new Set((await eyes.windows.list()).map(({ hwnd }) => hwnd));
  await hands.changeWindow(window, change);

  let now: SeenWindow | undefined;
  let question: SeenWindow | undefined;
  const answered = async (): Promise<boolean> => {
    const all = await eyes.windows.list();
    now = all.find(({ hwnd }) => hwnd === window.hwnd);
    if (change.action === 'close')
      question = all.find((each) => isListed(each) && each.pid === window.pid && !known.has(each.hwnd));
    return !now || question !== undefined || isAsAsked(window, now, change);
  };
  await poll(answered, {
    timeoutMs: change.action === 'place' ? timeLimits.windowPlace : timeLimits.windowState,
    intervalMs: 10,
    signal,
  });
  // A window manager sets the state first and the geometry right after.
  if (now && change.action !== 'close') now = await windowNow(call, window.hwnd);

  const result = { route: 'window', window: now && shownWindow(now) } as const;
  if (now ? isAsAsked(window, now, change) : change.action === 'close') return { ...result, effect: 'confirmed' };
  if (question)
    return { ...result, effect: 'changed', note: `It is still open, and shows ${describeWindow(question)}.` };
  if (now && change.action === 'place' && !sameRect(now.rect, window.rect)) {
    return {
      ...result,
      effect: 'changed',
      note: 'The window manager or the program allowed only this place and size.',
    };
  }
  throw new GlasshandError('not_delivered', `${describeWindow(window)} ${now ? 'stayed as it was' : 'has closed'}`, {
    hint: 'The program may be busy, showing a dialog, or of a fixed size. Take a screenshot.',
    window: result.window,
  });
}

function isAsAsked(before: SeenWindow, now: SeenWindow, change: WindowChange): boolean {
  switch (change.action) {
    case 'place':
      return sameRect(now.rect, change.rect);
    case 'minimize':
      return now.minimized;
    case 'maximize':
      return !now.minimized && (now.maximized ?? !sameRect(now.rect, before.rect));
    case 'restore':
      return !now.minimized && (before.minimized || !now.maximized);
    case 'close':
      return false;
  }
}
