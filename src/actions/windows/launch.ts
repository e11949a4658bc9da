import { GlasshandError, ignoring } from '../../base/errors.js';
import { absolutePath, isFolder } from '../../base/folders.js';
import { quote } from '../../base/text.js';
import { timeLimits } from '../../base/time-limits.js';
import { poll } from '../../base/wait.js';
import { isListed, type Window } from '../../desktop/windows.js';
import { checkLaunchable } from '../../safety/apps.js';
import { shownWindow, type SeenWindow } from '../../safety/seen-window.js';
import type { ControlCall } from '../call.js';
import { windowNow } from './find.js';

export interface LaunchRequest {
  app: string;
  args: string[];
  cwd?: string;
  timeoutMs: number;
}

export async function launch(
  call: ControlCall,
  request: LaunchRequest,
): Promise<{ pid: number; window?: Window; note?: string }> {
  const { eyes, hands, settings, signal } = call;
  const { app, args, timeoutMs } = request;
  const cwd = absolutePath(request.cwd ?? '~', call.cwd);
  if (!isFolder(cwd)) {
    throw new GlasshandError('invalid_argument', `cwd ${quote(cwd)} is no folder`, {
      hint: 'Name one that exists, or leave cwd out.',
    });
  }
  // Before it is looked for, so that what is denied is refused whether or not it is installed.
  checkLaunchable({ file: app, args, names: [app] }, { ...settings, allowApp: [] });
  const command = await eyes.programs.resolve(app, args, request.cwd === undefined ? call.cwd : cwd, call.env);
  const before = new Set((await eyes.windows.list()).map(({ hwnd }) => hwnd));
  const launched = await hands.launch(command, cwd);
  const { pid } = launched;
  const unlisted = await eyes.windows.requireListing().catch((thrown: unknown) => GlasshandError.from(thrown));
  if (unlisted) return { pid, note: `It was started, but its window cannot be looked for. ${unlisted.message}.` };

  let exit: { code: number; at: number } | undefined;
  void launched.exited.then((code) => (exit = { code, at: performance.now() }));
  const sameProgram = (window: SeenWindow): boolean =>
    [window.app, ...(window.aliases ?? [])].some((name) =>
      command.names.some((own) => own.toLowerCase() === name.toLowerCase()),
    );
  const look = async (): Promise<SeenWindow | 'ended' | undefined> => {
    for (const window of await eyes.windows.list()) {
      if (!isListed(window) || before.has(window.hwnd)) continue;
      if ((await launched.owns(window.pid)) || ((exit || window.pid === 0) && sameProgram(window))) return window;
    }
    return exit && (exit.code !== 0 || performance.now() - exit.at > timeLimits.windowAfterExit) ? 'ended' : undefined;
  };
  const found = await poll(look, { timeoutMs, signal });

  if (typeof found === 'object') {
    // The agent's next keys are meant for it. If the user has taken over meanwhile, it is launched all the same.
    await hands
      .activate(found)
      .catch(ignoring('user_active', 'app_denied', 'sensitive_focus', 'not_delivered', 'not_found', 'unsupported'));
    const window = await windowNow(call, found.hwnd);
    if (window) return { pid, window: shownWindow(window) };
    return { pid, note: 'It opened a window, which has closed again. Call list_visible_windows.' };
  }
  if (exit && exit.code !== 0) {
    throw new GlasshandError('not_delivered', `${quote(app)} ended with exit code ${exit.code} and opened no window`, {
      hint: 'Check its arguments.',
      pid,
    });
  }
  if (!exit)
    return {
      pid,
      note: `It is running, but opened no window within ${timeoutMs} ms. Wait for one with wait_for_element.`,
    };
  const instance = call.bound
    ? "escaped to an instance that is running on the user's desktop"
    : 'passed its work to a running instance';
  return { pid, note: `It ended without opening a window here. It may have ${instance}.` };
}
