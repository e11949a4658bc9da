import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { uptime } from 'node:os';
import { join } from 'node:path';
import { errnoOf, GlasshandError, isDiskFull, messageOf } from '../base/errors.js';
import { onceFree } from '../base/file-in-use.js';
import { privateFolder } from '../base/folders.js';
import { OwnerLog } from './owner-log.js';

/** Times are milliseconds since 1970. */
interface Stored {
  armedUntil?: number;
  /** The same moment in milliseconds of uptime, which setting the clock back does not postpone. */
  armedUntilUptime?: number;
  /** Grows with each disarming, whatever the clock does. It is compared for equality only. */
  disarmedAt?: number;
  /** The stop key was pressed, and nobody has armed since. */
  stopped?: boolean;
  /** It counts as stopped only because the file was unreadable. */
  damaged?: boolean;
}

export interface SwitchState {
  armed: boolean;
  /** When it disarms by itself, in ISO 8601. */
  until?: string;
  stopped: boolean;
}

export const defaultArmMs = 3_600_000;

/** The switch that all of one user's processes share. Only a person arms it: no tool reaches `arm`. */
export class MasterSwitch {
  private readonly file: string;
  private readonly log: OwnerLog;

  constructor(private readonly stateFolder: string) {
    this.file = join(stateFolder, 'switch.json');
    this.log = new OwnerLog(stateFolder);
  }

  /** A process that has `--armed` notes this when it starts. */
  get lastDisarm(): number {
    return this.read().disarmedAt ?? 0;
  }

  /** What stopped it, in words that follow "by". */
  get stoppedBy(): string | undefined {
    const { stopped, damaged } = this.read();
    if (damaged) return 'an unreadable switch file, as a full disk leaves it';
    return stopped ? 'the stop key' : undefined;
  }

  /** `noted` is the `lastDisarm` that a process with `--armed` started with. */
  state(noted?: number): SwitchState {
    const { armedUntil = 0, armedUntilUptime = Infinity, disarmedAt = 0, stopped = false } = this.read();
    const leftMs = Math.min(armedUntil - Date.now(), armedUntilUptime - uptime() * 1000);
    if (leftMs <= 0) return { armed: noted === disarmedAt && !stopped, stopped };
    // The two clocks are read to different precisions.
    const until = armedUntil - Date.now() - leftMs > 2000 ? Date.now() + leftMs : armedUntil;
    return { armed: true, until: new Date(until).toISOString(), stopped };
  }

  arm(ms = defaultArmMs): void {
    const { disarmedAt, damaged } = this.read();
    const until = { armedUntil: Date.now() + ms, armedUntilUptime: Math.round(uptime() * 1000) + ms };
    this.write({ ...until, disarmedAt: damaged ? this.nextDisarm() : disarmedAt });
    this.log.append({ event: 'armed', minutes: Math.ceil(ms / 60_000) });
  }

  disarm(): void {
    const { stopped, damaged } = this.read();
    this.write({ disarmedAt: this.nextDisarm(), stopped, damaged });
    this.log.append({ event: 'disarmed' });
  }

  /** What the stop key does. */
  stop(): void {
    const { stopped } = this.read();
    this.write({ disarmedAt: this.nextDisarm(), stopped: true });
    // Every server hears the key.
    if (!stopped) this.log.append({ event: 'stopped' });
  }

  /** A time, because a running server of an older release compares it with its own start. */
  private nextDisarm(): number {
    return Math.max(Date.now(), this.lastDisarm + 1);
  }

  private read(): Stored {
    try {
      return { ...(JSON.parse(onceFree(() => readFileSync(this.file, 'utf8'))) as Stored) };
    } catch (thrown) {
      // A file that cannot be read may have said "stop".
      return errnoOf(thrown) === 'ENOENT' ? {} : { stopped: true, damaged: true };
    }
  }

  private write(stored: Stored): void {
    const draft = `${this.file}.${process.pid}`;
    try {
      privateFolder(this.stateFolder);
      writeFileSync(draft, JSON.stringify(stored), { mode: 0o600 });
      onceFree(() => renameSync(draft, this.file));
    } catch (thrown) {
      if (!stored.armedUntil && this.blank()) return;
      const full = isDiskFull(thrown);
      throw new GlasshandError(
        'storage_error',
        `The master switch cannot be written: ${full ? 'the disk is full' : messageOf(thrown)}`,
        {
          hint: full ? `Free some space on the disk of ${this.stateFolder}.` : `Make ${this.stateFolder} writable.`,
        },
      );
    }
  }

  /** Disarming has to work on a full disk too. An empty file needs no room, and reads as stopped. */
  private blank(): boolean {
    try {
      writeFileSync(this.file, '', { mode: 0o600 });
      return true;
    } catch {
      return false;
    }
  }
}
