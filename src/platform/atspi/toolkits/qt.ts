// Qt 5 and 6.
import { utf16Offsets } from '../content/text.js';
import { anchored, widthRatio } from '../layout/placement.js';
import type { Accessible, Toolkit } from '../model.js';
import { isVirtual } from '../tree/tables.js';

export const qt: Toolkit = {
  /** Qt scales about the corner of each screen, by any factor. */
  placement: (extents, window) => anchored(extents, window.rect, widthRatio(extents, window)),

  /** The placement is made to fit, so only its distance from an unscaled one tells two windows apart. */
  pairingCost: ({ placement }, host) =>
    host.relative ? 0 : Math.min(50, Math.abs(placement.x) + Math.abs(placement.y)),

  /** Qt may leave MODAL off a message box. */
  isModal: ({ kind, flags }) => flags.has('modal') || kind === 'alert',

  clips: () => true,

  /** A cell that is scrolled away lacks VISIBLE too. */
  visibility: (flags, parent) => ({
    visible: flags.has('visible') || ((isVirtual(parent) || parent.kind === 'list') && flags.has('selectable')),
    showing: flags.has('showing'),
  }),

  choice: (combobox) => combobox.name(),

  offsets: utf16Offsets,

  /** Its replies are empty. */
  accepted: () => true,

  isVirtual: ({ kind }) => kind === 'tree' || undefined,

  /** As in its file dialog, where a list shows a model of several columns. */
  listsWrongChildren: async (list) => ((await list.property<number>('Table', 'NColumns')) ?? 1) > 1,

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

async function onlyChild(object: Accessible): Promise<Accessible[]> {
  return (await object.childCount()) === 1 ? object.children() : [];
}
