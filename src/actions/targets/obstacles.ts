// Whether a click would reach a control, and where.
import { GlasshandError } from '../../base/errors.js';
import { quote, shorten } from '../../base/text.js';
import type { UiNode } from '../../desktop/elements.js';
import { centerOf, intersection, subtract, type Point, type Rect } from '../../desktop/geometry.js';
import { plainLabel } from '../../desktop/labels.js';
import { familyOf, isListed } from '../../desktop/windows.js';
import { describeWindow, type SeenWindow } from '../../safety/seen-window.js';
import type { ControlCall, DesktopCall } from '../call.js';
import {
  describeNode,
  isMenuItem,
  isOperable,
  lineageOf,
  publishOne,
  unusable,
  visiblePart,
  type Control,
} from '../elements/control.js';
import { drawnPoint } from './ink.js';

export function checkEnabled(node: UiNode): void {
  if (!node.states.includes('disabled')) return;
  throw new GlasshandError('not_actionable', `${describeNode(node)} is disabled`, {
    hint: 'Something else has to be done first. wait_for_element with state "enabled" waits for it.',
  });
}

/** A modal dialog or an open menu takes all clicks, wherever on the screen it is. */
export async function checkUnblocked(call: ControlCall, { node, window }: Control): Promise<void> {
  if (window.minimized) {
    throw new GlasshandError('not_actionable', `${describeNode(node)} is in a minimized window`, {
      hint: `Call activate_window with hwnd ${window.hwnd}.`,
    });
  }
  if (node.blockedBy) {
    const dialog = node.blockedBy.name
      ? `the dialog ${quote(shorten(node.blockedBy.name, 80))}`
      : 'a dialog in its window';
    throw unusable(node, `is blocked by ${dialog}`, 'Answer that dialog first.');
  }
  const others = familyOf(window, await call.eyes.windows.list()).filter(({ hwnd }) => hwnd !== window.hwnd);
  const dialog = isListed(window) && others.find(isListed);
  if (dialog) {
    const message = `${describeNode(node)} is blocked by the dialog ${describeWindow(dialog)}`;
    throw new GlasshandError('not_actionable', message, { hint: 'Answer that dialog first.' });
  }
  if (others.length === 0 || window.kind === 'popup') return;
  const opensMenus = isMenuItem(node) || node.states.includes('expanded');
  const showsMenu = async (): Promise<boolean> =>
    (await call.eyes.elements.read(window, { skipRows: true })).nodes.some(
      (each) => each.hwnd !== window.hwnd && isMenuItem(each),
    );
  // A field's list of suggestions may be built as a menu, but lets a click elsewhere through.
  const showsSuggestions = async (): Promise<boolean> => {
    const focus = await call.eyes.elements.focused(window);
    return typeof focus === 'object' && focus.role === 'combobox' && focus.states.includes('editable');
  };
  if ((await call.hands.contextMenuIsOpen()) || (!opensMenus && (await showsMenu()) && !(await showsSuggestions()))) {
    throw new GlasshandError('not_actionable', `${describeNode(node)} is blocked by an open menu`, {
      hint: 'Close the menu with press_key Escape.',
    });
  }
}

/** A point at which a click lands on the control, and on nothing else. */
export async function reachablePoint(call: DesktopCall, control: Control): Promise<Point> {
  const { node, window } = control;
  const { screens, windows, elements } = call.eyes;
  const [allScreens, all] = await Promise.all([screens.list(), windows.list()]);
  const onScreen = allScreens.flatMap(({ rect }) => intersection(rect, visiblePart(node)) ?? []);
  const above = all.slice(
    0,
    all.findIndex(({ hwnd }) => hwnd === window.hwnd),
  );
  const open = above
    .filter(({ minimized }) => !minimized)
    .reduce((parts, cover) => parts.flatMap((part) => subtract(part, cover.frame ?? cover.rect)), onScreen);
  // What lies above may be shaped or let clicks through, so the system has the last word on each point.
  const points = [...open.sort((a, b) => b.w * b.h - a.w * a.h).slice(0, 2), ...onScreen].flatMap((part) =>
    pointsIn(part, node),
  );

  const drawn = await drawnPoint(call, node);
  if (drawn) points.unshift(drawn);

  let cover: SeenWindow | UiNode | undefined;
  for (const point of new Map(points.map((each) => [`${each.x},${each.y}`, each])).values()) {
    const there = await windows.at(point);
    const hit = there?.hwnd === window.hwnd ? await elements.at(window, point) : undefined;
    if (there?.hwnd === window.hwnd && (!hit || (await passesClickOn(call, hit, node)))) return point;
    cover ??= hit ?? there;
  }
  throw await covered(call, control, cover);
}

function pointsIn(part: Rect, { role }: UiNode): Point[] {
  const middle = centerOf(part);
  const inset = Math.floor(Math.min(part.w, part.h, 20) / 2);
  const left = { x: part.x + inset, y: middle.y };
  const right = { x: part.x + part.w - 1 - inset, y: middle.y };
  // The two ends of a link that wraps.
  const corners = [
    { x: right.x, y: part.y + Math.floor(inset / 2) },
    { x: left.x, y: part.y + part.h - 1 - Math.floor(inset / 2) },
  ];
  // A check box may be stretched far past its label, and take no clicks there.
  return [...(role === 'checkbox' || role === 'radio' ? [left, middle] : [middle, left]), right, ...corners];
}

async function passesClickOn(call: DesktopCall, hit: UiNode, node: UiNode): Promise<boolean> {
  if (hit.ref === node.ref) return true;
  const sameName = hit.name !== '' && plainLabel(hit.name) === plainLabel(node.name);
  if (hit.role === 'text' && sameName) return true;
  const fromHit = await lineageOf(call, hit);
  const depth = fromHit.findIndex(({ ref }) => ref === node.ref);
  // A click on a row must not press the Delete button in its middle.
  if (depth > 0) return sameName || node.role === 'combobox' || !fromHit.slice(0, depth).some(isOperable);
  if (!(await lineageOf(call, node)).some(({ ref }) => ref === hit.ref)) return false;
  // A toolkit's hit test may stop short. A browser's does not: it has met a veil that is no element.
  return !isOperable(node) || !fromHit.some(({ role }) => role === 'document');
}

export async function covered(
  call: DesktopCall,
  { node, window }: Control,
  cover: SeenWindow | UiNode | undefined,
): Promise<GlasshandError> {
  const refusal = (why: string, hint: string, more = {}): GlasshandError =>
    new GlasshandError('not_actionable', `${describeNode(node)} is ${why}`, { hint, ...more });
  if (!cover) return refusal('on no screen', 'Move its window with window_control.');
  if ('ref' in cover) {
    const what = cover.name && cover.role !== 'document' ? describeNode(cover) : 'something else in its window';
    return refusal(`covered by ${what}`, 'Close what covers it first. list_ui_elements shows what is there.', {
      coveredBy: await publishOne(call, cover),
    });
  }
  const hint =
    cover.kind === 'popup'
      ? 'Close that pop-up with press_key Escape, or move the pointer away.'
      : `Call activate_window with hwnd ${window.hwnd}, or close that window.`;
  return refusal(`covered by ${describeWindow(cover)}`, hint);
}
