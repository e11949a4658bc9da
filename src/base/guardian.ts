import { GlasshandError } from './errors.js';
import { SideProcess } from './side-process.js';
import { within } from './wait.js';

export interface GuardianApi {
  /** Replaces the pending undo under `key`; `undefined` removes it. `kind` names an undoer in `processes/guardian.ts`. */
  register(kind: string, key: string, undo: unknown): void;
  /** Carries out an undo now, and again for as long as the desktop is stalled. */
  handOver(kind: string, undo: unknown): void;
  /** Says whether the server is sending input. Gives how often the guardian has found it suspended meanwhile. */
  heartbeat(sending: boolean): number;
}

/** One run of input, during which the guardian releases everything should this process be suspended. */
export interface SuspensionWatch {
  /** Throws if that has happened. */
  check(): Promise<void>;
  close(): void;
}

const heartbeatMs = 150;
/** The guardian acts on no shorter silence. */
export const suspendedAfterMs = 500;
const closingMs = 5000;

/** Node drops the messages of a pipe that closes while modules are still loading. This holds them until then. */
const listenFirst = [
  'const early = [], keep = (note) => early.push(note); process.on("message", keep);',
  'import(url.pathToFileURL(process.argv[1])).then(() => {',
  'process.off("message", keep); for (const note of early) process.emit("message", note); });',
].join(' ');

/** Is told beforehand what would need undoing, such as a held key, and undoes it should this process be killed. */
export class Guardian {
  private process: SideProcess<GuardianApi> | undefined;
  private watches = 0;
  private lastHeartbeat = 0;
  /** Replaced by each heartbeat that follows a silence. */
  private suspensions = Promise.resolve(0);

  /** The note is in the pipe when this returns, so the change itself may follow at once. */
  register(kind: string, key: string, undo: unknown): void {
    // A guardian that was killed is replaced with the next note; each note holds the whole undo.
    const isNew = !this.process?.alive;
    this.running()
      .call('register', kind, key, undo)
      .catch(() => undefined);
    if (isNew && this.watches > 0) this.heartbeat();
  }

  /** For an undo that this process could not carry out. */
  handOver(kind: string, undo: unknown): void {
    this.running()
      .watch('handOver', kind, undo)
      .catch(() => undefined);
  }

  watchSuspension(): SuspensionWatch {
    if (this.watches++ === 0) this.lastHeartbeat = performance.now();
    const before = this.suspensions;
    this.heartbeat();
    const timer = setInterval(() => this.heartbeat(), heartbeatMs).unref();
    return {
      check: async () => {
        if (performance.now() - this.lastHeartbeat > suspendedAfterMs) this.heartbeat();
        if ((await this.suspensions) <= (await before)) return;
        throw new GlasshandError('cancelled', 'glasshand was suspended during the action, which was broken off', {
          hint: 'Its keys and buttons were released. Look at the screen before you go on.',
        });
      },
      close: () => {
        clearInterval(timer);
        if (--this.watches === 0) this.heartbeat();
      },
    };
  }

  /** Resolves once it is listening. On Windows, a process that starts after its pipe has closed reads nothing from it. */
  async ready(): Promise<void> {
    await this.running().call('register', 'nothing', '', undefined);
  }

  unregister(kind: string, key: string): void {
    if (this.process?.alive) this.register(kind, key, undefined);
  }

  /** A guardian that still waits for a stalled desktop goes on alone. */
  async close(): Promise<void> {
    const { process } = this;
    if (process) await within(closingMs, process.close(), () => process.detach());
  }

  private heartbeat(): void {
    const silent = performance.now() - this.lastHeartbeat > suspendedAfterMs;
    this.lastHeartbeat = performance.now();
    if (!this.process?.alive) return;
    const count = this.process.call('heartbeat', this.watches > 0).catch(() => 0);
    if (silent) this.suspensions = count;
  }

  private running(): SideProcess<GuardianApi> {
    if (!this.process?.alive) this.process = new SideProcess('guardian', { nodeFlags: ['--eval', listenFirst] });
    return this.process;
  }
}
