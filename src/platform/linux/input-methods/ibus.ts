import { readdir, readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { ignoring } from '../../../base/errors.js';
import { Connection } from '../dbus/connection.js';
import { environmentOf, parseVariables } from '../proc.js';
import type { InputMethod, Resumption } from './input-method.js';

export const ibusName = 'org.freedesktop.IBus';
const daemon = { destination: ibusName, path: '/org/freedesktop/IBus', interface: ibusName };
/** The engines named `xkb:…` pass keys on. Choosing one over D-Bus leaves the keyboard's layout as it is. */
const plainEngine = 'xkb:us::eng';
/** The keysym and kernel code of `a` and of the comma. */
const trialKeys = [
  [0x61, 30],
  [0x2c, 51],
];
const [hasPreedit, hasAuxiliaryText, hasLookupTable, hasFocus] = [1, 2, 4, 8];
/** An engine's process may have to start. */
const timeoutMs = 8000;

/** IBus has one engine for the whole desktop, and a bus of its own. */
export class IBus implements InputMethod {
  readonly perField = false;

  /** `undefined` if the daemon has not published its address. */
  static async open(pid: number, env: NodeJS.ProcessEnv): Promise<IBus | undefined> {
    const address = (await publishedAddress(pid, { ...env, ...environmentOf(pid) })) ?? env.IBUS_ADDRESS;
    return address ? new IBus(await Connection.toBus(address), pid) : undefined;
  }

  private constructor(
    private readonly bus: Connection,
    readonly pid: number,
  ) {}

  async hasModes(): Promise<boolean> {
    return (await this.composingEngine()) !== undefined;
  }

  async composing(): Promise<Resumption | undefined> {
    const engine = await this.composingEngine();
    if (!engine) return undefined;
    // An engine forgets its mode when it is replaced, so one in its Latin mode is left alone.
    return (await this.withOwnField(takesKeys)) ? { kind: 'ibus', engine } : undefined;
  }

  pause(): Promise<boolean> {
    return this.setEngine(plainEngine).then(
      () => true,
      (thrown) => ignoring('unsupported')(thrown) ?? false,
    );
  }

  async resume(resumption: Resumption): Promise<void> {
    if (resumption.kind !== 'ibus') return;
    await this.setEngine(resumption.engine);
    // It starts in the mode that its settings name, which may be the Latin one.
    await this.withOwnField(async (field) => {
      if (!(await takesKeys(field))) await field('PropertyActivate', 'su', 'InputMode', 1);
    });
  }

  close(): void {
    this.bus.close();
  }

  private async composingEngine(): Promise<string | undefined> {
    // The reply is an error while no engine is set.
    const asking = this.bus.get<[string, unknown, string]>(daemon, 'GlobalEngine');
    const engine = (await asking.catch(ignoring('unsupported')))?.[2];
    return engine?.startsWith('xkb:') ? undefined : engine;
  }

  private async setEngine(name: string): Promise<void> {
    await this.bus.call({ ...daemon, member: 'SetGlobalEngine', signature: 's', body: [name], timeoutMs });
  }

  /** Lends the engine to an input context of ours. A program's own context takes it back with its next key. */
  private async withOwnField<T>(work: (field: Field) => Promise<T>): Promise<T> {
    const create = { member: 'CreateInputContext', signature: 's', body: ['glasshand'] };
    const [path] = await this.bus.call<[string]>({ ...daemon, ...create });
    const context = { destination: ibusName, path, interface: `${ibusName}.InputContext`, timeoutMs };
    const field: Field = (member, signature, ...body) => this.bus.call({ ...context, member, signature, body });
    try {
      // The desktop's panel draws whatever a context does not offer to draw itself.
      await field('SetCapabilities', 'u', hasPreedit | hasAuxiliaryText | hasLookupTable | hasFocus);
      await field('FocusIn');
      return await work(field);
    } finally {
      await field('Reset');
      await field('FocusOut');
      await this.bus.call({ ...context, interface: `${ibusName}.Service`, member: 'Destroy' });
    }
  }
}

type Field = (member: string, signature?: string, ...body: unknown[]) => Promise<unknown[]>;

/** No engine tells its mode in a common way, but each answers whether it has taken a key. */
async function takesKeys(field: Field): Promise<boolean> {
  for (const key of trialKeys) if ((await field('ProcessKeyEvent', 'uuu', ...key, 0))[0]) return true;
  return false;
}

/** The daemon writes a file for each display that it has served, and names itself in it. */
async function publishedAddress(pid: number, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  const folder = join(env.XDG_CONFIG_HOME || join(env.HOME ?? homedir(), '.config'), 'ibus/bus');
  for (const name of await readdir(folder).catch(() => [])) {
    const published = parseVariables((await readFile(join(folder, name), 'utf8').catch(() => '')).split('\n'));
    if (Number(published.IBUS_DAEMON_PID) === pid) return published.IBUS_ADDRESS;
  }
  return undefined;
}
