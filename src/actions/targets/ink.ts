// An item of an icon view takes clicks on its icon and its label, and the rest of its rect is background.
import { ignoring } from '../../base/errors.js';
import type { UiNode } from '../../desktop/elements.js';
import { centerOf, mapPoint, rectOf, type Point } from '../../desktop/geometry.js';
import type { DesktopCall } from '../call.js';
import { captureArea } from '../capture/views.js';
import { visiblePart } from '../elements/control.js';

const leastHeight = 48;
const stripWidth = 16;
/** A difference in one colour channel that is no mere gradient. */
const contrast = 40;

/** For a tall item whose middle is blank: the nearest point above or below the middle where something is drawn. */
export async function drawnPoint(call: DesktopCall, node: UiNode): Promise<Point | undefined> {
  const part = visiblePart(node);
  if ((node.role !== 'cell' && node.role !== 'listitem') || part.h < leastHeight || part.w < stripWidth)
    return undefined;
  const middle = centerOf(part);
  // Without the edges, where a border or a focus ring is drawn.
  const strip = { x: middle.x - stripWidth / 2, y: part.y + 4, w: stripWidth, h: part.h - 8 };
  const view = await captureArea(call, strip).catch(ignoring('invalid_argument', 'unsupported'));
  if (!view) return undefined;
  const { data, width, height } = view.pixels;
  const hasInk = (row: number): boolean =>
    data
      .subarray(row * width * 3, (row + 1) * width * 3)
      .some((value, index) => Math.abs(value - data[index % 3]!) > contrast);
  const rows = Array.from({ length: height }, (_, row) => row).filter(hasInk);
  const [nearest] = rows.sort((a, b) => Math.abs(a - height / 2) - Math.abs(b - height / 2));
  if (nearest === undefined || Math.abs(nearest - height / 2) <= 1) return undefined;
  const inward = nearest + Math.sign(nearest - height / 2) * 3;
  return { x: middle.x, y: mapPoint({ x: 0, y: inward }, rectOf(view.pixels), view.rect).y };
}
