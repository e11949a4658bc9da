import { pidOf } from './windows/hwnd.js';
import { kernel32, user32 } from './native/api.js';
import * as C from './native/constants.js';
import { wideText } from './native/types.js';
import { appOf } from './programs/process-info.js';

function nameOf(handle: number): string {
  const name = Buffer.alloc(512);
  user32.GetUserObjectInformationW(handle, C.UOI_NAME, name, name.length, null);
  return wideText(name).toLowerCase();
}

/** A service or an SSH login has a window station with no screen. */
export function isInteractive(): boolean {
  return nameOf(user32.GetProcessWindowStation()) === 'winsta0';
}

/** Whether another desktop has the input: the sign-in screen's, or an elevation prompt's, which we may not even open. */
export function isLocked(): boolean {
  const desktop = user32.OpenInputDesktop(0, 0, C.DESKTOP_READOBJECTS);
  if (!desktop) return true;
  const name = nameOf(desktop);
  user32.CloseDesktop(desktop);
  if (name !== nameOf(user32.GetThreadDesktop(kernel32.GetCurrentThreadId()))) return true;
  // The picture that covers the sign-in screen is on the ordinary desktop.
  const front = user32.GetForegroundWindow();
  return front !== 0 && appOf(pidOf(front)).toLowerCase() === 'lockapp';
}
