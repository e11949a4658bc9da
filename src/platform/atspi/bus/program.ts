import { GlasshandError, hasCode, ignoring } from '../../../base/errors.js';
import { Lazy } from '../../../base/lazy.js';
import { busDaemon, Connection, dbusErrorOf, type Call } from '../../linux/dbus/connection.js';
import { flatpakInstanceOf } from '../../linux/proc.js';

/** How AT-SPI names an object: its program's bus name, and its path. */
export type Address = [name: string, path: string];

export const rootPath = '/org/a11y/atspi/accessible/root';
export const propertiesInterface = 'org.freedesktop.DBus.Properties';

/** What a program's root object says that it is. */
export interface Identity {
  toolkitName: string;
  version: string;
  name: string;
}

export interface Transport {
  /** Asks for the address of a connection that saves the trip through the bus. */
  peerAddress?(ask: (call: Call) => Promise<[string] | undefined>): Promise<string | undefined>;
}

const accessDenied = 'org.freedesktop.DBus.Error.AccessDenied';
const timeoutMs = 3700;
/** Enough to keep a program busy, and few enough that the last is answered well within its deadline. */
const maxInFlight = 256;

/** One program on the accessibility bus. Its calls queue behind no other program's. */
export class Program<Adapter extends Transport> {
  /** Chosen by the time that any call has returned. */
  toolkit: Adapter;
  /** The bus has refused a call to its root, as AppArmor does between a snap and a caller that is confined too. */
  denied = false;
  /** The true parents of the few objects that name a wrong one, by path. */
  readonly trueParents = new Map<string, Address>();
  /** The frame of each window, by hwnd, where the two were paired beyond doubt. */
  readonly framesByWindow = new Map<number, { path: string; cost: number }>();
  /** Where objects were last found, by path: a guess that lets all their ancestors be asked at once. */
  readonly ancestries = new Map<string, Address[]>();
  private readonly link = new Lazy(() => this.connect());
  private readonly owner = new Lazy(() => this.askPid());
  private sandbox: string | undefined;
  private inFlight = 0;
  private waiting: { start(): void; fail(error: unknown): void }[] = [];
  private started = 0;

  constructor(
    private readonly bus: Connection,
    readonly name: string,
    private readonly adapterFor: (identity?: Identity) => Adapter,
  ) {
    this.toolkit = adapterFor();
  }

  get busy(): boolean {
    return this.inFlight > 0;
  }

  /** Of its connection to the bus. For a Flatpak that is the sandbox's D-Bus proxy. */
  pid(): Promise<number | undefined> {
    return this.owner.get();
  }

  /** The bus cannot tell the processes of a Flatpak apart, so each of them counts. */
  async runsAs(pid: number): Promise<boolean> {
    const owner = await this.owner.get();
    if (owner === pid || owner === undefined) return owner === pid;
    this.sandbox ??= flatpakInstanceOf(owner) ?? '';
    return this.sandbox !== '' && this.sandbox === flatpakInstanceOf(pid);
  }

  /** `undefined` where the object is gone or does not offer that. */
  call<Reply extends unknown[]>(call: Call): Promise<Reply | undefined> {
    const link = this.link.peek();
    if (!link) return this.link.get().then(() => this.call<Reply>(call));
    return new Promise((resolve, fail) => {
      const start = (): void => void this.send<Reply>(link, call).then(resolve, fail);
      if (this.inFlight < maxInFlight) start();
      else this.waiting.push({ start, fail });
    });
  }

  /** Once this returns, the program has seen what the bus sent it, and we have the signals that it sent before. */
  async sync(): Promise<void> {
    await this.askRoot('Version');
  }

  close(): void {
    void this.link.take().then((link) => link !== this.bus && link?.close());
  }

  private async send<Reply extends unknown[]>(link: Connection, call: Call): Promise<Reply | undefined> {
    if (link === this.bus) call.destination = this.name;
    call.timeoutMs ??= timeoutMs;
    this.inFlight++;
    try {
      return await link.call<Reply>(call);
    } catch (error) {
      if (call.path === rootPath && dbusErrorOf(error) === accessDenied) this.denied = true;
      // A direct connection ends with its program.
      if (hasCode(error, 'unsupported') || (hasCode(error, 'unavailable') && this.bus.alive)) return undefined;
      const failure = hasCode(error, 'timeout') ? unresponsive() : error;
      for (const waiting of this.waiting.splice(this.started)) waiting.fail(failure);
      throw failure;
    } finally {
      this.inFlight--;
      this.startNext();
    }
  }

  private startNext(): void {
    this.waiting[this.started++]?.start();
    if (this.started < this.waiting.length) return;
    this.waiting = [];
    this.started = 0;
  }

  private async askRoot(property: string, on = 'Application'): Promise<string | undefined> {
    const call = { path: rootPath, interface: propertiesInterface, member: 'Get', signature: 'ss' };
    return (await this.send<[string]>(this.bus, { ...call, body: [`org.a11y.atspi.${on}`, property] }))?.[0];
  }

  private async askPid(): Promise<number | undefined> {
    const call = { ...busDaemon, member: 'GetConnectionUnixProcessID', signature: 's', body: [this.name] };
    return (await this.bus.call<[number]>(call).catch(ignoring('unsupported')))?.[0];
  }

  private async connect(): Promise<Connection> {
    const [toolkitName = '', version = '', name = ''] = await Promise.all([
      this.askRoot('ToolkitName'),
      this.askRoot('Version'),
      this.askRoot('Name', 'Accessible'),
    ]);
    this.toolkit = this.adapterFor({ toolkitName, version, name });
    const address = await this.toolkit.peerAddress?.((call) => this.send(this.bus, call));
    return (address && (await Connection.toPeer(address, 1000).catch(ignoring('unavailable')))) || this.bus;
  }
}

function unresponsive(): GlasshandError {
  return new GlasshandError('app_unresponsive', 'The program does not answer', {
    hint: 'It is busy or frozen. Wait and try again, or work in another window.',
  });
}
