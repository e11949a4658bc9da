import type { Desktop } from '../desktop/desktop.js';
import { mapRect, rectOf, subtract, type Rect } from '../desktop/geometry.js';
import type { Pixels } from '../desktop/screens.js';
import { isListed } from '../desktop/windows.js';
import { blackOut } from '../image/pixels.js';
import type { AppLists } from './apps.js';
import type { SeenWindow } from './seen-window.js';

/** What the screens show in `rect`, with denied programs blacked out. */
export async function captureRedacted(
  desktop: Desktop,
  { denyApp }: AppLists,
  rect: Rect,
  listWindows: () => Promise<SeenWindow[]>,
): Promise<{ pixels: Pixels; windows: SeenWindow[] }> {
  // What cannot be found cannot be blacked out.
  if (denyApp.length > 0) await desktop.windows.requireListing?.();
  const before = await listWindows();
  const pixels = await desktop.screens.capture(rect);
  const after = await listWindows();
  // A window may have moved, opened or closed while the pixels were read.
  for (const part of [...deniedParts(before), ...deniedParts(after)]) {
    blackOut(pixels, mapRect(part, rect, rectOf(pixels)));
  }
  return { pixels, windows: after };
}

/** Where denied programs show. Only ordinary windows count as covering them: a pop-up may be see-through. */
function deniedParts(topmostFirst: SeenWindow[]): Rect[] {
  const showing = topmostFirst.filter(({ minimized }) => !minimized);
  return showing.flatMap((window, index) => {
    if (!window.denied) return [];
    const covers = showing.slice(0, index).filter(isListed);
    return covers.reduce(
      (parts, cover) => parts.flatMap((part) => subtract(part, cover.rect)),
      [window.frame ?? window.rect],
    );
  });
}
