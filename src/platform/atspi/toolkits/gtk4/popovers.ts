import type { Kind } from '../../bus/vocabulary.js';
import { openers } from '../../layout/place-child.js';
import { anchored, least, place } from '../../layout/placement.js';
import { inPopup } from '../../layout/popups.js';
import type { Accessible, Basics, DescribedNode, Scope } from '../../model.js';
import { isPopover, misplacesWidgets } from './bounds.js';

/** The roles that a popover may have. */
const popovers = new Set<Kind>(['filler', 'menu', 'panel', 'grouping', 'listBox', 'dialog']);

/** GTK 4 may report a popover as if its surface began at the corner of the widget that it belongs to. */
export async function popoverScope(
  parent: DescribedNode,
  object: Accessible,
  { kind, extents }: Basics,
  minor: number,
): Promise<Scope | 'hidden'> {
  const scope = parent.inner;
  const suspect = scope.popups.length > 0 || !!scope.host.findPopup || kind === 'menu' || openers.has(parent.kind);
  if (!popovers.has(kind) || !suspect || !(await isPopover(object))) return scope;
  const [content] = await object.children();
  if (!content) return 'hidden';
  if (scope.host.findPopup) return (await inPopup(scope, await content.extents())) ?? 'hidden';
  const { w, h } = place(extents, scope.placement);
  const popup = least(scope.popups, ({ rect }) => Math.abs(rect.w - w) + Math.abs(rect.h - h));
  // It is not on the screen yet.
  if (!popup) return 'hidden';
  const origin = misplacesWidgets(minor) ? extents : parent.extents;
  return { ...scope, window: popup, clip: popup.rect, placement: anchored(origin, popup.rect, scope.placement.scale) };
}
