// One program's part of the self-test: its steps, and the record of its windows.
import { join } from 'node:path';
import { GlasshandError, hasCode } from '../../base/errors.js';
import { poll } from '../../base/wait.js';
import type { Desktop } from '../../desktop/desktop.js';
import { familyOf, type Window } from '../../desktop/windows.js';
import type { Session } from '../../runtime/session.js';

export interface Step {
  program: string;
  step: string;
  status: 'held' | 'failed' | 'skipped';
  ms?: number;
  code?: string;
  detail?: string;
}

export interface Workbench {
  session: Session;
  desktop: Desktop;
  /** A temporary folder. */
  folder: string;
  /** In the name of each file, so that a window's title tells that it shows ours. */
  stem: string;
  note(step: Step): void;
  records: object[];
  /** The user wants the desktop back. */
  stopped?: boolean;
}

/** A slow machine's first start of a large program. */
export const patienceMs = 30_000;

export function failureOf(thrown: unknown): Pick<Step, 'status' | 'code' | 'detail'> {
  const { code, message } = GlasshandError.from(thrown);
  return { status: 'failed', code, detail: message };
}

export class Trial {
  /** The windows that it has opened, and may close. */
  private readonly opened = new Set<number>();

  constructor(
    readonly program: string,
    readonly bench: Workbench,
  ) {}

  path(name: string): string {
    return join(this.bench.folder, name);
  }

  async call<Value>(tool: string, args: object): Promise<Value> {
    try {
      return (await this.bench.session.call(tool, args)).value as Value;
    } catch (thrown) {
      this.bench.stopped ||= hasCode(thrown, 'not_armed', 'user_active');
      throw thrown;
    }
  }

  /** Says whether it held. Once the test was stopped, nothing more is tried. */
  async step(step: string, work: () => Promise<unknown>): Promise<boolean> {
    if (this.bench.stopped) return false;
    const start = performance.now();
    const failure = await work().then(() => undefined, failureOf);
    const ms = Math.round(performance.now() - start);
    this.bench.note({ program: this.program, step, status: 'held', ms, ...failure });
    return !failure;
  }

  async until<T>(wanted: string, look: () => Promise<T | undefined | false> | T | undefined | false): Promise<T> {
    const found = await poll(async () => look(), { timeoutMs: patienceMs, intervalMs: 100 });
    if (found) return found;
    throw new GlasshandError('timeout', `Waited in vain for ${wanted}`, { hint: 'Send the report.' });
  }

  async titled(part: string): Promise<Window | undefined> {
    const { windows } = await this.call<{ windows: Window[] }>('list_visible_windows', {});
    return windows.find(({ title }) => title.includes(part));
  }

  /** With `title`, the window that comes to have it: a program may show a document of the user's first, or use an old window. */
  async launch(args: string[], title?: string): Promise<number | undefined> {
    let hwnd: number | undefined;
    await this.step('starts, and its window is found', async () => {
      const request = { app: this.program, args, timeoutMs: patienceMs };
      const { window, note } = await this.call<{ window?: Window; note?: string }>('launch_app', request);
      if (window) this.opened.add(window.hwnd);
      hwnd = (title ? await this.until('its window', () => this.titled(title)) : window)?.hwnd;
      if (!hwnd) throw new GlasshandError('not_found', note ?? 'It opened no window', { hint: 'Send the report.' });
    });
    return hwnd;
  }

  /** Keeps the elements and styles of the window, its dialogs and its pop-ups. */
  async record(hwnd: number, moment: string): Promise<void> {
    const { windows, elements } = this.bench.desktop;
    await this.step(`its elements are recorded ${moment}`, async () => {
      const all = await windows.list();
      const family = all.filter((each) => each.hwnd === hwnd).flatMap((window) => familyOf(window, all));
      const native = [];
      for (const window of elements.record ? family.toReversed() : []) native.push(await elements.record!(window));
      const reading = await elements.read(family, { offscreen: true });
      this.bench.records.push({ program: this.program, moment, windows: family, reading, native });
    });
  }

  /** A window that was there before stays. */
  async closeWindows(): Promise<void> {
    const left = (await this.bench.desktop.windows.list()).filter(({ hwnd }) => this.opened.has(hwnd));
    for (const { hwnd } of left)
      await this.step('closes', () => this.call('window_control', { hwnd, action: 'close' }));
  }
}
