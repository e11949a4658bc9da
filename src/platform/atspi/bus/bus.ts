import { GlasshandError, hasCode, ignoring } from '../../../base/errors.js';
import { busDaemon, Connection } from '../../linux/dbus/connection.js';
import type { Host } from '../host.js';
import type { Toolkit } from '../model.js';
import { adapterFor } from '../toolkits/index.js';
import { Program, rootPath } from './program.js';
import { objectEvents } from './vocabulary.js';

const launcher = { destination: 'org.a11y.Bus', path: '/org/a11y/bus', interface: 'org.a11y.Bus' };
const status = { ...launcher, interface: 'org.a11y.Status' };
const registryName = 'org.a11y.atspi.Registry';
const desktop = { destination: registryName, path: rootPath, interface: 'org.a11y.atspi.Accessible' };
const registry = { destination: registryName, path: '/org/a11y/atspi/registry', interface: registryName };
const meanwhile = 'Meanwhile, screenshots and the OCR tools work.';

/** The accessibility bus, and the programs on it. */
export class Bus {
  private readonly programs = new Map<string, Program<Toolkit>>();
  private readonly subscriptions = new Map<string, () => void>();
  private readonly registered = new Map<string, Promise<unknown>>();

  static async open(host: Host): Promise<Bus> {
    const ofSession = await switchOn(host.env);
    // In the order in which the toolkits look.
    const addresses = [host.env.AT_SPI_BUS_ADDRESS, await host.announcedBus?.(), ofSession];
    for (const address of addresses) {
      const connection = address && (await Connection.toBus(address).catch(ignoring('unavailable')));
      if (!connection) continue;
      const [id] = await connection.call<[string]>({ ...busDaemon, member: 'GetId' });
      return new Bus(connection, id.slice(0, 8));
    }
    if (addresses.some(Boolean)) throw notWorking('The accessibility bus does not answer');
    throw new GlasshandError('unavailable', 'This desktop has no accessibility bus', {
      hint: `Install at-spi2-core and restart the program. ${meanwhile}`,
    });
  }

  private constructor(
    readonly connection: Connection,
    /** Another bus gives out the same names anew. */
    readonly id: string,
  ) {
    void connection.closed.then(() => this.programs.forEach((program) => program.close()));
  }

  program(name: string): Program<Toolkit> {
    const program = this.programs.get(name) ?? new Program(this.connection, name, adapterFor);
    this.programs.set(name, program);
    return program;
  }

  /** It asks no program, so a frozen one cannot delay it. */
  async programsOf(pid: number): Promise<Program<Toolkit>[]> {
    const all = await this.list();
    const matches = await Promise.all(all.map((program) => program.runsAs(pid)));
    return all.filter((_, index) => matches[index]);
  }

  /** Programs send only the kinds of event that someone has asked the registry for. */
  async register(events: readonly string[]): Promise<void> {
    for (const event of events.filter((name) => !this.registered.has(name))) {
      const call = { ...registry, member: 'RegisterEvent', signature: 'sass', body: [event, [], ''] };
      this.registered.set(event, this.connection.call(call).catch(this.giveUp));
    }
    await Promise.all(events.map((event) => this.registered.get(event)!));
  }

  /** Tells of each object that a program shows from now on, for as long as the program is on the bus. */
  async onShown({ name }: Program<Toolkit>, hear: (path: string) => void): Promise<void> {
    const match = { sender: name, interface: objectEvents, member: 'StateChanged' };
    const stop = await this.connection.subscribe(
      match,
      ({ path, body }) => body[0] === 'showing' && body[1] && hear(path!),
    );
    this.subscriptions.set(name, stop);
    await this.register(['object:state-changed:showing']);
  }

  private async list(): Promise<Program<Toolkit>[]> {
    const call = { ...desktop, member: 'GetChildren' };
    const [roots] = await this.connection.call<[[string, string][]]>(call).catch(this.giveUp);
    const names = new Set(roots.map(([name]) => name));
    for (const [name, program] of this.programs) {
      if (names.has(name) || program.busy) continue;
      program.close();
      this.programs.delete(name);
      this.subscriptions.get(name)?.();
      this.subscriptions.delete(name);
    }
    return [...names].map((name) => this.program(name));
  }

  /** Without its registry the bus is of no use. Closing it makes the next call start afresh. */
  private readonly giveUp = (error: unknown): never => {
    if (!hasCode(error, 'timeout', 'unsupported')) throw error;
    this.connection.close();
    throw notWorking(`The accessibility bus or its registry does not work: ${error.message}`);
  };
}

/** Gives the session's accessibility bus. `ScreenReaderEnabled`, which would start a screen reader, stays as it is. */
async function switchOn(env: NodeJS.ProcessEnv): Promise<string | undefined> {
  const location = env.DBUS_SESSION_BUS_ADDRESS ?? (env.XDG_RUNTIME_DIR && `unix:path=${env.XDG_RUNTIME_DIR}/bus`);
  const session = location && (await Connection.toBus(location).catch(ignoring('unavailable')));
  if (!session) return undefined;
  try {
    const [address] = await session.call<[string]>({ ...launcher, member: 'GetAddress' });
    if (!(await session.get<boolean>(status, 'IsEnabled'))) await session.set(status, 'IsEnabled', 'b', true);
    return address;
  } catch (error) {
    return ignoring('unsupported', 'unavailable', 'timeout')(error);
  } finally {
    session.close();
  }
}

function notWorking(message: string): GlasshandError {
  return new GlasshandError('unavailable', message, {
    hint: `It may be suspended or have crashed. Try again; if it stays so, ask the user to log in again. ${meanwhile}`,
  });
}
