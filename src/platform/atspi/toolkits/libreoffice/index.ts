// LibreOffice draws its own widgets (VCL) inside a GTK 3 window, and puts GTK widgets inside those again. Its dialogs are
// GTK's, with VCL widgets in drawing areas.
import type { Point } from '../../../../desktop/geometry.js';
import { coordinateTypes } from '../../bus/vocabulary.js';
import { maxValueLength, nameAndText } from '../../content/names.js';
import { textOf } from '../../content/text.js';
import { anchored } from '../../layout/placement.js';
import type { Accessible, PlacedNode, Scope, Toolkit } from '../../model.js';
import { once } from '../../once.js';
import { isSpreadsheet } from '../../tree/tables.js';
import { gtk3 } from '../gtk3.js';
import { DropDowns } from './drop-downs.js';

const plainNumber = /^-?\d[\d.,]*(E[-+]?\d+)?%?$/;

function isInVcl({ outerPlacement }: Scope): boolean {
  return outerPlacement !== undefined;
}

export function libreOffice(): Toolkit {
  const dropDowns = new DropDowns();

  return {
    ...gtk3,

    async childScope(parent, child, { kind, extents }) {
      const scope = parent.inner;
      const { scale } = scope.placement;
      // VCL leaves the GTK menu bar above its widgets out of their position.
      if (kind === 'rootPane' && parent.parent && extents.w === parent.extents.w && extents.h === parent.extents.h)
        return { ...scope, outerPlacement: scope.placement, placement: anchored(extents, parent.rect, scale) };
      if (scope.outerPlacement && kind === 'panel' && (await child.attributes()).toolkit === 'gtk')
        return { ...scope, outerPlacement: undefined, placement: scope.outerPlacement };
      // Its tables have no headers that rows slide under.
      if (isInVcl(scope)) return kind === 'tableCell' ? scope : undefined;
      if (!(await isDrawnByVcl(parent))) return undefined;
      // Such items may give their place in the drawing area as their place on the screen. Window coordinates are right.
      const [own, area] = await Promise.all([child, parent.object].map(placeInWindow));
      const at = { x: parent.rect.x + (own!.x - area!.x) * scale, y: parent.rect.y + (own!.y - area!.y) * scale };
      return { ...scope, placement: anchored(extents, at, scale) };
    },

    isRectUncertain: ({ parent, scope, flags }) =>
      !isInVcl(scope) && flags.has('selectable') && parent?.kind === 'list',

    /** A VCL widget that fills a GTK viewport, such as the formula bar, may lack SHOWING. */
    visibility: (flags, parent) => ({
      visible: flags.has('visible'),
      showing: flags.has('showing') || (parent.kind === 'viewport' && !!parent.shown),
    }),

    async role(placed) {
      const { kind, parent, scope } = placed;
      if (kind === 'text' && parent?.kind === 'table') return 'cell';
      return (isInVcl(scope) ? undefined : await dropDowns.role(placed)) ?? gtk3.role(placed);
    },

    async nameAndValue(placed, role) {
      const { object, scope, parent } = placed;
      if (!isInVcl(scope)) return (await dropDowns.nameAndValue(placed, role)) ?? gtk3.nameAndValue(placed, role);
      if (role === 'text' || role === 'heading')
        return { name: (await object.name()) || (await textOf(object, maxValueLength)).trim() };
      if (role !== 'cell') return gtk3.nameAndValue(placed, role);
      if (!(await isSpreadsheet(parent!))) return { name: await object.name(), value: await textInside(object) };
      // Calc gives a number as it is edited, not as it is shown.
      const cell = await nameAndText(object);
      return { ...cell, valueInPixels: plainNumber.test(cell.value!) };
    },

    async states(placed, node) {
      if (node.role === 'combobox') return node.states.map((state) => (state === 'checked' ? 'expanded' : state));
      return isInVcl(placed.scope) ? undefined : gtk3.states(placed, node);
    },

    exposesOnlyView: ({ kind }) => (kind === 'documentText' ? 'text' : undefined),

    sharesFocus: ({ scope }) => isInVcl(scope),
  };
}

const drawnByVcl = new WeakMap<Accessible, Promise<boolean>>();

async function isDrawnByVcl({ object, flags }: PlacedNode): Promise<boolean> {
  return (
    flags.has('managesDescendants') &&
    once(drawnByVcl, object, async () => (await object.attributes()).toolkit !== 'gtk')
  );
}

async function placeInWindow(object: Accessible): Promise<Point> {
  const [x = 0, y = 0] = (await object.ask<number[]>('Component', 'GetExtents', 'u', coordinateTypes.window)) ?? [];
  return { x, y };
}

/** A cell of a text document is named by its address, and holds paragraphs and tables. */
async function textInside(object: Accessible): Promise<string> {
  const children = await object.children();
  if (children.length === 0) return textOf(object, maxValueLength);
  return (await Promise.all(children.map(textInside))).join('\n');
}
