import { GlasshandError } from '../../base/errors.js';
import { timeLimits } from '../../base/time-limits.js';
import { poll, sleep } from '../../base/wait.js';
import type { Role, UiNode } from '../../desktop/elements.js';
import { centerOf, sameRect } from '../../desktop/geometry.js';
import type { Delivery } from '../../safety/hands.js';
import type { SeenWindow } from '../../safety/seen-window.js';
import type { ControlCall } from '../call.js';
import { describeNode, inView, lineageOf, refreshed, visiblePart, type Control } from '../elements/control.js';

/** Elsewhere the wheel could land on a slider or a drop-down, and change it. */
const safeForWheel = new Set<Role>(['list', 'listbox', 'menu', 'table', 'tree']);

/** Gives the control once it has come to rest in view. One that is too large for its pane may still be cut. */
export async function scrollIntoView(call: ControlCall, control: Control): Promise<Control & Delivery> {
  const { node } = control;
  if (inView(node) && !node.visible) return { ...control, route: 'accessibility' };
  const accepted = await call.hands.scrollTo(node);
  const arrived = async (): Promise<boolean> => inView((await refreshed(call, node)).node);
  if (await poll(arrived, { timeoutMs: accepted ? timeLimits.scrollIntoView : 0, signal: call.signal }))
    return { ...(await atRest(call, node)), route: 'accessibility' };
  const wheeled = await wheelTo(call, control);
  if (wheeled) return { ...wheeled, route: 'input' };
  throw new GlasshandError('not_actionable', `${describeNode(node)} is out of view, and could not be scrolled to`, {
    hint: 'Use scroll over its pane, or make the window larger.',
  });
}

/** For what lies under a bar that sticks to a page's edge. `undefined` if it did not move. */
export async function scrollToMiddle(call: ControlCall, { node }: Control): Promise<Control | undefined> {
  const accepted = await call.hands.scrollTo(node, 'middle');
  return accepted ? afterMoving(call, node) : undefined;
}

async function afterMoving(call: ControlCall, node: UiNode): Promise<Control | undefined> {
  const hasMoved = async (): Promise<boolean> => (await refreshed(call, node)).node.rect.y !== node.rect.y;
  return (await poll(hasMoved, { timeoutMs: timeLimits.scrollStart, signal: call.signal }))
    ? atRest(call, node)
    : undefined;
}

async function atRest(call: ControlCall, node: UiNode): Promise<Control> {
  let last = await refreshed(call, node);
  const still = async (): Promise<boolean> => {
    const before = last.node.rect;
    await sleep(timeLimits.scrollFrames, call.signal);
    last = await refreshed(call, node);
    return sameRect(before, last.node.rect);
  };
  await poll(still, { timeoutMs: timeLimits.scrollEnd, intervalMs: 0, signal: call.signal });
  return last;
}

async function wheelTo(call: ControlCall, { node, window }: Control): Promise<Control | undefined> {
  const pane = (await lineageOf(call, node)).find((each) => safeForWheel.has(each.role) && inView(each));
  if (!pane && window.kind !== 'popup') return undefined;
  const view = pane?.hwnd === window.hwnd ? visiblePart(pane) : window.rect;
  const middle = centerOf(view);
  const verify = (there: SeenWindow | undefined): void => {
    if (there?.hwnd === window.hwnd) return;
    throw new GlasshandError('not_actionable', `The list that holds ${describeNode(node)} is covered`, {
      hint: `Call activate_window with hwnd ${window.hwnd}.`,
    });
  };
  for (let now = node, pixelsPerNotch = 120; ;) {
    const distance = centerOf(now.rect).y - middle.y;
    const notches = Math.min(100, Math.max(1, Math.floor(Math.abs(distance) / pixelsPerNotch)));
    await call.hands.scroll({ point: middle, verify }, distance < 0 ? 'up' : 'down', notches);
    const control = await afterMoving(call, now);
    if (!control || inView(control.node)) return control;
    pixelsPerNotch = Math.max(1, Math.abs(control.node.rect.y - now.rect.y) / notches);
    now = control.node;
  }
}
