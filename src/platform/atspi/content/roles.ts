import type { Role } from '../../../desktop/elements.js';
import { usualRole } from '../bus/vocabulary.js';
import type { PlacedNode } from '../model.js';

/** The role that the same control has in every toolkit. */
export async function roleOf(placed: PlacedNode): Promise<Role> {
  const { kind, object, scope, parent, flags } = placed;
  const usual = usualRole(kind);
  if (!parent) {
    if (scope.window.kind === 'popup') return usual === 'window' || usual === 'dialog' ? 'generic' : usual;
    return scope.window.kind === 'dialog' ||
      (kind !== 'frame' && kind !== 'window' && kind !== 'filler' && kind !== 'panel')
      ? 'dialog'
      : 'window';
  }
  if (scope.choices && (usual === 'menu' || usual === 'list')) return 'listbox';
  if (scope.choices && (usual === 'menuitem' || usual === 'listitem')) return 'option';
  if (kind === 'listItem' && scope.web && parent.kind === 'listBox') return 'option';
  const special = await object.toolkit.role?.(placed);
  if (special) return special;
  // Below the top of a window, a frame is a box with a border.
  if (kind === 'frame') return 'generic';
  if (kind === 'icon' && flags.has('selectable')) return 'listitem';
  // AT-SPI got a role for a switch only in 2025.
  if (kind === 'toggleButton' && scope.web && (await object.attributes())['xml-roles'] === 'switch') return 'switch';
  return usual;
}
