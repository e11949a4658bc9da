// Some programs report wrong rects, and their own hit test repeats the mistake. These checks do not depend on either.
import { timeLimits } from '../../base/time-limits.js';
import { poll } from '../../base/wait.js';
import type { Role, UiNode } from '../../desktop/elements.js';
import { centerOf, contains, grow, intersection, type Rect } from '../../desktop/geometry.js';
import { plainLabel } from '../../desktop/labels.js';
import type { Hit } from '../../ocr/match.js';
import type { ControlCall } from '../call.js';
import { captureArea, captureWindow } from '../capture/views.js';
import {
  describeNode,
  inView,
  isMenuItem,
  isOperable,
  refreshed,
  subtreeOf,
  unusable,
  visiblePart,
  type Control,
} from '../elements/control.js';
import { readView, type Reading } from '../reading/ocr.js';
import type { TargetAim } from './target.js';

type Witnessed = Pick<TargetAim, 'point' | 'warning'>;

/** These draw their name inside their own rect, if they draw it at all. */
const showsName = new Set<Role>([
  'button',
  'cell',
  'checkbox',
  'columnheader',
  'heading',
  'link',
  'listitem',
  'menuitem',
  'menuitemcheckbox',
  'menuitemradio',
  'option',
  'radio',
  'tab',
  'text',
  'treeitem',
]);
const neighbours = 3;

/**
 * A point at which the control was seen to be, or `undefined` where its reported rect was seen to be right.
 * Throws `not_actionable` if neither can be established.
 */
export async function witnessedPoint(call: ControlCall, control: Control): Promise<Witnessed | undefined> {
  const { node, window } = control;
  const rect = visiblePart(node);
  if (await lightsUp(call, control)) return { point: centerOf(rect) };

  // A small picture is read in a fraction of the time, and settles most cases.
  const around = intersection(grow(rect, 12), window.rect);
  const near = around && labelOf(node) ? labelHits(await readView(call, await captureArea(call, around)), node) : [];
  const inside = near.find(({ center }) => contains(rect, center));
  if (inside) return isLevel(rect, inside) ? undefined : { point: inside.center };

  const reading = await readView(call, await captureWindow(call, window));
  const { nodes } = await call.eyes.elements.read(window);
  const others = nodes.filter((other) => other.hwnd === node.hwnd && other.ref !== node.ref && inView(other));
  const own = labelHits(reading, node).filter(({ center }) => contains(window.rect, center));
  if (own.some(({ center }) => contains(rect, center))) return undefined;
  const twins = others.filter((other) => labelOf(other) === labelOf(node));
  const elsewhere = own.filter(({ center }) => !twins.some((twin) => contains(twin.rect, center)));
  const related = new Set([node.parent, ...subtreeOf(node, nodes).map(({ ref }) => ref)]);
  const drawnHere = (other: UiNode): boolean =>
    !related.has(other.ref) &&
    isOperable(other) &&
    labelHits(reading, other).some(({ center }) => contains(rect, center));
  // An icon's name may also stand far away, in text that has no element.
  const contradicted =
    elsewhere.some(({ center }) => contains({ ...rect, y: rect.y - 2 * rect.h, h: 5 * rect.h }, center)) ||
    (showsName.has(node.role) && others.some(drawnHere));
  if (!contradicted && neighboursAgree(reading, node, others)) return undefined;
  if (elsewhere.length === 1 && !twins.some(isOperable)) {
    const warning = `The program reports a wrong place for ${describeNode(node)}, so its label was found by OCR.`;
    return { point: elsewhere[0]!.center, warning };
  }
  const why = 'could not be confirmed on the screen, and its program may report a wrong place for it';
  throw unusable(node, why, 'Take a screenshot and click its coordinates, or use the keyboard.');
}

/** Whether an item of a menu or list becomes the highlighted one when the pointer goes to its reported place. */
async function lightsUp(call: ControlCall, { node }: Control): Promise<boolean> {
  const isLit = ({ states }: UiNode): boolean => states.includes('selected') || states.includes('focused');
  const point = centerOf(visiblePart(node));
  const there = await call.eyes.windows.at(point);
  if (!(isMenuItem(node) || node.role === 'option') || isLit(node)) return false;
  if (there?.hwnd !== node.hwnd || there.kind !== 'popup') return false;
  // A menu that has just opened under the pointer ignores the first motion.
  await call.hands.move({ point: { ...point, x: point.x - 1 } });
  await call.hands.move({ point });
  const lit = async (): Promise<boolean> => isLit((await refreshed(call, node)).node);
  return (await poll(lit, { timeoutMs: timeLimits.hover, intervalMs: 10, signal: call.signal })) ?? false;
}

/** For an icon or an empty field: the labels nearest to it are where the program says that they are. */
function neighboursAgree(reading: Reading, node: UiNode, others: UiNode[]): boolean {
  const middle = centerOf(node.rect);
  const distance = ({ rect }: UiNode): number => Math.hypot(centerOf(rect).x - middle.x, centerOf(rect).y - middle.y);
  const verdicts: boolean[] = [];
  for (const other of others.toSorted((a, b) => distance(a) - distance(b))) {
    const hits = labelHits(reading, other);
    const inside = hits.some(({ center }) => contains(other.rect, center));
    // An icon's name may be drawn elsewhere as some other control's label, which says nothing of the icon.
    const shared = others.some((each) => each !== other && labelOf(each) === labelOf(other));
    if (inside || (hits.length > 0 && !shared)) verdicts.push(inside);
    if (verdicts.length === neighbours) break;
  }
  return verdicts.filter(Boolean).length > verdicts.length / 2;
}

function labelOf({ role, name, value = '' }: UiNode): string {
  const label = showsName.has(role) ? name : role === 'combobox' ? value : '';
  return label === '' ? '' : plainLabel(label);
}

function labelHits(reading: Reading, node: UiNode): Hit[] {
  if (labelOf(node) === '') return [];
  const label = showsName.has(node.role) ? node.name : node.value!;
  // OCR joins the entries of a tight menu bar into one line. A word that fills its rect cannot be part of a longer label.
  const fillsRect = ({ fit, center, rect }: Hit): boolean =>
    fit === 'words' && contains(node.rect, center) && Math.abs(node.rect.w - rect.w) < 1.5 * rect.h;
  const joined = reading.hits(label).filter(fillsRect);
  return joined.length > 0 ? joined : reading.labels(label);
}

/** In a rect of one line, a label away from the middle means that the rect is a part of a row off. */
function isLevel(rect: Rect, { center, rect: text }: Hit): boolean {
  return rect.h > 2.5 * text.h || Math.abs(center.y - centerOf(rect).y) <= rect.h / 4;
}
