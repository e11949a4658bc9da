import { GlasshandError, ignoring } from '../../../base/errors.js';
import { quote } from '../../../base/text.js';
import { poll, sleep } from '../../../base/wait.js';
import type { Point } from '../../../desktop/geometry.js';
import type { Button, Direction, Input, Pace } from '../../../desktop/input.js';
import { chordText, isModifier, type Key } from '../../../desktop/keys.js';
import { PressSpacing } from '../../linux/press-spacing.js';
import type { Display } from '../backend.js';
import { cameToRest, caughtUp } from '../catch-up.js';
import { buttonCodes, keyCodes } from '../evdev.js';
import type { Placed } from '../windows.js';
import type { Consent } from './consent.js';
import { KeyOrder } from './key-order.js';
import { keyboardFromOutside, SeatWatch } from './keyboard.js';
import { capsLock, type KeyboardState, type Stroke } from './layout.js';
import { PointerMotion } from './pointer.js';
import type { PortalPresence } from './presence.js';
import type { PortalSession } from './session.js';
import type { PressEvent, Shell } from './shell.js';

const keysInBurst = 8;
/** Text of this length or more goes as a whole where it can, in pieces that fit one Wayland message. */
const [wholeFrom, wholeBurst] = [40, 500];

interface Parts extends Display {
  consent: Consent;
  shell: Shell;
  presence: PortalPresence;
  focused(): Promise<Placed | undefined>;
}

/** The session ends with this process, and the compositor releases what it held, unless the shell has `held`. */
export class PortalInput implements Input {
  private session: PortalSession | undefined;
  private motion: PointerMotion | undefined;
  private readonly seat: SeatWatch;
  private readonly order: KeyOrder;
  private readonly pressSpacing = new PressSpacing(() => this.parts.presence.arrived());
  private readonly buttons = new Set<number>();
  private readonly keys = new Map<string, Stroke>();

  constructor(private readonly parts: Parts) {
    this.seat = new SeatWatch(parts.wire);
    this.order = new KeyOrder(parts.shell, parts.presence);
  }

  async begin(): Promise<void> {
    const { consent, presence } = this.parts;
    this.session = undefined;
    const asking = consent.current ? undefined : await presence.clock();
    const session = await consent.get();
    if (!session.controls)
      throw consent.insufficient('The user shared the screen, but did not allow remote interaction');
    this.session = session;
    this.motion = new PointerMotion(this.parts, session);
    await presence.begin();
    // They have just answered, and what the caller saw before that may be out of date.
    if (asking && (await presence.clock()).lastInput > asking.now) {
      presence.interrupt();
      throw new GlasshandError('user_active', 'The user has just agreed to share the screen', {
        hint: 'Call again.',
        retryAfterMs: 1,
      });
    }
    if (!(await this.seat.hasDevices())) await this.plugIn();
  }

  async end(): Promise<void> {
    const [buttons, strokes] = [[...this.buttons], [...this.keys.values()]];
    this.buttons.clear();
    this.keys.clear();
    this.pressSpacing.reset();
    try {
      if (!this.session || this.session.ended.aborted) return;
      for (const code of buttons) await this.press('PointerButton', code, false);
      for (const stroke of strokes.reverse()) await this.strike(stroke, false);
      await this.parts.presence.arrived();
    } finally {
      await this.parts.shell.held?.release();
      await this.order.end();
    }
  }

  async move(point: Point): Promise<void> {
    await this.motion!.move(point);
    if (this.buttons.size === 0) await this.motion!.confirm();
  }

  async button(button: Button, down: boolean): Promise<void> {
    const code = buttonCodes[button];
    if (down) {
      await this.pressSpacing.beforePress();
      await this.motion!.confirm();
      this.buttons.add(code);
    }
    await this.press('PointerButton', code, down);
    if (!down) this.buttons.delete(code);
  }

  scroll(direction: Direction): Promise<void> {
    const horizontal = direction === 'left' || direction === 'right';
    const steps = (this.parts.shell.stepsPerNotch ?? 1) * (direction === 'up' || direction === 'left' ? -1 : 1);
    return this.send('PointerAxisDiscrete', 'ui', Number(horizontal), steps);
  }

  async key(key: Key, down: boolean): Promise<void> {
    const name = chordText({ modifiers: [], key });
    const isModifying = isModifier(key) || key === 'AltGraph' || key === 'CapsLock' || key === 'NumLock';
    if (!down) {
      await this.strike(this.keys.get(name) ?? [], false, isModifying);
      return void this.keys.delete(name);
    }
    await this.order.prepare();
    const held = [...this.keys.values()].flat();
    const stroke = (await this.strokeOf(key)).filter((code) => !held.includes(code));
    this.keys.set(name, stroke);
    await this.strike(stroke, true, isModifying);
  }

  async type(text: string, pace: Pace): Promise<void> {
    const characters = [...text];
    await this.order.prepare();
    const strokes = await this.strokesOf(characters);
    const window = await this.parts.focused();
    const exact = !strokes.includes(undefined);
    const { commit } = this.parts.shell;
    const whole = commit && (!exact || characters.length >= wholeFrom) && (await this.takesText(exact ? 0 : 1000));
    if (!exact && !whole) throw this.untypable(characters[strokes.indexOf(undefined)]!);
    for (let at = 0, step = whole ? wholeBurst : keysInBurst; at < characters.length; at += step) {
      await pace.proceed();
      const burst = characters.slice(at, at + step);
      if (whole) {
        await commit(window?.hwnd ?? 0, burst.join(''));
        pace.sent(burst.length);
      } else {
        if (at > 0) await this.order.prepare();
        for (const stroke of strokes.slice(at, at + step)) {
          for (const down of [true, false]) await this.strike(stroke!, down);
          pace.sent(1);
        }
      }
      await caughtUp(window?.pid);
    }
  }

  async settle(): Promise<void> {
    await this.parts.presence.arrived();
    await this.order.keysThrough();
    await caughtUp((await this.parts.focused())?.pid);
  }

  async prefersPaste(text: string): Promise<boolean> {
    return (
      this.parts.shell.lendsClipboard && (text.length >= 200 || (await this.strokesOf([...text])).includes(undefined))
    );
  }

  /** Our devices appear with their first event. If they are the desktop's first, programs miss input until they have asked for it. */
  private async plugIn(): Promise<void> {
    await this.send('PointerMotion', 'dd', 0, 0);
    // Not Shift, which alone switches an input method between its modes.
    for (const down of [true, false]) await this.strike([keyCodes.get('Control')!], down);
    await poll(() => this.seat.hasDevices(), { timeoutMs: 3000, intervalMs: 5 });
    // Nothing tells when they have.
    await sleep(200);
    await cameToRest((await this.parts.focused())?.pid, () => this.parts.wire.sync());
    await this.settle();
  }

  private async state(): Promise<KeyboardState> {
    return (await this.parts.shell.keyboard?.().catch(ignoring('unsupported'))) ?? keyboardFromOutside(this.parts.env);
  }

  /** A field says that it takes text a moment after it has got the focus. */
  private async takesText(timeoutMs: number): Promise<boolean> {
    // Text takes a shorter way than keys, and must not overtake them.
    await this.settle();
    return (await poll(async () => (await this.state()).takesText, { timeoutMs })) ?? false;
  }

  private async strokesOf(characters: string[]): Promise<(Stroke | undefined)[]> {
    const [layout, state] = await Promise.all([this.seat.keymap(), this.state()]);
    const composing = state.composing && !this.order.bypassed;
    return characters.map((character) => (composing ? undefined : layout.strokeOf({ character }, state)));
  }

  private async strokeOf(key: Key): Promise<Stroke> {
    const [layout, state] = await Promise.all([this.seat.keymap(), this.state()]);
    const shortcut = [...this.keys.keys()].some((name) => isModifier(name as Key) && name !== 'Shift');
    // CapsLock must not add Shift to ctrl+s. And on a Russian layout, programs look that shortcut up in the Latin one.
    const locks = shortcut ? state.locks & ~capsLock : state.locks;
    const stroke =
      layout.strokeOf(key, { ...state, locks }) ?? (shortcut && layout.everyStrokeOf(key, locks).find(Boolean));
    if (stroke) return stroke;
    throw new GlasshandError(
      'unsupported',
      `The user’s keyboard layout has no key for ${quote(chordText({ modifiers: [], key }))}`,
      {
        hint: 'For text, use type_text.',
      },
    );
  }

  private untypable(character: string): GlasshandError {
    const { commit, commitHint } = this.parts.shell;
    const why = commit ? 'what has the focus takes no text from an input method' : 'there is no other way to enter it';
    return new GlasshandError('unsupported', `No key is sure to give ${quote(character)}, and ${why}`, {
      hint:
        (!commit && commitHint) ||
        'Click into a text field first. If that does not help, use clipboard_set and press ctrl+v.',
    });
  }

  /** All keys of a stroke but the last are modifiers. `isModifying` says that the last is one too. */
  private async strike(stroke: Stroke, down: boolean, isModifying = false): Promise<void> {
    for (const code of down ? stroke : stroke.toReversed()) {
      const modifies = isModifying || code !== stroke.at(-1);
      await this.order.beforeKey({ modifies });
      await this.press('KeyboardKeycode', code, down, down && !modifies);
    }
  }

  /** A press is noted before it leaves this process, and a release only after it has arrived. */
  private async press(event: PressEvent, code: number, down: boolean, holdsKey = false): Promise<void> {
    const { shell, presence } = this.parts;
    if (down) shell.held?.note(event, code, true);
    const notify = (): Promise<void> => this.session!.notify(event, 'iu', code, Number(down));
    await presence.own(notify, { keyboard: event === 'KeyboardKeycode', holdsKey });
    if (!down) shell.held?.note(event, code, false);
  }

  private send(event: string, signature: string, ...values: number[]): Promise<void> {
    return this.parts.presence.own(() => this.session!.notify(event, signature, ...values));
  }
}
