// A pop-up's window may expose nothing. Its items then hang in its owner's tree, under the control that opened it.
import { centerOf, contains, type Rect } from '../../../desktop/geometry.js';
import { user32 } from '../native/api.js';
import * as C from '../native/constants.js';
import { kindOf } from '../windows/window-list.js';
import type { Found } from './reader.js';

export function isBare(tree: Found[]): boolean {
  return tree.every(({ role }) => role === 'window' || role === 'group' || role === 'generic');
}

/** The window or dialog that a pop-up belongs to. 0 for any other window. */
export function openerOf(window: number): number {
  const owner = kindOf(window) === 'popup' ? user32.GetWindow(window, C.GW_OWNER) : 0;
  return owner && kindOf(owner) === 'popup' ? openerOf(owner) : owner;
}

/** Whether what is under it may show outside its window. */
export function holdsPopup({ role, states }: Found): boolean {
  return role === 'menu' || (states.includes('expanded') && (role === 'combobox' || role.startsWith('menuitem')));
}

/** The items in the owner's tree that show in `frame`, with all that is in them. They become the children of `root`. */
export function itemsShownIn<Node extends Found>(owner: Node[], frame: Rect, root: string | undefined): Node[] {
  const floating = new Set<string | undefined>();
  const lists = new Map<string | undefined, Node[]>();
  for (const node of owner) {
    const { key, parent, role } = node;
    if (floating.has(parent) || holdsPopup(node)) floating.add(key);
    const isItem = role.startsWith('menuitem') || role === 'option' || role === 'listitem';
    if (isItem && floating.has(parent) && !lists.get(parent)?.push(node)) lists.set(parent, [node]);
  }
  const liesInFrame = (list: Node[]): boolean => {
    const inView = list.filter(({ states }) => !states.includes('offscreen'));
    return inView.length > 0 && inView.every(({ rect }) => contains(frame, centerOf(rect)));
  };
  const items = new Set([...lists.values()].filter(liesInFrame).flat());
  const taken = new Set<string | undefined>();
  return owner.flatMap((node) => {
    // An open submenu has a window of its own.
    if (!items.has(node) && (!taken.has(node.parent) || lists.has(node.parent))) return [];
    taken.add(node.key);
    return items.has(node) ? { ...node, parent: root } : node;
  });
}
