import { GlasshandError, hasCode } from '../base/errors.js';
import { timeLimits } from '../base/time-limits.js';
import { poll } from '../base/wait.js';
import type { Elements, TextRange, UiNode } from '../desktop/elements.js';
import type { Direction } from '../desktop/input.js';
import { chordText, type Chord } from '../desktop/keys.js';
import type { Command, Launched } from '../desktop/programs.js';
import { familyOf, isListed, type TopLevel, type WindowChange } from '../desktop/windows.js';
import { checkLaunchable } from './apps.js';
import type { InputTransaction } from './input-transaction.js';
import { Keyboard, type KeyPress } from './keyboard.js';
import { contextMenuIsOpen } from './paste-guard.js';
import { Pointer, type Aim, type Press, type Stroke } from './pointer.js';
import { describeWindow, type SeenWindow } from './seen-window.js';
import { checkFocusKept, checkTarget } from './window-checks.js';

export type { Aim, Press, Stroke };

export interface KeyTarget {
  /** It is activated first. Without it, keys go to the active window, unless the user has moved focus. */
  window?: SeenWindow;
  /** The caller has just seen focus arrive in the field, so there is no move to wait for. */
  focusSeen?: boolean;
}

/** How an action went out. */
export interface Delivery {
  route: 'input' | 'accessibility' | 'clipboard' | 'window';
  sensitiveCheck?: 'unknown';
}

export interface KeyDelivery extends Delivery {
  delivered: number;
}

/** The only means to act on a desktop. Every method passes the rest of the gate, and holds the input lock while it sends. */
export class Hands {
  // Not `private`, which `hands['transaction']` would get past.
  readonly #transaction: InputTransaction;

  constructor(transaction: InputTransaction) {
    this.#transaction = transaction;
  }

  /** Makes several actions one, so that no other call's input comes between them. Do not wait long inside. */
  together<T>(work: () => Promise<T>): Promise<T> {
    return this.#transaction.hold(work);
  }

  /** As `together`, with the window activated first. A pop-up or a panel takes no focus, and is left as it is. */
  inWindow<T>(window: SeenWindow | undefined, work: () => Promise<T>): Promise<T> {
    return this.together(async () => {
      if (window && isListed(window) && !window.active) await this.activate(window);
      return work();
    });
  }

  contextMenuIsOpen(): Promise<boolean> {
    return contextMenuIsOpen(this.#transaction);
  }

  move(aim: Aim): Promise<Delivery> {
    return this.#point((pointer) => pointer.move(aim));
  }

  click(aim: Aim, press: Press = {}): Promise<Delivery> {
    return this.#point((pointer) => pointer.click(aim, press));
  }

  drag(from: Aim, to: Aim, stroke: Stroke = {}): Promise<Delivery> {
    return this.#point((pointer) => pointer.drag(from, to, stroke));
  }

  scroll(aim: Aim, direction: Direction, notches: number): Promise<Delivery> {
    return this.#point((pointer) => pointer.scroll(aim, direction, notches));
  }

  /** Gives `send` the keyboard, for text. An error from it carries `delivered`. */
  withKeyboard(target: KeyTarget, send: (keyboard: Keyboard) => Promise<void>): Promise<KeyDelivery> {
    return this.#keys(target, async (keyboard, window) => {
      if (!window) {
        throw new GlasshandError('not_found', 'No window has the keyboard focus', {
          hint: 'Name one with hwnd or title.',
          candidates: [],
        });
      }
      await keyboard.prepareForText();
      await send(keyboard);
    });
  }

  async press(chord: Chord, how: KeyTarget & KeyPress = {}): Promise<Delivery> {
    const send = (): Promise<KeyDelivery> => this.#keys(how, (keyboard) => keyboard.press(chord, how));
    // A window that our last action opened may appear just now. Escape only backs out, so it is judged anew.
    const again = async (thrown: unknown): Promise<KeyDelivery> => {
      const unsent = hasCode(thrown, 'focus_changed') && thrown.details.delivered === 0 && !how.holdMs;
      if (!unsent || chordText(chord) !== 'Escape' || how.window || !this.#transaction.lastAction) throw thrown;
      await checkFocusKept(this.#transaction, await this.#transaction.desktop.windows.active());
      return send();
    };
    const { delivered: _, ...delivery } = await this.together(() => send().catch(again));
    return delivery;
  }

  /** Gives the window that then has focus, which is a modal dialog if `window` has one open. */
  activate(window: SeenWindow): Promise<SeenWindow> {
    const transaction = this.#transaction;
    const { desktop, eyes, session, signal } = transaction;
    const focused = async (): Promise<SeenWindow | undefined> => {
      await transaction.proceed();
      return familyOf(window, await eyes.windows.list()).find(({ active, minimized }) => active && !minimized);
    };
    return this.#actOn(window, async () => {
      transaction.chosen = window;
      await desktop.windows.activate(window.hwnd);
      const active = await poll(focused, { timeoutMs: timeLimits.activation, intervalMs: 5, signal });
      session.focusMayMoveAt = performance.now();
      if (active) return active;
      throw new GlasshandError('not_delivered', `${describeWindow(window)} did not take focus`, {
        hint: 'Call list_visible_windows: it may have closed, or a menu or dialog may be in the way.',
      });
    });
  }

  changeWindow(window: SeenWindow, change: WindowChange): Promise<void> {
    return this.#actOn(window, () => this.#transaction.desktop.windows.change(window.hwnd, change));
  }

  // These four go through the accessibility interface, and say whether the program accepted the request.
  focus(node: UiNode): Promise<boolean> {
    return this.#access(node, (elements) => elements.focus(node.ref));
  }

  scrollTo(node: UiNode, place?: 'middle'): Promise<boolean> {
    return this.#access(node, (elements) => elements.scrollTo(node.ref, place));
  }

  selectText(node: UiNode, range: TextRange): Promise<boolean> {
    return this.#access(node, (elements) => elements.selectText(node.ref, range));
  }

  setNumber(node: UiNode, value: number): Promise<boolean> {
    return this.#access(node, (elements) => elements.setNumber(node.ref, value));
  }

  launch(command: Command, cwd: string): Promise<Launched> {
    checkLaunchable(command, this.#transaction.caller.settings);
    this.#transaction.app = command.names[0];
    return this.#act(() => this.#transaction.desktop.programs.launch(command, cwd));
  }

  setClipboard(text: string): Promise<void> {
    return this.#act(() => this.#transaction.desktop.clipboard.write({ text }));
  }

  #act<T>(action: () => Promise<T>): Promise<T> {
    return this.together(async () => {
      await this.#transaction.proceed();
      return action();
    });
  }

  async #actOn<T>(window: TopLevel, action: () => Promise<T>): Promise<T> {
    await checkTarget(this.#transaction, window);
    return this.#act(action);
  }

  async #access(node: UiNode, request: (elements: Elements) => Promise<boolean>): Promise<boolean> {
    const { windows, elements } = this.#transaction.desktop;
    const window = (await windows.list()).find(({ hwnd }) => hwnd === node.hwnd);
    return window !== undefined && this.#actOn(window, () => request(elements));
  }

  async #point(send: (pointer: Pointer) => Promise<void>): Promise<Delivery> {
    await this.together(() => send(new Pointer(this.#transaction)));
    return { route: 'input' };
  }

  #keys(
    { window: named, focusSeen }: KeyTarget,
    send: (keyboard: Keyboard, window: TopLevel | undefined) => Promise<void>,
  ): Promise<KeyDelivery> {
    const transaction = this.#transaction;
    return this.together(async () => {
      let window = await transaction.desktop.windows.active();
      if (named && named.hwnd !== window?.hwnd) window = await this.activate(named);
      else if (focusSeen) transaction.session.focusMayMoveAt = -Infinity;
      if (!named && !transaction.acted) await checkFocusKept(transaction, window);
      await checkTarget(transaction, window);
      transaction.chosen = window;

      const keyboard = new Keyboard(transaction, window);
      try {
        await send(keyboard, window);
      } catch (thrown) {
        throw GlasshandError.from(thrown).with({ delivered: keyboard.delivered });
      }
      const route = keyboard.pasted ? 'clipboard' : 'input';
      return { route, delivered: keyboard.delivered, ...(!keyboard.inspected && { sensitiveCheck: 'unknown' }) };
    });
  }
}
