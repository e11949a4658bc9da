import { GlasshandError, hasCode } from '../../base/errors.js';
import { timeLimits } from '../../base/time-limits.js';
import { poll } from '../../base/wait.js';
import type { UiNode } from '../../desktop/elements.js';
import { centerOf, intersection, sameRect } from '../../desktop/geometry.js';
import type { Delivery } from '../../safety/hands.js';
import type { SeenWindow } from '../../safety/seen-window.js';
import type { ControlCall, DesktopCall } from '../call.js';
import {
  describeNode,
  inView,
  isMenuItem,
  refreshed,
  unusable,
  visiblePart,
  type Control,
} from '../elements/control.js';
import { Retry, retrying } from '../retry.js';
import { pickFromLongList } from './long-lists.js';
import { checkEnabled, checkUnblocked, covered, reachablePoint } from './obstacles.js';
import { clickTarget } from './reach.js';
import { scrollIntoView, scrollToMiddle } from './scroll.js';
import type { Target, TargetAim } from './target.js';
import { witnessedPoint } from './witness.js';

type FindAgain = () => Promise<UiNode | undefined>;

/** For a node that has just been read. Should it go stale on the way, `findAgain` gives the one that took its place. */
export function nodeTarget(call: DesktopCall, node: UiNode, findAgain?: FindAgain): Promise<ElementTarget> {
  const unlessOpening = whilePopupOpens(isMenuItem(node) || node.role === 'option');
  const find = async (): Promise<ElementTarget> =>
    new ElementTarget(await refreshed(call, node).catch(unlessOpening), findAgain);
  return retrying(call, { timeoutMs: timeLimits.reach }, find);
}

/** Clicks a node as a step of a larger action. */
export async function clickNode(call: ControlCall, node: UiNode): Promise<Delivery> {
  return clickTarget(call, await nodeTarget(call, node));
}

/** An element, which the pointer reaches once it is enabled, in view and not covered. */
export class ElementTarget implements Target {
  readonly limit = { timeoutMs: timeLimits.reach };
  readonly where: SeenWindow;
  node: UiNode;
  private readonly unlessOpening: (thrown: unknown) => never;

  constructor(
    { node, window }: Control,
    private readonly findAgain?: FindAgain,
  ) {
    this.node = node;
    this.where = window;
    this.unlessOpening = whilePopupOpens(window.kind === 'popup');
  }

  pickByKeys(call: ControlCall): Promise<Delivery | undefined> {
    checkEnabled(this.node);
    return pickFromLongList(call, { node: this.node, window: this.where });
  }

  async aim(call: ControlCall): Promise<TargetAim> {
    const explain = (thrown: unknown): Promise<never> => this.retryOrRefuse(thrown);
    const { control, ...aim } = await this.locate(call).catch(explain);
    return { ...aim, node: control.node, verify: (there) => checkUnchanged(call, control, there).catch(explain) };
  }

  private async locate(call: ControlCall): Promise<Located> {
    const found = await refreshed(call, this.node);
    checkEnabled(found.node);
    const control = await broughtIntoView(call, found);
    checkSameThing(found.node, control.node);
    const witnessed = control.node.rectUncertain && (await witnessedPoint(call, control));
    return witnessed ? { control, ...witnessed } : uncovered(call, control);
  }

  private async retryOrRefuse(thrown: unknown): Promise<never> {
    const successor = hasCode(thrown, 'stale_element') && (await this.findAgain?.());
    if (!successor) return this.unlessOpening(thrown);
    this.node = successor;
    throw new Retry(thrown);
  }
}

interface Located extends Pick<TargetAim, 'point' | 'warning'> {
  control: Control;
}

/** For `.catch()`: what stands in the way of an item may pass while its pop-up is still opening. */
function whilePopupOpens(inPopup: boolean): (thrown: unknown) => never {
  const end = performance.now() + timeLimits.popupOpening;
  return (thrown) => {
    const mayPass = inPopup && performance.now() < end && hasCode(thrown, 'not_actionable', 'stale_element');
    throw mayPass ? new Retry(thrown) : thrown;
  };
}

/** A row that was reused while we scrolled to it stands for something else now, whatever its program says. */
function checkSameThing(before: UiNode, now: UiNode): void {
  if (sameRect(before.rect, now.rect) || before.name === now.name || before.name === '') return;
  throw new GlasshandError('stale_element', `${describeNode(before)} has become ${describeNode(now)}`, {
    hint: 'Call list_ui_elements to see what is there now.',
  });
}

async function checkUnchanged(call: ControlCall, control: Control, there: SeenWindow | undefined): Promise<void> {
  const { node } = await refreshed(call, control.node);
  checkEnabled(node);
  checkSameThing(control.node, node);
  if (!sameRect(node.rect, control.node.rect))
    throw new Retry(unusable(node, 'keeps moving', 'Call wait_for_ui_idle, then try again.'));
  if (there?.hwnd !== node.hwnd) throw await covered(call, control, there);
}

async function uncovered(call: ControlCall, control: Control): Promise<Located> {
  try {
    return { control, point: await reachablePoint(call, control) };
  } catch (thrown) {
    const fromWithin = hasCode(thrown, 'not_actionable') && 'coveredBy' in thrown.details;
    const moved = fromWithin && (await scrollToMiddle(call, control));
    if (!moved) throw thrown;
    checkSameThing(control.node, moved.node);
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
  const { nodes } = await eyes.elements.read(window, { skipRows: true });
  const inside = nodes.filter(({ hwnd, rect }) => hwnd === popup.hwnd && intersection(rect, popup.rect));
  if (inside.some(({ role }) => role !== 'tooltip' && role !== 'text')) return;
  await hands.move({ point });
  const gone = async (): Promise<boolean> => (await eyes.windows.at(point))?.hwnd !== popup.hwnd;
  await poll(gone, { timeoutMs: timeLimits.tooltipClosing, signal });
}
