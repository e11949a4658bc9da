import { GlasshandError } from '../../../base/errors.js';
import { contains, type Point } from '../../../desktop/geometry.js';
import type { Button, Direction } from '../../../desktop/input.js';
import { awaitMarks, markQueue, type Devices } from './devices.js';
import {
  childrenOf,
  classOf,
  clientRect,
  inputOf,
  packed,
  rootOf,
  send,
  threadOf,
  unresponsive,
  windowRect,
} from '../windows/hwnd.js';
import { failure, kernel32, user32 } from '../native/api.js';
import * as C from '../native/constants.js';
import { eitherSide, keyboardState, layoutOf, scanCode, type VirtualKey } from './virtual-keys.js';
import { activateWindow, attachedTo } from '../windows/window-control.js';
import { kindOf, type WindowList } from '../windows/window-list.js';

/** Each button's press is followed in number by its release and its double click. */
const buttons = {
  left: { press: C.WM_LBUTTONDOWN, flag: C.MK_LBUTTON, code: C.VK_LBUTTON },
  right: { press: C.WM_RBUTTONDOWN, flag: C.MK_RBUTTON, code: C.VK_RBUTTON },
  middle: { press: C.WM_MBUTTONDOWN, flag: C.MK_MBUTTON, code: C.VK_MBUTTON },
};

function undeliverable(what: string, hint: string): GlasshandError {
  return new GlasshandError('unsupported', `${what} on a background desktop in Windows`, { hint });
}

/** SendInput reaches only the desktop on the screen. On any other, the messages that it would cause are posted. */
export class PostedDevices implements Devices {
  private point: Point = { x: 0, y: 0 };
  private held: VirtualKey[] = [];
  private lastPress: { button: Button; at: number; time: number } | undefined;

  constructor(private readonly windows: WindowList) {}

  pointer(): Point {
    return this.point;
  }

  focus(): number {
    const window = this.windows.activeHandle();
    if (window && inputOf(window).hwndActive !== window) activateWindow(window, true);
    return inputOf(window).hwndFocus || window;
  }

  move(point: Point): boolean {
    this.point = point;
    const target = this.pointed();
    if (target) this.post(target, C.WM_MOUSEMOVE, this.mouseFlags(), this.inClient(target));
    return true;
  }

  button(button: Button, down: boolean): void {
    const { press, code } = buttons[button];
    const target = this.pointed();
    if (!down) {
      if (!this.isHeld(code)) return;
      this.held = this.held.filter((key) => key.code !== code);
      if (target) this.post(target, press + 1, this.mouseFlags(), this.inClient(target));
      return;
    }
    this.checkClickable(target);
    const window = rootOf(target);
    if (kindOf(window) !== 'popup' && window !== this.windows.activeHandle()) activateWindow(window, true);
    this.held.push({ code });
    this.post(target, press + (this.isDouble(button, target) ? 2 : 0), this.mouseFlags(), this.inClient(target));
  }

  scroll(direction: Direction): void {
    const target = this.pointed();
    if (!target) throw this.nothingThere();
    const message = direction === 'up' || direction === 'down' ? C.WM_MOUSEWHEEL : C.WM_MOUSEHWHEEL;
    const turn = direction === 'up' || direction === 'right' ? C.WHEEL_DELTA : -C.WHEEL_DELTA;
    this.post(target, message, packed({ x: this.mouseFlags(), y: turn }), packed(this.point));
  }

  keys(keys: VirtualKey[], down: boolean): void {
    for (const key of keys) {
      if (down) this.checkKey(key);
      else if (!this.isHeld(key.code)) continue;
      const target = down ? this.typingTarget() : this.focus();
      const withAlt = (this.isHeld(C.VK_LMENU) || key.code === C.VK_LMENU) && !this.isHeld(C.VK_LCONTROL);
      this.held = down ? [...this.held, key] : this.held.filter(({ code }) => code !== key.code);
      const message = (withAlt || key.code === C.VK_F10 ? C.WM_SYSKEYDOWN : C.WM_KEYDOWN) + (down ? 0 : 1);
      const flags =
        (key.extended ? C.KF_EXTENDED : 0) | (withAlt ? C.KF_ALTDOWN : 0) | (down ? 0 : C.KF_REPEAT | C.KF_UP);
      const details = packed({ x: 1, y: scanCode(key.code, layoutOf(threadOf(target))) | flags });
      if (target) this.post(target, message, eitherSide[key.code] ?? key.code, details);
    }
  }

  text(text: string): void {
    const target = this.typingTarget();
    for (const unit of text.split('')) {
      if (!user32.PostMessageW(target, C.WM_CHAR, unit.charCodeAt(0), 1)) throw failure('The program refused the text');
    }
  }

  /**
   * A posted message does not change what the program believes is held down, so that is set for as long as it takes to
   * read it. Waiting also keeps the character that a key causes ahead of whatever is posted next.
   */
  private post(target: number, message: number, wParam: number, lParam: number): void {
    const deliver = (): boolean => {
      if (!user32.PostMessageW(target, message, wParam, lParam)) return !user32.IsWindow(target);
      const marked = markQueue(target);
      for (let tries = 0; tries < 25 && awaitMarks(marked) !== 'done'; tries++);
      return true;
    };
    const withModifiers = (): boolean => {
      user32.SetKeyboardState(keyboardState(this.held));
      const delivered = deliver();
      // Off the screen Windows may drop a mark for repainting at once, and then nothing shows that the message was read.
      kernel32.Sleep(30);
      awaitMarks([target]);
      user32.SetKeyboardState(keyboardState([]));
      return delivered;
    };
    const modified = this.held.some(({ code }) => code in eitherSide);
    const delivered = modified ? attachedTo(target, withModifiers) : deliver();
    if (delivered === undefined && user32.IsWindow(target)) throw unresponsive();
    if (delivered === false) throw failure('The program refused the input');
  }

  private isHeld(code: number): boolean {
    return this.held.some((key) => key.code === code);
  }

  private mouseFlags(): number {
    const keys = [
      { code: C.VK_LSHIFT, flag: C.MK_SHIFT },
      { code: C.VK_LCONTROL, flag: C.MK_CONTROL },
    ];
    return [...Object.values(buttons), ...keys].reduce(
      (all, { code, flag }) => all | (this.isHeld(code) ? flag : 0),
      0,
    );
  }

  private inClient(hwnd: number): number {
    const point = { ...this.point };
    user32.ScreenToClient(hwnd, point);
    return packed(point);
  }

  /** The control that has captured the mouse, or else the innermost one under it. */
  private pointed(): number {
    const window = this.windows.handleAt(this.point);
    const captor = inputOf(window || this.windows.activeHandle()).hwndCapture;
    if (captor && (rootOf(captor) === window || this.mouseFlags() !== 0)) return captor;
    return window && this.controlAt(window);
  }

  private controlAt(parent: number): number {
    const inside = (child: number): boolean =>
      user32.IsWindowVisible(child) !== 0 && contains(windowRect(child), this.point);
    for (const child of childrenOf(parent).filter(inside)) {
      const found = this.controlAt(child);
      // Labels and group boxes let clicks through to what lies beneath.
      if (send(found, C.WM_NCHITTEST, 0, packed(this.point)) !== C.HTTRANSPARENT) return found;
    }
    return parent;
  }

  private checkClickable(target: number): void {
    if (!target) throw this.nothingThere();
    if (!user32.IsWindowEnabled(target) || !user32.IsWindowEnabled(rootOf(target))) {
      throw new GlasshandError('not_actionable', 'What is at that point is disabled', {
        hint: 'A dialog may be waiting. Call background_windows.',
      });
    }
    // Windows follows the real pointer over these, and that is on the user's desktop.
    if (classOf(target) === '#32768' || !contains(clientRect(target), this.point)) {
      throw undeliverable(
        'Title bars, menus and scroll bars cannot be clicked',
        'Use background_press_key (alt+f, then the arrow keys) or background_scroll.',
      );
    }
  }

  private checkKey({ code }: VirtualKey): void {
    if (code === C.VK_LWIN || code === C.VK_RMENU) {
      throw undeliverable('The Windows key and AltGr cannot be pressed', 'Use background_launch or background_type.');
    }
    const letter = String.fromCharCode(code);
    const usesClipboard =
      (this.isHeld(C.VK_LCONTROL) && ('CVX'.includes(letter) || code === C.VK_INSERT)) ||
      (this.isHeld(C.VK_LSHIFT) && (code === C.VK_INSERT || code === C.VK_DELETE));
    if (usesClipboard || code === C.VK_SNAPSHOT) {
      throw undeliverable("Copy and paste would use the user's own clipboard", 'Use background_type instead.');
    }
  }

  private isDouble(button: Button, target: number): boolean {
    const [last, press] = [this.lastPress, { button, at: packed(this.point), time: performance.now() }];
    const double =
      last?.button === button && last.at === press.at && press.time - last.time < user32.GetDoubleClickTime();
    this.lastPress = double ? undefined : press;
    return double && (user32.GetClassLongPtrW(target, C.GCL_STYLE) & C.CS_DBLCLKS) !== 0;
  }

  private typingTarget(): number {
    const target = this.focus();
    if (target) return target;
    throw new GlasshandError('not_delivered', 'No window on the background desktop takes keys', {
      hint: 'Start a program with background_launch.',
    });
  }

  private nothingThere(): GlasshandError {
    return new GlasshandError('not_delivered', 'No window is at that point', { hint: 'Call background_windows.' });
  }
}
