import { sleep } from '../../base/wait.js';

/** Timestamps count whole milliseconds, and a timer may fire up to one early. */
const apartMs = 3;
/** Longer ago than this, a press has been stamped for certain. */
const recentMs = 500;

/**
 * Keeps the presses of a double click on different timestamps. Chromium takes a press with the timestamp of the last
 * for that same press, and so counts two single clicks. A first press does not wait.
 */
export class PressSpacing {
  private lastPress = -Infinity;

  /** `stamped` waits until the display server has given its time to all that was sent. */
  constructor(private readonly stamped: () => Promise<unknown>) {}

  async beforePress(): Promise<void> {
    if (performance.now() - this.lastPress < recentMs) {
      await this.stamped();
      await sleep(apartMs);
    }
    this.lastPress = performance.now();
  }

  /** For the end of an action, after which a press is a click of its own. */
  reset(): void {
    this.lastPress = -Infinity;
  }
}
