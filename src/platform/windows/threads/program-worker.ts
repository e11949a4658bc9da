// A thread for the calls that another program has to answer.
import type { Rect } from '../../../desktop/geometry.js';
import type { Pixels, View } from '../../../desktop/screens.js';
import { captureWindow, composeDesktop } from '../capture/capture-window.js';
import { ClassicReader } from '../elements/classic.js';
import { Inspector } from '../elements/inspector.js';
import { UiaReader } from '../elements/uia.js';
import { ole32 } from '../native/api.js';
import * as C from '../native/constants.js';
import type { ThreadContext } from './thread-loop.js';

export interface ProgramWorkerApi {
  captureWindow(hwnd: number): View;
  composeDesktop(rect: Rect): Pixels;
  hasAutomation(): boolean;
  inspect(method: keyof Inspector, args: unknown[]): unknown;
}

export function serve({ desktop, cleanups }: ThreadContext): ProgramWorkerApi {
  // UI Automation asks for the multithreaded apartment, on a thread that owns no window.
  ole32.CoInitializeEx(null, C.COINIT_MULTITHREADED);
  // It also works through threads of its own, which stay on the user's desktop and cannot reach another's windows.
  const uia = desktop ? undefined : UiaReader.open();
  const inspector = new Inspector(uia ?? new ClassicReader());
  cleanups.push(() => uia?.close());
  return {
    captureWindow: (hwnd) => captureWindow(hwnd, desktop !== undefined),
    composeDesktop,
    hasAutomation: () => uia !== undefined,
    inspect: (method, args) => (inspector[method] as (...args: unknown[]) => unknown)(...args),
  };
}
