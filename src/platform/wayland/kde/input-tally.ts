import { poll } from '../../../base/wait.js';
import type { IdleWatch } from '../idle.js';
import type { InputTally } from '../portal/shell.js';
import type { Wire } from '../wire/connection.js';

/** An older KWin reports no input at all while a program keeps the screen awake. */
const reportMs = 1000;
const leastRepeatDelayMs = 100;

/**
 * KWin reports input without saying whose it is, and reports events that come together as one. So each of ours is
 * waited for, and a report beyond their number is the user's.
 */
export class IdleTally implements InputTally {
  /** What the count of reports will be once all of our events are through. */
  private expected = 0;
  /** Where the count stood when a wait for it ran out. */
  private stuckAt: number | undefined;
  /** From when a key that we hold may repeat, which KWin reports too. */
  private repeatsFrom = Infinity;
  private userSeen = false;

  constructor(
    private readonly idle: IdleWatch,
    private readonly wire: Wire,
  ) {}

  async begin(): Promise<void> {
    await this.wire.sync();
    this.expected = this.idle.foreignInputs;
    this.userSeen = false;
    this.repeatsFrom = Infinity;
  }

  async own(send: () => Promise<void>, holdsKey: boolean): Promise<void> {
    const { idle } = this;
    await this.interrupted();
    const before = idle.foreignInputs;
    this.expected++;
    if (holdsKey) this.repeatsFrom = performance.now() + leastRepeatDelayMs;
    await send();
    const reported = (): Promise<boolean> => this.wire.sync().then(() => idle.foreignInputs > before && idle.resting);
    if (this.stuckAt !== idle.foreignInputs && !(await poll(reported, { timeoutMs: reportMs, intervalMs: 1 })))
      this.stuckAt = idle.foreignInputs;
    await this.interrupted();
    if (!holdsKey) this.repeatsFrom = Infinity;
  }

  async interrupted(): Promise<boolean> {
    await this.wire.sync();
    const { foreignInputs } = this.idle;
    if (foreignInputs > this.expected && performance.now() < this.repeatsFrom) this.userSeen = true;
    this.expected = Math.max(this.expected, foreignInputs);
    return this.userSeen;
  }
}
