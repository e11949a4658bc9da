import { GlasshandError } from '../../base/errors.js';
import { absolutePath, isFolder } from '../../base/folders.js';
import { quote } from '../../base/text.js';
import type { Window } from '../../desktop/windows.js';
import { checkLaunchable } from '../../safety/apps.js';
import { shownWindow } from '../../safety/seen-window.js';
import type { ControlCall } from '../call.js';
import { firstWindow } from './first-window.js';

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
  const { eyes, hands, settings } = call;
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

  const { window, doubtful, exit } = await firstWindow(call, { command, launched, before, timeoutMs });
  if (window) {
    const note = 'This window has no title bar and no controls, so it may be a splash screen.';
    return { pid, window: shownWindow(window), ...(doubtful && { note }) };
  }
  if (!exit) {
    return {
      pid,
      note: `It is running, but opened no window within ${timeoutMs} ms. Wait for one with wait_for_element.`,
    };
  }
  if (exit.code !== 0) {
    const stderr = exit.stderr?.trim();
    throw new GlasshandError('not_delivered', `${quote(app)} ended with exit code ${exit.code} and opened no window`, {
      hint: stderr ? 'See its stderr for the reason.' : 'Check its arguments.',
      pid,
      ...(stderr && { stderr }),
    });
  }
  const instance = call.bound
    ? "escaped to an instance that is running on the user's desktop"
    : 'passed its work to a running instance';
  return { pid, note: `It ended without opening a window here. It may have ${instance}.` };
}
