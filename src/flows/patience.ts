import type { Call } from '../actions/call.js';
import { retrying, retryOn } from '../actions/retry.js';
import { GlasshandError, hasCode, type ErrorCode } from '../base/errors.js';
import { timeLimits } from '../base/time-limits.js';
import { within } from '../base/wait.js';

/** The call's time has run out before the step's, while it was only waiting. The next call can go on. */
export class OutOfTime extends GlasshandError {
  constructor() {
    super('timeout', 'The call ran out of time', { hint: 'Go on with nextStep.' });
  }
}

/** For work that only reads. One look at a slow program can outlast the call, and the next call can look again. */
export function whileTimeLasts<T>({ endsAt }: Call, reading: Promise<T>): Promise<T> {
  if (endsAt === Infinity) return reading;
  return within(endsAt - timeLimits.flowAnswer / 2 - performance.now(), reading, () => {
    throw new OutOfTime();
  });
}

/** How long one step may still wait. */
export class Patience {
  private readonly start = performance.now();

  /** `lastMoment` is when waiting has to end, for the call to answer in time. */
  constructor(
    private readonly call: Call,
    private readonly limitMs: number,
    private readonly lastMoment: number,
  ) {}

  get waitedMs(): number {
    return performance.now() - this.start;
  }

  get leftMs(): number {
    return Math.max(0, Math.min(this.start + this.limitMs, this.lastMoment) - performance.now());
  }

  /** Tries until `look` no longer fails with one of `codes`. Two things that fit may be one that is being replaced. */
  async until<T>(look: () => Promise<T>, codes: ErrorCode[], intervalMs = 60): Promise<T> {
    let doubtedSince: number | undefined;
    const attempt = (): Promise<T> =>
      look().catch((thrown: unknown) => {
        if (thrown instanceof OutOfTime) throw thrown;
        doubtedSince = hasCode(thrown, 'ambiguous') ? (doubtedSince ?? performance.now()) : undefined;
        const mayPass = doubtedSince !== undefined && performance.now() - doubtedSince < timeLimits.passingTwin;
        return retryOn(...codes, ...(mayPass ? (['ambiguous'] as const) : []))(thrown);
      });
    try {
      return await retrying(this.call, { timeoutMs: this.leftMs, intervalMs }, attempt);
    } catch (thrown) {
      throw hasCode(thrown, ...codes) && this.waitedMs < this.limitMs - 5 && !this.call.signal.aborted
        ? new OutOfTime()
        : thrown;
    }
  }
}
