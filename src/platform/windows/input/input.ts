import { hasCode } from '../../../base/errors.js';
import type { Guardian } from '../../../base/guardian.js';
import { poll, sleep } from '../../../base/wait.js';
import type { Point } from '../../../desktop/geometry.js';
import type { Button, Direction, Input, Pace } from '../../../desktop/input.js';
import type { Key } from '../../../desktop/keys.js';
import type { Progress } from './devices.js';
import { unresponsive } from '../windows/hwnd.js';
import type { InputPresence } from './presence.js';
import type { Held } from './send-input.js';
import type { MainThread } from '../threads/main.js';
import type { VirtualKey } from './virtual-keys.js';

const burstLength = 16;
const slowKeyMs = 40;
const pasteFrom = 1000;
/** A window that never stops repainting never clears its mark. */
const busyMs = 500;
const silentMs = 4000;

export class WindowsInput implements Input {
  /** For each key that is down, the keys of the keyboard that were pressed for it. */
  private readonly keys = new Map<string, VirtualKey[]>();
  private readonly buttons = new Set<Button>();

  /** Without a guardian, the desktop is a background one, where nothing is really held down and there is no clipboard. */
  constructor(
    private readonly main: MainThread,
    private readonly presence: InputPresence,
    private readonly guardian?: Guardian,
  ) {}

  async begin(): Promise<void> {
    // Here, so that no start of a process comes between the gate's last check and the press.
    await Promise.all([this.presence.begin(), this.guardian?.ready()]);
  }

  async end(): Promise<void> {
    const { keys, buttons } = this.held();
    this.keys.clear();
    this.buttons.clear();
    try {
      for (const button of buttons) await this.main.run('button', button, false);
      if (keys.length > 0) await this.main.run('keys', keys, false);
      this.guardian?.unregister('windows-input', 'held');
    } finally {
      await this.presence.end();
    }
  }

  async move(point: Point): Promise<void> {
    const physical = await this.main.run('physicalPoint', point);
    if (await this.main.run('move', physical)) return;
    // With screens of different scales, SendInput can land beside the mark.
    await this.presence.expectMove(physical);
    await this.main.run('placePointer', physical);
  }

  async button(button: Button, down: boolean): Promise<void> {
    if (down) this.buttons.add(button);
    await this.change(
      down,
      () => this.main.run('button', button, down),
      () => this.buttons.delete(button),
    );
  }

  scroll(direction: Direction): Promise<void> {
    return this.main.run('scroll', direction);
  }

  async key(key: Key, down: boolean): Promise<void> {
    const name = JSON.stringify(key);
    if (down) {
      const wanted = await this.main.run('keysFor', key, this.keys.size > 0);
      if (typeof wanted === 'string') {
        await this.main.run('requireTypable', wanted);
        return this.main.run('text', wanted);
      }
      const { keys: already } = this.held();
      this.keys.set(
        name,
        wanted.filter(({ code }) => !already.some((other) => other.code === code)),
      );
    }
    const keys = this.keys.get(name) ?? [];
    await this.change(
      down,
      () => this.main.run('keys', down ? keys : keys.toReversed(), down),
      () => this.keys.delete(name),
    );
  }

  async type(text: string, pace: Pace): Promise<void> {
    await this.main.run('requireTypable', text);
    const characters = [...text];
    const slowly = await this.garblesBursts();
    const length = slowly ? 1 : burstLength;
    for (let at = 0; at < characters.length; at += length) {
      const burst = characters.slice(at, at + length);
      await pace.proceed();
      await this.main.run('text', burst.join(''));
      pace.sent(burst.length);
      // Notepad deals with a key after it has left the queue, and gives no sign of that.
      if (slowly) await sleep(slowKeyMs);
      // After the last burst nothing is left to hold back, and it may itself have moved the focus.
      if (at + length >= characters.length) return;
      if ((await this.caughtUp(silentMs, () => pace.proceed())) === 'silent') throw unresponsive();
    }
  }

  async settle(): Promise<void> {
    await this.caughtUp(1000);
  }

  async prefersPaste(text: string): Promise<boolean> {
    if (!this.guardian) return false;
    return text.length >= pasteFrom || (text.length > 1 && (await this.garblesBursts()));
  }

  /** Windows 11's Notepad repeats and drops characters that arrive faster than a person types. */
  private async garblesBursts(): Promise<boolean> {
    return (await this.main.run('focusClass')) === 'RichEditD2DPT';
  }

  /** Tells the guardian before something goes down, and after it has come up. */
  private async change(down: boolean, send: () => Promise<void>, forget: () => void): Promise<void> {
    if (down) this.guardian?.register('windows-input', 'held', this.held());
    await send().catch((thrown: unknown) => {
      // What was refused is not down, and a button that comes up alone can open a menu.
      if (down && hasCode(thrown, 'unsupported', 'not_actionable')) forget();
      throw thrown;
    });
    if (down) return;
    forget();
    this.guardian?.register('windows-input', 'held', this.held());
  }

  /** In the order of release. */
  private held(): Held {
    return { keys: [...this.keys.values()].flat().reverse(), buttons: [...this.buttons] };
  }

  private async caughtUp(timeoutMs: number, meanwhile?: () => Promise<void>): Promise<Progress> {
    const marked = await this.main.run('markQueue');
    let busyUntil = performance.now() + busyMs;
    const look = async (): Promise<Progress | undefined> => {
      const progress = await this.main.run('awaitMarks', marked);
      if (progress === 'silent') busyUntil = performance.now() + busyMs;
      if (progress === 'done' || performance.now() > busyUntil) return progress;
      await meanwhile?.();
    };
    return (await poll(look, { timeoutMs, intervalMs: 1 })) ?? 'silent';
  }
}
