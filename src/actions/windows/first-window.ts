// Which window a program that was just started has opened for the user.
import { ignoring } from '../../base/errors.js';
import { timeLimits } from '../../base/time-limits.js';
import { poll } from '../../base/wait.js';
import type { Command, Exit, Launched } from '../../desktop/programs.js';
import { isListed } from '../../desktop/windows.js';
import type { SeenWindow } from '../../safety/seen-window.js';
import type { ControlCall } from '../call.js';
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

/** Waits for that window and gives it the focus, since the agent's next keys are meant for it. */
export async function firstWindow(call: ControlCall, launch: Launch): Promise<FirstWindow> {
  const { command, launched, before, timeoutMs } = launch;
  const splashes = new SplashCheck(call);
  let exit: (Exit & { at: number }) | undefined;
  let splash: SeenWindow | undefined;
  void launched.exited.then((ended) => (exit = { ...ended, at: performance.now() }));

  const sameProgram = ({ app, aliases = [] }: SeenWindow): boolean =>
    [app, ...aliases].some((name) => command.names.some((own) => own.toLowerCase() === name.toLowerCase()));
  const cameOfIt = async (window: SeenWindow): Promise<boolean> =>
    (await launched.owns(window.pid)) || ((exit !== undefined || window.pid === 0) && sameProgram(window));

  async function look(): Promise<FirstWindow | undefined> {
    splash = undefined;
    const { windows: hosts = [], pending } = (await launched.handover?.()) ?? {};
    for (const candidate of (await call.eyes.windows.list()).filter(isListed)) {
      if (!hosts.includes(candidate.hwnd) && (before.has(candidate.hwnd) || !(await cameOfIt(candidate)))) continue;
      if (await splashes.suspects(candidate)) splash ??= candidate;
      else {
        const window = await activated(call, candidate);
        if (window) return { window };
      }
    }
    if (!exit || splash || pending) return undefined;
    const failed = exit.code !== 0 && !launched.handover;
    return failed || performance.now() - exit.at > timeLimits.windowAfterExit ? { exit } : undefined;
  }

  const found = await poll(look, { timeoutMs, signal: call.signal });
  return found ?? { window: splash && (await activated(call, splash)), doubtful: true, exit };
}

/** `undefined` if it has closed. If the user has taken over meanwhile, it stays without the focus. */
async function activated(call: ControlCall, window: SeenWindow): Promise<SeenWindow | undefined> {
  await call.hands
    .activate(window)
    .catch(ignoring('user_active', 'app_denied', 'sensitive_focus', 'not_delivered', 'not_found', 'unsupported'));
  return windowNow(call, window.hwnd);
}

/** A window that draws its own title bar has buttons in it, and a splash screen has none. */
class SplashCheck {
  /** Until when a window is suspected while it exposes nothing. */
  private readonly doubts = new Map<number, number>();

  constructor(private readonly call: ControlCall) {}

  async suspects(window: SeenWindow): Promise<boolean> {
    const { hwnd, undecorated, denied, fixedSize, title } = window;
    if (!undecorated || denied) return false;
    const tree = await this.call.eyes.elements
      .read(window)
      .catch(ignoring('unsupported', 'unavailable', 'app_unresponsive', 'stale_element', 'not_found'));
    if (tree?.nodes.some(isOperable)) return false;
    if (tree?.nodes.length || fixedSize || title === '') this.doubts.set(hwnd, Infinity);
    else if (!this.doubts.has(hwnd)) this.doubts.set(hwnd, performance.now() + timeLimits.firstElements);
    return performance.now() < this.doubts.get(hwnd)!;
  }
}
