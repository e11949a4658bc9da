// Which real window each of a flow's names stands for.
import type { DesktopCall } from '../actions/call.js';
import type { RunState } from '../actions/remembered/steps.js';
import { GlasshandError } from '../base/errors.js';
import { quote, shorten } from '../base/text.js';
import { isListed } from '../desktop/windows.js';
import { shownWindow, type SeenWindow } from '../safety/seen-window.js';
import type { WindowDescription } from './flow.js';

/** Without the mark of unsaved changes. */
export function plainTitle(title: string): string {
  return title.replace(/^[*•●]\s*|\s*[*•●](?=$| [-–—] )/g, '').trim();
}

/** A name is tied to a window when a step opens it or first uses it, and stays with it whatever its title becomes. */
export class FlowWindows {
  constructor(
    private readonly descriptions: Map<string, WindowDescription>,
    private readonly state: RunState,
  ) {}

  /** Before anything is done: the windows that are open now were not opened by this run. */
  async begin(call: DesktopCall): Promise<void> {
    this.state.openBefore ??= new Set((await everyListed(call)).map(keyOf));
  }

  /** For a run that goes on after a stop, in which a person may have closed a window and opened it again. */
  loosen(): void {
    for (const tie of this.state.windows.values()) tie.opened = false;
  }

  async find(call: DesktopCall, name: string): Promise<SeenWindow> {
    const all = await everyListed(call);
    const tie = this.state.windows.get(name);
    const tied = all.find((window) => keyOf(window) === tie?.key);
    // Another window of that title may be the user's own.
    if (!tied && tie?.opened) throw notFound(`The window ${name}, which this run opened, has closed`, all);
    const fitting = tied ? [tied] : this.fitting(name, all);
    if (fitting.length === 0) await this.refuseDenied(call, name, all);
    const window = tied ?? this.tie(name, fitting, all, false);
    await call.eyes.windows.checkReadable(window);
    return window;
  }

  /**
   * `launched` is the window that `launch_app` gave. A program's first title is often a passing one, but a dialog
   * of another title is a question that nobody has expected.
   */
  async findOpened(call: DesktopCall, name: string, launched?: number): Promise<void> {
    const all = await everyListed(call);
    const fresh = all.filter((window) => !this.state.openBefore?.has(keyOf(window)));
    const fitting = this.fitting(name, fresh);
    const given = all.filter(
      (window) => window.hwnd === launched && window.kind !== 'dialog' && isOf(this.descriptions.get(name)!, window),
    );
    const isSettled = fitting.length > 0 && !fitting.includes(given[0]!);
    this.tie(name, isSettled || given.length === 0 ? fitting : given, all, true);
  }

  async isOpen(call: DesktopCall, name: string): Promise<boolean> {
    const all = await everyListed(call);
    const tie = this.state.windows.get(name);
    return tie ? all.some((window) => keyOf(window) === tie.key) : this.fitting(name, all).length > 0;
  }

  /** Unties the names whose windows have closed, so that their numbers can be met again. */
  async prune(call: DesktopCall): Promise<void> {
    const open = new Set((await everyListed(call)).map(keyOf));
    for (const tie of this.state.windows.values()) if (!open.has(tie.key)) tie.key = '';
    for (const key of this.state.openBefore ?? []) if (!open.has(key)) this.state.openBefore!.delete(key);
  }

  /** A denied window has no title here, and is to be refused as what it is, not as missing. */
  private async refuseDenied({ eyes }: DesktopCall, name: string, all: SeenWindow[]): Promise<void> {
    const description = this.descriptions.get(name)!;
    const denied = all.filter((window) => window.denied && isOf(description, window));
    const titles = description.app === undefined ? (description.title ?? [description.titleHas!]) : undefined;
    const [window] = titles?.flatMap((title) => eyes.windows.titled(denied, title)) ?? denied;
    if (window) await eyes.windows.checkReadable(window);
  }

  private fitting(name: string, windows: SeenWindow[]): SeenWindow[] {
    const description = this.descriptions.get(name)!;
    const { title, titleHas = '' } = description;
    const taken = new Set([...this.state.windows].flatMap(([other, { key }]) => (other === name ? [] : key)));
    const fold = (text: string): string => plainTitle(text).normalize().toLowerCase();
    const hasTitle = ({ title: own }: SeenWindow): boolean =>
      (!title || title.some((each) => fold(each) === fold(own))) && fold(own).includes(fold(titleHas));
    return windows.filter((window) => isOf(description, window) && hasTitle(window) && !taken.has(keyOf(window)));
  }

  private tie(name: string, [window, ...others]: SeenWindow[], all: SeenWindow[], opened: boolean): SeenWindow {
    const { app, title: [title] = [], titleHas } = this.descriptions.get(name)!;
    const titled = title ?? titleHas;
    const wanted = `${app ? ` of ${app}` : ''}${titled === undefined ? '' : ` titled ${quote(shorten(titled, 100))}`}`;
    if (!window) throw notFound(opened ? `No window${wanted} has opened` : `There is no window${wanted}`, all);
    if (others.length > 0) {
      throw new GlasshandError('ambiguous', `There are ${others.length + 1} windows${wanted}`, {
        hint: 'Close all but one.',
        candidates: [window, ...others].map(shownWindow),
      });
    }
    this.state.windows.set(name, { key: keyOf(window), opened });
    return window;
  }
}

async function everyListed({ eyes }: DesktopCall): Promise<SeenWindow[]> {
  await eyes.windows.requireListing();
  return (await Promise.all([eyes.windows.list(), eyes.windows.elsewhere()])).flat().filter(isListed);
}

function isOf({ app }: WindowDescription, window: SeenWindow): boolean {
  return (
    app === undefined || [window.app, ...(window.aliases ?? [])].some((own) => own.toLowerCase() === app.toLowerCase())
  );
}

function keyOf({ hwnd, pid }: SeenWindow): string {
  return `${hwnd} ${pid}`;
}

function notFound(message: string, all: SeenWindow[]): GlasshandError {
  return new GlasshandError('not_found', message, {
    hint: 'The candidates are the windows that are open.',
    candidates: all.map(shownWindow),
  });
}
