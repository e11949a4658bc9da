// Swing, through java-atk-wrapper.
import { isEmpty, moved, type Point } from '../../../desktop/geometry.js';
import { coordinateTypes, type Kind } from '../bus/vocabulary.js';
import type { Accessible, Toolkit } from '../model.js';
import { once } from '../once.js';
import { indexOf } from '../tree/tables.js';
import { atk } from './atk.js';

const frames = new Set<Kind>(['frame', 'dialog', 'window']);
const menuItems = new Set<Kind>(['menu', 'menuItem', 'checkMenuItem', 'radioMenuItem', 'separator']);
const maxProbes = 600;
const bars = new Set<Kind>(['panel', 'filler', 'toolBar']);
const barHeight = 40;
/** By the menu that they hold for. */
const menuOffsets = new WeakMap<Accessible, Promise<Point>>();

export const java: Toolkit = {
  ...atk,

  /**
   * The wrapper adds a component's bounds to the position of its accessible parent. That is wrong wherever Swing's
   * own parent is another: for windows, pop-up menus and the items of a menu.
   */
  async extents(object) {
    const [kind, reported] = await Promise.all([object.kind(), object.reportedExtents()]);
    if (frames.has(kind)) return (await (await object.childrenAt([0]))[0]?.reportedExtents()) ?? reported;
    const isHeader = kind === 'label' && reported.h === 0 && reported.w > 0;
    const parent = kind === 'popupMenu' || menuItems.has(kind) || isHeader ? await object.parent() : undefined;
    if (!parent || !(await object.flags()).has('showing')) return reported;
    // A table's column header has no height.
    if (isHeader) return { ...reported, h: (await parent.reportedExtents()).h };
    if (kind !== 'popupMenu' && (await parent.kind()) !== 'menu') return reported;
    const { x, y } = await (kind === 'popupMenu'
      ? offsetOf(object, parent)
      : once(menuOffsets, parent, () => offsetOfItems(parent)));
    return moved(reported, x, y);
  },

  isRectUncertain: () => true,

  /** A menu's check and radio items have the roles of the buttons. */
  async kind(object, reported) {
    if (reported !== 'checkBox' && reported !== 'radioButton') return reported;
    const around = await (await object.parent())?.kind();
    if (around !== 'menu' && around !== 'popupMenu') return reported;
    return reported === 'checkBox' ? 'checkMenuItem' : 'radioMenuItem';
  },

  /** A table's cell and a list's item have the role of what draws them. */
  async role(placed) {
    const { kind, parent, object, scope } = placed;
    if (parent?.kind === 'table') return 'cell';
    if (parent?.kind === 'list') return scope.choices ? 'option' : 'listitem';
    if (kind === 'label' && (parent?.kind === 'tree' || parent?.kind === 'label')) return 'treeitem';
    if (kind === 'label' && parent?.parent?.kind === 'viewport' && (await object.reportedExtents()).h === 0)
      return 'columnheader';
    if (kind === 'panel' && parent?.kind === 'viewport' && (await isHeaderRow(object))) return 'row';
    return kind === 'popupMenu' && scope.choices ? 'generic' : atk.role(placed);
  },

  /** Table.GetColumnHeader gives the widget that draws the headers. They are also in a viewport of their own. */
  isDrawn: async (object, parent) =>
    parent?.kind === 'table' && !(await object.offers('TableCell')) ? false : undefined,

  /** A tree's rows are the children of their parent rows. */
  isLeaf: (described) => (described.role === 'treeitem' ? !described.flags.has('expanded') : atk.isLeaf(described)),

  states({ kind }, { role, states }) {
    // A spinner takes a number through its field, and none through the Value interface.
    if (role === 'spinbutton') return [...states, 'editable'];
    return kind === 'menu' ? states.filter((state) => state !== 'checked') : states;
  },

  /** A component that does not implement Accessible is left out. */
  mayLackChildren: ({ kind }) => kind === 'panel' || kind === 'viewport',

  /** In a status bar or a toolbar, such a component leaves a hole between its neighbours. */
  paintedParts({ kind, shown }, children) {
    if (!bars.has(kind) || !shown || shown.h > barHeight) return [];
    const rects = children.map(({ rect }) => rect).sort((a, b) => a.x - b.x);
    return rects
      .slice(1)
      .map((next, index) => ({ ...shown, x: rects[index]!.x + rects[index]!.w, end: next.x }))
      .map(({ end, ...hole }) => ({ ...hole, w: end - hole.x }))
      .filter(({ w, h }) => w >= 2 * h);
  },

  /** In a layered pane the first child is on top. */
  async children(object) {
    const [kind, children] = await Promise.all([object.kind(), object.reportedChildren()]);
    return kind === 'layeredPane' ? children.toReversed() : children;
  },

  /** Cells and items are made anew for each question, and are soon collected as garbage. */
  async lastingRef({ parent, object }, cell) {
    if (parent?.kind === 'table' && cell) return { address: parent.object.address, cell };
    const index = parent?.kind === 'list' ? await indexOf(object) : undefined;
    return index === undefined || index < 0 ? undefined : { address: parent!.object.address, index };
  },
};

async function isHeaderRow(panel: Accessible): Promise<boolean> {
  const [first] = await panel.childrenAt([0]);
  return (await first?.kind()) === 'label' && (await first!.reportedExtents()).h === 0;
}

async function offsetOfItems(menu: Accessible): Promise<Point> {
  const items = await menu.children();
  const kinds = await Promise.all(items.map((item) => item.kind()));
  const first = items.find((_, index) => kinds[index] !== 'separator');
  const last = await items.at(-1)?.reportedExtents();
  const top = await first?.reportedExtents();
  return first && top && last ? offsetOf(first, menu, last.y + last.h - top.y) : { x: 0, y: 0 };
}

/**
 * Component.Contains works from the true position. This finds a point of the object near its opener, and from there its
 * left and top edges. `popupHeight` is that of the pop-up that the object is in.
 */
async function offsetOf(object: Accessible, opener: Accessible, popupHeight?: number): Promise<Point> {
  const [reported, near] = await Promise.all([object.reportedExtents(), opener.extents()]);
  const { w, h } = reported;
  const holds = async ({ x, y }: Point): Promise<boolean> =>
    (await object.ask('Component', 'Contains', 'iiu', x, y, coordinateTypes.screen)) === true;
  const reach = popupHeight ?? h;
  const points: Point[] = [];
  for (let y = near.y - reach - h; y < near.y + near.h + 2 * h && !isEmpty(reported); y += h)
    for (let x = near.x - w; x < near.x + near.w + w && points.length < maxProbes; x += w) points.push({ x, y });
  const inside = points[(await Promise.all(points.map(holds))).indexOf(true)];
  if (!inside) return { x: 0, y: 0 };
  const edge = async (axis: 'x' | 'y', size: number): Promise<number> => {
    let [outer, inner] = [inside[axis] - size, inside[axis]];
    while (inner - outer > 1) {
      const middle = (outer + inner) >> 1;
      if (await holds({ ...inside, [axis]: middle })) inner = middle;
      else outer = middle;
    }
    return inner;
  };
  const [x, y] = await Promise.all([edge('x', w), edge('y', h)]);
  return { x: x - reported.x, y: y - reported.y };
}
