// The guard on keys: before each burst, it checks that the window has kept the focus and that no password field has it.
import { GlasshandError, ignoring } from '../base/errors.js';
import { timeLimits } from '../base/time-limits.js';
import { poll, sleep } from '../base/wait.js';
import type { UiNode } from '../desktop/elements.js';
import { chordText, type Chord } from '../desktop/keys.js';
import type { TopLevel } from '../desktop/windows.js';
import type { InputTransaction } from './input-transaction.js';
import { focusIn, inspectFocus, isPassword, passwordRefusal, type Focus } from './passwords.js';
import { checkKey } from './paste-guard.js';
import { whyWithheld } from './selections.js';
import { checkTarget, focusChanged } from './window-checks.js';

/** These leave a password field, so that a login page is no trap. */
const harmless = ['Tab', 'Shift+Tab', 'Escape', 'Enter', 'NumpadEnter'];
const harmlessInTerminal = [...harmless, 'Control+c', 'Control+d'];
const tab: Chord = { modifiers: [], key: 'Tab' };

export interface KeyPress {
  repeat?: number;
  /** How long the key stays down each time. */
  holdMs?: number;
}

/** Keys for one window, which has the focus. `Hands.withKeyboard` gives one out, under the input lock. */
export class Keyboard {
  /** Code points, or presses of a chord, that went out. */
  delivered = 0;
  pasted = false;
  /** Whether every check for a password field got an answer. */
  inspected = true;
  readonly #transaction: InputTransaction;
  readonly #window: TopLevel | undefined;
  #focus: Focus = 'unknown';
  #field: UiNode | undefined;
  /** Whether the last thing done was a check that text may be typed. */
  #cleared = false;
  /** Whether text has gone out since the start, or since the last Enter. */
  #midLine = false;

  constructor(transaction: InputTransaction, window: TopLevel | undefined) {
    this.#transaction = transaction;
    this.#window = window;
  }

  /** From now on, it stops as soon as the focus has left this field. */
  confineTo(field: UiNode): void {
    this.#field = field;
  }

  /** Comes before any text: waits until the focus is known. */
  prepareForText(): Promise<void> {
    return this.#awaitFocus();
  }

  /** Where keys would go now. Throws if text may not be typed there, unless `evenPassword` is set. */
  async focus({ evenPassword = false } = {}): Promise<Focus> {
    await this.#check(evenPassword ? tab : undefined);
    this.#cleared = !evenPassword;
    return this.#focus;
  }

  async press(chord: Chord, { repeat = 1, holdMs = 0 }: KeyPress = {}): Promise<void> {
    if (!harmless.includes(chordText(chord))) await this.#awaitFocus();
    for (let presses = 0; presses < repeat; presses++, this.delivered++) {
      if (presses > 0) await this.settle();
      await this.#check(chord);
      // A key that is held repeats, into whatever has the focus by then.
      await this.#tap(chord, () => this.#transaction.pause(holdMs, () => this.#check(chord)));
      if (movesFocus(chord)) this.#transaction.session.focusMayMoveAt = performance.now();
    }
  }

  /** `text` holds no control characters. */
  async type(text: string): Promise<void> {
    await this.#transaction.desktop.input.type(text, {
      proceed: async () => {
        await (this.#cleared ? this.#transaction.proceed() : this.#check());
        this.#cleared = false;
      },
      sent: (count) => {
        this.delivered += count;
        this.#midLine = true;
      },
    });
  }

  /** Presses Tab or Enter for a tab or line break. Unless it is the `last` key, this returns when focus or the caret has moved. */
  async tabOrEnter(character: string, last: boolean): Promise<void> {
    const { desktop, session, signal } = this.#transaction;
    await this.settle();
    const chord: Chord = character === '\t' ? tab : { modifiers: [], key: 'Enter' };
    await this.#check(chord);
    // A spreadsheet keeps the focus itself from cell to cell, so it shows no effect to wait for.
    const before = typeof this.#focus === 'object' && this.#focus.role !== 'table' && !last ? this.#focus : undefined;
    const caretIn = async ({ ref }: UiNode): Promise<number | undefined> =>
      (await desktop.elements.selection(ref).catch(ignoring('stale_element')))?.end;
    const caret = before && (await caretIn(before));
    await this.#tap(chord);
    this.delivered += character.length;
    session.focusMayMoveAt = performance.now();
    this.#midLine = false;
    if (last) return;
    await this.settle();
    if (!before) return this.#awaitFocus();

    const tookEffect = async (): Promise<boolean> => {
      await this.#transaction.proceed();
      const now = await focusIn(desktop, this.#window);
      if (typeof now !== 'object') return false;
      // A one-line field's caret also moves when the field loses focus, or catches up with earlier keys.
      const takesKey = before.states.includes('multiline') || before.role === 'terminal';
      return now.ref !== before.ref || (takesKey && ((await caretIn(before)) ?? -1) > (caret ?? Infinity));
    };
    if (await poll(tookEffect, { timeoutMs: 3 * timeLimits.focusLag, intervalMs: 2, signal })) return;

    // A stalled page may have moved focus without saying so yet. That matters only where a password field is near.
    const { nodes } = await desktop.elements.read([this.#window!], { offscreen: true });
    if (!nodes.some(isPassword) || (await poll(tookEffect, { timeoutMs: timeLimits.stalledFocus, signal }))) return;
    const message = 'It is not known where focus went, and the window has a password field';
    throw new GlasshandError('sensitive_focus', message, {
      hint: 'Fill each field with type_into_element, and leave the password to the user, with ask_user.',
    });
  }

  /**
   * Offers `text` on the clipboard, presses `chord`, and keeps the offer up until `arrival` says whether it arrived.
   * `unavailable`: the clipboard could not be borrowed, and nothing was sent. `ignored`: the program did not take the text.
   */
  async paste(
    text: string,
    chord: Chord,
    arrival: () => Promise<boolean>,
  ): Promise<'pasted' | 'ignored' | 'unavailable'> {
    // Asking for the clipboard in vain can take seconds.
    this.#cleared = false;
    const { desktop, caller } = this.#transaction;
    // Put back by us, a denied program's copy would no longer be known as its own.
    if (await whyWithheld(desktop, caller.settings, 'clipboard', 'brief')) return 'unavailable';
    let pressed = false;
    let arrived = false;
    const press = async (): Promise<void> => {
      await this.#check(undefined, { lending: true });
      pressed = true;
      await this.#tap(chord);
      await this.settle();
      arrived = await arrival();
    };
    const fetched = await desktop.clipboard.lend(text.replace(/\r\n?/g, '\n'), press).catch(ignoring('unsupported'));
    if (!pressed) return 'unavailable';
    if (!fetched || !arrived) return 'ignored';
    this.pasted = true;
    this.delivered += [...text].length;
    return 'pasted';
  }

  /** Whether pasting `text` would be more exact, or much quicker, than typing it. */
  prefersPaste(text: string): Promise<boolean> {
    return this.#transaction.desktop.input.prefersPaste(text);
  }

  /** Waits until the program has taken in what was sent, as far as the system can tell. */
  settle(): Promise<void> {
    return this.#transaction.desktop.input.settle();
  }

  pause(ms: number): Promise<void> {
    this.#cleared = false;
    return this.#transaction.pause(ms);
  }

  /** Gives the program time to report a move of focus that an earlier click or key began. */
  async #awaitFocus(): Promise<void> {
    const { session, desktop, signal } = this.#transaction;
    const leftMs = session.focusMayMoveAt + timeLimits.focusLag - performance.now();
    if (leftMs <= 0 || (await focusIn(desktop, this.#window)) === 'unknown') return;
    await this.settle();
    await sleep(leftMs, signal);
  }

  /** Before `chord`, or before text without one. While `lending`, what is on the clipboard is our own text. */
  async #check(chord?: Chord, { lending = false } = {}): Promise<void> {
    const { desktop, session } = this.#transaction;
    this.#cleared = false;
    const active = await this.#checkWindow();
    // A browser window can become the control page without losing focus.
    if (active?.title !== this.#window?.title) await checkTarget(this.#transaction, active);
    const query = { afterEnter: session.enterPending, midLine: this.#midLine };
    session.enterPending = false;
    const { focus, password, checked } = await inspectFocus(desktop, active, query);
    this.#focus = focus;
    this.inspected &&= checked;
    const allowed = password === 'terminal' ? harmlessInTerminal : harmless;
    if (password && !(chord && allowed.includes(chordText(chord)))) throw passwordRefusal(password);
    // Typing opens lists of suggestions, which are no menus, so text is checked only where a line begins.
    if (!lending && (chord || !this.#midLine)) await checkKey(this.#transaction, active, focus, chord);
    if (this.#field && hasLeft(this.#field, this.#focus)) {
      throw new GlasshandError('focus_changed', 'The program moved the focus out of the field', {
        hint: 'Read the field. For a code that spreads over several boxes, use type_text.',
      });
    }
    await this.#transaction.proceed();
  }

  async #checkWindow(): Promise<TopLevel | undefined> {
    const { desktop, caller } = this.#transaction;
    const active = await desktop.windows.active();
    if (active?.hwnd === this.#window?.hwnd) return active;
    throw focusChanged(this.#window, active, caller.settings, await desktop.windows.list());
  }

  async #tap({ modifiers, key }: Chord, whileDown?: () => Promise<void>): Promise<void> {
    // The program has been asked about its field since the last look, and may have closed instead of answering.
    await this.#checkWindow();
    const { input } = this.#transaction.desktop;
    const keys = [...modifiers, key];
    this.#transaction.calledShell ||= keys.includes('Meta');
    for (const each of keys) await input.key(each, true);
    await whileDown?.();
    for (const each of keys.reverse()) await input.key(each, false);
    if (!/^((Numpad)?Enter|Control\+[jm])$/.test(chordText({ modifiers, key }))) return;
    this.#transaction.session.enterPending = true;
    this.#midLine = false;
  }
}

/** A list of suggestions borrows the focus, and still passes keys on to its field. */
function hasLeft(field: UiNode, focus: Focus): boolean {
  if (typeof focus !== 'object' || focus.hwnd !== field.hwnd) return false;
  const related = focus.ref === field.ref || focus.parent === field.ref || focus.ref === field.parent;
  return !related && !['cell', 'listbox', 'listitem', 'option', 'paragraph'].includes(focus.role);
}

function movesFocus({ modifiers, key }: Chord): boolean {
  if (typeof key === 'string') return !['Backspace', 'Delete', 'Home', 'End'].includes(key);
  return modifiers.length > 0 && !(modifiers.join() === 'Control' && 'acvx'.includes(key.character));
}
