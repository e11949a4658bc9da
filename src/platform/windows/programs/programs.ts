import { join } from 'node:path';
import { GlasshandError } from '../../../base/errors.js';
import { prepareChromium, prepareFirefox } from '../../../desktop/browser-profiles.js';
import type { Command, Launched, Programs } from '../../../desktop/programs.js';
import type { Exit } from './launcher.js';
import { packageNamedBy } from './store-apps.js';
import type { MainThread } from '../threads/main.js';

const chromium = /^(chrome|chromium|msedge|brave|vivaldi|opera|code|cursor)$/i;

export class WindowsPrograms implements Programs {
  private readonly waiting = new Map<number, (code: number) => void>();

  /** `profiles` is a background desktop's folder for the programs that need a profile of their own there. */
  constructor(
    private readonly main: MainThread,
    private readonly env: NodeJS.ProcessEnv,
    private readonly profiles?: { folder: string; kept: boolean },
  ) {}

  async resolve(app: string, args: string[], cwd: string, env?: NodeJS.ProcessEnv): Promise<Command> {
    return { ...(await this.main.run('resolve', app, args, cwd, { ...(env ?? this.env) })), ...(env && { env }) };
  }

  async launch(command: Command, cwd: string): Promise<Launched> {
    if (this.profiles && packageNamedBy(command.args[0] ?? '')) {
      throw new GlasshandError('unsupported', "A Store app opens only on the user's desktop", {
        hint: 'Use launch_app.',
      });
    }
    const pid = await this.main.run('launch', this.withOptions(command), cwd, { ...(command.env ?? this.env) });
    return {
      pid,
      exited: new Promise<number>((resolve) => this.waiting.set(pid, resolve)).then((code) => ({ code })),
      owns: (other) => this.main.run('owns', pid, other),
      handover: () => this.main.run('handover', pid),
    };
  }

  ancestors(pid: number): Promise<number[]> {
    return this.main.run('ancestors', pid);
  }

  ended({ pid, code }: Exit): void {
    // The news can come in the same batch as the answer to `launch`, before that has been read.
    setImmediate(() => {
      this.waiting.get(pid)?.(code);
      this.waiting.delete(pid);
    });
  }

  /** With the user's own profile, these would only open another window of the copy on the user's desktop. */
  private withOptions(command: Command): Command {
    const name = command.names.at(-1)!.toLowerCase();
    const profile = this.profiles && join(this.profiles.folder, name);
    const kept = this.profiles?.kept ?? false;
    const options: string[][] = [];
    if (chromium.test(name)) options.push(['--force-renderer-accessibility']);
    if (profile && chromium.test(name)) {
      options.push([`--user-data-dir=${profile}`], ['--no-first-run'], ['--disable-backgrounding-occluded-windows']);
      if (!/^(code|cursor)$/.test(name)) options.push(...prepareChromium(profile, kept).map((option) => [option]));
    }
    if (profile && name === 'firefox') {
      prepareFirefox(profile, kept);
      options.push(['-no-remote'], ['-profile', profile]);
    }
    const given = command.args.map((arg) => arg.split('=')[0]);
    const missing = options.filter(([option]) => !given.includes(option!.split('=')[0]));
    return { ...command, args: [...missing.flat(), ...command.args] };
  }
}
