import { GlasshandError } from '../base/errors.js';
import type { Release } from '../base/lock.js';

/** A person needs this long at the least, and there is no telling how much longer. */
const retryAfterMs = 5000;

/**
 * Whether the owner has taken a private desktop over. The gate admits no call meanwhile, `Eyes` read nothing and `Hands`
 * send nothing. Only the server that started a desktop can reach it, so this state needs no sharing.
 */
export class TakeOver {
  /** More than one while a new view replaces an old one, which leaves no gap between them. */
  private holders = 0;
  private begun = 0;
  private readonly calls = new Set<{ stop: AbortController }>();

  constructor(private readonly desktopName: string) {}

  get active(): boolean {
    return this.holders > 0;
  }

  /** Stops the calls that are at work on the desktop. */
  begin(): Release {
    this.holders++;
    this.begun++;
    for (const { stop } of this.calls) stop.abort(this.refusal());
    return () => void this.holders--;
  }

  check(): void {
    if (this.active) throw this.refusal();
  }

  /** Lets a call use the desktop, and stops it should the owner take over before the release. */
  admit(stop: AbortController): Release {
    this.check();
    const call = { stop };
    this.calls.add(call);
    return () => void this.calls.delete(call);
  }

  /** Neither the result of a read that a take-over overlapped, nor its error, gets out. */
  async outside<T>(read: () => Promise<T>): Promise<T> {
    this.check();
    const { begun } = this;
    return read().finally(() => {
      if (this.begun !== begun) throw this.refusal();
    });
  }

  private refusal(): GlasshandError {
    return new GlasshandError('user_active', `The user has taken over ${this.desktopName}`, {
      hint: 'Nothing can be done or read there until they hand it back. Wait for that with ask_user, and then look again.',
      retryAfterMs,
    });
  }
}
