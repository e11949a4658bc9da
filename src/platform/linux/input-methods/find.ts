import { busDaemon, Connection } from '../dbus/connection.js';
import { ownerOf } from '../dbus/owner.js';
import { localDisplay } from '../display-servers.js';
import { childrenOf, environmentOf } from '../proc.js';
import { untilAsleep } from '../quiescence.js';
import { Fcitx, fcitxNames } from './fcitx.js';
import { IBus, ibusName } from './ibus.js';
import type { InputMethod, Resumption } from './input-method.js';

/** The Fcitx or IBus that serves the desktop of `env`. `session` is that desktop's session bus. */
export async function findInputMethod(session: Connection, env: NodeJS.ProcessEnv): Promise<InputMethod | undefined> {
  // A call to one that is not running would start it.
  const [names] = await session.call<[string[]]>({ ...busDaemon, member: 'ListNames' });
  // Fcitx 5 also takes the names of Fcitx 4 and of IBus, but cannot be controlled through them.
  const name =
    names
      .filter((each) => fcitxNames.test(each))
      .sort()
      .at(-1) ?? names.find((each) => each === ibusName);
  const pid = name && (await ownerOf(session, name));
  if (!pid) return undefined;
  // An X display started from within the user's session shares its bus, but not its input method.
  const display = localDisplay(environmentOf(pid).DISPLAY);
  if (!env.WAYLAND_DISPLAY && display !== undefined && display !== localDisplay(env.DISPLAY)) return undefined;
  return name === ibusName ? IBus.open(pid, env) : new Fcitx(session, name, pid);
}

/** Whether programs are told to use an input method that cannot be paused, such as SCIM or uim. */
export function hasUnknownInputMethod(env: NodeJS.ProcessEnv): boolean {
  return /@im=(?!none|ibus|fcitx)/.test(env.XMODIFIERS ?? '');
}

/** A program hands each key to the input method from another thread, after it has taken the key from the display. */
export function keysPassed(method: InputMethod, pid: number): Promise<void> {
  return untilAsleep([pid, method.pid, ...childrenOf(method.pid)]);
}

export interface PendingResumption {
  env: NodeJS.ProcessEnv;
  resumption: Resumption;
  /** The program that the keys go to. */
  pid: number;
}

/** The guardian calls this for a server that was killed while typing. */
export async function resumeInputMethod({ env, resumption, pid }: PendingResumption): Promise<void> {
  const session = await Connection.toBus(env.DBUS_SESSION_BUS_ADDRESS!);
  const method = await findInputMethod(session, env);
  if (!method) return;
  await keysPassed(method, pid);
  await method.resume(resumption);
}
