import { GlasshandError, ignoring } from '../../base/errors.js';
import { quote } from '../../base/text.js';
import { timeLimits } from '../../base/time-limits.js';
import { poll } from '../../base/wait.js';
import type { ReadOptions, Ref, UiNode, UiTree } from '../../desktop/elements.js';
import { plainLabel } from '../../desktop/labels.js';
import type { SeenWindow } from '../../safety/seen-window.js';
import type { ControlCall } from '../call.js';
import { captureWindow } from '../capture/views.js';
import { inView, isMenuItem, isOperable } from '../elements/control.js';
import { paintedAreas } from '../reading/painted.js';
import { retryUntilFound } from '../retry.js';
import { nodeTarget } from '../targets/element.js';
import type { Target } from '../targets/target.js';
import { closePopups, popupsOf } from '../windows/popups.js';
import { paintedItem, paintedTitle } from './painted.js';

/** Finds the items along a path through one window's menus: as elements, and else by OCR. */
export class Menus {
  /** The nodes that were there before the last menu opened. */
  private known = new Set<Ref>();
  /** The last menu draws items that it does not expose. */
  private lacksItems = false;

  constructor(
    private readonly call: ControlCall,
    private readonly window: SeenWindow,
  ) {}

  /** The first of `path`: in a menu that is open already, in the menu bar, or a button that opens a menu. */
  async first([name = '', ...rest]: string[]): Promise<Target> {
    const { call, window } = this;
    const tree = await this.read();
    let { nodes } = tree;
    const popups = await popupsOf(call, window);
    const open = nodes.filter((node) => isMenuItem(node) && popups.some(({ hwnd }) => hwnd === node.hwnd));
    const inOpenMenu = open.find(isNamed(name));
    const unreadable = open.length === 0 && popups.length > 0 && (await call.hands.contextMenuIsOpen());
    if (unreadable) {
      const painted = await paintedItem(call, window, name, popups.slice(0, 1)).catch(ignoring('not_found'));
      if (painted) return painted;
    }
    if (!inOpenMenu && (open.length > 0 || unreadable) && nodes.some(isNamed(name))) {
      await closePopups(call, window);
      ({ nodes } = await this.read());
    }
    this.known = new Set(nodes.map(({ ref }) => ref));
    if (inOpenMenu) return nodeTarget(call, inOpenMenu);

    const items = nodes.filter(isMenuItem);
    const buttons = nodes.filter(({ role }) => role === 'button').filter(isNamed(name));
    const entries = items.some(isNamed(name)) || rest.length === 0 ? items : [...items, ...buttons];
    const exposed =
      entries.length > 0 || (popups.length === 0 && nodes.some(isOperable) && paintedAreas(tree).length === 0);
    if (exposed) return nodeTarget(call, named(entries, name, 'The window has'));
    if (popups.length > 0) return paintedItem(call, window, name, popups.slice(0, 1));
    const bar = tree.omitted?.find(({ ref }) => nodes.some((node) => node.ref === ref && node.role === 'menubar'));
    return paintedTitle(call, window, name, bar?.rect);
  }

  /** The item `name` of the menu that `open` brings up from `parent`. */
  async next(parent: Target, name: string, open: () => Promise<unknown>): Promise<Target> {
    const { call, window } = this;
    const earlier = await popupsOf(call, window);
    // A program that exposes nothing may draw its menu inside the window, where only the change tells it apart.
    const before = parent.node ? undefined : await captureWindow(call, window);
    await open();
    const opened = async (): Promise<SeenWindow[]> =>
      (await popupsOf(call, window)).filter(({ hwnd }) => !earlier.some((each) => each.hwnd === hwnd));
    const items = parent.node ? await this.openedItems(name, opened) : [];
    for (const { ref } of items) this.known.add(ref);
    const where = `The menu ${quote(parent.node?.name ?? parent.label ?? '')} has`;
    if (items.some(isNamed(name)) || (items.length > 0 && !this.lacksItems))
      return nodeTarget(call, named(items, name, where));

    return retryUntilFound(call, timeLimits.firstMenuItem, async () => {
      const popups = await opened();
      if (popups.length > 0 || before) return paintedItem(call, window, name, popups, before);
      throw new GlasshandError('not_found', `${where} not opened`, { hint: 'Look at the window.', candidates: [] });
    });
  }

  /** The items that have appeared. A menu that lacks `name` gets a moment more. */
  private async openedItems(name: string, opened: () => Promise<SeenWindow[]>): Promise<UiNode[]> {
    const { signal } = this.call;
    let items: UiNode[] = [];
    const look = async (offscreen: boolean): Promise<UiNode[]> => {
      const { nodes, omitted = [] } = await this.read({ offscreen, forMenu: true });
      const fresh = nodes.filter(({ ref }) => !this.known.has(ref));
      this.lacksItems = omitted.some(({ kind, hwnd }) => kind === 'area' && hwnd !== this.window.hwnd);
      // A popover is built from buttons.
      const isItem = (node: UiNode): boolean =>
        isMenuItem(node) || (inView(node) && ['button', 'checkbox', 'radio'].includes(node.role));
      return (items = fresh.filter(isItem));
    };
    let shownAt = Infinity;
    const known = async (): Promise<boolean> => {
      const asked = performance.now();
      if ((await look(false)).length > 0) return true;
      if (shownAt === Infinity && (await opened()).length > 0) shownAt = performance.now();
      return asked - shownAt > timeLimits.popupOpening;
    };
    await poll(known, { timeoutMs: timeLimits.menuItems, intervalMs: 15, signal });
    if (!items.some(isNamed(name)))
      await poll(async () => (await look(true)).some(isNamed(name)), { timeoutMs: timeLimits.lateMenuItem, signal });
    return items;
  }

  private async read(options: Partial<ReadOptions> = {}): Promise<UiTree> {
    const reading = this.call.eyes.elements.read(this.window, { ...options, skipRows: true });
    return (await reading.catch(ignoring('unsupported', 'unavailable'))) ?? { nodes: [] };
  }
}

/** Only a whole name counts: "Delete" must never come to mean "Delete All". */
function isNamed(name: string): (node: UiNode) => boolean {
  return (node) => plainLabel(node.name) === plainLabel(name);
}

function named(items: UiNode[], name: string, where: string): UiNode {
  const matches = items.filter(isNamed(name));
  const [item, second] = [matches.filter((match) => match.name === name), matches].find((tier) => tier.length) ?? [];
  if (item && !second) return item;
  const message = `${where} ${item ? 'more than one' : 'no'} menu item ${quote(name)}`;
  throw new GlasshandError(item ? 'ambiguous' : 'not_found', message, {
    hint: item ? 'Open the menu, and click the item by its id.' : 'Use the whole name of a candidate.',
    candidates: items.map((each) => each.name).filter(Boolean),
  });
}
