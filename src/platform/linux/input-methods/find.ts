import { poll } from '../../../base/wait.js';
import { busDaemon, Connection } from '../dbus/connection.js';
import { ownerOf } from '../dbus/owner.js';
import { localDisplay } from '../display-servers.js';
import { activityOf, childrenOf, environmentOf } from '../proc.js';
import { untilAsleep } from '../quiescence.js';
import { Fcitx, fcitxNames } from './fcitx.js';
import { IBus, ibusName } from './ibus.js';
import type { InputMethod, Resumption } from './input-method.js';

/** The guardian has 5 s for all that it undoes. */
const passingMs = 3000;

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

/**
 * Waits until the program `pid` has put all its keys to the input method, which it does after it has taken them from
 * the display. A program that never sleeps has done so once the input method gets no more work.
 */
export async function keysPassed(method: InputMethod, pid: number, roundTrip: () => Promise<unknown>): Promise<void> {
  const own = [method.pid, ...childrenOf(method.pid)];
  async function passed(): Promise<boolean> {
    const { usedNs } = activityOf(own);
    return (await untilAsleep([pid, ...own], roundTrip)) || activityOf(own).usedNs === usedNs;
  }
  await poll(passed, { timeoutMs: passingMs, intervalMs: 0 });
}

export function pingBus(session: Connection): Promise<unknown> {
  return session.call({ ...busDaemon, member: 'GetId' });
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
  await keysPassed(method, pid, () => pingBus(session));
  await method.resume(resumption);
}
