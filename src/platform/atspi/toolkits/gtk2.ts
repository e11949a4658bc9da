// GTK 2, through its GAIL module.
import type { Rect } from '../../../desktop/geometry.js';
import type { Kind } from '../bus/vocabulary.js';
import { isOnScreen } from '../layout/place-child.js';
import type { Accessible, PlacedNode, Toolkit } from '../model.js';
import { isVirtual } from '../tree/tables.js';
import { atk } from './atk.js';

const menuItems = new Set<Kind>(['menu', 'menuItem', 'checkMenuItem', 'radioMenuItem', 'separator']);
const offScreen: Rect = { x: -(2 ** 31), y: -(2 ** 31), w: 1, h: 1 };

export const gtk2: Toolkit = {
  ...atk,

  /** For a cell of a hidden tree view, GAIL passes GDK a window that does not exist, which can crash the program. */
  extents: async (widget) =>
    menuItems.has(await widget.kind()) || (await isShowing(widget)) ? widget.reportedExtents() : offScreen,

  /** The items of an open menu may lack SHOWING. Those of a closed one have no position. */
  visibility: (flags, { kind }) => ({
    visible: flags.has('visible'),
    showing: flags.has('showing') || kind === 'menu',
  }),
  isDrawn: async (widget, parent) => (parent?.kind === 'menu' ? isOnScreen(await widget.extents()) : undefined),

  isLeaf(described) {
    const { kind, flags, scope } = described;
    if (isVirtual(described) && !flags.has('showing')) return true;
    return (kind === 'menu' && scope.popups.length === 0) || atk.isLeaf(described);
  },

  /** The item that opens a menu is the menu, and lacks SELECTABLE. */
  role: (placed) => (placed.kind === 'menu' && holdsMenuItems(placed.parent) ? 'menuitem' : atk.role(placed)),

  /** Component.ScrollTo came after it. */
  requestScroll: async () => false,
};

/** A cell keeps SHOWING when its tree view loses it. */
async function isShowing(widget: Accessible): Promise<boolean> {
  if (!(await widget.flags()).has('showing')) return false;
  const parent = (await widget.kind()) === 'tableCell' && (await widget.parent());
  return parent === false || (parent !== undefined && isShowing(parent));
}

function holdsMenuItems(parent: PlacedNode | undefined): boolean {
  return parent?.kind === 'menuBar' || parent?.kind === 'menu';
}
