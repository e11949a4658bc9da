import { centerOf, type Rect } from '../../../../desktop/geometry.js';
import type { Kind } from '../../bus/vocabulary.js';
import { openers } from '../../layout/place-child.js';
import { anchored, least, place, type Placement } from '../../layout/placement.js';
import { inPopup } from '../../layout/popups.js';
import type { Accessible, Basics, DescribedNode, Scope } from '../../model.js';
import { isPopover, misplacesWidgets } from './bounds.js';

/** The roles that a popover may have. */
const popovers = new Set<Kind>(['filler', 'menu', 'panel', 'grouping', 'listBox', 'dialog']);
const maxArrow = 16;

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
  const { scale } = scope.placement;
  const isWholeSurface = misplacesWidgets(minor) ? popup.rect.w >= w - 2 : !scope.host.relative;
  const placement = isWholeSurface
    ? anchored(misplacesWidgets(minor) ? extents : parent.extents, popup.rect, scale)
    : besideArrow(await content.extents(), popup.rect, parent.rect, scale);
  return { ...scope, window: popup, clip: popup.rect, placement };
}

/** On Wayland a pop-up's rect leaves out its shadow. It holds the content, and an arrow on the side of its opener. */
function besideArrow(content: Rect, popup: Rect, opener: Rect, scale: number): Placement {
  const [middle, from] = [centerOf(popup), centerOf(opener)];
  const higher = popup.h - content.h * scale - (popup.w - content.w * scale);
  const shift = Math.min(Math.abs(higher), maxArrow * scale) / 2;
  const axis = higher > 0 ? 'y' : 'x';
  return anchored(
    centerOf(content),
    { ...middle, [axis]: middle[axis] + Math.sign(middle[axis] - from[axis]) * shift },
    scale,
  );
}
