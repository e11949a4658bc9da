import { GlasshandError } from '../../../base/errors.js';
import type { Guardian } from '../../../base/guardian.js';
import { poll } from '../../../base/wait.js';
import type { Point } from '../../../desktop/geometry.js';
import type { Button, Direction, Input, Pace } from '../../../desktop/input.js';
import type { Key } from '../../../desktop/keys.js';
import { PressSpacing } from '../../linux/press-spacing.js';
import type { Display } from '../display.js';
import { Keyboard } from './keyboard.js';
import { HeldInput } from './held-input.js';
import { prefersPaste } from './paste.js';
import { queryPointer, type Pointer } from './pointer.js';
import type { X11Presence } from '../presence/presence.js';
import { Op } from '../protocol/core.js';
import { caughtUp, notReading, typeText } from './typing.js';
import { Xkb } from './xkb.js';
import { Fake, injector, type Inject } from './xtest.js';

const buttons: Record<Button, number> = { left: 1, middle: 2, right: 3 };
const wheel: Record<Direction, number> = { up: 4, down: 5, left: 6, right: 7 };
const settleMs = 2000;
const releaseMs = 500;

export class X11Input implements Input {
  private readonly xkb: Xkb;
  private readonly inject: Inject;
  private readonly heldInput: HeldInput;
  private readonly pressSpacing = new PressSpacing(() => this.display.x.sync());
  private keyboard: Keyboard;
  /** What each physical button means, which a left-handed user has changed. */
  private buttonMap: number[] = [];
  private clicked = false;

  constructor(
    private readonly display: Display,
    private readonly presence: X11Presence,
    guardian: Guardian,
    key: string,
  ) {
    const inject = injector(display.x, display.extensions);
    this.inject = (type, detail, point) => presence.claim(inject(type, detail, point), type, detail);
    this.xkb = new Xkb(display.x, display.extensions);
    this.heldInput = new HeldInput(display, this.xkb, this.inject, guardian, key);
    this.keyboard = this.newKeyboard();
  }

  async begin(): Promise<void> {
    const { x, extensions } = this.display;
    extensions.get('XTEST');
    const [mapping, handsOff] = await Promise.all([
      x.request(Op.GetPointerMapping, 0),
      this.nothingHeld(),
      this.presence.begin(),
    ]);
    this.buttonMap = [...mapping.subarray(32, 32 + mapping[1]!)];
    this.keyboard = this.newKeyboard();
    if (handsOff) return;
    // If it is the user who lets go, as at the end of Alt+Tab, what the call saw before is out of date.
    const released = await poll(() => this.nothingHeld(), { timeoutMs: releaseMs });
    if (released && !(await this.presence.interrupted())) return;
    this.presence.end();
    throw new GlasshandError('user_active', 'A modifier key or a mouse button is being held down', {
      hint: 'Try again in a moment. If it stays so, ask the user to press and release Shift, Ctrl, Alt and the buttons.',
      retryAfterMs: 1000,
    });
  }

  async end(): Promise<void> {
    this.pressSpacing.reset();
    try {
      await this.heldInput.restore(async () => {
        await caughtUp(this.display, (await this.display.windows.current()).active, settleMs);
      });
      await Promise.all([this.clicksPassedOn(), this.presence.interrupted()]);
    } finally {
      this.presence.end();
      this.keyboard = this.newKeyboard();
    }
  }

  async move(point: Point): Promise<void> {
    // While a button is down, a window manager may be holding the move back.
    const arrived = ({ point: { x, y }, pressed }: Pointer): boolean => pressed || (x === point.x && y === point.y);
    if (arrived(await this.presence.moving(point, () => this.inject(Fake.motion, 0, point)))) return;
    if (await poll(async () => arrived(await queryPointer(this.display.x)), { timeoutMs: releaseMs })) return;
    throw new GlasshandError('not_actionable', `The pointer does not go to ${point.x},${point.y}`, {
      hint: 'A program such as a game or a virtual machine may have captured it. Ask the user to free it.',
    });
  }

  async button(button: Button, down: boolean): Promise<void> {
    if (down) await this.pressSpacing.beforePress();
    this.clicked = true;
    this.heldInput.send([[down ? Fake.buttonDown : Fake.buttonUp, this.physical(buttons[button])]]);
  }

  async scroll(direction: Direction): Promise<void> {
    const button = this.physical(wheel[direction]);
    this.heldInput.send([
      [Fake.buttonDown, button],
      [Fake.buttonUp, button],
    ]);
  }

  async key(key: Key, down: boolean): Promise<void> {
    if (down) await this.keyboard.press(key);
    else this.keyboard.release(key);
  }

  type(text: string, pace: Pace): Promise<void> {
    return typeText(this.display, this.keyboard, text, pace);
  }

  async settle(): Promise<void> {
    await this.clicksPassedOn();
    const { active } = await this.display.windows.current();
    if (active?.answersPings) await this.display.ping(active, settleMs);
  }

  prefersPaste(text: string): Promise<boolean> {
    return prefersPaste(this.display, this.keyboard, text);
  }

  private newKeyboard(): Keyboard {
    return new Keyboard(this.xkb, this.heldInput, this.display.x.setup, async () => {
      const { active } = await this.display.windows.current();
      if (!(await caughtUp(this.display, active, settleMs))) throw notReading(active!);
    });
  }

  private physical(button: number): number {
    return this.buttonMap.indexOf(button) + 1 || button;
  }

  private async nothingHeld(): Promise<boolean> {
    const [{ pressed }, { held }] = await Promise.all([queryPointer(this.display.x), this.xkb.state()]);
    return !pressed && held === 0;
  }

  /** A window manager holds a click back until it has focused the window. Until then the button seems to be down. */
  private async clicksPassedOn(): Promise<void> {
    if (!this.clicked || this.heldInput.buttonsDown.length > 0) return;
    this.clicked = false;
    await poll(async () => !(await queryPointer(this.display.x)).pressed, { timeoutMs: settleMs, intervalMs: 1 });
  }
}
