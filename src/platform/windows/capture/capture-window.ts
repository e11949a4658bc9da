import { GlasshandError } from '../../../base/errors.js';
import { quote } from '../../../base/text.js';
import { intersection, rectOf, type Rect } from '../../../desktop/geometry.js';
import type { Pixels, View } from '../../../desktop/screens.js';
import { Bitmap, blit } from './bitmap.js';
import { copyScreen, planCapture } from './capture-screen.js';
import * as hwnds from '../windows/hwnd.js';
import { currentScale } from './monitors.js';
import { kernel32, user32 } from '../native/api.js';
import * as C from '../native/constants.js';
import { outranksUs } from '../programs/process-info.js';
import { hasStoppedDrawing } from './occlusion.js';
import { scaleRect } from './scale.js';
import { kindOf, placementOf, shownWindows } from '../windows/window-list.js';

/** In physical pixels, with a row of tabs and at a scale of 2. */
const tallestTitleBar = 160;

export function captureWindow(hwnd: number, background: boolean): View {
  hwnds.requireWindow(hwnd);
  if (!background && hasStoppedDrawing(hwnd)) throw blank(hwnd, background);
  const view = user32.IsIconic(hwnd) ? whileRestored(hwnd, () => printed(hwnd)) : undefined;
  const found = view ?? (user32.IsIconic(hwnd) ? undefined : ownPixels(hwnd, background));
  if (found) return found;
  hwnds.requireWindow(hwnd);
  throw blank(hwnd, background);
}

function ownPixels(hwnd: number, background: boolean): View | undefined {
  // PrintWindow has no deadline, and waits for the program.
  const answers = hwnds.trySend(hwnd, 1000, C.WM_NULL) !== undefined;
  const view = (answers ? printed(hwnd) : undefined) ?? (background ? undefined : uncovered(hwnd));
  if (view || answers) return view;
  hwnds.requireAnswer(hwnd);
  return printed(hwnd);
}

function blank(hwnd: number, background: boolean): GlasshandError {
  return new GlasshandError('unsupported', `${quote(hwnds.titleOf(hwnd))} draws nothing while it is out of sight`, {
    hint: background
      ? 'Read it with background_elements, or run it on the real desktop.'
      : 'Call activate_window, make sure that all of it is on a screen, and capture it again.',
  });
}

function printed(hwnd: number): View | undefined {
  return print(hwnd, (bitmap, part, frame) => ({ pixels: bitmap.read(part), rect: currentScale().logicalRect(frame) }));
}

/** Has the window draw itself. `part` of the bitmap shows `frame`. `undefined` if it drew nothing, which Windows calls success. */
function print<T>(hwnd: number, use: (bitmap: Bitmap, part: Rect, frame: Rect) => T): T | undefined {
  const [outer, frame, client] = [hwnds.windowRect(hwnd), hwnds.frameRect(hwnd), hwnds.clientRect(hwnd)];
  // A program that knows nothing of scaling draws at the size that it believes it has.
  const ours = user32.SetThreadDpiAwarenessContext(user32.GetWindowDpiAwarenessContext(hwnd));
  const { w, h } = hwnds.windowRect(hwnd);
  user32.SetThreadDpiAwarenessContext(ours);
  if (w <= 0 || h <= 0) return undefined;
  return Bitmap.use({ width: w, height: h }, (bitmap) => {
    const whole = rectOf(bitmap.size);
    const inBitmap = (rect: Rect): Rect | undefined => intersection(scaleRect(rect, outer, whole), whole);
    const part = inBitmap(frame);
    if (!part || !user32.PrintWindow(hwnd, bitmap.dc, C.PW_RENDERFULLCONTENT)) return undefined;
    return bitmap.isBlank(inBitmap(belowTitleBar(client)) ?? part) ? undefined : use(bitmap, part, frame);
  });
}

/** A title bar that a program draws lies in its client area, and may print when nothing below it does. */
function belowTitleBar(client: Rect): Rect {
  const bar = Math.min(Math.floor(client.h / 3), tallestTitleBar);
  return { ...client, y: client.y + bar, h: client.h - bar };
}

/** The screen shows the window's own pixels if all of it is on a screen and nothing lies over it. */
function uncovered(hwnd: number): View | undefined {
  const [scale, frame, all] = [currentScale(), hwnds.frameRect(hwnd), shownWindows()];
  const above = all.slice(0, all.indexOf(hwnd));
  if (!all.includes(hwnd)) return undefined;
  const covers = (other: number): boolean => !user32.IsIconic(other) && !!intersection(hwnds.frameRect(other), frame);
  if (above.some((other) => covers(other) && !isPartOf(hwnd, other))) return undefined;
  const sources = scale.monitors.flatMap(({ physical }) => intersection(physical, frame) ?? []);
  if (sources.length === 0) return undefined;
  // What hangs over the edge of the screens stays black.
  const parts = sources.map((source) => ({
    source,
    target: { ...source, x: source.x - frame.x, y: source.y - frame.y },
  }));
  return { pixels: copyScreen({ size: { width: frame.w, height: frame.h }, parts }), rect: scale.logicalRect(frame) };
}

/** Its menus and modal dialogs count as the window. */
function isPartOf(hwnd: number, other: number): boolean {
  if (hwnds.pidOf(other) !== hwnds.pidOf(hwnd)) return false;
  const owner = user32.GetWindow(other, C.GW_OWNER);
  return kindOf(other) === 'popup' || (!user32.IsWindowEnabled(hwnd) && (owner === hwnd || isPartOf(hwnd, owner)));
}

/** A minimized window has no pixels. It is restored for a moment: transparent, letting clicks through, and without focus. */
function whileRestored(hwnd: number, capture: () => View | undefined): View | undefined {
  const style = hwnds.extendedStyleOf(hwnd);
  // One that is layered already would lose its own transparency.
  if (style & C.WS_EX_LAYERED || outranksUs(hwnd)) return undefined;
  // Windows forbids layering one that keeps its device context.
  if (user32.GetClassLongPtrW(hwnd, C.GCL_STYLE) & (C.CS_OWNDC | C.CS_CLASSDC)) return undefined;
  hwnds.requireAnswer(hwnd);
  const placement = placementOf(hwnd);
  user32.SetWindowLongW(hwnd, C.GWL_EXSTYLE, style | C.WS_EX_LAYERED | C.WS_EX_TRANSPARENT);
  try {
    // At 0, Windows would not draw it at all.
    if (!user32.SetLayeredWindowAttributes(hwnd, 0, 1, C.LWA_ALPHA)) return undefined;
    // A process's first ShowWindow may do what its starter asked for instead, and clients start us hidden.
    user32.ShowWindow(hwnd, C.SW_SHOWMINNOACTIVE);
    user32.ShowWindow(hwnd, C.SW_SHOWNOACTIVATE);
    for (let tries = 0; tries < 6; tries++) {
      // A program that draws through the GPU gives no sign that its first frame is out.
      kernel32.Sleep(100);
      const view = capture();
      if (view) return view;
    }
    return undefined;
  } finally {
    user32.ShowWindow(hwnd, C.SW_SHOWMINNOACTIVE);
    if (placement.flags & C.WPF_RESTORETOMAXIMIZED) {
      user32.SetWindowPlacement(hwnd, { ...placement, showCmd: C.SW_SHOWMINNOACTIVE });
    }
    user32.SetWindowLongW(hwnd, C.GWL_EXSTYLE, style);
  }
}

/** A background desktop is on no screen, so its picture is put together from its windows. */
export function composeDesktop(rect: Rect): Pixels {
  const { size, parts } = planCapture(currentScale(), rect);
  return Bitmap.use(size, (picture) => {
    for (const hwnd of shownWindows().reverse()) {
      const touched = parts.filter(({ source }) => intersection(source, hwnds.frameRect(hwnd)));
      if (user32.IsIconic(hwnd) || touched.length === 0) continue;
      hwnds.requireAnswer(hwnd);
      const drawn = print(hwnd, (bitmap, part, frame) =>
        touched.map(({ source, target }) => blit(bitmap.dc, part, picture.dc, scaleRect(frame, source, target))),
      );
      // Shadows and other trimmings have no title, and are not missed.
      if (!drawn && hwnds.titleOf(hwnd)) throw blank(hwnd, true);
    }
    return picture.read();
  });
}
