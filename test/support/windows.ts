// A Windows desktop for one test file: Wine on a display of its own, or on Windows itself the real one.
import { execFile, spawn, type ChildProcess, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, existsSync, mkdirSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { onTestFinished } from 'vitest';
import { compile, newHeaders, nodeCommand, windowsPath, wine, wineEnv, wineserver } from '../../scripts/wine/rig.mjs';
import { automation, bin, connect } from './client.js';
import { startDisplay } from './display.js';
import { watchProbe } from './probe.js';
import { removeFolder } from './remove.js';

export const underWine = process.platform !== 'win32';

export type WindowsDesktop = Awaited<ReturnType<typeof startWindows>>;

const run = promisify(execFile);

type Fixture = 'probe' | 'form' | 'stage' | 'quirks';

export function fixture(name: Fixture): string {
  const libraries = ['gdi32', 'comctl32', 'comdlg32', 'ole32', 'oleaut32', 'oleacc', 'uuid'].map((each) => `-l${each}`);
  const source = join(import.meta.dirname, `../fixtures/windows/${name}.c`);
  return compile(source, 'exe', [...(name === 'stage' ? newHeaders() : []), '-municode', '-mwindows', ...libraries]);
}

/** The library that stands in for UI Automation. */
export function automationLibrary(): string {
  const libraries = ['ole32', 'oleaut32', 'gdi32', 'imm32', 'uuid'].map((each) => `-l${each}`);
  return compile(join(import.meta.dirname, '../fixtures/windows/uia.c'), 'dll', [...newHeaders(), ...libraries]);
}

async function wineMachine() {
  const display = await startDisplay({ size: '1280x800' });
  const env = { ...display.env, ...wineEnv(join(display.folder, 'prefix')) };
  // Otherwise the first program would start Wine's own, which would hold its pipes open.
  await new Promise((resolve) => {
    const script = '"$1" --persistent=120 && "$2" wineboot';
    display.start('sh', ['-c', script, 'sh', wineserver, wine], { env }).once('exit', resolve);
  });
  return {
    env,
    folder: display.folder,
    node: nodeCommand as (script: string) => string[],
    start: (file: string, args: string[], options: SpawnOptions) =>
      display.start(wine, [file, ...args], { ...options, env }),
    user: {
      pressKey: (key = 'F9') => display.run('xdotool', 'key', key),
      movePointer: ({ x, y }: { x: number; y: number }) => display.run('xdotool', 'mousemove', `${x}`, `${y}`),
    },
    async stop() {
      await run(wineserver, ['--kill'], { env }).catch(() => undefined);
      await display.stop();
    },
  };
}

function realMachine(): Awaited<ReturnType<typeof wineMachine>> {
  const folder = mkdtempSync(join(tmpdir(), 'glasshand-test-'));
  const children: ChildProcess[] = [];
  const play = async (...args: string[]) => (await run(fixture('probe'), args)).stdout;
  return {
    env: { ...process.env },
    folder,
    node: (script) => [process.execPath, script],
    start: (file, args, options) => children[children.push(spawn(file, args, options)) - 1],
    user: { pressKey: (key = 'F9') => play('--key', key), movePointer: ({ x, y }) => play('--move', `${x}`, `${y}`) },
    async stop() {
      for (const child of children) child.kill();
      await removeFolder(folder);
    },
  };
}

export async function startWindows() {
  const machine = underWine ? await wineMachine() : realMachine();
  const open = (name: Fixture, title: string, ...args: string[]) =>
    watchProbe(machine.start(fixture(name), [title, ...args], { stdio: ['pipe', 'pipe', 'ignore'] }), title);

  const exitCodeOf = async (file: string, ...args: string[]) => (await once(machine.start(file, args, {}), 'exit'))[0];

  /** Copies the quirks fixture under another program's name, and gives Windows' path of that. */
  function quirksAs(name: string) {
    const path = join(machine.folder, name);
    mkdirSync(dirname(path), { recursive: true });
    if (!existsSync(path)) copyFileSync(fixture('quirks'), path);
    return windowsPath(path);
  }

  /** For the length of the current test. */
  async function openQuirksAs(name: string, title: string, ...args: string[]) {
    const program = await watchProbe(machine.start(quirksAs(name), [title, ...args], { stdio: 'pipe' }), title);
    onTestFinished(program.close);
    return program;
  }

  async function openForm(title = 'Form') {
    const form = await open('form', title);
    return { ...form, fields: () => fieldsOf(form.events) };
  }

  return {
    ...machine,
    /** A file in this desktop's folder, as the test names it and as Windows does. */
    file: (name: string) => ({ here: join(machine.folder, name), there: windowsPath(join(machine.folder, name)) }),
    connect(flags = automation, more = {}) {
      const env = { ...machine.env, ...more, GLASSHAND_HOME: windowsPath(mkdtempSync(join(machine.folder, 'home-'))) };
      return connect({ env, flags, command: machine.node(bin) });
    },
    openProbe: ({ title = 'probe', colour = '123456' } = {}) => open('probe', title, colour),
    open,
    quirksAs,
    openQuirksAs,
    openForm,
    exitCodeOf,
    /** `pid` is Windows' own. */
    isRunning: async (pid: number) => (await exitCodeOf(fixture('probe'), '--running', `${pid}`)) === 1,
    /** Runs a script in Windows Node to its end. */
    async runNode(script: string, args: string[], { env = {}, input = '' } = {}) {
      const [command, ...rest] = machine.node(script);
      const child = spawn(command, [...rest, ...args], { env: { ...machine.env, ...env } });
      child.stdin.end(input);
      // Under Wine, a program that it has launched keeps its stderr open.
      let stderr = '';
      child.stderr.setEncoding('utf8').on('data', (chunk) => (stderr += chunk));
      const [stdout, [code]] = await Promise.all([text(child.stdout), once(child, 'exit')]);
      return { code, stdout, stderr };
    },
    startNode(script: string, args: string[], options: SpawnOptions) {
      const [node, path] = machine.node(script).slice(-2);
      return machine.start(node, [path, ...args], options);
    },
  };
}

/** The latest value that the form has reported for each field. */
export function fieldsOf(events: { event: string; name?: string; value?: unknown }[]) {
  return Object.fromEntries(events.filter(({ event }) => event === 'field').map(({ name, value }) => [name, value]));
}
