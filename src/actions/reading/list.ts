import type { Ref, Role, UiNode } from '../../desktop/elements.js';
import { plainLabel } from '../../desktop/labels.js';
import type { Window } from '../../desktop/windows.js';
import { shownWindow } from '../../safety/seen-window.js';
import type { DesktopCall } from '../call.js';
import { inView, isOperable, publish } from '../elements/control.js';
import { matching, namesElement, type ElementQuery } from '../elements/find.js';
import type { Element } from '../elements/ids.js';
import { inTreeOrder } from '../elements/reading-order.js';
import { findPart, noteOn, readPart, type PartQuery } from './part.js';
import { withShownValues } from './shown-values.js';

export interface ListRequest extends PartQuery, ElementQuery {
  all: boolean;
  limit: number;
  offset: number;
}

export interface Listing {
  window: Window;
  elements: Element[];
  truncated: boolean;
  more?: string;
  note?: string;
}

/** A back end keeps a `generic` only where it takes focus. */
const usable = new Set<Role>(['canvas', 'generic', 'progressbar']);
const layout = new Set<Role>([
  'group',
  'menu',
  'menubar',
  'row',
  'separator',
  'tablist',
  'tabpanel',
  'toolbar',
  'window',
]);

/** The controls that are in view, and the text that explains them. */
export function visibleControls(nodes: readonly UiNode[]): UiNode[] {
  const shown = nodes.filter(inView);
  const labels = new Set(shown.filter(isOperable).map(({ name }) => plainLabel(name)));
  const byRef = new Map<Ref | undefined, UiNode>(shown.map((node) => [node.ref, node]));
  const parents = new Set(shown.map(({ parent }) => parent));
  return shown.filter((node) => {
    const { role, name, value, ref, states } = node;
    const parent = byRef.get(node.parent);
    if (isOperable(node) || usable.has(role)) return true;
    if (role === 'text') return !labels.has(plainLabel(name));
    if (role === 'img' && parent?.role === 'listitem' && parent.name) return false;
    if (role === 'cell' && parent?.role === 'cell') return !parent.name.includes(name) || states.includes('checked');
    // A sheet's empty cells would crowd out all else. A cell that has no text at all may hold a tick.
    if (role === 'cell' && value === '') return states.includes('focused');
    if ((role === 'cell' || role === 'listitem') && !parents.has(ref)) return true;
    return !layout.has(role) && Boolean(name || value);
  });
}

export async function listElements(call: DesktopCall, request: ListRequest): Promise<Listing> {
  const { all, limit, offset } = request;
  const finding = namesElement(request);
  const part = await findPart(call, request);
  const tree = await readPart(call, part, all || finding);
  const { nodes } = tree;
  const wanted = finding ? matching(nodes, request) : all ? inTreeOrder(nodes) : visibleControls(inTreeOrder(nodes));
  const page = await withShownValues(call, part.window, wanted.slice(offset, offset + limit), { numbers: false });
  const truncated = offset + limit < wanted.length;
  return {
    window: shownWindow(part.window),
    elements: await publish(call, withListedParents(page.nodes, wanted, nodes)),
    truncated,
    more: truncated ? `There are ${wanted.length}. Call again with offset ${offset + limit}.` : undefined,
    note: await noteOn(call, tree, page.note),
  };
}

function withListedParents(page: UiNode[], listed: UiNode[], nodes: UiNode[]): UiNode[] {
  const kept = new Set(listed.map(({ ref }) => ref));
  const nearest = new Map<Ref | undefined, Ref | undefined>();
  for (const { ref, parent } of nodes) nearest.set(ref, kept.has(ref) ? ref : nearest.get(parent));
  return page.map((node) => ({ ...node, parent: nearest.get(node.parent) }));
}
