// LibreOffice draws its own widgets (VCL) inside a GTK 3 window, and puts GTK widgets inside those again.
import { maxValueLength } from '../content/names.js';
import { textOf } from '../content/text.js';
import { anchored } from '../layout/placement.js';
import type { Scope, Toolkit } from '../model.js';
import { atk } from './atk.js';

function isInVcl({ outerPlacement }: Scope): boolean {
  return outerPlacement !== undefined;
}

export const libreOffice: Toolkit = {
  ...atk,

  async childScope(parent, child, { kind, extents }) {
    const scope = parent.inner;
    // VCL leaves the GTK menu bar above its widgets out of their position.
    if (kind === 'rootPane' && parent.parent && extents.w === parent.extents.w && extents.h === parent.extents.h) {
      return {
        ...scope,
        outerPlacement: scope.placement,
        placement: anchored(extents, parent.rect, scope.placement.scale),
      };
    }
    if (scope.outerPlacement && kind === 'panel' && (await child.attributes()).toolkit === 'gtk') {
      return { ...scope, outerPlacement: undefined, placement: scope.outerPlacement };
    }
    // Its tables have no headers that rows slide under.
    return isInVcl(scope) && kind === 'tableCell' ? scope : undefined;
  },

  async nameAndValue(placed, role) {
    const { object, scope } = placed;
    if (role !== 'text' || !isInVcl(scope)) return atk.nameAndValue(placed, role);
    return { name: (await object.name()) || (await textOf(object, maxValueLength)).trim() };
  },

  states: (placed, role) => (isInVcl(placed.scope) ? [] : atk.states(placed, role)),

  sharesFocus: ({ scope }) => isInVcl(scope),
};
