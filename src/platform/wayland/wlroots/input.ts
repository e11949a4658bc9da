import { GlasshandError } from '../../../base/errors.js';
import { Lazy } from '../../../base/lazy.js';
import { sleep } from '../../../base/wait.js';
import { boundsOf, type Point } from '../../../desktop/geometry.js';
import type { Button, Direction, Input, Pace } from '../../../desktop/input.js';
import type { Key } from '../../../desktop/keys.js';
import { isChromium, isTerminal } from '../../linux/clipboard/paste-targets.js';
import { hasUnknownInputMethod } from '../../linux/input-methods/find.js';
import { PressSpacing } from '../../linux/press-spacing.js';
import { untilAsleep } from '../../linux/quiescence.js';
import type { Display } from '../backend.js';
import { cameToRest, caughtUp } from '../catch-up.js';
import { buttonCodes } from '../evdev.js';
import type { IdleWatch } from '../idle.js';
import type { Placed } from '../windows.js';
import { Wire } from '../wire/connection.js';
import { withPointer } from './cursor.js';
import { VirtualKeyboard, VirtualPointer } from './devices.js';

const burstLength = 24;
const pasteFrom = 200;

interface Parts extends Display {
  idle: IdleWatch;
  focused: () => Promise<Placed | undefined>;
}

interface PendingUndo {
  socket: string;
  buttons: number[];
  keys: number[];
}

/** For the guardian. A compositor forgets a dead client's devices, but not always what they held. */
export async function releaseHeld({ socket, buttons, keys }: PendingUndo): Promise<void> {
  const wire = await Wire.open(socket);
  const [pointer, keyboard] = await Promise.all([VirtualPointer.plugIn(wire), VirtualKeyboard.plugIn(wire)]);
  for (const code of buttons) pointer.button(code, false);
  for (const code of keys) keyboard.release(code);
  await wire.sync();
}

/** Chromium keeps only 16 bits of a key's character. */
async function wouldLose({ pid }: Placed, text: string): Promise<boolean> {
  return /[\u{10000}-\u{10ffff}]/u.test(text) && isChromium(pid);
}

export class WlrootsInput implements Input {
  readonly pointer = new Lazy(() => VirtualPointer.plugIn(this.parts.wire, () => this.rested()));
  private readonly keyboard = new Lazy(() => VirtualKeyboard.plugIn(this.parts.wire, () => this.rested()));
  private readonly buttons = new Set<number>();
  private readonly pressSpacing = new PressSpacing(() => this.parts.wire.sync());
  private echoers: number[] = [];
  private foreignAtBegin = 0;
  private moved: { point: Point; foreignInputs: number } | undefined;

  constructor(private readonly parts: Parts) {}

  /** Where we put the pointer, unless somebody may have moved it since. */
  get lastPoint(): Point | undefined {
    return this.moved?.foreignInputs === this.parts.idle.foreignInputs ? this.moved.point : undefined;
  }

  async interrupted(): Promise<boolean> {
    await this.parts.wire.sync();
    return this.parts.idle.foreignInputs > this.foreignAtBegin;
  }

  async begin(): Promise<void> {
    this.foreignAtBegin = this.parts.idle.foreignInputs;
    this.echoers = await this.parts.inputMethodPids();
  }

  async end(): Promise<void> {
    this.pressSpacing.reset();
    const keyboard = this.keyboard.peek();
    await this.own(() => {
      for (const code of this.buttons) this.pointer.peek()?.button(code, false);
      for (const code of keyboard?.heldKeys.reverse() ?? []) keyboard?.release(code);
    });
    this.buttons.clear();
    this.parts.guardian.unregister('wlroots-input', this.parts.socket);
  }

  async move(point: Point): Promise<void> {
    const { outputs, idle } = this.parts;
    const [pointer, screens] = await Promise.all([this.pointer.get(), outputs.list()]);
    await idle.own(() => pointer.move(point, boundsOf(screens.map(({ rect }) => rect))));
    this.moved = { point, foreignInputs: idle.foreignInputs };
  }

  async button(button: Button, down: boolean): Promise<void> {
    const pointer = await this.pointer.get();
    const code = buttonCodes[button];
    if (down) await this.pressSpacing.beforePress();
    await withPointer(this.parts.socket, () => {
      if (down) this.buttons.add(code);
      else this.buttons.delete(code);
      return this.send(down, () => pointer.button(code, down));
    });
  }

  async scroll(direction: Direction): Promise<void> {
    const pointer = await this.pointer.get();
    await withPointer(this.parts.socket, () => this.parts.idle.own(() => pointer.scroll(direction)));
  }

  async key(key: Key, down: boolean): Promise<void> {
    if (key === 'CapsLock' || key === 'NumLock') {
      throw new GlasshandError('unsupported', `On this compositor each keyboard has its own ${key}`, {
        hint: 'There is no need to press it: type_text gives the exact text whatever the lock keys are.',
      });
    }
    const keyboard = await this.keyboard.get();
    await this.send(down, () => keyboard.key(key, down));
  }

  async type(text: string, pace: Pace): Promise<void> {
    const [keyboard, window] = await Promise.all([this.keyboard.get(), this.parts.focused()]);
    if (window && (await wouldLose(window, text))) {
      throw new GlasshandError(
        'unsupported',
        'This program garbles emoji that come as keys, and they could not be pasted',
        {
          hint: 'Use clipboard_set, and press ctrl+v.',
        },
      );
    }
    const characters = [...text];
    for (let at = 0; at < characters.length; at += burstLength) {
      const burst = characters.slice(at, at + burstLength);
      await pace.proceed();
      await this.own(() => {
        keyboard.prepare(burst);
        for (const character of burst) for (const down of [true, false]) keyboard.key({ character }, down);
      });
      pace.sent(burst.length);
      // An X11 program fetches the keymap only when it gets to the keys, and nothing tells when XWayland has passed them on.
      if (window?.xwayland) await sleep(30);
      await caughtUp(window?.pid);
    }
  }

  async settle(): Promise<void> {
    await caughtUp((await this.parts.focused())?.pid);
  }

  async prefersPaste(text: string): Promise<boolean> {
    const window = await this.parts.focused();
    if (!window || isTerminal(window)) return false;
    if (text.length >= pasteFrom || hasUnknownInputMethod(this.parts.env) || (await wouldLose(window, text)))
      return true;
    return window.xwayland && /[^ -~]/.test(text);
  }

  /** The compositor hands keys to an input method, which sends them on through a virtual keyboard of its own. */
  private own(send: () => void): Promise<void> {
    const { idle, wire } = this.parts;
    if (this.echoers.length === 0) return idle.own(send);
    return idle.ownWithEcho(send, () => untilAsleep(this.echoers, () => wire.sync()));
  }

  private async rested(): Promise<void> {
    const { focused, wire } = this.parts;
    await cameToRest((await focused())?.pid, () => wire.sync());
  }

  /** The guardian hears of a press before it leaves this process, and of a release only after it has arrived. */
  private async send(down: boolean, request: () => void): Promise<void> {
    const sent = this.own(request);
    if (!down) await sent;
    const { guardian, socket } = this.parts;
    const undo: PendingUndo = { socket, buttons: [...this.buttons], keys: this.keyboard.peek()?.heldKeys ?? [] };
    guardian.register('wlroots-input', socket, undo);
    await sent;
  }
}
