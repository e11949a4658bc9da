// Numbered boxes on a window's picture.
import { ignoring } from '../../base/errors.js';
import { shorten } from '../../base/text.js';
import type { Role, UiNode } from '../../desktop/elements.js';
import { boundsOf, centerOf, contains, intersection, mapRect, rectOf, type Rect } from '../../desktop/geometry.js';
import { fittedSize } from '../../image/fit.js';
import { drawMarks, mostMarks } from '../../image/marks.js';
import { inReadingOrder } from '../../ocr/lines.js';
import type { SeenWindow } from '../../safety/seen-window.js';
import type { DesktopCall } from '../call.js';
import { inView, isOperable, publish } from '../elements/control.js';
import { paintedAreas } from '../reading/painted.js';
import { published, type Mark } from './mark.js';
import { pixelMarks, type Unnumbered } from './pixel-marks.js';
import { storeShot, type Capture } from './shots.js';
import { captureWindow, type CapturedView } from './views.js';

export const markSources = ['auto', 'elements', 'ocr'] as const;
type Source = (typeof markSources)[number];

/** Beside the controls, these are what a click selects or focuses. */
const selectable = new Set<Role>(['cell', 'generic', 'listitem']);

export async function captureWithMarks(
  call: DesktopCall,
  window: SeenWindow,
  source: Source,
): Promise<Capture & { marks: Mark[]; note?: string; truncated?: boolean }> {
  const view = await captureWindow(call, window);
  const { targets, note } = await findTargets(call, window, view, source);
  const picture = fittedSize(view.pixels, call.settings.imageSize);
  const most = mostMarks(picture);
  const place = { hwnd: window.hwnd, rect: window.rect };
  const kept = inReadingOrder(targets.slice(0, most)).map((each, index) => ({
    mark: index + 1,
    ...each,
    window: place,
  }));
  const boxes = kept.map(({ rect }) => mapRect(rect, view.rect, rectOf(view.pixels)));
  const scale = view.pixels.width / picture.width;
  const pixels = await drawMarks(view.pixels, boxes, scale);

  const capture = await storeShot(call, 'marks', { ...view, pixels, marks: kept });
  const { lastMarked } = call.services;
  lastMarked.delete(call.desktopName);
  lastMarked.set(call.desktopName, { desktop: call.desktopName, marks: kept });
  const marks = kept.map(published);
  if (targets.length <= most) return { ...capture, marks, note };
  const { x, y, w, h } = mapRect(boundsOf(targets.slice(most).map(({ rect }) => rect)), view.rect, rectOf(picture));
  const more =
    `Only ${most} of ${targets.length} are marked, to keep the picture legible. The others are within ` +
    `x ${x}, y ${y}, w ${w}, h ${h} of it. Reach them with click_text, or zoom in: call screenshot_region with this shot ` +
    'and a part of that area, and then click with the new shot.';
  return { ...capture, marks, truncated: true, note: more };
}

/** Controls come first, should there be too many. `auto` looks at the pixels where there are none, and in areas without elements. */
async function findTargets(
  call: DesktopCall,
  window: SeenWindow,
  view: CapturedView,
  source: Source,
): Promise<{ targets: Unnumbered[]; note?: string }> {
  const reading = source === 'ocr' ? undefined : call.eyes.elements.read(window);
  const tree = await (source === 'auto'
    ? reading?.catch(ignoring('unsupported', 'unavailable', 'app_unresponsive'))
    : reading);
  const shown = (tree?.nodes ?? []).filter((node) => inView(node) && shownPart(node, view));
  const parents = new Set(shown.map(({ parent }) => parent));
  const nodes = [
    ...shown.filter((node) => isOperable(node) && node.role !== 'scrollbar'),
    ...shown.filter(({ role, ref }) => selectable.has(role) && !parents.has(ref)),
  ].filter(({ states }) => !states.includes('disabled'));
  const controls = (await publish(call, nodes)).map(({ name, value, role, id }, index) => ({
    name: shorten(name || (value ?? ''), 200),
    role,
    id,
    rect: shownPart(nodes[index]!, view)!,
  }));

  const painted = !tree || nodes.length === 0 ? [view.rect] : paintedAreas(tree);
  if (source === 'elements' || painted.length === 0) return { targets: controls, note: tree?.note };
  const isExposed = ({ rect }: Unnumbered): boolean =>
    controls.some(
      (control) => contains(control.rect, centerOf(rect)) && !painted.some((area) => contains(control.rect, area)),
    );
  const drawn = (await pixelMarks(call, view, painted)).filter((mark) => !isExposed(mark));
  const fellBack = source === 'auto' && nodes.length === 0;
  const how = 'The window exposes no controls, so the marks were found in its pixels: text by OCR, the rest by shape.';
  return { targets: [...controls, ...drawn], note: fellBack ? how : undefined };
}

/** What the picture shows of a node: nothing, if its middle lies under one of the window's own menus or dialogs. */
function shownPart({ rect, visible, hwnd }: UiNode, { rect: whole, place }: CapturedView): Rect | undefined {
  const part = intersection(visible ?? rect, whole);
  const top = part && place.windows.find((window) => contains(window.rect, centerOf(part)));
  return top?.hwnd === hwnd ? part : undefined;
}
