// Modal dialogs that are drawn inside their window, and so are no windows of their own.
import type { UiNode } from '../../../desktop/elements.js';
import { intersection } from '../../../desktop/geometry.js';
import { Flags, type Kind } from '../bus/vocabulary.js';
import { describe } from '../content/describe.js';
import { placeChild } from '../layout/place-child.js';
import type { Accessible, DescribedNode, PlacedNode } from '../model.js';
import { once } from '../once.js';
import { locate } from './locate.js';
import { isVirtual } from './tables.js';

/** A toolkit puts such a dialog beside the window's content, near the top of the tree. */
const topLevels = 6;
const maxSiblings = 40;
const maxModals = 8;
/** A page may put these after its dialog, although they belong to it or lie above it. */
const floating = new Set<Kind>(['alert', 'dialog', 'listBox', 'menu', 'notification', 'popupMenu', 'toolTip']);

/** By their document. Calls that share a `Reading` share one search. */
const modalsInPages = new WeakMap<Accessible, Promise<DescribedNode[]>>();

/** The dialog that takes the input meant for this node. */
export async function blockerOf(target: DescribedNode): Promise<UiNode | undefined> {
  const path: PlacedNode[] = [];
  for (let at: PlacedNode | undefined = target; at; at = at.parent) path.unshift(at);
  if (target.scope.window.kind === 'popup') return undefined;
  const native = path.filter(({ scope }) => !scope.web).slice(1, 1 + topLevels);
  const found = await Promise.all([...native.map(dialogBeside), dialogInPage(path)]);
  return found.find((dialog) => dialog !== undefined);
}

async function dialogBeside(branch: PlacedNode): Promise<UiNode | undefined> {
  // The ancestors of a located node have all been described.
  const parent = branch.parent as DescribedNode;
  if (isVirtual(parent) || parent.kind === 'menuBar') return undefined;
  const all = await parent.object.children();
  // Of two dialogs, the later one is on top.
  const siblings = (isDialog(branch.kind) ? all.slice(all.indexOf(branch.object) + 1) : all).slice(-maxSiblings);
  const kinds = await Promise.all(siblings.map((sibling) => sibling.kind()));
  for (const sibling of siblings.filter((one, index) => one !== branch.object && isDialog(kinds[index]!)).reverse()) {
    const dialog = await placeChild(parent, sibling, false);
    if (!dialog?.shown || dialog.scope.window !== parent.inner.window) continue;
    if (dialog.flags.has('modal') || sibling.toolkit.blocks?.(dialog, branch)) return (await describe(dialog)).node;
  }
  return undefined;
}

async function dialogInPage(path: PlacedNode[]): Promise<UiNode | undefined> {
  const inPage = path.filter(({ scope }) => scope.web);
  const [page] = inPage;
  if (!page || inPage.some(({ kind }) => floating.has(kind))) return undefined;
  const modals = await once(modalsInPages, page.object, async () => {
    const objects = (await page.object.descendantsWith(Flags.of('modal', 'showing'), maxModals)) ?? [];
    return (await Promise.all(objects.map((object) => locate(object, page.scope.host)))).filter((one) => !!one);
  });
  const isOnPath = ({ object }: PlacedNode): boolean => inPage.some((one) => one.object === object);
  // Where the two overlap, the page's own hit test knows which is on top.
  const blocks = (modal: DescribedNode): boolean =>
    !!modal.shown && !isOnPath(modal) && isOnPath(documentOf(modal)) && !intersection(modal.rect, path.at(-1)!.rect);
  return modals.findLast(blocks)?.node;
}

function documentOf(placed: PlacedNode): PlacedNode {
  return placed.kind === 'documentWeb' || !placed.parent ? placed : documentOf(placed.parent);
}

function isDialog(kind: Kind): boolean {
  return kind === 'dialog' || kind === 'alert';
}
