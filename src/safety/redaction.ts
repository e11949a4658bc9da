import { timeLimits } from '../base/time-limits.js';
import { sleep } from '../base/wait.js';
import type { Desktop } from '../desktop/desktop.js';
import { mapRect, rectOf, subtract, type Rect } from '../desktop/geometry.js';
import type { Pixels, View } from '../desktop/screens.js';
import { everyWindow, isListed, type Leftovers } from '../desktop/windows.js';
import { blackOut } from '../image/pixels.js';
import { isHidden, type AppLists } from './apps.js';
import type { SeenWindow } from './seen-window.js';

const lastDenied = new WeakMap<Desktop, Rect[]>();

/** What the screens show in `rect`, with denied programs blacked out. */
export async function captureRedacted(
  desktop: Desktop,
  lists: AppLists,
  rect: Rect,
  listWindows: () => Promise<SeenWindow[]>,
): Promise<{ pixels: Pixels; windows: SeenWindow[] }> {
  // What cannot be found cannot be blacked out.
  if (lists.denyApp.length > 0) await desktop.windows.requireListing?.();
  const leftovers = await findLeftovers(desktop, lists);
  if (!leftovers) await awaitAnimation(desktop, await listWindows());
  const before = await listWindows();
  const pixels = await desktop.screens.capture(rect);
  // A window may have moved, opened or closed while the pixels were read.
  const [after, newLeftovers = []] = await Promise.all([listWindows(), leftovers?.since()]);
  const parts = [
    ...[before, after].flatMap(deniedParts),
    ...(leftovers?.areas.map((area) => area.rect) ?? []),
    ...newLeftovers,
    ...(await previews(desktop, lists, [...before, ...after])),
  ];
  for (const part of parts) blackOut(pixels, mapRect(part, rect, rectOf(pixels)));
  return { pixels, windows: after };
}

/** A window's own pixels, without those that a denied one has left in it. */
export async function captureWindowRedacted(desktop: Desktop, lists: AppLists, hwnd: number): Promise<View> {
  const leftovers = await findLeftovers(desktop, lists);
  const { pixels, rect } = await desktop.windows.capture(hwnd);
  for (const area of leftovers?.areas ?? []) {
    if (area.hwnd === hwnd) blackOut(pixels, mapRect(area.rect, rect, rectOf(pixels)));
  }
  return { pixels, rect };
}

async function findLeftovers({ windows }: Desktop, lists: AppLists): Promise<Leftovers | undefined> {
  return windows.leftovers?.((window, all) => isHidden(window, lists, all));
}

/** Where the system does not tell of leftovers: if denied windows show less than at the last capture, they may be fading out. */
async function awaitAnimation(desktop: Desktop, windows: SeenWindow[]): Promise<void> {
  const [then = [], now] = [lastDenied.get(desktop), deniedParts(windows)];
  lastDenied.set(desktop, now);
  const vacated = now.reduce((parts, still) => parts.flatMap((part) => subtract(part, still)), then);
  if (vacated.length > 0) await sleep(timeLimits.windowAnimation);
}

/** An overview shows the windows of every workspace, and does not say where. */
async function previews(desktop: Desktop, lists: AppLists, windows: SeenWindow[]): Promise<Rect[]> {
  const showing = windows.filter(({ showsPreviews }) => showsPreviews).map(({ rect }) => rect);
  const anyDenied =
    showing.length > 0 && (await everyWindow(desktop.windows)).some((each) => isHidden(each, lists, []));
  return anyDenied ? showing : [];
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
