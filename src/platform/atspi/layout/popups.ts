// On Wayland a program knows the size of its menus, but only roughly where they are.
import { boundsOf, centerOf, isEmpty, type Rect } from '../../../desktop/geometry.js';
import type { TopLevel } from '../../../desktop/windows.js';
import type { Host } from '../host.js';
import type { Accessible, DescribedNode, Frame, Scope } from '../model.js';
import { anchored, least, place } from './placement.js';

/** The most that padding and borders add to a pop-up's content. */
const slack = 40;

/** The scope for `content` in the middle of the pop-up that fits it. `undefined` if none does: its place is then unknown. */
export async function inPopup(scope: Scope, content: Rect): Promise<Scope | undefined> {
  const { window, placement, popups, host } = scope;
  const believed = place(content, placement);
  if (window.kind === 'popup' && Math.abs(believed.x - window.rect.x) < slack / 2) return scope;
  const fits = (more: number): boolean => more >= -4 && more <= slack * placement.scale;
  const fitting = popups.filter(
    ({ hwnd, rect }) => hwnd !== window.hwnd && fits(rect.w - believed.w) && fits(rect.h - believed.h),
  );
  const cost = ({ rect }: TopLevel): number =>
    10 * (rect.w + rect.h) + Math.abs(rect.x - believed.x) + Math.abs(rect.y - believed.y);
  const popup = least(fitting, cost) ?? (await host.findPopup?.(window, believed));
  if (!popup) return undefined;
  const centred = anchored(centerOf(content), centerOf(popup.rect), placement.scale);
  return { ...scope, window: popup, popups: [...new Set([popup, ...popups])], clip: popup.rect, placement: centred };
}

/** What an open menu holds. In GTK 3, the items hang directly under the item that opened them. */
export async function menuExtents(parent: DescribedNode, extents: Rect): Promise<Rect> {
  return parent.kind === 'menu' ? boundsOf([extents, ...(await shownParts(parent.object))]) : extents;
}

/** The extents of the children that are showing. */
export async function shownParts(object: Accessible): Promise<Rect[]> {
  const parts = await Promise.all((await object.children()).map((child) => child.basics()));
  return parts.filter(({ flags, extents }) => flags.has('showing') && !isEmpty(extents)).map(({ extents }) => extents);
}

/** Has the host look for the pop-ups that are frames of their own, as context menus are. Says whether it found any. */
export async function findPopupFrames(objects: Accessible[], frames: Frame[], host: Host): Promise<boolean> {
  const listed = frames.filter(({ window }) => window.kind !== 'popup' && !window.minimized);
  const owner = listed.find(({ window }) => window.active) ?? listed[0];
  if (!host.findPopup || !owner) return false;
  const found = objects.map(async (object) => {
    if (frames.some((frame) => frame.object === object)) return false;
    const [{ flags, extents }, name] = await Promise.all([object.basics(), object.name()]);
    if (name !== '' || !flags.has('showing') || isEmpty(extents)) return false;
    const content = (await object.toolkit.withoutShadow?.(object, true)) ?? extents;
    return host.findPopup!(owner.window, place(content, owner.placement));
  });
  return (await Promise.all(found)).some(Boolean);
}
