import { randomUUID } from 'node:crypto';
import koffi from 'koffi';
import { failure, kernel32, plainHandle, user32 } from '../native/api.js';
import * as C from '../native/constants.js';

/** Gives the answer to a message, or `undefined` to leave it to Windows. */
export type WindowProcedure = (hwnd: number, message: number, wParam: number, lParam: number) => number | undefined;

/** Registers a class of windows for this thread, and gives its name. */
export function windowClass(procedure: WindowProcedure): string {
  // A class belongs to the process and its procedure to the thread, so each thread needs a name of its own.
  const name = `glasshand ${randomUUID()}`;
  const call = (hwnd: number, message: number, wParam: number, lParam: number): number =>
    procedure(plainHandle(hwnd), message, wParam, lParam) ?? user32.DefWindowProcW(hwnd, message, wParam, lParam);
  const registered = user32.RegisterClassW({
    style: C.CS_DBLCLKS | C.CS_HREDRAW | C.CS_VREDRAW,
    lpfnWndProc: koffi.register(call, 'WNDPROC'),
    hInstance: kernel32.GetModuleHandleW(null),
    hCursor: user32.LoadCursorW(0, BigInt(C.IDC_ARROW)),
    lpszClassName: name,
  });
  if (!registered) throw failure('Could not register a window class');
  return name;
}

interface WindowOptions {
  title?: string;
  style?: number;
  extended?: number;
  parent?: number;
}

export function createWindow(kind: string, { title = '', style = 0, extended = 0, parent = 0 }: WindowOptions): number {
  const module = kernel32.GetModuleHandleW(null);
  const hwnd = user32.CreateWindowExW(extended, kind, title, style, 0, 0, 1, 1, parent, 0, module, null);
  if (!hwnd) throw failure('Could not create a window');
  return hwnd;
}
