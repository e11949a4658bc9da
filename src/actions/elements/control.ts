import { GlasshandError } from '../../base/errors.js';
import { quote, shorten } from '../../base/text.js';
import type { Role, UiNode } from '../../desktop/elements.js';
import type { Point, Rect } from '../../desktop/geometry.js';
import type { SeenWindow } from '../../safety/seen-window.js';
import type { DesktopCall } from '../call.js';
import { staleElement, type Element } from './ids.js';

/** A node as it is now, and the window, dialog or pop-up that shows it. */
export interface Control {
  node: UiNode;
  window: SeenWindow;
}

// prettier-ignore
const operable = new Set<Role>([
  'button', 'checkbox', 'columnheader', 'combobox', 'link', 'menuitem', 'menuitemcheckbox', 'menuitemradio', 'option',
  'radio', 'scrollbar', 'slider', 'spinbutton', 'switch', 'tab', 'terminal', 'textbox', 'treeitem',
]);

/** Whether a click on it does something of its own. */
export function isOperable(node: UiNode): boolean {
  return operable.has(node.role);
}

export function isMenuItem(node: UiNode): boolean {
  return node.role.startsWith('menuitem');
}

export function inView(node: UiNode): boolean {
  return !node.states.includes('offscreen');
}

export function visiblePart(node: UiNode): Rect {
  return node.visible ?? node.rect;
}

export function describeNode({ role, name }: Pick<UiNode, 'role' | 'name'>): string {
  return name ? `${role} ${quote(shorten(name, 80))}` : `an unnamed ${role}`;
}

/** `why` goes on from the node's name, as in "is disabled". */
export function unusable(node: UiNode, why: string, hint: string): GlasshandError {
  return new GlasshandError('not_actionable', `${describeNode(node)} ${why}`, { hint });
}

export async function controlById(call: DesktopCall, id: string): Promise<Control> {
  const known = call.services.elementIds.lookUp(id);
  if (known.desktop !== call.desktopName) {
    throw new GlasshandError('invalid_argument', `${id} comes from another desktop than the rest of this call`, {
      hint: 'Use ids and shots of one desktop.',
    });
  }
  const control = await controlNow(call, known);
  if (!control) throw staleElement(id);
  return control;
}

/** Reads a node afresh. `undefined` once it is gone or hidden. */
export async function controlNow(call: DesktopCall, { ref }: Pick<UiNode, 'ref'>): Promise<Control | undefined> {
  const [node, all] = await Promise.all([call.eyes.elements.get(ref), call.eyes.windows.list()]);
  const window = all.find(({ hwnd }) => hwnd === node?.hwnd);
  return node?.ref === ref && window ? { node, window } : undefined;
}

/** As `controlNow`, for a node that has to be there. */
export async function refreshed(call: DesktopCall, node: UiNode): Promise<Control> {
  const control = await controlNow(call, node);
  if (control) return control;
  throw new GlasshandError('stale_element', `${describeNode(node)} is gone`, {
    hint: 'Call list_ui_elements to see what is there now.',
  });
}

export async function controlAt(call: DesktopCall, point: Point): Promise<Partial<Control>> {
  const window = await call.eyes.windows.at(point);
  return window ? { window, node: await call.eyes.elements.at(window, point) } : {};
}

/** The node and its ancestors, innermost first. */
export async function lineageOf(call: DesktopCall, node: UiNode): Promise<UiNode[]> {
  const lineage = [node];
  for (let { parent } = node; parent !== undefined && !lineage.some(({ ref }) => ref === parent);) {
    const next = await call.eyes.elements.get(parent);
    if (!next) break;
    lineage.push(next);
    parent = next.parent;
  }
  return lineage;
}

/** `root` and all that is inside it. `nodes` lists parents first. */
export function subtreeOf(root: UiNode, nodes: readonly UiNode[]): UiNode[] {
  const inside = new Set([root.ref]);
  for (const { ref, parent } of nodes) if (parent !== undefined && inside.has(parent)) inside.add(ref);
  return nodes.filter(({ ref }) => inside.has(ref));
}

export function publish(call: DesktopCall, nodes: readonly UiNode[]): Promise<Element[]> {
  return call.services.elementIds.publish(call.desktopName, nodes);
}

export async function publishOne(call: DesktopCall, node: UiNode): Promise<Element> {
  return (await publish(call, [node]))[0]!;
}
