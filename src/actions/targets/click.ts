import { timeLimits } from '../../base/time-limits.js';
import { poll } from '../../base/wait.js';
import type { UiNode } from '../../desktop/elements.js';
import type { Press } from '../../safety/hands.js';
import type { ControlCall } from '../call.js';
import { focusHolder } from '../controls/focus.js';
import { observing, type Observe, type Outcome } from '../observe/outcome.js';
import { clickTarget } from './reach.js';
import { resolveTarget, type TargetQuery } from './resolve.js';
import type { Target } from './target.js';

export type ClickRequest = TargetQuery & Press & { observe: Observe };

/** What every clicking tool does. */
export async function clickAndObserve(
  call: ControlCall,
  request: ClickRequest,
): Promise<{ outcome: Outcome; target: Target }> {
  const { observe, button, count, modifiers, holdMs } = request;
  const target = await resolveTarget(call, request);
  const click = async (): ReturnType<typeof clickTarget> => {
    const delivery = await clickTarget(call, target, { button, count, modifiers, holdMs });
    if (target.node && button === 'left') await awaitFocusIn(call, target.node);
    return delivery;
  };
  return { outcome: await observing(call, observe, target, click), target };
}

/** A browser can be slow to report that a field has the focus, and the next call judges by that where its keys go. */
async function awaitFocusIn(call: ControlCall, node: UiNode): Promise<void> {
  if (node.role !== 'textbox' || !node.states.includes('editable')) return;
  const arrived = (): Promise<unknown> => focusHolder(call, node).catch(() => true);
  await poll(arrived, { timeoutMs: timeLimits.focus, intervalMs: 10 });
}
