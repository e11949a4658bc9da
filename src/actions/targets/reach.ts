// The one way to a target: find it, scroll to it, check it, press.
import type { Delivery, Press } from '../../safety/hands.js';
import type { ControlCall } from '../call.js';
import { retrying } from '../retry.js';
import type { Target, TargetAim } from './target.js';

/** Aims at the target and runs `act`, from the start again whenever an obstacle may pass. */
export function reach<T>(call: ControlCall, target: Target, act: (aim: TargetAim) => Promise<T>): Promise<T> {
  return retrying(call, target.limit, async () => {
    const aim = await target.aim(call);
    for (const onlooker of call.onlookers) await onlooker.aimed?.(call, aim, target.match?.rect);
    return act({ ...aim, after: Promise.all(call.onlookers.map(async ({ looking }) => looking)) });
  });
}

/** Clicks the target, and never anything else. */
export async function clickTarget(
  call: ControlCall,
  target: Target,
  press: Press = {},
): Promise<Delivery & { warnings?: string[] }> {
  const picked = (press.button ?? 'left') === 'left' && (await target.pickByKeys?.(call));
  if (picked) return picked;
  return reach(call, target, async (aim) => ({
    ...(await call.hands.click(aim, press)),
    ...(aim.warning && { warnings: [aim.warning] }),
  }));
}
