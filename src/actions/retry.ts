// The one loop in which actions try again.
import { GlasshandError, hasCode, type ErrorCode } from '../base/errors.js';
import { sleep } from '../base/wait.js';
import type { Call } from './call.js';

/** A failure that may pass. An attempt throws it to be run again; any other error ends the loop at once. */
export class Retry extends GlasshandError {
  constructor({ code, message, details }: GlasshandError) {
    super(code, message, details);
  }
}

/** For `.catch()`: makes the errors that have one of these codes a reason to retry. */
export function retryOn(...codes: ErrorCode[]): (thrown: unknown) => never {
  return (thrown) => {
    throw hasCode(thrown, ...codes) ? new Retry(thrown) : thrown;
  };
}

export type RetryLimit = ({ attempts: number } | { timeoutMs: number }) & { intervalMs?: number };

/** Runs `attempt`, at least once, until it no longer throws a `Retry`. Past the limit, the last reason is the error. */
export async function retrying<T>(
  { signal }: Call,
  { intervalMs = 25, ...limit }: RetryLimit,
  attempt: (round: number) => Promise<T>,
): Promise<T> {
  const { attempts, timeoutMs } = { attempts: Infinity, timeoutMs: Infinity, ...limit };
  const end = performance.now() + timeoutMs;
  for (let round = 0; ; round++) {
    try {
      return await attempt(round);
    } catch (thrown) {
      if (!(thrown instanceof Retry)) throw thrown;
      const leftMs = end - performance.now();
      // As a plain error, so that a loop around this one does not begin it anew.
      if (round + 1 >= attempts || leftMs <= 0) throw GlasshandError.fromJSON(thrown.toJSON());
      await sleep(Math.min(intervalMs, leftMs), signal);
    }
  }
}

/** Looks until `look` stops failing for want of its target, or because the program is busy. */
export function retryUntilFound<T>(call: Call, timeoutMs: number, look: () => Promise<T>): Promise<T> {
  // Each look reads a whole window, in the program's own thread.
  return retrying(call, { timeoutMs, intervalMs: 80 }, () => look().catch(retryOn('not_found', 'app_unresponsive')));
}
