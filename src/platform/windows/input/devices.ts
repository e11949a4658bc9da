import { GlasshandError } from '../../../base/errors.js';
import { quote } from '../../../base/text.js';
import type { Point } from '../../../desktop/geometry.js';
import type { Button, Direction } from '../../../desktop/input.js';
import { rootOf, trySend } from '../windows/hwnd.js';
import { kernel32, user32 } from '../native/api.js';
import * as C from '../native/constants.js';
import type { VirtualKey } from './virtual-keys.js';

/** A desktop's keyboard and mouse. Points are physical. */
export interface Devices {
  pointer(): Point;
  /** The control that keys go to. */
  focus(): number;
  /** Says whether it arrived. */
  move(point: Point): boolean;
  button(button: Button, down: boolean): void;
  scroll(direction: Direction): void;
  keys(keys: VirtualKey[], down: boolean): void;
  text(text: string): void;
}

/** For a control that is not Unicode, Windows turns what the code page lacks into `?` or a look-alike. */
export function requireTypable(control: number, text: string): void {
  if (!user32.IsWindow(control) || user32.IsWindowUnicode(control)) return;
  const lost = [...new Set(text)].find((character) => character > '\x7f' && !inCodePage(character));
  if (lost === undefined) return;
  throw new GlasshandError('unsupported', `What has the focus takes no Unicode, and would garble ${quote(lost)}`, {
    hint: "Type only characters of the system's language here, or use another program.",
  });
}

/** With UTF-8 as the code page the call fails, which counts as no: one message cannot carry such a character. */
function inCodePage(character: string): boolean {
  const [bytes, replaced] = [Buffer.alloc(8), new Int32Array(1)];
  const flags = C.WC_NO_BEST_FIT_CHARS;
  const length = kernel32.WideCharToMultiByte(C.CP_ACP, flags, character, character.length, bytes, 8, null, replaced);
  return length > 0 && !replaced[0];
}

/**
 * Windows does not tell when a program has read its input. But it hands out WM_PAINT only once no input is waiting,
 * so a pixel is marked for repainting: when the mark is gone, so is the input.
 */
export function markQueue(control: number): number[] {
  // Its window too, because a text field repaints itself early as it is typed into.
  const marked = [...new Set([control, rootOf(control)])].filter((hwnd) => hwnd && !user32.IsIconic(hwnd));
  const pixel = { left: 0, top: 0, right: 1, bottom: 1 };
  for (const hwnd of marked) user32.RedrawWindow(hwnd, pixel, 0, C.RDW_INVALIDATE | C.RDW_NOCHILDREN);
  return marked;
}

/** `busy` is a program that answers but has not come to the mark, and `silent` one that does not answer. */
export type Progress = 'done' | 'busy' | 'silent';

/** Waits for the marks to go, but only briefly, since other calls wait for this thread. */
export function awaitMarks(marked: number[]): Progress {
  const end = performance.now() + 20;
  for (;;) {
    const alive = marked.filter((hwnd) => user32.IsWindowVisible(hwnd));
    const clean = alive.every((hwnd) => !user32.GetUpdateRect(hwnd, null, 0));
    // The answer also shows that the last message has been dealt with, not only fetched.
    if (alive[0] && trySend(alive[0], 30, C.WM_NULL) === undefined) return 'silent';
    if (clean) return 'done';
    if (performance.now() > end) return 'busy';
    kernel32.Sleep(0);
  }
}
