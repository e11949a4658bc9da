import { GlasshandError } from '../../base/errors.js';
import { quote } from '../../base/text.js';
import { timeLimits } from '../../base/time-limits.js';
import { poll } from '../../base/wait.js';
import type { UiNode } from '../../desktop/elements.js';
import { plainLabel } from '../../desktop/labels.js';
import { isListed } from '../../desktop/windows.js';
import type { Delivery } from '../../safety/hands.js';
import type { SeenWindow } from '../../safety/seen-window.js';
import type { ControlCall } from '../call.js';
import { inView, isMenuItem } from '../elements/control.js';
import { retryUntilFound } from '../retry.js';
import { clickNode } from '../targets/element.js';
import { closePopups, closingPopupsOnError, popupsOf } from '../windows/popups.js';

/** Clicks through a menu bar, an open context menu, or the menu of a button. */
export async function clickThroughMenu(call: ControlCall, window: SeenWindow, path: string[]): Promise<Delivery> {
  const { hands, signal } = call;
  const listed = async (): Promise<number> => (await call.eyes.windows.list()).filter(isListed).length;
  const before = await listed();
  const [last, delivery] = await hands.inWindow(window, async () => {
    let { item, known } = await retryUntilFound(call, timeLimits.firstMenuItem, () => firstItem(call, window, path));
    return closingPopupsOnError(call, window, async () => {
      for (const name of path.slice(1)) {
        await clickNode(call, item);
        const opened = await openedItems(call, window, known, name);
        item = named(opened, name, `The menu ${quote(item.name)} has`);
        known = [...known, ...opened];
      }
      return [item, await clickNode(call, item)] as const;
    });
  });
  // An ellipsis promises a dialog, and the caller's next step is in it.
  if (/\.{3}|…/.test(last.name))
    await poll(async () => (await listed()) !== before, { timeoutMs: timeLimits.dialogAfterMenu, signal });
  return delivery;
}

async function firstItem(
  call: ControlCall,
  window: SeenWindow,
  [name = '', ...rest]: string[],
): Promise<{ item: UiNode; known: UiNode[] }> {
  let { nodes, note } = await call.eyes.elements.read(window);
  const popups = new Set((await popupsOf(call, window)).map(({ hwnd }) => hwnd));
  const open = nodes.filter((node) => isMenuItem(node) && popups.has(node.hwnd));
  const [inOpenMenu] = open.filter(isNamed(name));
  if (inOpenMenu) return { item: inOpenMenu, known: nodes };
  const unreadable = open.length === 0 && (await call.hands.contextMenuIsOpen());
  if ((open.length > 0 || unreadable) && nodes.some(isNamed(name))) {
    await closePopups(call, window);
    ({ nodes, note } = await call.eyes.elements.read(window));
  } else if (unreadable) note = 'The open menu exposes no items. Use click_text, which reads them from the screen.';
  const items = nodes.filter(isMenuItem);
  const buttons = nodes.filter(({ role }) => role === 'button').filter(isNamed(name));
  const entries = items.some(isNamed(name)) || rest.length === 0 ? items : [...items, ...buttons];
  return { item: named(entries, name, 'The window has', note), known: nodes };
}

/** The items that have appeared. A menu may fill in steps, so one that lacks `name` gets a moment more. */
async function openedItems(call: ControlCall, window: SeenWindow, known: UiNode[], name: string): Promise<UiNode[]> {
  const old = new Set(known.map(({ ref }) => ref));
  let items: UiNode[] = [];
  const look = async (offscreen: boolean): Promise<UiNode[]> => {
    const fresh = (await call.eyes.elements.read(window, { offscreen })).nodes.filter(({ ref }) => !old.has(ref));
    // A popover is built from buttons.
    items = fresh.filter(
      (node) => isMenuItem(node) || (inView(node) && ['button', 'checkbox', 'radio'].includes(node.role)),
    );
    return items;
  };
  const { signal } = call;
  await poll(async () => (await look(false)).length > 0, { timeoutMs: timeLimits.menuItems, intervalMs: 15, signal });
  if (!items.some(isNamed(name)))
    await poll(async () => (await look(true)).some(isNamed(name)), { timeoutMs: timeLimits.lateMenuItem, signal });
  return items;
}

/** Only a whole name counts: "Delete" must never come to mean "Delete All". */
function isNamed(name: string): (node: UiNode) => boolean {
  return (node) => plainLabel(node.name) === plainLabel(name);
}

function named(items: UiNode[], name: string, where: string, note?: string): UiNode {
  const matches = items.filter(isNamed(name));
  const [item, second] = [matches.filter((match) => match.name === name), matches].find((tier) => tier.length) ?? [];
  if (item && !second) return item;
  const message = `${where} ${item ? 'more than one' : 'no'} menu item ${quote(name)}`;
  throw new GlasshandError(item ? 'ambiguous' : 'not_found', message, {
    hint: note ?? (item ? 'Open the menu, and click the item by its id.' : 'Use the whole name of a candidate.'),
    candidates: items.map((each) => each.name).filter(Boolean),
  });
}
