import type { Guardian } from '../../../base/guardian.js';
import { release, restore, type PendingUndo } from './pending-undo.js';
import type { Display } from '../display.js';
import { managerCaughtUp } from '../windows/ping.js';
import type { Xkb } from './xkb.js';
import { Fake, type Inject } from './xtest.js';

const kind = 'x11-input';
export type Press = [type: Exclude<Fake, typeof Fake.motion>, detail: number];

/** Every press and every change to the keyboard goes through here, so that the guardian hears of it first. */
export class HeldInput {
  private undo: PendingUndo = { keys: [], buttons: [], locks: 0 };
  /** All that was registered since the last `restore`. */
  private registered: PendingUndo | undefined;

  constructor(
    private readonly display: Display,
    private readonly xkb: Xkb,
    private readonly inject: Inject,
    private readonly guardian: Guardian,
    private readonly key: string,
  ) {}

  get keysDown(): readonly number[] {
    return this.undo.keys;
  }

  get buttonsDown(): readonly number[] {
    return this.undo.buttons;
  }

  send(presses: Press[]): void {
    const { undo } = this;
    const goingDown = (wanted: Fake): number[] => presses.filter(([type]) => type === wanted).map(([, code]) => code);
    const [keys, buttons] = [goingDown(Fake.keyDown), goingDown(Fake.buttonDown)];
    // Even a press that comes with its release is registered: the server drops what it has not yet done for a dead client.
    if (keys.length + buttons.length > 0) {
      this.register({ ...undo, keys: [...new Set([...undo.keys, ...keys])], buttons: [...undo.buttons, ...buttons] });
    }
    for (const [type, code] of presses) {
      this.inject(type, code);
      const list = type === Fake.keyDown || type === Fake.keyUp ? 'keys' : 'buttons';
      undo[list] = undo[list].filter((other) => other !== code);
      if (type === Fake.keyDown || type === Fake.buttonDown) undo[list].push(code);
    }
  }

  unlock(modifiers: number): void {
    this.undo.locks |= modifiers;
    this.register(this.undo);
    this.xkb.setLocks(modifiers, false);
  }

  relock(): void {
    if (this.undo.locks !== 0) this.xkb.setLocks(this.undo.locks, true);
    this.undo.locks = 0;
  }

  async remap(changed: Buffer, original: Buffer): Promise<void> {
    this.undo.keymap = original;
    this.register(this.undo);
    await this.xkb.setMap(changed);
    await managerCaughtUp(this.display.x);
  }

  /** Releases everything at once. The keymap goes back after `keysTaken`, since programs read it when they get to a key. */
  async restore(keysTaken: () => Promise<void>): Promise<void> {
    const { undo } = this;
    const { x, env } = this.display;
    this.undo = { keys: [], buttons: [], locks: 0 };
    try {
      release(undo, this.inject);
      try {
        if (undo.keymap) await keysTaken();
      } finally {
        await Promise.all([restore(undo, this.xkb), x.sync()]);
      }
      if (undo.keymap) await managerCaughtUp(x);
    } finally {
      // The server may only be stalled. It then still holds the keys, and drops the releases that it had not yet read.
      if (!x.alive && this.registered) this.guardian.handOver(kind, { env, ...this.registered });
      if (this.registered) this.guardian.unregister(kind, this.key);
      this.registered = undefined;
    }
  }

  private register(undo: PendingUndo): void {
    this.guardian.register(kind, this.key, { env: this.display.env, ...undo });
    const all = (list: 'keys' | 'buttons'): number[] => [
      ...new Set([...(this.registered?.[list] ?? []), ...undo[list]]),
    ];
    this.registered = { ...undo, keys: all('keys'), buttons: all('buttons') };
  }
}
