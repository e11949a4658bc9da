import { ignoring } from '../../base/errors.js';
import { boundsOf, intersection, mapRect, rectOf, rectText, type Rect } from '../../desktop/geometry.js';
import { offScreen, type Pixels, type View } from '../../desktop/screens.js';
import { familyOf } from '../../desktop/windows.js';
import type { ShotPlace } from '../../history/history.js';
import { resize } from '../../image/codec.js';
import { paste } from '../../image/pixels.js';
import type { SeenWindow } from '../../safety/seen-window.js';
import type { DesktopCall } from '../call.js';

/** A view with what is needed to aim at it later. */
export interface CapturedView extends View {
  place: ShotPlace;
  /** The window that it is of, or else the active one if that is in it. */
  subject?: SeenWindow;
}

export async function desktopBounds(call: DesktopCall): Promise<Rect> {
  return boundsOf((await call.eyes.screens.list()).map(({ rect }) => rect));
}

/** What the screens show in `area`, clipped to the desktop. */
export async function captureArea(call: DesktopCall, area: Rect): Promise<CapturedView> {
  const { screens } = call.eyes;
  const all = await screens.list();
  if (!all.some(({ rect }) => intersection(rect, area))) throw offScreen(rectText(area), all);
  const rect = intersection(area, boundsOf(all.map((screen) => screen.rect)))!;
  const { pixels, windows } = await screens.capture(rect);
  const shown = windows.filter((window) => !window.minimized && intersection(window.frame ?? window.rect, rect));
  const subject = shown.find((window) => window.active && !window.denied);
  return { pixels, rect, place: placeOf(call, rect, shown), subject };
}

/** A window's own pixels, even covered or minimized, with its open menus and modal dialogs on top. */
export async function captureWindow(call: DesktopCall, window: SeenWindow): Promise<CapturedView> {
  const { windows } = call.eyes;
  const own = await windows.capture(window);
  const family = window.minimized ? [window] : familyOf(window, await windows.list());
  const views = [own];
  for (const other of family.toReversed()) {
    if (other.hwnd === window.hwnd || other.denied) continue;
    const taking = other.kind === 'popup' ? captureArea(call, other.rect) : windows.capture(other);
    // A tooltip can be gone by now, or lie beyond the screen.
    const view = await taking.catch(ignoring('not_found', 'invalid_argument'));
    if (view) views.push(view);
  }
  const { pixels, rect } = views.length > 1 ? await stack(views, own.pixels.width / own.rect.w) : own;
  return { pixels, rect, place: placeOf(call, rect, family), subject: window };
}

function placeOf(call: DesktopCall, rect: Rect, windows: SeenWindow[]): ShotPlace {
  return {
    desktop: call.desktopName,
    rect,
    windows: windows.map(({ hwnd, frame, rect }) => ({ hwnd, rect: frame ?? rect })),
  };
}

/** One picture of several views, later ones on top. */
async function stack(views: View[], scale: number): Promise<View> {
  const rect = boundsOf(views.map((view) => view.rect));
  const size = { width: Math.round(rect.w * scale), height: Math.round(rect.h * scale) };
  const pixels: Pixels = { ...size, data: Buffer.alloc(size.width * size.height * 3) };
  for (const view of views) {
    const { x, y, w, h } = mapRect(view.rect, rect, rectOf(size));
    paste(pixels, await resize(view.pixels, { width: w, height: h }), { x, y });
  }
  return { pixels, rect };
}
