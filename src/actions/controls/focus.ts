import { timeLimits } from '../../base/time-limits.js';
import { poll } from '../../base/wait.js';
import type { UiNode } from '../../desktop/elements.js';
import { familyOf } from '../../desktop/windows.js';
import type { SeenWindow } from '../../safety/seen-window.js';
import type { ControlCall } from '../call.js';
import { refreshed, unusable } from '../elements/control.js';
import { Retry, retrying } from '../retry.js';
import { clickNode } from '../targets/element.js';

/** The active window, if keys sent to it now would go to `node`. */
export async function focusHolder(call: ControlCall, node: UiNode): Promise<SeenWindow | undefined> {
  const all = await call.eyes.windows.list();
  const active = all.find((window) => window.active);
  if (!active || !familyOf(active, all).some(({ hwnd }) => hwnd === node.hwnd)) return undefined;
  const focus = await call.eyes.elements.focused(active);
  if (typeof focus !== 'object') return undefined;
  const part = focus.parent === node.ref || (focus.ref === node.parent && focus.role === 'combobox');
  return focus.ref === node.ref || part ? active : undefined;
}

/** Gives the window to send keys to, once `node` has the focus. Only a field is clicked: anything else would act. */
export async function giveFocus(call: ControlCall, node: UiNode): Promise<SeenWindow> {
  const arrival = (timeoutMs: number): Promise<SeenWindow | undefined> =>
    poll(() => focusHolder(call, node), { timeoutMs, intervalMs: 10, signal: call.signal });
  const holder = await arrival(0);
  if (holder) return holder;
  // A first click may only end what a closed menu left behind.
  const clicks = node.states.includes('editable') ? 2 : 0;
  return retrying(call, { attempts: clicks + 1, intervalMs: 0 }, async (round) => {
    const asked =
      round < clicks ? await clickNode(call, node) : await call.hands.focus((await refreshed(call, node)).node);
    const window = asked && (await arrival(timeLimits.focus));
    if (window) return window;
    const hint = 'Look at the window: a click on it may have opened something else.';
    throw new Retry(unusable(node, 'did not take the focus', hint));
  });
}
