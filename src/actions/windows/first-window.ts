// Which window a program that was just started has opened for the user.
import { ignoring } from '../../base/errors.js';
import { timeLimits } from '../../base/time-limits.js';
import { poll } from '../../base/wait.js';
import type { Command, Exit, Launched } from '../../desktop/programs.js';
import { isListed } from '../../desktop/windows.js';
import type { SeenWindow } from '../../safety/seen-window.js';
import type { DesktopCall } from '../call.js';
import { isOperable } from '../elements/control.js';

interface Launch {
  command: Command;
  launched: Launched;
  /** The windows that were there before it. */
  before: Set<number>;
  timeoutMs: number;
}

export interface FirstWindow {
  window?: SeenWindow;
  /** The window looks like a splash screen, but no other has followed it. */
  doubtful?: boolean;
  exit?: Exit;
}

export async function firstWindow(call: DesktopCall, launch: Launch): Promise<FirstWindow> {
  const { command, launched, before, timeoutMs } = launch;
  let exit: (Exit & { at: number }) | undefined;
  let splash: { window: SeenWindow; since: number } | undefined;
  void launched.exited.then((ended) => (exit = { ...ended, at: performance.now() }));

  const sameProgram = ({ app, aliases = [] }: SeenWindow): boolean =>
    [app, ...aliases].some((name) => command.names.some((own) => own.toLowerCase() === name.toLowerCase()));

  async function look(): Promise<FirstWindow | undefined> {
    let bare: SeenWindow | undefined;
    for (const window of await call.eyes.windows.list()) {
      if (!isListed(window) || before.has(window.hwnd)) continue;
      if (!(await launched.owns(window.pid)) && !((exit || window.pid === 0) && sameProgram(window))) continue;
      if (!(await looksLikeSplash(call, window))) return { window };
      bare ??= window;
    }
    const now = performance.now();
    splash = bare && { window: bare, since: splash?.window.hwnd === bare.hwnd ? splash.since : now };
    if (splash) return now - splash.since > timeLimits.splashScreen ? { window: bare, doubtful: true } : undefined;
    return exit && (exit.code !== 0 || now - exit.at > timeLimits.windowAfterExit) ? { exit } : undefined;
  }

  return (await poll(look, { timeoutMs, signal: call.signal })) ?? { window: splash?.window, doubtful: true, exit };
}

/** A window that draws its own title bar has buttons in it, and a splash screen has none. */
async function looksLikeSplash(call: DesktopCall, window: SeenWindow): Promise<boolean> {
  if (!window.undecorated || window.denied) return false;
  const tree = await call.eyes.elements
    .read(window)
    .catch(ignoring('unsupported', 'unavailable', 'app_unresponsive', 'stale_element', 'not_found'));
  return !tree?.nodes.some(isOperable);
}
