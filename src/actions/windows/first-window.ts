// Which window a program that was just started has opened for the user.
import { ignoring } from '../../base/errors.js';
import { timeLimits } from '../../base/time-limits.js';
import { poll } from '../../base/wait.js';
import type { Command, Exit, Launched } from '../../desktop/programs.js';
import { isListed } from '../../desktop/windows.js';
import type { SeenWindow } from '../../safety/seen-window.js';
import type { DesktopCall } from '../call.js';
import { isOperable } from '../elements/control.js';
import { windowNow } from './find.js';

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
  let splash: SeenWindow | undefined;
  const firstSeen = new Map<number, number>();
  void launched.exited.then((ended) => (exit = { ...ended, at: performance.now() }));

  const sameProgram = ({ app, aliases = [] }: SeenWindow): boolean =>
    [app, ...aliases].some((name) => command.names.some((own) => own.toLowerCase() === name.toLowerCase()));

  async function look(): Promise<FirstWindow | undefined> {
    splash = undefined;
    for (const window of await call.eyes.windows.list()) {
      if (!isListed(window) || before.has(window.hwnd)) continue;
      if (!(await launched.owns(window.pid)) && !((exit || window.pid === 0) && sameProgram(window))) continue;
      if (!firstSeen.has(window.hwnd)) firstSeen.set(window.hwnd, performance.now());
      if (await looksLikeSplash(call, window, performance.now() - firstSeen.get(window.hwnd)!)) splash ??= window;
      else if (await windowNow(call, window.hwnd)) return { window };
    }
    if (!exit || splash) return undefined;
    return exit.code !== 0 || performance.now() - exit.at > timeLimits.windowAfterExit ? { exit } : undefined;
  }

  return (await poll(look, { timeoutMs, signal: call.signal })) ?? { window: splash, doubtful: true, exit };
}

/** A window that draws its own title bar has buttons in it, and a splash screen has none. */
async function looksLikeSplash(call: DesktopCall, window: SeenWindow, ageMs: number): Promise<boolean> {
  if (!window.undecorated || window.denied) return false;
  const tree = await call.eyes.elements
    .read(window)
    .catch(ignoring('unsupported', 'unavailable', 'app_unresponsive', 'stale_element', 'not_found'));
  if (tree?.nodes.length) return !tree.nodes.some(isOperable);
  return window.fixedSize === true || window.title === '' || ageMs < timeLimits.firstElements;
}
