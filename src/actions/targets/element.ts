import { hasCode } from '../../base/errors.js';
import { timeLimits } from '../../base/time-limits.js';
import { poll } from '../../base/wait.js';
import type { UiNode } from '../../desktop/elements.js';
import { centerOf, intersection, sameRect, type Point } from '../../desktop/geometry.js';
import type { Aim, Delivery } from '../../safety/hands.js';
import type { SeenWindow } from '../../safety/seen-window.js';
import type { ControlCall, DesktopCall } from '../call.js';
import { inView, isMenuItem, refreshed, unusable, visiblePart, type Control } from '../elements/control.js';
import { Retry, retrying } from '../retry.js';
import { pickFromLongList } from './long-lists.js';
import { checkEnabled, checkUnblocked, covered, reachablePoint } from './obstacles.js';
import { clickTarget } from './reach.js';
import { scrollIntoView, scrollToMiddle } from './scroll.js';
import type { Target } from './target.js';

/** For a node that has just been read. */
export function nodeTarget(call: DesktopCall, node: UiNode): Promise<ElementTarget> {
  const unlessOpening = whilePopupOpens(isMenuItem(node) || node.role === 'option');
  const find = async (): Promise<ElementTarget> => new ElementTarget(await refreshed(call, node).catch(unlessOpening));
  return retrying(call, { timeoutMs: timeLimits.reach }, find);
}

/** Clicks a node as a step of a larger action. */
export async function clickNode(call: ControlCall, node: UiNode): Promise<Delivery> {
  return clickTarget(call, await nodeTarget(call, node));
}

/** An element, which the pointer reaches once it is enabled, in view and not covered. */
export class ElementTarget implements Target {
  readonly limit = { timeoutMs: timeLimits.reach };
  readonly node: UiNode;
  readonly where: SeenWindow;
  private readonly unlessOpening: (thrown: unknown) => never;

  constructor({ node, window }: Control) {
    this.node = node;
    this.where = window;
    this.unlessOpening = whilePopupOpens(window.kind === 'popup');
  }

  pickByKeys(call: ControlCall): Promise<Delivery | undefined> {
    checkEnabled(this.node);
    return pickFromLongList(call, { node: this.node, window: this.where });
  }

  async aim(call: ControlCall): Promise<Aim> {
    const found = await refreshed(call, this.node).catch(this.unlessOpening);
    checkEnabled(found.node);
    const { control, point } = await broughtIntoView(call, found)
      .then((shown) => uncovered(call, shown))
      .catch(this.unlessOpening);
    const verify = (there: SeenWindow | undefined): Promise<void> =>
      checkUnmoved(call, control, there).catch(this.unlessOpening);
    return { point, node: control.node, verify };
  }
}

/** For `.catch()`: what stands in the way of an item may pass while its pop-up is still opening. */
function whilePopupOpens(inPopup: boolean): (thrown: unknown) => never {
  const end = performance.now() + timeLimits.popupOpening;
  return (thrown) => {
    const mayPass = inPopup && performance.now() < end && hasCode(thrown, 'not_actionable', 'stale_element');
    throw mayPass ? new Retry(thrown) : thrown;
  };
}

async function checkUnmoved(call: ControlCall, control: Control, there: SeenWindow | undefined): Promise<void> {
  const { node } = await refreshed(call, control.node);
  checkEnabled(node);
  if (!sameRect(node.rect, control.node.rect))
    throw new Retry(unusable(node, 'keeps moving', 'Call wait_for_ui_idle, then try again.'));
  if (there?.hwnd !== node.hwnd) throw await covered(call, control, there);
}

async function uncovered(call: ControlCall, control: Control): Promise<{ control: Control; point: Point }> {
  try {
    return { control, point: await reachablePoint(call, control) };
  } catch (thrown) {
    const fromWithin = hasCode(thrown, 'not_actionable') && 'coveredBy' in thrown.details;
    const moved = fromWithin && (await scrollToMiddle(call, control));
    if (!moved) throw thrown;
    return { control: moved, point: await reachablePoint(call, moved) };
  }
}

async function broughtIntoView(call: ControlCall, control: Control): Promise<Control> {
  const { node } = control;
  await checkUnblocked(call, control);
  const { w, h } = visiblePart(node);
  const enoughShows = inView(node) && w >= Math.min(node.rect.w, 16) && h >= Math.min(node.rect.h, 16);
  const shown = enoughShows ? control : await scrollIntoView(call, control);
  await clearTooltip(call, shown);
  return shown;
}

/** Our own pointer, resting where it last clicked, brings up a tooltip that may lie over the next control. */
async function clearTooltip({ eyes, hands, signal }: ControlCall, { node, window }: Control): Promise<void> {
  const point = centerOf(visiblePart(node));
  const popup = await eyes.windows.at(point);
  if (popup?.kind !== 'popup' || popup.hwnd === window.hwnd || popup.pid !== window.pid) return;
  const { nodes } = await eyes.elements.read(window);
  const inside = nodes.filter(({ hwnd, rect }) => hwnd === popup.hwnd && intersection(rect, popup.rect));
  if (inside.some(({ role }) => role !== 'tooltip' && role !== 'text')) return;
  await hands.move({ point });
  const gone = async (): Promise<boolean> => (await eyes.windows.at(point))?.hwnd !== popup.hwnd;
  await poll(gone, { timeoutMs: timeLimits.tooltipClosing, signal });
}
