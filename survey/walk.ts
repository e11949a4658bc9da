// Opens one program, then each of its menus and dialogs.
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { poll } from '../src/base/wait.js';
import { boundsOf, type Rect } from '../src/desktop/geometry.js';
import type { Window } from '../src/desktop/windows.js';
import { folded, newLines } from './checks.js';
import { documents } from './documents.js';
import { Findings } from './findings.js';
import { inspect } from './inspect.js';
import type { Dialog, Program } from './programs.js';
import { startRig, type Rig } from './rig.js';
import { readScene, type Scene } from './scene.js';

export interface Options {
  /** Where each view's picture and reading are kept. */
  folder: string;
  /** Try every control by name, not a sample. */
  all: boolean;
}

const samples = { window: 10, menu: 3, dialog: 6 };
const openMs = 8000;

export async function survey(program: Program, options: Options): Promise<Findings> {
  const began = performance.now();
  const folder = join(options.folder, program.name);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  const rig = await startRig({ ...documents, ...program.files });
  const walk = new Walk(rig, program, { ...options, folder });
  try {
    await walk.run();
  } catch (thrown) {
    walk.findings.add('crash', walk.view, (thrown as Error).message.slice(0, 400));
    // The picture is the only record of a view that could not be read.
    await walk.keepScreen().catch(() => undefined);
  } finally {
    await rig.stop();
  }
  walk.findings.seconds = (performance.now() - began) / 1000;
  return walk.findings;
}

class Walk {
  readonly findings = new Findings();
  view = 'window';
  private window!: Window;
  private scene!: Scene;

  constructor(
    private readonly rig: Rig,
    private readonly program: Program,
    private readonly options: Options,
  ) {}

  async run(): Promise<void> {
    const { rig, program } = this;
    await this.launch();
    const { hwnd, rect } = this.window;
    this.scene = await this.read(hwnd, rect);
    await inspect(rig, this.findings, { name: this.view, hwnd, scene: this.scene, sample: this.sample('window') });
    for (const menu of program.menus) await this.visit(`menu ${menu}`, () => this.menu(menu));
    for (const dialog of program.dialogs) await this.visit(`dialog ${dialog.path.at(-1)}`, () => this.dialog(dialog));
  }

  async keepScreen(): Promise<void> {
    await this.read(undefined, { x: 0, y: 0, w: 9999, h: 9999 });
  }

  private async launch(): Promise<void> {
    const { rig, program } = this;
    const [app, ...args] = program.command;
    await rig.park();
    const { window } = await rig.agent.call('launch_app', { app, args, cwd: rig.home, timeoutMs: 50_000 });
    const isMain = ({ title }: Window): boolean => program.title.test(title);
    const main = await poll(async () => (await this.windows()).find(isMain), { timeoutMs: 40_000, intervalMs: 100 });
    if (!main) throw new Error(`No window is titled ${program.title}`);
    if (window?.hwnd !== main.hwnd)
      this.findings.add('misplaced', this.view, `launch_app gave ${JSON.stringify(window)} for its window`);
    await rig.agent.attempt('wait_for_ui_idle', { hwnd: main.hwnd, quietMs: 1000 });
    this.window = (await this.windows()).find(({ hwnd }) => hwnd === main.hwnd)!;
  }

  /** Runs `look`, closes what it opened, and makes sure that the program is still there. */
  private async visit(view: string, look: () => Promise<void>): Promise<void> {
    const { rig } = this;
    this.view = view;
    const before = await rig.surfaces();
    await rig.park();
    await look();
    const closed = async (): Promise<boolean> => (await this.openedSince(before)).length === 0;
    for (let presses = 0; presses < 4; presses++) {
      await rig.escape();
      if (this.program.menusInWindow && presses < 2) continue;
      if (await poll(closed, { timeoutMs: 500 })) break;
    }
    const windows = await this.windows();
    if (!windows.some(({ hwnd }) => hwnd === this.window.hwnd)) throw new Error('The program has ended');
    for (const { hwnd } of windows.filter(({ hwnd }) => hwnd !== this.window.hwnd))
      await rig.agent.attempt('window_control', { hwnd, action: 'close', observe: 'none' });
  }

  private async menu(name: string): Promise<void> {
    const { rig, findings, view } = this;
    const { hwnd } = this.window;
    const before = await rig.surfaces();
    const listed = this.scene.elements.find(
      (element) => element.name === name && /^(menuitem|button)$/.test(element.role),
    );
    if (!(await this.press('click_text', { text: name, role: listed?.role }))) return;
    const shown = async (): Promise<boolean> => (await this.openedSince(before)).length > 0;
    if (!this.program.menusInWindow) await poll(shown, { timeoutMs: openMs });
    await rig.park();
    await rig.agent.attempt('wait_for_ui_idle', {
      hwnd,
      quietMs: this.program.menusInWindow ? 600 : 200,
      timeoutMs: 2000,
    });
    const opened = await this.openedSince(before);
    const scene = await this.read(hwnd, opened.length > 0 ? boundsOf(opened) : this.window.rect);
    const isOpen = opened.length > 0 || (this.program.menusInWindow && newLines(scene, this.scene).length > 1);
    if (!isOpen) return findings.add('wrong press', view, 'No menu opened');
    await inspect(rig, findings, {
      name: view,
      hwnd,
      scene,
      over: this.scene,
      isMenu: true,
      sample: this.sample('menu'),
    });
  }

  private async dialog({ path, shows, inWindow }: Dialog): Promise<void> {
    const { rig, findings, view } = this;
    if (!(await this.press('select_menu_item', { path }))) return;
    await rig.park();
    const another = async () => (await this.windows()).find(({ hwnd }) => hwnd !== this.window.hwnd);
    const { hwnd } = (inWindow ? undefined : await poll(another, { timeoutMs: openMs })) ?? this.window;
    // A page of settings is still and blank while it loads.
    if (inWindow) await rig.agent.attempt('wait_for_text', { hwnd, text: shows, timeoutMs: 30_000 });
    await rig.agent.attempt('wait_for_ui_idle', { hwnd, quietMs: 500, timeoutMs: 4000 });
    const { title, rect } = (await this.windows()).find((window) => window.hwnd === hwnd) ?? this.window;
    const scene = await this.read(hwnd, rect);
    if (![title, ...scene.lines.map(({ text }) => text)].some((text) => folded(text).includes(folded(shows))))
      return findings.add('wrong press', view, `${JSON.stringify(title)} does not show ${JSON.stringify(shows)}`);
    const over = hwnd === this.window.hwnd ? this.scene : undefined;
    await inspect(rig, findings, { name: view, hwnd, scene, over, sample: this.sample('dialog') });
  }

  /** A real press. Says whether the server made it. */
  private async press(tool: string, args: object): Promise<boolean> {
    this.findings.tried++;
    const { error } = await this.rig.agent.attempt(tool, { hwnd: this.window.hwnd, observe: 'none', ...args });
    if (error)
      this.findings.add('refused', this.view, `${tool} ${JSON.stringify(args)}: ${error.code}: ${error.message}`);
    return !error;
  }

  private read(hwnd: number | undefined, area: Rect): Promise<Scene> {
    return readScene(this.rig.agent, hwnd, area, join(this.options.folder, this.view.replace(/\W+/g, '-')));
  }

  private async windows(): Promise<Window[]> {
    return (await this.rig.agent.call('list_visible_windows')).windows;
  }

  private async openedSince(before: Map<number, Rect>): Promise<Rect[]> {
    return [...(await this.rig.surfaces())].filter(([id]) => !before.has(id)).map(([, rect]) => rect);
  }

  private sample(kind: keyof typeof samples): number {
    return this.options.all ? Infinity : samples[kind];
  }
}
