import { hasCode } from '../../base/errors.js';
import { timeLimits } from '../../base/time-limits.js';
import { poll } from '../../base/wait.js';
import { familyOf, isListed } from '../../desktop/windows.js';
import type { SeenWindow } from '../../safety/seen-window.js';
import type { ControlCall, DesktopCall } from '../call.js';

export async function popupsOf(call: DesktopCall, window: SeenWindow): Promise<SeenWindow[]> {
  return familyOf(window, await call.eyes.windows.list()).filter(({ kind }) => kind === 'popup');
}

/** The window that a pop-up was opened from. */
export async function hostOf(call: DesktopCall, popup: SeenWindow): Promise<SeenWindow | undefined> {
  const all = await call.eyes.windows.list();
  const hosts = all.filter((each) => isListed(each) && familyOf(each, all).some(({ hwnd }) => hwnd === popup.hwnd));
  return hosts.find(({ active }) => active) ?? hosts[0];
}

/** A menu that stayed open after a failure would take the user's next click. */
export async function closingPopupsOnError<T>(
  call: ControlCall,
  window: SeenWindow,
  work: () => Promise<T>,
): Promise<T> {
  try {
    return await work();
  } catch (thrown) {
    if (hasCode(thrown, 'not_found', 'ambiguous', 'not_actionable', 'not_delivered', 'sensitive_focus'))
      await closePopups(call, window).catch(() => undefined);
    throw thrown;
  }
}

/** One Escape too many would close a dialog, so each has to be seen to work before the next is sent. */
export async function closePopups(call: ControlCall, window: SeenWindow): Promise<void> {
  for (let open = (await popupsOf(call, window)).length; open > 0;) {
    const before = open;
    await call.hands.press({ modifiers: [], key: 'Escape' }, { window });
    const fewer = async (): Promise<boolean> => (open = (await popupsOf(call, window)).length) < before;
    if (!(await poll(fewer, { timeoutMs: timeLimits.popupClosing, intervalMs: 10, signal: call.signal }))) return;
  }
}
