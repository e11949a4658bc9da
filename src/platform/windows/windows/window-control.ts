import type { Rect } from '../../../desktop/geometry.js';
import type { WindowChange } from '../../../desktop/windows.js';
import { frameRect, requireWindow, threadOf, trySend, windowRect } from './hwnd.js';
import { currentScale } from '../capture/monitors.js';
import { failure, kernel32, user32 } from '../native/api.js';
import * as C from '../native/constants.js';
import { refuseElevated } from '../programs/process-info.js';
import { mouseEvent, trySendInput } from '../input/send-input.js';

/** Shares the input state of the window's thread while `work` runs. A frozen thread would freeze this one, and is left alone. */
export function attachedTo<T>(hwnd: number, work: () => T): T | undefined {
  const [ours, theirs] = [kernel32.GetCurrentThreadId(), threadOf(hwnd)];
  if (trySend(hwnd, 500, C.WM_NULL) === undefined || !user32.AttachThreadInput(ours, theirs, 1)) return undefined;
  try {
    return work();
  } finally {
    user32.AttachThreadInput(ours, theirs, 0);
  }
}

export function activateWindow(window: number, background: boolean): void {
  requireWindow(window);
  if (user32.IsIconic(window)) user32.ShowWindowAsync(window, C.SW_RESTORE);
  // A window that waits on a modal dialog takes no focus itself.
  const hwnd = user32.IsWindowEnabled(window) ? window : dialogOver(window);
  if (background) attachedTo(hwnd, () => user32.SetActiveWindow(hwnd));
  else takeForeground(hwnd);
  user32.SetWindowPos(
    hwnd,
    C.HWND_TOP,
    0,
    0,
    0,
    0,
    C.SWP_NOMOVE | C.SWP_NOSIZE | C.SWP_NOACTIVATE | C.SWP_ASYNCWINDOWPOS,
  );
}

/** GetLastActivePopup gives back a window that has an owner itself, such as a dialog that has opened another. */
function dialogOver(window: number): number {
  const last = user32.GetLastActivePopup(window);
  return last === window ? user32.GetWindow(window, C.GW_ENABLEDPOPUP) || window : last;
}

/** Windows grants the foreground only to a process that made the last input, or shares the input of the one that has it. */
function takeForeground(hwnd: number): void {
  const take = (): number => user32.SetForegroundWindow(hwnd);
  if (take()) return;
  // An event that moves and presses nothing. The usual tap on Alt would open a menu.
  trySendInput([mouseEvent({})]);
  if (take()) return;
  const holder = user32.GetForegroundWindow();
  if (!attachedTo(holder, take)) refuseElevated(holder);
}

export function changeWindow(hwnd: number, change: WindowChange): void {
  requireWindow(hwnd);
  refuseElevated(hwnd);
  if (change.action === 'place') return place(hwnd, currentScale().physicalRect(change.rect));
  if (change.action === 'close') {
    if (!user32.PostMessageW(hwnd, C.WM_CLOSE, 0, 0)) throw failure('The window could not be asked to close');
    return;
  }
  const commands = { maximize: C.SW_MAXIMIZE, minimize: C.SW_MINIMIZE, restore: C.SW_SHOWNORMAL };
  // Restoring a minimized window brings it back maximized if it was, so it may take two steps.
  if (change.action === 'restore' && user32.IsIconic(hwnd)) user32.ShowWindowAsync(hwnd, C.SW_RESTORE);
  user32.ShowWindowAsync(hwnd, commands[change.action]);
}

/** SetWindowPos counts the invisible borders, which `rect` leaves out. */
function place(hwnd: number, rect: Rect): void {
  const [outer, frame] = [windowRect(hwnd), frameRect(hwnd)];
  const [x, y] = [rect.x + outer.x - frame.x, rect.y + outer.y - frame.y];
  const [w, h] = [rect.w + outer.w - frame.w, rect.h + outer.h - frame.h];
  const flags = C.SWP_NOZORDER | C.SWP_NOACTIVATE | C.SWP_ASYNCWINDOWPOS;
  if (!user32.SetWindowPos(hwnd, 0, x, y, w, h, flags)) throw failure('The window could not be moved');
}
