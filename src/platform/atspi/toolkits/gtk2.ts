// GTK 2, through its GAIL module.
import { boundsOf, type Rect } from '../../../desktop/geometry.js';
import type { TopLevel } from '../../../desktop/windows.js';
import type { Kind } from '../bus/vocabulary.js';
import { isOnScreen } from '../layout/place-child.js';
import { place } from '../layout/placement.js';
import type { Accessible, DescribedNode, PlacedNode, Toolkit } from '../model.js';
import { once } from '../once.js';
import { isVirtual } from '../tree/tables.js';
import { atk } from './atk.js';

const menuItems = new Set<Kind>(['menu', 'menuItem', 'checkMenuItem', 'radioMenuItem', 'separator']);
const menuPadding = 16;
const openMenus = new WeakMap<Accessible, Promise<boolean>>();
const offScreen: Rect = { x: -(2 ** 31), y: -(2 ** 31), w: 1, h: 1 };

export const gtk2: Toolkit = {
  ...atk,

  /** For a cell of a hidden tree view, GAIL passes GDK a window that does not exist, which can crash the program. */
  extents: async (widget) =>
    menuItems.has(await widget.kind()) || (await isShowing(widget)) ? widget.reportedExtents() : offScreen,

  /** SHOWING does not tell whether a menu is open. */
  visibility: (flags, { kind }) => ({
    visible: flags.has('visible'),
    showing: flags.has('showing') || kind === 'menu',
  }),
  isDrawn: (_, parent) => (parent?.kind === 'menu' ? once(openMenus, parent.object, () => isOpen(parent)) : undefined),

  isLeaf(described) {
    const { kind, flags, scope } = described;
    if (isVirtual(described) && !flags.has('showing')) return true;
    return (kind === 'menu' && scope.popups.length === 0) || atk.isLeaf(described);
  },

  /** The item that opens a menu is the menu, and lacks SELECTABLE. */
  role: (placed) => (placed.kind === 'menu' && holdsMenuItems(placed.parent) ? 'menuitem' : atk.role(placed)),

  /** GIMP's sliders are long spin buttons, with a label drawn before the number. */
  paintedParts: ({ role, shown }) =>
    role === 'spinbutton' && shown && shown.w > 7 * shown.h ? [{ ...shown, w: shown.w - 3 * shown.h }] : [],

  /** Component.ScrollTo came after it. */
  requestScroll: async () => false,
};

/** The items of a closed menu keep their last position, so one of the pop-ups has to be just there. */
async function isOpen({ object, inner }: DescribedNode): Promise<boolean> {
  const all = await Promise.all((await object.children()).map((item) => item.extents()));
  if (!all.some(isOnScreen)) return false;
  const items = place(boundsOf(all.filter(isOnScreen)), inner.placement);
  const near = (a: number, b: number): boolean => Math.abs(a - b) <= menuPadding;
  const holdsItems = ({ rect }: TopLevel): boolean =>
    near(rect.x, items.x) &&
    near(rect.w, items.w) &&
    (items.h > rect.h || (near(rect.y, items.y) && near(rect.h, items.h)));
  return inner.popups.some(holdsItems);
}

/** A cell keeps SHOWING when its tree view loses it. */
async function isShowing(widget: Accessible): Promise<boolean> {
  if (!(await widget.flags()).has('showing')) return false;
  const parent = (await widget.kind()) === 'tableCell' && (await widget.parent());
  return parent === false || (parent !== undefined && isShowing(parent));
}

function holdsMenuItems(parent: PlacedNode | undefined): boolean {
  return parent?.kind === 'menuBar' || parent?.kind === 'menu';
}
