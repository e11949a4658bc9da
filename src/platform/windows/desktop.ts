import { randomBytes } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { GlasshandError } from '../../base/errors.js';
import { runtimeFolder } from '../../base/folders.js';
import type { Guardian } from '../../base/guardian.js';
import { isRunning } from '../../base/process-state.js';
import { timeLimits } from '../../base/time-limits.js';
import { poll } from '../../base/wait.js';
import type { Desktop } from '../../desktop/desktop.js';
import type { Screens } from '../../desktop/screens.js';
import type { Windows } from '../../desktop/windows.js';
import { WindowsClipboard } from './clipboard/port.js';
import { WindowsElements } from './elements/port.js';
import { WindowsInput } from './input/input.js';
import { createJob } from './programs/launcher.js';
import { failure, kernel32, user32 } from './native/api.js';
import * as C from './native/constants.js';
import { hostedPins } from './pins/port.js';
import { HookPresence, nobody, type InputPresence } from './input/presence.js';
import { WindowsPrograms } from './programs/programs.js';
import { arrived, Thread, type PrivateDesktop } from './threads/thread.js';
import type { MainThread } from './threads/main.js';
import { ProgramWorkers } from './threads/program-workers.js';

const captureMs = 10_000;

/** What tells the user's desktop from a background one. */
interface DesktopParts extends Pick<Desktop, 'key' | 'description' | 'clipboard' | 'pins'> {
  presence: InputPresence;
  guardian?: Guardian;
  background?: PrivateDesktop & { profiles: { folder: string; kept: boolean } };
  close(): Promise<void>;
}

export function openHost(env: NodeJS.ProcessEnv, guardian: Guardian): Promise<Desktop> {
  const session = new Uint32Array(1);
  kernel32.ProcessIdToSessionId(process.pid, session);
  const [key, clipboard] = [`windows-${session[0]}`, new WindowsClipboard(guardian)];
  return assemble(env, {
    key,
    description: `Windows session ${session[0]}`,
    presence: new HookPresence(),
    guardian,
    clipboard,
    pins: hostedPins(key),
    close: async () => clipboard.close(),
  });
}

/** It has the size of the real screens, which Windows gives to every desktop. */
export function startPrivate(env: NodeJS.ProcessEnv, guardian: Guardian, profile?: string): Promise<Desktop> {
  const name = `glasshand-${randomBytes(6).toString('hex')}`;
  const home = user32.GetThreadDesktop(kernel32.GetCurrentThreadId());
  const handle = user32.CreateDesktopW(name, null, null, 0, C.GENERIC_ALL, null);
  if (!handle) throw failure('Could not create a desktop', 'Stop another background desktop, and try again.');
  // The documentation says that creating a desktop moves the calling thread there.
  user32.SetThreadDesktop(home);
  // However this process ends, its handle closes, and that ends the programs.
  const job = createJob(C.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE);
  const profiles = profile ?? join(runtimeFolder(), name);
  // A Paste button there pastes from the user's clipboard.
  const shared = new WindowsClipboard(guardian);
  const refuse = (what: string) => (): Promise<never> =>
    Promise.reject(
      new GlasshandError('unsupported', `A background desktop in Windows has no ${what} of its own`, {
        hint: "Do that on the user's desktop.",
      }),
    );
  return assemble(env, {
    key: name,
    description: `Windows desktop ${name}`,
    presence: nobody,
    background: { name, handle, job, profiles: { folder: profiles, kept: profile !== undefined } },
    clipboard: {
      read: refuse('clipboard'),
      write: refuse('clipboard'),
      lend: refuse('clipboard'),
      origin: (selection) => shared.origin(selection),
    },
    pins: { show: refuse('pins'), remove: refuse('pins') },
    async close() {
      shared.close();
      kernel32.TerminateJobObject(job, 1);
      kernel32.CloseHandle(job);
      // It stays in use until our threads on it have ended.
      await poll(() => user32.CloseDesktop(handle) !== 0, { timeoutMs: 2000, intervalMs: 10 });
      if (!profile) await rm(profiles, { recursive: true, force: true, maxRetries: 5 }).catch(() => undefined);
    },
  });
}

async function assemble(env: NodeJS.ProcessEnv, parts: DesktopParts): Promise<Desktop> {
  const { presence, guardian, background, key, description, clipboard, pins } = parts;
  const main: MainThread = new Thread('main', background, (exit) => programs.ended(exit));
  const programs = new WindowsPrograms(main, env, background?.profiles);
  const workers = new ProgramWorkers(background);
  let closing: Promise<void> | undefined;
  const desktop: Desktop = {
    key,
    description,
    get alive() {
      return main.alive && presence.alive;
    },
    screens: screensOf(main, background && workers),
    windows: windowsOf(main, workers),
    elements: new WindowsElements(main, workers),
    input: new WindowsInput(main, presence, guardian),
    presence,
    clipboard,
    pins,
    programs,
    locked: () => main.run('locked'),
    close() {
      return (closing ??= (async () => {
        if (background?.profiles.kept) await closeWindows(desktop.windows).catch(() => undefined);
        for (const part of [main, workers, presence]) part.close();
        await parts.close();
      })());
    },
  };
  await main.run('screens').catch(async (thrown: unknown) => {
    await desktop.close();
    throw thrown;
  });
  return desktop;
}

/** Ending a job gives its programs no time to save, and a browser writes its cookies when its last window closes. */
async function closeWindows(windows: Windows): Promise<void> {
  const open = await windows.list();
  await Promise.allSettled(open.map(({ hwnd }) => windows.change(hwnd, { action: 'close' })));
  await poll(() => !open.some(({ pid }) => isRunning(pid)), { timeoutMs: timeLimits.savingProfile });
}

function screensOf(main: MainThread, composers?: ProgramWorkers): Screens {
  return {
    list: () => main.run('screens'),
    cursor: () => main.run('cursor'),
    capture: async (rect) =>
      arrived(await (composers?.ask(0, captureMs, 'composeDesktop', rect) ?? main.run('captureScreen', rect))),
  };
}

function windowsOf(main: MainThread, workers: ProgramWorkers): Windows {
  return {
    list: () => main.run('list'),
    elsewhere: () => main.run('elsewhere'),
    active: () => main.run('active'),
    at: (point) => main.run('at', point),
    async capture(hwnd) {
      const { pixels, rect } = await workers.ask(await main.run('pidOf', hwnd), captureMs, 'captureWindow', hwnd);
      return { pixels: arrived(pixels), rect };
    },
    activate: (hwnd) => main.run('activate', hwnd),
    async change(hwnd, change) {
      const isFree = async (): Promise<boolean> =>
        !(await main.run('list')).some((each) => each.hwnd === hwnd && (each.maximized || each.minimized));
      // A maximized or minimized window does not move.
      if (change.action === 'place' && !(await isFree())) {
        await main.run('change', hwnd, { action: 'restore' });
        await poll(isFree, { timeoutMs: 2000, intervalMs: 10 });
      }
      await main.run('change', hwnd, change);
    },
  };
}
