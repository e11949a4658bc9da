import { GlasshandError } from '../../../base/errors.js';
import type { UiNode, UiTree } from '../../../desktop/elements.js';
import { centerOf, contains } from '../../../desktop/geometry.js';
import type { SeenWindow } from '../../../safety/seen-window.js';
import type { DesktopCall } from '../../call.js';
import { captureWindow } from '../../capture/views.js';
import { controlNow, inView, publish, refreshed, type Control } from '../../elements/control.js';
import { noSuchElement, unreadPart } from '../../elements/find.js';
import { inWords, type Description } from './description.js';
import { picturesAlike } from './painted.js';
import { ownNodes, stillStand } from './sight.js';
import { shownBy, Surroundings } from './surroundings.js';

const mostCandidates = 20;

export interface FoundElement extends Control {
  /** The nodes that tell it from its like. */
  anchors: UiNode[];
  /** The element as it was when the anchors were read. */
  read: UiNode;
}

/**
 * The one element that fits, or else `not_found` or `ambiguous`. A read that was made after `since` saves reading the
 * window again.
 */
export async function findElement(
  call: DesktopCall,
  window: SeenWindow,
  description: Description,
  since = Infinity,
): Promise<FoundElement> {
  const all = await call.eyes.windows.list();
  const recent = await findInRecent(call, window, all, description, since);
  if (recent) return recent;

  const tree = await call.eyes.elements.read(window, { offscreen: true });
  const around = new Surroundings(ownNodes(tree.nodes, window, all));
  const fitting = await showingPicture(call, window, around.find(description), description);
  const [node, second] = fitting;
  if (node && !second)
    return { ...(await refreshed(call, node)), anchors: around.anchors(node, description)!, read: node };
  if (!node) throw await missing(call, { ...tree, nodes: [...around.nodes] }, around, description);
  throw new GlasshandError('ambiguous', `${fitting.length} elements fit the ${inWords(description)}`, {
    hint: 'Tell them apart in the flow, with row, in, under or after.',
    candidates: await candidates(call, around, fitting),
  });
}

/** The element and its anchors are read afresh. That shows their texts and their row, but not their order or a picture. */
async function findInRecent(
  call: DesktopCall,
  window: SeenWindow,
  all: SeenWindow[],
  description: Description,
  since: number,
): Promise<FoundElement | undefined> {
  if (description.picture ?? description.under ?? description.after) return undefined;
  const nodes = call.services.recentTrees.whole(call.desktopName, window.hwnd, description, since) ?? [];
  const around = new Surroundings(ownNodes(nodes, window, all));
  const [node, twin] = around.find(description);
  if (!node || twin) return undefined;
  const anchors = around.anchors(node, description)!;
  const [control, stands] = await Promise.all([controlNow(call, node), stillStand(call, anchors, node)]);
  const isSame = control?.node.name === node.name && shownBy(control.node) === shownBy(node);
  return isSame && stands ? { node: control.node, window: control.window, anchors, read: node } : undefined;
}

/** One that is out of view may have the picture too, so it stays in the running. */
async function showingPicture(
  call: DesktopCall,
  window: SeenWindow,
  nodes: UiNode[],
  { picture }: Description,
): Promise<UiNode[]> {
  if (!picture || nodes.length === 0) return nodes;
  const places = await picturesAlike(await captureWindow(call, window), picture);
  const showing = nodes.filter((node) => inView(node) && places.some((place) => contains(node.rect, centerOf(place))));
  return showing.length > 0 ? [...showing, ...nodes.filter((node) => !inView(node))] : [];
}

async function missing(
  call: DesktopCall,
  tree: UiTree,
  around: Surroundings,
  description: Description,
): Promise<GlasshandError> {
  const alike = around.alike(description);
  const unread = tree.note ?? unreadPart(tree);
  const { role, name = description.value } = description;
  const message = `There is no ${inWords(description)}${unread ? ' in the part of the window that could be read' : ''}`;
  return new GlasshandError('not_found', message, {
    hint: unread ?? 'The candidates are what is there.',
    partlyRead: tree.note !== undefined || tree.omitted?.some(({ kind }) => kind === 'rows') || undefined,
    candidates:
      alike.length > 0
        ? await candidates(call, around, alike)
        : (await noSuchElement(call, tree, { role, name })).details.candidates,
  });
}

/** Each with what a flow could tell it by. */
async function candidates(call: DesktopCall, around: Surroundings, nodes: UiNode[]): Promise<object[]> {
  const shown = nodes.slice(0, mostCandidates);
  return (await publish(call, shown)).map((element, index) => {
    const { row, in: group, under, after } = around.describe(shown[index]!).description;
    return { ...element, row, in: group, under, after };
  });
}
