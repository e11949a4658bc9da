import type { ReadOptions, Role } from '../../../desktop/elements.js';
import { describe } from '../content/describe.js';
import { placeChild } from '../layout/place-child.js';
import type { Accessible, DescribedNode } from '../model.js';
import { childrenNearView, manyChildren } from './long-lists.js';
import { childrenInView, isVirtual, type Child, type Children } from './tables.js';

export interface Branch {
  placed: DescribedNode;
  children: Branch[];
  /** Of a container that makes its children on demand, where not all were read. */
  unread?: Children['unread'];
}

export interface WalkOptions extends ReadOptions {
  /** Whether to look at the children of a node. */
  into?(placed: DescribedNode): boolean;
}

const leaves = new Set<Role>([
  'img',
  'progressbar',
  'scrollbar',
  'separator',
  'slider',
  'spinbutton',
  'terminal',
  'textbox',
]);
/** With more, the calls that wait their turn take hundreds of megabytes on a large page. */
const siblingsAtOnce = 128;
/** A broken program can make its tree a ring. */
export const maxDepth = 256;

/** Branches are read side by side, so that the program always has calls to answer. */
export async function walk(placed: DescribedNode, options: WalkOptions, depth = 0): Promise<Branch> {
  if (depth > maxDepth || options.into?.(placed) === false) return { placed, children: [] };
  const visit = async ({ object, position }: Child): Promise<Branch | undefined> => {
    const child = await placeChild(placed, object, options.offscreen);
    return child && walk(await describe(child, position), options, depth + 1);
  };
  const { all, unread } = await childrenOf(placed, options);
  const children: Branch[] = [];
  for (let from = 0; from < all.length; from += siblingsAtOnce) {
    const branches = await Promise.all(all.slice(from, from + siblingsAtOnce).map(visit));
    children.push(...branches.filter((branch) => branch !== undefined));
  }
  return { placed, children, unread };
}

/** For `into`, in a first search for an open menu. Most hang in the menu bar, and most of a window's objects elsewhere. */
export function mayHoldMenuBar({ role, scope }: DescribedNode): boolean {
  return scope.window.kind === 'popup' || (role !== 'toolbar' && role !== 'document' && role !== 'status');
}

/** In document order, parents first. */
export function flatten(branch: Branch, into: DescribedNode[] = []): DescribedNode[] {
  into.push(branch.placed);
  for (const child of branch.children) flatten(child, into);
  return into;
}

/** Whether a search has to stop here: at a closed menu, or where children are made on demand or are too many. */
export async function stopsSearch(object: Accessible): Promise<boolean> {
  const [flags, kind] = await Promise.all([object.flags(), object.kind()]);
  if (flags.has('managesDescendants') || object.toolkit.stopsSearch?.({ kind, flags })) return true;
  return (await object.toolkit.tooManyChildren?.(object, manyChildren)) ?? false;
}

async function childrenOf(placed: DescribedNode, { offscreen, skipRows }: ReadOptions): Promise<Children> {
  const { object, scope } = placed;
  if (isLeaf(placed)) return { all: [] };
  if (isVirtual(placed))
    return skipRows && scope.window.kind !== 'popup' ? { all: [], unread: true } : childrenInView(placed, offscreen);
  const near = scope.web && !offscreen ? await childrenNearView(placed) : undefined;
  const children = near ?? (await (object.toolkit.childNodes?.(object, scope.web) ?? object.children()));
  return { all: children.map((child) => ({ object: child })) };
}

function isLeaf(described: DescribedNode): boolean {
  const { role, kind, node, object } = described;
  if (node?.states.includes('password') || (kind === 'static' && role === 'text')) return true;
  return !described.expander && (object.toolkit.isLeaf?.(described) ?? leaves.has(role));
}
