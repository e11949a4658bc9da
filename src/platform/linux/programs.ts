import { randomUUID } from 'node:crypto';
import { stat } from 'node:fs/promises';
import { GlasshandError } from '../../base/errors.js';
import { quote } from '../../base/text.js';
import type { Command, Launched, Programs } from '../../desktop/programs.js';
import { bridgeVariables } from './bridges.js';
import { resolveCommand } from './commands.js';
import { ancestorsOf, environmentOf, statusOf } from './proc.js';
import { programFamily, withOptions } from './program-families.js';
import { spawnDetached, type Started } from './spawn.js';
import { terminalInput } from './terminals.js';

/** Starts a program as the leader of a new session. */
export type Spawner = (command: Command, cwd: string, env: NodeJS.ProcessEnv) => Promise<Started>;

const accessibilityOn = {
  ACCESSIBILITY_ENABLED: '1',
  GNOME_ACCESSIBILITY: '1',
  QT_ACCESSIBILITY: '1',
  QT_LINUX_ACCESSIBILITY_ALWAYS_ON: '1',
};

/** Our own settings, what switches accessibility off, and what an Electron client leaves for the Node that it runs. */
const withheld = /^(GLASSHAND_.*|NO_AT_BRIDGE|GTK_A11Y|ELECTRON_RUN_AS_NODE)$/;

const ofDisplay = /^(DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|DBUS_SESSION_BUS_ADDRESS|XDG_RUNTIME_DIR)$/;

/** Handed down to whatever a launch starts, so that a program is recognised after it has daemonised. */
const launchMark = 'LAUNCHED_BY_GLASSHAND';

export class LinuxPrograms implements Programs {
  readonly terminalInput = terminalInput;

  /** `env` is the desktop's whole environment. The variables that `isDesktops` picks are never taken from a caller. */
  constructor(
    private readonly env: NodeJS.ProcessEnv,
    private readonly spawner: Spawner = spawnDetached,
    private readonly isDesktops: (name: string) => boolean = (name) => ofDisplay.test(name),
  ) {}

  async resolve(app: string, args: string[], cwd: string, env?: NodeJS.ProcessEnv): Promise<Command> {
    return { ...(await resolveCommand(app, args, cwd, this.environmentFor(env))), ...(env && { env }) };
  }

  async launch(command: Command, cwd: string): Promise<Launched> {
    if (!(await stat(cwd).catch(() => undefined))?.isDirectory()) {
      throw new GlasshandError('invalid_argument', `There is no folder ${quote(cwd)}`, {
        hint: 'Give an existing folder as `cwd`, or leave it out.',
      });
    }
    const mark = randomUUID();
    const usual = programEnvironment(this.environmentFor(command.env));
    const env = { ...usual, ...bridgeVariables(command, usual), PWD: cwd, [launchMark]: mark };
    const { pid, exited } = await this.spawner(forAnAgent(command), cwd, env);
    const cameOfIt = (other: number): boolean =>
      other === pid || statusOf(other)?.session === pid || environmentOf(other)[launchMark] === mark;
    return { pid, exited, owns: async (other) => [other, ...ancestorsOf(other)].some(cameOfIt) };
  }

  async ancestors(pid: number): Promise<number[]> {
    return ancestorsOf(pid);
  }

  /** Nothing stays of what this process merely inherited: it may have been started from another shell. */
  private environmentFor(callers: NodeJS.ProcessEnv | undefined): NodeJS.ProcessEnv {
    if (!callers) return this.env;
    const kept = Object.entries(this.env).filter(
      ([name, value]) => this.isDesktops(name) || value !== process.env[name],
    );
    return Object.fromEntries([...kept, ...Object.entries(callers).filter(([name]) => !this.isDesktops(name))]);
  }
}

/** What a program on the desktop gets of `env`. */
export function programEnvironment(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const kept = Object.entries(env).filter(([name]) => !withheld.test(name));
  // Outside a desktop that it knows, LibreOffice would draw with its own toolkit, which exposes nothing.
  const office = /KDE|LXQt/i.test(env.XDG_CURRENT_DESKTOP ?? '') ? {} : { SAL_USE_VCLPLUGIN: 'gtk3' };
  return { ...office, ...Object.fromEntries(kept), ...accessibilityOn };
}

function forAnAgent(command: Command): Command {
  const family = programFamily(command);
  // Its splash screen is an ordinary window, and would be taken for the program's own.
  if (family === 'libreoffice') return withOptions(command, '--nologo');
  const blink = family === 'chromium' || family === 'electron' || family === 'vscode';
  return blink ? withOptions(command, '--force-renderer-accessibility') : command;
}
