import { centerOf, intersection, isEmpty, sameRect } from '../../../../desktop/geometry.js';
import { coordinateTypes } from '../../bus/vocabulary.js';
import { contentOf, fieldIn } from '../../content/names.js';
import { fitInside, widthRatio } from '../../layout/placement.js';
import type { Accessible, Toolkit } from '../../model.js';
import { once } from '../../once.js';
import { isPopover, misplacesWidgets, paintedExtents } from './bounds.js';
import { drawsMask, labelText, mayQuoteSecret, plainName } from './names.js';
import { popoverScope } from './popovers.js';
import { missingRows } from './rows.js';

const drawn = new WeakMap<Accessible, Promise<boolean>>();

/** `minor` is 18 for GTK 4.18. */
export function gtk4(minor: number): Toolkit {
  const isDrawn = (widget: Accessible): Promise<boolean> => once(drawn, widget, () => askDrawn(widget, minor));

  return {
    coordinates: 'window',
    placement: (extents, window) =>
      fitInside(window.rect, extents, Math.max(1, Math.round(widthRatio(extents, window)))),

    /** A pop-up is never a frame of its own. */
    pairingCost: ({ window }) => (window.kind === 'popup' ? Infinity : 0),

    extents: (widget) => (misplacesWidgets(minor) ? paintedExtents(widget, minor) : widget.reportedExtents()),
    isRectUncertain: ({ scope }) => misplacesWidgets(minor) && scope.window.kind === 'popup',

    /** libadwaita's dialogs lack MODAL, and span the content that they dim. */
    blocks: (dialog, behind) => sameRect(intersection(dialog.rect, behind.rect) ?? dialog.rect, behind.rect),

    childScope: (parent, child, basics) => popoverScope(parent, child, basics, minor),

    /** SHOWING is not set. */
    visibility: (flags) => ({ visible: flags.has('visible'), showing: true }),
    isDrawn,
    paintedParts: missingRows,

    /** These two have no role number, only a role name. */
    async role({ kind, object, parent }) {
      const roleName = (): Promise<unknown> => object.ask('Accessible', 'GetRoleName');
      if (kind === 'filler' && parent?.kind === 'tableRow' && (await roleName()) === 'column header')
        return 'columnheader';
      return kind === 'checkBox' && (await roleName()) === 'switch' ? 'switch' : undefined;
    },

    name: (widget, reported) => plainName(widget, reported, minor),

    async nameAndValue({ object, scope }, role) {
      // Every tab is called "Tab".
      if (role === 'tab') return { name: (await contentOf(object)) || (await object.name()) };
      if (!role.startsWith('menuitem') || scope.web) return undefined;
      return { name: (await object.name()) || (await contentOf(object)) || (await labelText(object)) };
    },

    partOfName: async (widget) => ((await isPopover(widget)) ? '' : undefined),
    tooltip: async (widget) => ((await mayQuoteSecret(widget, minor)) ? '' : undefined),

    /** A drop-down shows its choice in its button. */
    async choice(combobox) {
      if ((await combobox.flags()).has('editable') || (await fieldIn(combobox))) return undefined;
      const [button] = await combobox.children();
      return button ? contentOf((await itemOfListIn(button)) ?? button) : '';
    },

    /** A drop-down and a menu button are built around a second button of the same size, which has the states. */
    async states({ object }, { role, states }) {
      const inner = role === 'combobox' || role === 'button' ? await (await object.children())[0]?.flags() : undefined;
      if (inner?.has('pressed')) states = [...states.filter((state) => state !== 'collapsed'), 'expanded'];
      // A menu button, not an expander.
      if (inner?.has('hasPopup')) states = states.filter((state) => state !== 'collapsed');
      return inner?.has('focused') ? [...states, 'focused'] : states;
    },

    isElement({ scope: { owner, choices, window }, flags }, role) {
      if (role === 'button' && (owner?.role === 'combobox' || owner?.role === 'button')) return false;
      // libadwaita's row shows its choice as a list of one item.
      if (choices && window.kind !== 'popup' && (role === 'listbox' || role === 'option')) return false;
      // A preview that fills a named cell.
      return role === 'textbox' && owner?.role === 'cell' && owner.name && flags.has('readOnly') ? false : undefined;
    },

    isMasked: drawsMask,

    async children(widget) {
      const children = await widget.reportedChildren();
      // `paintedExtents` is about to ask each for its parent.
      if (misplacesWidgets(minor)) for (const child of children) child.known.parent ??= Promise.resolve(widget);
      return children;
    },

    /** A field's context menu is its child. */
    isLeaf: ({ role, scope }) => (role === 'textbox' ? scope.popups.length === 0 : undefined),

    isVirtual: () => false,

    /** A list has children only for the rows near the view. */
    exposesOnlyView: ({ role, parent }) =>
      parent?.kind === 'scrollPane' && ['list', 'listbox', 'table', 'tree'].includes(role) ? 'rows' : undefined,

    /** It fills them with other data as it scrolls. */
    identifyingText: ({ object, kind }) => (kind === 'listItem' || kind === 'tableRow' ? contentOf(object) : undefined),

    prefetch: (widget) => Promise.all([isDrawn(widget), widget.name()]),

    /** A stack's page is the parent of its content, but no child of the stack. */
    isSkippedAncestor: isEmpty,

    /** Component.ScrollTo is not implemented. */
    requestScroll: async () => false,
    scrollBarHandle: async (bar) => (await bar.children())[0],
  };
}

async function itemOfListIn(widget: Accessible, depth = 2): Promise<Accessible | undefined> {
  const [kind, children] = await Promise.all([widget.kind(), widget.children()]);
  if (kind === 'list') return children[0];
  if (depth === 0 || (await isPopover(widget))) return undefined;
  return (await Promise.all(children.map((child) => itemOfListIn(child, depth - 1)))).find((item) => !!item);
}

/** The pages that a stack has hidden stay in the tree, with VISIBLE. */
async function askDrawn(widget: Accessible, minor: number): Promise<boolean> {
  const extents = await widget.reportedExtents();
  // In 4.12 a stack's page has no place of its own.
  if (isEmpty(extents)) return minor > 8 && !(await widget.offers('Component'));
  // These releases answer `Contains` wrongly, but leave a hidden page empty.
  if (misplacesWidgets(minor))
    return (await widget.children()).length > 0 || (await widget.ask('Accessible', 'GetRoleName')) !== 'tab panel';
  const { x, y } = centerOf(extents);
  return (await widget.ask('Component', 'Contains', 'iiu', x, y, coordinateTypes.window)) === true;
}
