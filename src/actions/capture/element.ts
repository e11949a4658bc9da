import { grow, intersection, mapRect, rectOf } from '../../desktop/geometry.js';
import { crop } from '../../image/pixels.js';
import type { DesktopCall } from '../call.js';
import { inView, unusable, visiblePart, type Control } from '../elements/control.js';
import { captureArea, captureWindow, type CapturedView } from './views.js';

/** What shows of a control. Where another window lies over it, the pixels come from its own window. */
export async function captureControl(
  call: DesktopCall,
  { node, window }: Control,
  padding: number,
): Promise<CapturedView> {
  const outOfView = unusable(node, 'is scrolled out of view', 'Call scroll_element_into_view first.');
  if (!inView(node)) throw outOfView;
  const area = grow(visiblePart(node), padding);
  const all = await call.eyes.windows.list();
  const top = all.find((each) => !each.minimized && intersection(each.frame ?? each.rect, visiblePart(node)));
  if (top?.hwnd === window.hwnd || window.kind === 'popup')
    return { ...(await captureArea(call, area)), subject: window };

  const whole = await captureWindow(call, window);
  const rect = intersection(area, whole.rect);
  if (!rect) throw outOfView;
  const pixels = crop(whole.pixels, mapRect(rect, whole.rect, rectOf(whole.pixels)));
  return { ...whole, pixels, rect, place: { ...whole.place, rect } };
}
