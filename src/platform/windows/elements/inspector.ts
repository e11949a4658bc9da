import { GlasshandError } from '../../../base/errors.js';
import type { NumberRange, ReadOptions, Ref, TextRange, UiEvent, UiNode, UiTree } from '../../../desktop/elements.js';
import { centerOf, sameRect, type Point } from '../../../desktop/geometry.js';
import {
  classOf,
  extendedStyleOf,
  frameRect,
  pidOf,
  requireAnswer,
  requireWindow,
  rootOf,
  styleOf,
} from '../windows/hwnd.js';
import { kindOf } from '../windows/window-list.js';
import { currentScale } from '../capture/monitors.js';
import { user32 } from '../native/api.js';
import { elementGone } from '../native/com.js';
import * as C from '../native/constants.js';
import { outranksUs } from '../programs/process-info.js';
import { labelsBeside } from './labels.js';
import { omissionsOf } from './omissions.js';
import {
  maxValueLength,
  plainLength,
  plainText,
  unlessGone,
  type Content,
  type Found,
  type Reader,
  type WinEvent,
} from './reader.js';
import { addressOf, refTo } from './refs.js';
import { withViews } from './views.js';

const eventKinds: Record<number, UiEvent['kind']> = {
  [C.EVENT_OBJECT_CREATE]: 'added',
  [C.EVENT_OBJECT_SHOW]: 'added',
  [C.EVENT_OBJECT_DESTROY]: 'removed',
  [C.EVENT_OBJECT_HIDE]: 'removed',
  [C.EVENT_OBJECT_FOCUS]: 'focused',
};

/** The Elements port as a per-program worker answers it: whatever is the same for every reader. */
export class Inspector {
  /** For each window, the names that its last read gave to nameless fields. One node alone does not show its label. */
  private readonly labels = new Map<number, Map<Ref, string>>();

  constructor(private readonly reader: Reader) {}

  read(windows: number[], { offscreen, skipRows }: ReadOptions): UiTree {
    const main = windows.at(-1)!;
    requireWindow(main);
    if (outranksUs(main)) {
      return { nodes: [], note: 'It runs as administrator, and Windows hides its controls. Use the OCR tools.' };
    }
    for (const window of this.labels.keys()) if (!user32.IsWindow(window)) this.labels.delete(window);
    const contents = new Map<Ref, Content>();
    const nodesIn = (window: number): UiNode[] => {
      const read = (): Found[] => this.readWhole(window, skipRows && kindOf(window) !== 'popup');
      this.labels.delete(window);
      const nodes = this.nodesOf(window, read, contents);
      this.labels.set(window, labelsBeside(nodes));
      return nodes.map((node) => this.labelled(node));
    };
    const listed = windows.toReversed().flatMap(nodesIn);
    const all = [...listed, ...newMenus(windows, listed).flatMap(nodesIn)];
    // Some toolkits also list a pop-up's content under the control that opened it. It belongs where it shows.
    const lastByKey = new Map(all.map((node) => [addressOf(node.ref).key, node]));
    const nodes = all.filter((node) => lastByKey.get(addressOf(node.ref).key) === node);
    const shown = offscreen ? nodes : withoutOffscreen(nodes);
    const omitted = omissionsOf(nodes, shown, contents).filter(({ kind }) => !skipRows || kind !== 'rows');
    if (nodes.some(({ role, parent }) => parent && role !== 'generic' && role !== 'group'))
      return { nodes: shown, omitted };
    return { nodes: shown, note: 'It exposes no controls. Use screenshot_with_marks or the OCR tools.' };
  }

  record(window: number): object {
    requireAnswer(window);
    const styles = { style: styleOf(window) >>> 0, extendedStyle: extendedStyleOf(window) >>> 0 };
    return { className: classOf(window), ...styles, rect: frameRect(window), tree: this.reader.record?.(window) };
  }

  get(ref: Ref): UiNode | undefined {
    const { pid, window, key } = addressOf(ref);
    if (pidOf(window) !== pid || !user32.IsWindowVisible(window)) return undefined;
    return this.nodesOf(window, () => this.reader.get(window, key)).at(-1);
  }

  at(window: number, point: Point): UiNode | undefined {
    if (outranksUs(window)) return undefined;
    const physical = currentScale().physicalPoint(point);
    return this.nodesOf(window, () => this.reader.at(window, physical)).at(-1);
  }

  focused(window: number): UiNode | 'none' | 'unknown' {
    if (outranksUs(window)) return 'unknown';
    let known = false;
    const node = this.nodesOf(window, () => {
      const line = this.reader.focused(window);
      known = line !== 'unknown';
      return line === 'unknown' ? [] : line;
    }).at(-1);
    return node ?? (known ? 'none' : 'unknown');
  }

  text(ref: Ref): string {
    return plainText(this.use(ref, (window, key) => this.reader.text(window, key)));
  }

  selection(ref: Ref): (TextRange & { text: string }) | undefined {
    const parts = this.use(ref, (window, key) => this.reader.selection(window, key));
    if (!parts) return undefined;
    const start = plainLength(parts[0]);
    return { start, end: start + plainLength(parts[1]), text: plainText(parts[1]) };
  }

  range(ref: Ref): NumberRange | undefined {
    return this.use(ref, (window, key) => this.reader.range(window, key));
  }

  focus(ref: Ref): boolean {
    return this.use(ref, (window, key) => this.reader.focus(window, key));
  }

  scrollTo(ref: Ref): boolean {
    return this.use(ref, (window, key) => this.reader.scrollTo(window, key));
  }

  selectText(ref: Ref, range: TextRange): boolean {
    return this.use(ref, (window, key) => this.reader.selectText(window, key, range));
  }

  setNumber(ref: Ref, value: number): boolean {
    return this.use(ref, (window, key) => this.reader.setNumber(window, key, value));
  }

  /** An event names the top-level window as it was then, since a destroyed control no longer has one. */
  interpret(events: (WinEvent & { window: number })[]): UiEvent[] {
    // Each can take a call to the program, and a page that loads sends hundreds.
    const end = performance.now() + 1000;
    return events.flatMap(({ window, ...event }) => {
      if (performance.now() > end) return [];
      const key = unlessGone(() => this.reader.keyOf(event));
      const pid = pidOf(window);
      return key && pid ? [{ kind: eventKinds[event.event] ?? 'updated', ref: refTo({ pid, window, key }) }] : [];
    });
  }

  /** An element that goes away during the read must not make its window look empty. */
  private readWhole(window: number, skipRows?: boolean): Found[] {
    for (let tries = 0; tries < 3; tries++) {
      const found = unlessGone(() => this.reader.read(window, skipRows));
      if (found || !user32.IsWindowVisible(window)) return found ?? [];
    }
    throw new GlasshandError('app_unresponsive', 'The window kept changing while it was read', {
      hint: 'Call wait_for_ui_idle and try again, or use the OCR tools.',
    });
  }

  private use<T>(ref: Ref, work: (window: number, key: string) => T): T {
    const { pid, window, key } = addressOf(ref);
    if (pidOf(window) !== pid) {
      throw elementGone();
    }
    requireAnswer(window);
    return work(window, key);
  }

  /** None if the window closes meanwhile. */
  private nodesOf(window: number, find: () => Found[], contents?: Map<Ref, Content>): UiNode[] {
    const found = unlessGone(() => (requireAnswer(window), find())) ?? [];
    const [pid, scale] = [pidOf(window), currentScale()];
    const ref = (key: string): Ref => refTo({ pid, window, key });
    return withViews(found, frameRect(window)).map(
      ({ key, parent, name, value, rect, states, view, blocker, content, clips: _, ...rest }) => {
        const node: UiNode = {
          ...rest,
          ref: ref(key),
          hwnd: window,
          name: plainText(name).trim(),
          rect: scale.logicalRect(rect),
          states,
        };
        if (parent) node.parent = ref(parent);
        if (blocker) node.blockedBy = { ref: ref(blocker.key), name: plainText(blocker.name).trim() };
        if (content) contents?.set(node.ref, content);
        if (value !== undefined && !states.includes('password')) node.value = plainText(value.slice(0, maxValueLength));
        if (!view && !states.includes('offscreen')) node.states = [...states, 'offscreen'];
        if (view && !sameRect(view, rect)) node.visible = scale.logicalRect(view);
        return this.labelled(node);
      },
    );
  }

  private labelled(node: UiNode): UiNode {
    node.name ||= this.labels.get(node.hwnd)?.get(node.ref) ?? '';
    return node;
  }
}

/** The pop-ups that have opened since `windows` were listed, and that show menu items which those claim as their own. */
function newMenus(windows: number[], nodes: UiNode[]): number[] {
  const items = new Set(nodes.filter(({ role }) => role.startsWith('menuitem')).map(({ ref }) => ref));
  const nested = nodes.filter(({ ref, parent }) => items.has(ref) && items.has(parent ?? ''));
  const hosts = nested.map(({ rect }) => rootOf(user32.WindowFromPoint(currentScale().physicalPoint(centerOf(rect)))));
  const isNew = (hwnd: number): boolean => !windows.includes(hwnd) && pidOf(hwnd) === pidOf(windows[0]!);
  return [...new Set(hosts)].filter((hwnd) => isNew(hwnd) && kindOf(hwnd) === 'popup');
}

/** A container stays for the sake of what shows in it. */
function withoutOffscreen(nodes: UiNode[]): UiNode[] {
  const needed = new Set<Ref | undefined>();
  for (const { ref, parent, states } of nodes.toReversed()) {
    if (needed.has(ref) || !states.includes('offscreen')) needed.add(ref).add(parent);
  }
  return nodes.filter(({ ref }) => needed.has(ref));
}
