import type { Press } from '../../safety/hands.js';
import type { ControlCall } from '../call.js';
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
  const click = (): ReturnType<typeof clickTarget> => clickTarget(call, target, { button, count, modifiers, holdMs });
  return { outcome: await observing(call, observe, target, click), target };
}
