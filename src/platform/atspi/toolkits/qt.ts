// Qt 5 and 6.
import { intersection, isEmpty, sameRect, type Rect } from '../../../desktop/geometry.js';
import type { Address } from '../bus/program.js';
import type { RefParts } from '../bus/refs.js';
import { utf16Offsets } from '../content/text.js';
import { anchored, least, widthRatio } from '../layout/placement.js';
import type { Accessible, DescribedNode, PlacedNode, Toolkit } from '../model.js';
import { indexOf, isVirtual } from '../tree/tables.js';

const maxNamesakes = 20;
const maxShown = 40;

export function qt(): Toolkit {
  const rows = new TreeRows();
  let lastShown: string[] = [];
  let listening: Promise<void> | undefined;

  return {
    /** A context menu, and a button's menu, is nobody's child. Only the event of its showing names it. */
    async unlistedFrames({ reading, program }) {
      await (listening ??= reading.bus.onShown(
        program,
        (path) => (lastShown = [...new Set([path, ...lastShown])].slice(0, maxShown)),
      ));
      const shown = lastShown.map((path) => reading.object([program.name, path]));
      const kinds = await Promise.all(shown.map((object) => object.kind()));
      return shown.filter((_, index) => kinds[index] === 'popupMenu');
    },

    /** Qt scales about the corner of each screen, by any factor. */
    placement: (extents, window) => anchored(extents, window.rect, widthRatio(extents, window)),

    /** The placement is made to fit, so only its distance from an unscaled one tells two windows apart. */
    pairingCost: ({ placement }, host) =>
      host.relative ? 0 : Math.min(50, Math.abs(placement.x) + Math.abs(placement.y)),

    /** Qt may leave MODAL off a message box. */
    isModal: ({ kind, flags }) => flags.has('modal') || kind === 'alert',

    /** Qt Quick's dialogs, and a QDialog without a window of its own, float above the content. */
    blocks: (dialog, behind) => dialog.kind === 'dialog' && intersection(dialog.rect, behind.rect) !== undefined,

    clips: () => true,

    /** A dock on a tab that is not chosen is moved out of its window, and keeps SHOWING. */
    async isDrawn(object, parent) {
      if (parent?.kind !== 'frame' || (await object.kind()) !== 'frame') return undefined;
      return intersection(await object.extents(), parent.extents) !== undefined;
    },

    async role({ kind, object, parent }) {
      if ((kind !== 'filler' && kind !== 'frame') || (await object.name()) === '') return undefined;
      // A dock, whose title is its name.
      if (kind === 'frame') return parent?.kind === 'frame' ? 'group' : undefined;
      // A widget that draws its text itself.
      return (await object.childCount()) === 0 ? 'text' : undefined;
    },

    lastingRef: (placed) => (placed.parent?.kind === 'tree' ? rows.firstFor(placed) : undefined),

    /** A cell that is scrolled away lacks VISIBLE too. */
    visibility: (flags, parent) => ({
      visible: flags.has('visible') || ((isVirtual(parent) || parent.kind === 'list') && flags.has('selectable')),
      showing: flags.has('showing'),
    }),

    /** Every cell of a row that has children is marked expandable, and only the first as expanded. */
    states: (_, { cell, states }) => (cell?.column ? states.filter((state) => state !== 'collapsed') : states),

    choice: (combobox) => combobox.name(),

    /** An action's item dies with the first menu that showed it, so a menu that is built anew lacks it. */
    mayLackChildren: ({ kind }) => kind === 'popupMenu',

    paintedParts: tallRows,

    offsets: utf16Offsets,

    /** Its replies are empty. */
    accepted: () => true,

    isVirtual: ({ kind }) => kind === 'tree' || undefined,

    /** As in its file dialog, where a list shows a model of several columns. */
    listsWrongChildren: async (list) =>
      (await list.kind()) === 'list' && ((await list.property<number>('Table', 'NColumns')) ?? 1) > 1,

    stopsSearch: ({ kind }) => kind === 'table' || kind === 'tree',

    sharesFocus: () => true,

    /** Component.ScrollTo is not implemented. */
    requestScroll: async () => false,

    /** A scroll area may be a plain filler. After its viewport come its bars, each in a container. */
    async scrollBarCandidates({ object, kind }) {
      if (kind !== 'scrollPane' && kind !== 'filler') return [];
      return (await Promise.all((await object.children()).slice(1).map(onlyChild))).flat();
    },
  };
}

/** A delegate draws a section's heading, or a second line, by making the row taller than its name needs. */
function tallRows({ kind }: DescribedNode, rows: DescribedNode[]): Rect[] {
  const lowest = kind === 'list' && least(rows, ({ rect }) => rect.h)?.rect;
  if (!lowest) return [];
  return rows.flatMap(({ rect, shown, node }) => {
    const isOneLine = !!node && !node.name.includes('\n') && (node.name.length * lowest.h) / 3 < rect.w;
    return shown && isOneLine && rect.x === lowest.x && rect.h > 1.6 * lowest.h ? [shown] : [];
  });
}

/** A tree makes a new object for a cell or a header each time that it is asked. The old ones stay, and follow their rows. */
class TreeRows {
  private readonly byPlace = new Map<string, Address>();
  private readonly byName = new Map<string, Address[]>();

  /** The object that this cell had when it was first read. */
  async firstFor({ object, parent, extents, kind }: PlacedNode): Promise<RefParts> {
    const [name, index] = await Promise.all([object.name(), indexOf(object)]);
    const [place, key] = [`${parent!.object.path} ${kind} ${index}`, `${parent!.object.path} ${name}`];
    const namesakes = this.byName.get(key) ?? [];
    const isSame = async (other: Accessible): Promise<boolean> =>
      other === object || (!isEmpty(extents) && sameRect(await other.extents(), extents));
    for (const other of object.reading.all(
      [...new Set([this.byPlace.get(place), ...namesakes])].filter((one) => !!one),
    )) {
      if (!(await isSame(other))) continue;
      this.byPlace.set(place, other.address);
      return { address: other.address };
    }
    this.byPlace.set(place, object.address);
    this.byName.set(key, [object.address, ...namesakes].slice(0, maxNamesakes));
    return { address: object.address };
  }
}

async function onlyChild(object: Accessible): Promise<Accessible[]> {
  return (await object.childCount()) === 1 ? object.children() : [];
}
