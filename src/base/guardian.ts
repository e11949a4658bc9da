import { SideProcess } from './side-process.js';

export interface GuardianApi {
  /** Replaces the pending undo under `key`; `undefined` removes it. `kind` names an undoer in `processes/guardian.ts`. */
  register(kind: string, key: string, undo: unknown): void;
}

/** Node drops the messages of a pipe that closes while modules are still loading. This holds them until then. */
const listenFirst = [
  'const early = [], keep = (note) => early.push(note); process.on("message", keep);',
  'import(url.pathToFileURL(process.argv[1])).then(() => {',
  'process.off("message", keep); for (const note of early) process.emit("message", note); });',
].join(' ');

/** Is told beforehand what would need undoing, such as a held key, and undoes it should this process be killed. */
export class Guardian {
  private process: SideProcess<GuardianApi> | undefined;

  /** The note is in the pipe when this returns, so the change itself may follow at once. */
  register(kind: string, key: string, undo: unknown): void {
    // A guardian that was killed is replaced with the next note; each note holds the whole undo.
    this.running()
      .call('register', kind, key, undo)
      .catch(() => undefined);
  }

  /** Resolves once it is listening. On Windows, a process that starts after its pipe has closed reads nothing from it. */
  async ready(): Promise<void> {
    await this.running().call('register', 'nothing', '', undefined);
  }

  unregister(kind: string, key: string): void {
    if (this.process?.alive) this.register(kind, key, undefined);
  }

  async close(): Promise<void> {
    await this.process?.close();
  }

  private running(): SideProcess<GuardianApi> {
    if (!this.process?.alive) this.process = new SideProcess('guardian', { nodeFlags: ['--eval', listenFirst] });
    return this.process;
  }
}
