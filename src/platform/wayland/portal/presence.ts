import { ignoring } from '../../../base/errors.js';
import { poll } from '../../../base/wait.js';
import type { InputClock, Presence } from '../../../desktop/input.js';
import type { Chord } from '../../../desktop/keys.js';
import { monotonicMs } from '../idle.js';
import type { Shell } from './shell.js';

/** Inside the compositor our input crosses a thread, and nothing says when it is through. */
const quietMs = 15;

export class PortalPresence implements Presence {
  private lastSent: number | undefined;
  /** Whether our keyboard (`true`) and our pointer (`false`) were used since `begin`. */
  private readonly used = new Set<boolean>();
  private userSeen = false;

  constructor(private readonly shell: Shell) {}

  get limits(): string[] {
    return this.shell.limits;
  }

  clock(): Promise<InputClock> {
    return this.shell.clock();
  }

  /** The shell names each device that was used. We have one keyboard and one pointer, neither of them hardware. */
  async interrupted(): Promise<boolean> {
    if (this.userSeen || (await this.shell.tally?.interrupted())) return true;
    const devices = (await this.shell.usedDevices?.().catch(ignoring('unsupported'))) ?? [];
    const ours = new Set(this.used);
    return devices.some(({ keyboard, hardware }) => hardware || !ours.delete(keyboard));
  }

  onChord(chord: Chord, listener: () => void): Promise<void> {
    return this.shell.onChord(chord, listener);
  }

  async begin(): Promise<void> {
    this.used.clear();
    this.userSeen = false;
    await this.shell.tally?.begin();
    await this.shell.watchDevices?.().catch(ignoring('unsupported'));
  }

  interrupt(): void {
    this.userSeen = true;
  }

  /** Every event of ours goes through here. */
  own(send: () => Promise<void>, { keyboard = false, holdsKey = false } = {}): Promise<void> {
    this.used.add(keyboard);
    this.lastSent = monotonicMs();
    return this.shell.tally ? this.shell.tally.own(send, holdsKey) : send();
  }

  /** Waits until the compositor has had all that was sent. */
  async arrived(): Promise<void> {
    const { lastSent } = this;
    if (lastSent === undefined) return;
    await this.shell.inputForwarded?.();
    const { now: handedOver } = await this.clock();
    const through = ({ now, lastInput }: InputClock): boolean =>
      lastInput >= lastSent - quietMs && now - Math.max(lastInput, handedOver) >= quietMs;
    await poll(async () => through(await this.clock()) || (await this.interrupted()), {
      timeoutMs: 500,
      intervalMs: 4,
    });
    this.lastSent = undefined;
  }
}
