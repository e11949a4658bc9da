import { closeSync, constants, openSync, readFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { runtimeFolder } from '../base/folders.js';
import { isRunning, isSuspended } from '../base/process-state.js';
import type { Desktop } from '../desktop/desktop.js';

/**
 * The system knows when the last input came, but not whose it was: only the holder of the input lock can tell.
 * So each holder leaves this for the others. Times are on the desktop's clock.
 */
interface ActivityRecord {
  /** All input up to here is accounted for. Any that came later is the user's. */
  until: number;
  /** The user's last input up to then. */
  lastUser: number;
  /** The process that is sending input now. */
  holder?: number;
}

const longAgo = -1e12;
/** The clock's two readings are rounded separately. */
const roundingMs = 2;
/** Every entry has this size, so one write replaces it whole, and needs no new room on a full disk. */
const entryBytes = 128;

/** Tells the user's input on one desktop from that of any glasshand process. */
export class UserActivity {
  private record: ActivityRecord = { until: longAgo, lastUser: longAgo };

  private constructor(
    private readonly desktop: Desktop,
    private readonly file?: string,
  ) {}

  /** For the user's desktop, which other processes may be driving too. */
  static shared(desktop: Desktop): UserActivity {
    return new UserActivity(desktop, join(runtimeFolder(), `input-${desktop.key}.json`));
  }

  /** For a desktop that we have just started, where nobody has been yet. */
  static async fresh(desktop: Desktop): Promise<UserActivity> {
    const activity = new UserActivity(desktop);
    const { now } = await desktop.presence.clock();
    activity.record = { until: now, lastUser: longAgo };
    return activity;
  }

  /** The process that is sending input now. */
  get holder(): number | undefined {
    return this.read().holder;
  }

  async idleMs(): Promise<number> {
    const { now, lastUser } = await this.look();
    return Math.round(Math.min(Math.max(0, now - lastUser), 2 ** 31 - 1));
  }

  /** Whether the desktop's latest input came within `ms`, and from a glasshand process. */
  async lastInputWasOurs(ms: number): Promise<boolean> {
    const { lastInput } = await this.desktop.presence.clock();
    const { now, lastUser } = await this.look();
    return now - lastInput < ms && lastUser < lastInput - roundingMs;
  }

  /** With the input lock held: takes over the account, unless the user was active within `quietMs`. Gives the time still to wait. */
  async claim(quietMs: number): Promise<number> {
    // Whoever is still named was killed while it held the lock, and its pid may seem to live on.
    const { holder, ...left } = this.read();
    if (holder !== undefined) this.write(left);
    const { now, lastUser } = await this.look();
    const waitMs = Math.ceil(quietMs - Math.max(0, now - lastUser));
    if (waitMs <= 0) this.write({ until: now, lastUser, holder: process.pid });
    return Math.max(0, waitMs);
  }

  /** After a successful `claim`, once all our input is out. */
  async release(): Promise<void> {
    const { holder: _, ...claimed } = this.record;
    let record = claimed;
    try {
      const { presence } = this.desktop;
      const [{ now }, interrupted] = await Promise.all([presence.clock(), presence.interrupted()]);
      record = { until: now, lastUser: interrupted ? now : claimed.lastUser };
    } finally {
      this.write(record);
    }
  }

  private async look(): Promise<{ now: number; lastUser: number }> {
    // The clock comes first: whoever sent what it shows has by then written that they were sending.
    const { now, lastInput } = await this.desktop.presence.clock();
    const { until, lastUser, holder } = this.read();
    const sending = holder !== undefined && isRunning(holder) && !isSuspended(holder);
    // A record from the future was left before the machine restarted.
    if (until > now + 5000) return { now, lastUser: lastInput };
    return { now, lastUser: sending || lastInput <= until + roundingMs ? lastUser : lastInput };
  }

  private read(): ActivityRecord {
    try {
      return this.file ? (JSON.parse(readFileSync(this.file, 'utf8')) as ActivityRecord) : this.record;
    } catch {
      return this.record;
    }
  }

  private write(record: ActivityRecord): void {
    this.record = record;
    if (!this.file) return;
    let descriptor: number | undefined;
    try {
      descriptor = openSync(this.file, constants.O_WRONLY | constants.O_CREAT, 0o600);
      writeSync(descriptor, JSON.stringify(record).padEnd(entryBytes), 0);
    } catch {
      // Other processes then take our input for the user's and wait, which is the safe mistake.
    } finally {
      if (descriptor !== undefined) closeSync(descriptor);
    }
  }
}
