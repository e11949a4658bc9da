import { ignoring } from '../../base/errors.js';
import { timeLimits } from '../../base/time-limits.js';
import { within } from '../../base/wait.js';
import type { Ref, UiEvent, UiNode } from '../../desktop/elements.js';
import type { Watch } from '../../desktop/screens.js';
import { isListed, type Window } from '../../desktop/windows.js';
import { shownWindow, type SeenWindow } from '../../safety/seen-window.js';
import type { DesktopCall } from '../call.js';
import { publish, publishOne } from '../elements/control.js';
import type { Element } from '../elements/ids.js';
import { inReadingOrder } from '../elements/reading-order.js';
import { visibleControls } from '../reading/list.js';
import { newContent } from './new-content.js';
import { PixelWatch } from './pixel-watch.js';

export interface Changes {
  opened: Window[];
  closed: Window[];
  focus?: Element;
  added: Element[];
  updated: Element[];
  removed: string[];
  truncated: boolean;
  note?: string;
}

const mostElements = 20;
const mostRefs = 60;

/** Collects what an action does: to the list of windows, to one window's pixels, and to its program's elements. */
export class ChangeWatch {
  private readonly events = new Map<Ref, UiEvent['kind']>();
  private latest: SeenWindow[];
  private focus: UiNode | undefined;

  private constructor(
    private readonly call: DesktopCall,
    private readonly before: SeenWindow[],
    private readonly focusBefore: UiNode | undefined,
    private readonly pixels: PixelWatch | undefined,
    private readonly elements: Watch<UiEvent> | undefined,
  ) {
    this.latest = before;
  }

  static async start(call: DesktopCall, subject: SeenWindow | undefined): Promise<ChangeWatch> {
    const windows = await call.eyes.windows.list();
    const window = subject && !subject.minimized ? subject : undefined;
    const watching = window && call.eyes.elements.watch(window).catch(() => undefined);
    const [focus, pixels, elements] = await Promise.all([
      focusAmong(call, windows),
      window && PixelWatch.start(call, window.rect).catch(ignoring('invalid_argument', 'unsupported')),
      watching && within(timeLimits.bestEffort, watching, () => void watching.then((late) => late?.close())),
    ]);
    return new ChangeWatch(call, windows, focus, pixels, elements);
  }

  /** Whether `catchUp` reaches the program. */
  get answers(): boolean {
    return this.focusBefore !== undefined;
  }

  /** What has happened since the last look, if anything. */
  async pollChanges(): Promise<'event' | 'repaint' | undefined> {
    const [windows, repainted, events = []] = await Promise.all([
      this.call.eyes.windows.list(),
      this.pixels?.changed().catch(ignoring('invalid_argument')),
      this.elements && bestEffort(this.elements.take()),
    ]);
    const moved = JSON.stringify(windows) !== JSON.stringify(this.latest);
    this.latest = windows;
    for (const { kind, ref } of events) {
      if (kind === 'added' || kind === 'removed' || !this.events.has(ref)) this.events.set(ref, kind);
      else if (kind === 'updated' && this.events.get(ref) === 'focused') this.events.set(ref, kind);
    }
    return moved || events.length > 0 ? 'event' : repainted && 'repaint';
  }

  /** Returns once the program has answered a question, and so has dealt with what it was sent before. */
  async catchUp(): Promise<void> {
    this.focus = await focusAmong(this.call, this.latest);
  }

  async summary(): Promise<Changes> {
    const { call, focus } = this;
    const missingFrom = (others: SeenWindow[], windows: SeenWindow[]): SeenWindow[] =>
      windows.filter((window) => isListed(window) && !others.some(({ hwnd }) => hwnd === window.hwnd));
    const opened = missingFrom(this.before, this.latest);
    const [{ nodes: asked, cut, note }, added, updated] = await Promise.all([
      newContent(call, this.before, this.latest),
      this.read(this.refs('added')),
      this.read(this.refs('updated')),
    ]);
    const fresh = [...asked, ...added.filter(({ hwnd }) => hwnd !== asked[0]?.hwnd)];
    const mostAdded = Math.max(mostElements, asked.length);
    const others = updated.filter((node) => !fresh.some(({ ref }) => ref === node.ref) && isNews(node));
    const removed = this.refs('removed').flatMap((ref) => call.services.elementIds.idOf(call.desktopName, ref) ?? []);
    return {
      opened: opened.map(shownWindow),
      closed: missingFrom(this.latest, this.before).map((window) => shownWindow({ ...window, active: false })),
      focus: focus && focus.ref !== this.focusBefore?.ref ? await publishOne(call, focus) : undefined,
      added: await publish(call, fresh.slice(0, mostAdded)),
      updated: await publish(call, others.slice(0, mostElements)),
      removed: removed.slice(0, mostRefs),
      truncated:
        cut ||
        fresh.length > mostAdded ||
        others.length > mostElements ||
        Math.max(removed.length, this.refs('added').length, this.refs('updated').length) > mostRefs,
      note,
    };
  }

  close(): void {
    this.pixels?.close();
    this.elements?.close();
  }

  private refs(wanted: UiEvent['kind']): Ref[] {
    return [...this.events].flatMap(([ref, kind]) => (kind === wanted ? [ref] : []));
  }

  /** Those of the nodes that are in view and say something. */
  private async read(refs: Ref[]): Promise<UiNode[]> {
    const { call } = this;
    const found = await Promise.all(refs.slice(0, mostRefs).map((ref) => bestEffort(call.eyes.elements.get(ref))));
    const nodes = new Map(found.flatMap((node) => (node ? [[node.ref, node]] : [])));
    return inReadingOrder(
      visibleControls([...nodes.values()]).filter(({ name, value }) => name || value !== undefined),
    );
  }
}

/** A menu's title is marked and unmarked each time that the menu is used. */
function isNews({ role, states }: UiNode): boolean {
  return role !== 'scrollbar' && (role !== 'menuitem' || states.length > 0);
}

/** A program that is busy with the action does not hold up the answer, and a denied one is left out of it. */
function bestEffort<T>(asking: Promise<T>): Promise<T | undefined> {
  return within(
    timeLimits.bestEffort,
    asking.catch(() => undefined),
    () => undefined,
  );
}

async function focusAmong(call: DesktopCall, windows: SeenWindow[]): Promise<UiNode | undefined> {
  const active = windows.find((window) => window.active);
  const focus = active && (await bestEffort(call.eyes.elements.focused(active)));
  return typeof focus === 'object' ? focus : undefined;
}
