import type { Point } from '../../../desktop/geometry.js';
import type { InputClock, Presence } from '../../../desktop/input.js';
import type { Chord } from '../../../desktop/keys.js';
import { failure, kernel32, user32 } from '../native/api.js';
import { sizeOf } from '../native/types.js';
import { Thread } from '../threads/thread.js';
import type { HooksApi } from '../threads/hooks.js';

/** Presence, and what it has to be told by `Input`. */
export interface InputPresence extends Presence {
  begin(): Promise<void>;
  end(): Promise<void>;
  /** A move to this physical point is ours, though it has no signature. */
  expectMove(point: Point): Promise<void>;
  readonly alive: boolean;
  close(): void;
}

export class HookPresence implements InputPresence {
  readonly limits = ['The stop key is not seen while a program that runs as administrator has the focus.'];
  private readonly listeners: (() => void)[] = [];
  private started: Thread<HooksApi, number> | undefined;

  private get hooks(): Thread<HooksApi, number> {
    return (this.started ??= new Thread('hooks', undefined, (id) => this.listeners[id]?.()));
  }

  get alive(): boolean {
    return this.started?.alive ?? true;
  }

  async clock(): Promise<InputClock> {
    const last = { cbSize: sizeOf('LASTINPUTINFO'), dwTime: 0 };
    if (!user32.GetLastInputInfo(last)) throw failure('The time of the last input cannot be read');
    const now = kernel32.GetTickCount64();
    // That time has 32 bits, and wraps after 49 days. A program that injects input may also stamp it a little ahead.
    const ago = (now - last.dwTime) >>> 0;
    return { now, lastInput: now - (ago > 2 ** 32 - 60_000 ? 0 : ago) };
  }

  begin(): Promise<void> {
    return this.hooks.run('begin');
  }

  end(): Promise<void> {
    return this.hooks.run('end');
  }

  expectMove(point: Point): Promise<void> {
    return this.hooks.run('expectMove', point);
  }

  interrupted(): Promise<boolean> {
    return this.hooks.run('interrupted');
  }

  onChord(chord: Chord, listener: () => void): Promise<void> {
    return this.hooks.run('watch', this.listeners.push(listener) - 1, chord);
  }

  close(): void {
    this.started?.close();
  }
}

/** No device reaches a desktop that is not on the screen. */
export const nobody: InputPresence = {
  limits: [],
  alive: true,
  clock: async () => ({ now: kernel32.GetTickCount64(), lastInput: 0 }),
  interrupted: async () => false,
  onChord: async () => undefined,
  begin: async () => undefined,
  end: async () => undefined,
  expectMove: async () => undefined,
  close: () => undefined,
};
