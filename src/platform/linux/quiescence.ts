import { poll } from '../../base/wait.js';
import { threadStates } from './proc.js';

/** A process that animates never sleeps, so past this it counts as having caught up. */
const busyMs = 300;

/**
 * Waits until processes that pass messages to each other have none left to handle: the kernel marks a thread as
 * running from the moment that a message for it is written. Twice in a row, since the threads are not read at one instant.
 */
export async function untilAsleep(pids: number[]): Promise<void> {
  let naps = 0;
  const asleep = (): boolean => (naps = /[RD]/.test(pids.map(threadStates).join('')) ? 0 : naps + 1) === 2;
  await poll(asleep, { timeoutMs: busyMs, intervalMs: 1 });
}
