import { spawn } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { GlasshandError } from '../../../base/errors.js';
import { lock } from '../../../base/lock.js';
import { timeLimits } from '../../../base/time-limits.js';
import { within } from '../../../base/wait.js';
import type { Size } from '../../../desktop/geometry.js';
import type { Command, Exit } from '../../../desktop/programs.js';
import { which } from '../../linux/commands.js';
import { programFamily } from '../../linux/program-families.js';
import { programEnvironment } from '../../linux/programs.js';
import { spawnDetached } from '../../linux/spawn.js';
import { prepareEnvironment, tidyProfile } from './environment.js';
import { removeFolder, SocketFiles } from './leftovers.js';
import { freeDisplay, startServices } from './services.js';
import { Subreaper } from './subreaper.js';

export type DesktopGuardianApi = Pick<DesktopGuardian, 'start' | 'launch' | 'exitOf'>;

/** Runs in a process of its own, which starts all that is on one private desktop and so can end exactly that. */
export class DesktopGuardian {
  private readonly subreaper = new Subreaper();
  private readonly sockets = new SocketFiles();
  private readonly exits = new Map<number, Promise<Exit>>();
  private folder: string | undefined;
  private profile: string | undefined;
  private readonly services = new Set<number | undefined>();
  private readonly browsers = new Map<number, Promise<Exit>>();
  private ending: Promise<void> | undefined;

  /** `broken` is called when the desktop has lost its display, its bus or its window manager. */
  constructor(private readonly broken: () => void) {}

  /** Gives the environment of the desktop's programs. */
  async start(
    folder: string,
    profile: string | undefined,
    size: Size,
    userEnv: NodeJS.ProcessEnv,
  ): Promise<NodeJS.ProcessEnv> {
    mkdirSync(folder, { mode: 0o700 });
    this.folder = folder;
    if (profile) {
      // A server that was killed has let go of the profile, while its guardian may still be ending the programs.
      await lock(`programs of ${profile}`);
      tidyProfile((this.profile = profile));
    }
    const env = programEnvironment(prepareEnvironment(folder, profile, freeDisplay(), userEnv));
    await startServices(folder, size, env, (program, args) => this.startService(program, args, env));
    this.sockets.note();
    return env;
  }

  async launch(command: Command, cwd: string, env: NodeJS.ProcessEnv): Promise<number> {
    this.requireRunning();
    const { pid, exited } = await spawnDetached(command, cwd, env, (child) => this.subreaper.leaveToNode(child));
    this.exits.set(pid, exited);
    if (programFamily(command) === 'chromium') {
      this.browsers.set(pid, exited);
      void exited.then(() => this.browsers.delete(pid));
    }
    return pid;
  }

  exitOf(pid: number): Promise<Exit> {
    return this.exits.get(pid)!.finally(() => this.exits.delete(pid));
  }

  end(): Promise<void> {
    return (this.ending ??= (async () => {
      this.sockets.note();
      if (this.profile) await this.letProgramsSave().catch(() => undefined);
      await this.subreaper.endAll();
      if (this.folder) removeFolder(this.folder);
      await this.sockets.removeDead();
      if (this.profile) tidyProfile(this.profile);
    })());
  }

  /** A program that loses its display ends without saving. */
  private async letProgramsSave(): Promise<void> {
    const end = performance.now() + timeLimits.savingProfile;
    // Chromium takes SIGTERM for the end of the session, and may leave before its cookies are written. SIGINT is its Quit.
    for (const pid of this.browsers.keys()) process.kill(pid, 'SIGINT');
    await within(timeLimits.savingProfile, Promise.all(this.browsers.values()), () => undefined);
    await this.subreaper.askToEnd(this.services, end - performance.now());
  }

  private requireRunning(): void {
    if (this.ending)
      throw new GlasshandError('unavailable', 'The private desktop has stopped', { hint: 'Start another.' });
  }

  private async startService(program: string, args: string[], env: NodeJS.ProcessEnv): Promise<void> {
    this.requireRunning();
    // Should this process itself be killed, the display still ends, and its programs with it.
    const tie = which('setpriv', env) ? ['setpriv', '--pdeathsig', 'TERM'] : [];
    const [file, ...words] = [...tie, program, ...args];
    const child = spawn(file!, words, { env, cwd: '/', stdio: ['ignore', 'pipe', 'pipe'] });
    this.subreaper.leaveToNode(child);
    this.services.add(child.pid);
    let said = '';
    child.stderr.on('data', (chunk: Buffer) => (said = (said + chunk.toString()).slice(-400)));
    const ready = new Promise<boolean>((resolve) => {
      child.stdout.on('data', (chunk: Buffer) => chunk.includes('\n') && resolve(true));
      child.on('error', () => resolve(false)).once('close', () => resolve(false));
    });
    if (await within(20_000, ready, () => false)) return void child.once('exit', this.broken);
    throw new GlasshandError('unavailable', `${program} did not start for the private desktop: ${said.trim()}`, {
      hint: 'Run `glasshand doctor`.',
    });
  }
}
