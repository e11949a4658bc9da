import { randomBytes } from 'node:crypto';
import type { Guardian } from '../../../base/guardian.js';
import { SideProcess } from '../../../base/side-process.js';
import { timeLimits } from '../../../base/time-limits.js';
import { within } from '../../../base/wait.js';
import type { Desktop } from '../../../desktop/desktop.js';
import type { Size } from '../../../desktop/geometry.js';
import { privateFolderPrefix } from '../../linux/display-servers.js';
import { programFamily } from '../../linux/program-families.js';
import { LinuxPrograms, type Spawner } from '../../linux/programs.js';
import { isPrivateVariable, secondInstance } from './environment.js';
import type { DesktopGuardianApi } from './guardian.js';
import { removeFolder } from './leftovers.js';
import { X11LiveView } from './live-view.js';
import { requirePrograms } from './requirements.js';

const killed = { code: 137 };

export async function startPrivateDesktop(
  size: Size,
  profile: string | undefined,
  userEnv: NodeJS.ProcessEnv,
  guardian: Guardian,
): Promise<Desktop> {
  requirePrograms(userEnv);
  const id = randomBytes(6).toString('hex');
  // Not under TMPDIR, which may be too long for the sockets in there.
  const folder = `/tmp/${privateFolderPrefix}${id}`;
  const side = new SideProcess<DesktopGuardianApi>('desktop-guardian');
  // It removes the folder itself, unless it is killed.
  const ended = side.exited.then(() => removeFolder(folder)).catch(() => undefined);
  const stop = async (): Promise<void> => void (await Promise.all([side.close(), ended]));
  const firefoxes = new Map<number, Promise<unknown>>();
  const spawner: Spawner = async (command, cwd, env) => {
    const pid = await side.call('launch', secondInstance(command, env, profile !== undefined), cwd, env);
    const exited = side.watch('exitOf', pid).catch(() => killed);
    if (profile && programFamily(command) === 'firefox') firefoxes.set(pid, exited);
    return { pid, exited };
  };
  try {
    const [env, { openX11Desktop }] = await Promise.all([
      side.call('start', folder, profile, size, { ...userEnv }),
      import('../desktop.js'),
    ]);
    const description = `private desktop on X11 display ${env.DISPLAY}`;
    const programs = new LinuxPrograms(env, spawner, isPrivateVariable);
    const desktop = await openX11Desktop({ env, guardian, key: `private-${id}`, description, programs });
    const disconnect = desktop.close.bind(desktop);
    desktop.close = async () => {
      if (firefoxes.size > 0) await within(timeLimits.savingProfile, quit(desktop, firefoxes), () => undefined);
      // Both at once, as a frozen display would hold up the first.
      await Promise.allSettled([disconnect(), stop()]);
    };
    return Object.assign(desktop, { liveView: new X11LiveView(env) });
  } catch (thrown) {
    await stop();
    throw thrown;
  }
}

/** Firefox writes its session cookies when its last window closes, and on no signal. */
async function quit({ windows }: Desktop, programs: Map<number, Promise<unknown>>): Promise<void> {
  const open = (await windows.list().catch(() => [])).filter(({ pid }) => programs.has(pid));
  await Promise.allSettled(
    open.map(({ hwnd, pid }) => windows.change(hwnd, { action: 'close' }).then(() => programs.get(pid))),
  );
}
