// Numbered boxes on a window's picture.
import { ignoring } from '../../base/errors.js';
import { shorten } from '../../base/text.js';
import type { Role, UiNode } from '../../desktop/elements.js';
import { centerOf, contains, grow, intersection, mapRect, rectOf, type Rect } from '../../desktop/geometry.js';
import { fittedSize } from '../../image/fit.js';
import { drawMarks } from '../../image/marks.js';
import { inReadingOrder } from '../../ocr/lines.js';
import type { SeenWindow } from '../../safety/seen-window.js';
import type { DesktopCall } from '../call.js';
import { inView, isOperable, publish } from '../elements/control.js';
import { readView } from '../reading/ocr.js';
import { paintedAreas } from '../reading/painted.js';
import type { Mark } from './mark.js';
import { storeShot, type Capture } from './shots.js';
import { captureWindow, type CapturedView } from './views.js';

export const markSources = ['auto', 'elements', 'ocr'] as const;
type Source = (typeof markSources)[number];

/** More than this hide the picture. */
const mostMarks = 300;
/** Beside the controls, these are what a click selects or focuses. */
const selectable = new Set<Role>(['cell', 'generic', 'listitem']);

export async function captureWithMarks(
  call: DesktopCall,
  window: SeenWindow,
  source: Source,
): Promise<Capture & { marks: Mark[]; note?: string; truncated?: boolean }> {
  const view = await captureWindow(call, window);
  const { targets, note } = await findTargets(call, window, view, source);
  const marks = inReadingOrder(targets.slice(0, mostMarks)).map((target, index) => ({ mark: index + 1, ...target }));
  const boxes = marks.map(({ rect }) => mapRect(rect, view.rect, rectOf(view.pixels)));
  const scale = view.pixels.width / fittedSize(view.pixels, call.settings.imageSize).width;
  const pixels = await drawMarks(view.pixels, boxes, scale);

  const kept = marks.map((mark) => ({ ...mark, window: { hwnd: window.hwnd, rect: window.rect } }));
  const capture = await storeShot(call, 'marks', { ...view, pixels, marks: kept });
  const { lastMarked } = call.services;
  lastMarked.delete(call.desktopName);
  lastMarked.set(call.desktopName, { desktop: call.desktopName, marks: kept });
  if (targets.length <= mostMarks) return { ...capture, marks, note };
  const more = `Only ${mostMarks} of ${targets.length} are marked. Reach the others with click_text.`;
  return { ...capture, marks, truncated: true, note: more };
}

/** Controls come first, should there be too many. `auto` takes text where there are none, and from areas without elements. */
async function findTargets(
  call: DesktopCall,
  window: SeenWindow,
  view: CapturedView,
  source: Source,
): Promise<{ targets: Omit<Mark, 'mark'>[]; note?: string }> {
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
  const texts = (await readView(call, view)).lines
    .filter(({ center, text }) => painted.some((rect) => contains(rect, center)) && /[\p{L}\p{N}!-~]/u.test(text))
    .map(({ text, rect }) => ({ name: text, rect: intersection(grow(rect, 2), view.rect)! }));
  const fellBack = source === 'auto' && nodes.length === 0;
  return {
    targets: [...controls, ...texts],
    note: fellBack ? 'The window exposes no controls, so the marks are text found by OCR.' : undefined,
  };
}

/** What the picture shows of a node: nothing, if its middle lies under one of the window's own menus or dialogs. */
function shownPart({ rect, visible, hwnd }: UiNode, { rect: whole, place }: CapturedView): Rect | undefined {
  const part = intersection(visible ?? rect, whole);
  const top = part && place.windows.find((window) => contains(window.rect, centerOf(part)));
  return top?.hwnd === hwnd ? part : undefined;
}
