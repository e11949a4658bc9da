import { within } from '../../../base/wait.js';
import type { XConnection, XEvent } from './connection.js';

/** Keeps the events that `wanted` picks, from now until `close`, so that none slips by between two waits. */
export class Inbox {
  readonly close: () => void;
  private readonly events: Buffer[] = [];
  private wake: (() => void) | undefined;

  constructor(x: XConnection, wanted: (event: XEvent) => boolean) {
    this.close = x.onEvent((event) => {
      if (!wanted(event)) return;
      this.events.push(event.bytes);
      this.wake?.();
    });
  }

  /** `undefined` if none comes in time. */
  async next(timeoutMs: number): Promise<Buffer | undefined> {
    if (this.events.length === 0)
      await within(timeoutMs, new Promise<void>((wake) => (this.wake = wake)), () => undefined);
    return this.events.shift();
  }
}
