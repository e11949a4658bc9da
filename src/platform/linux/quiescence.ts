import { poll } from '../../base/wait.js';
import { activityOf } from './proc.js';

/** A process that animates never sleeps, so past this it counts as having caught up. */
const busyMs = 300;

/**
 * Waits until processes that pass messages to each other have none left to handle, and says whether that came about.
 * The kernel marks a thread as running from the moment that a message for it is written. `roundTrip` asks the servers
 * that carry those messages, so that none is still on its way.
 */
export async function untilAsleep(pids: number[], roundTrip?: () => Promise<unknown>): Promise<boolean> {
  let [naps, lastUsed] = [0, -1];
  async function asleep(): Promise<boolean> {
    await roundTrip?.();
    const { running, usedNs } = activityOf(pids);
    naps = running || usedNs !== lastUsed ? 0 : naps + 1;
    lastUsed = usedNs;
    return naps === 2;
  }
  return (await poll(asleep, { timeoutMs: busyMs, intervalMs: 1 })) ?? false;
}
