// Chromium and Firefox stop drawing a window that nobody can see. PrintWindow then gives an old frame or an empty one.
import { intersection, subtract } from '../../../desktop/geometry.js';
import { user32 } from '../native/api.js';
import * as C from '../native/constants.js';
import { classOf, extendedStyleOf, frameRect } from '../windows/hwnd.js';
import { kindOf, shownWindows } from '../windows/window-list.js';
import { currentScale } from './monitors.js';

export function hasStoppedDrawing(hwnd: number): boolean {
  if (!/^(Chrome_WidgetWin_|MozillaWindowClass)/.test(classOf(hwnd))) return false;
  const all = shownWindows();
  if (user32.IsIconic(hwnd) || !all.includes(hwnd)) return true;
  const onScreen = currentScale().monitors.flatMap(({ physical }) => intersection(physical, frameRect(hwnd)) ?? []);
  const covers = all.slice(0, all.indexOf(hwnd)).filter(countsAsCover);
  const seen = covers.reduce((parts, cover) => parts.flatMap((part) => subtract(part, frameRect(cover))), onScreen);
  return seen.length === 0;
}

/** By Chromium's rule, which leaves out overlays and floating tools, but not the taskbar. */
function countsAsCover(hwnd: number): boolean {
  const floats = extendedStyleOf(hwnd) & (C.WS_EX_TRANSPARENT | C.WS_EX_TOOLWINDOW);
  return !user32.IsIconic(hwnd) && (!floats || kindOf(hwnd) === 'shell');
}
