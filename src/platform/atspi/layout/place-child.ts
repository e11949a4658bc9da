import { centerOf, contains, intersection, isEmpty, sameRect, type Rect } from '../../../desktop/geometry.js';
import type { TopLevel } from '../../../desktop/windows.js';
import type { Kind } from '../bus/vocabulary.js';
import type { Host } from '../host.js';
import type { Accessible, Basics, DescribedNode, Frame, PlacedNode, Scope } from '../model.js';
import { isVirtual } from '../tree/tables.js';
import { least, misfit, place } from './placement.js';
import { inPopup, menuExtents } from './popups.js';

/** What may have a pop-up for its child. */
export const openers = new Set<Kind>(['comboBox', 'menu', 'menuItem', 'pushButton', 'toggleButton']);
const popupContents = new Set<Kind>([
  'menu',
  'popupMenu',
  'list',
  'menuItem',
  'checkMenuItem',
  'radioMenuItem',
  'separator',
]);
const sections = new Set<Kind>(['section', 'landmark', 'panel', 'form', 'other']);
const maxSections = 200;
const leastTitleHeight = 12;
const characterWidth = 8;
/** What ATK gives for the position of whatever is not on screen. */
const nowhere = -(2 ** 30);

export async function placeFrame(
  { object, window, placement }: Frame,
  popups: TopLevel[],
  host: Host,
): Promise<PlacedNode> {
  const basics = await object.basics();
  const scope = { host, popups, window, placement, clip: window.rect, web: false };
  return { ...basics, object, scope, rect: window.rect, shown: window.rect, offscreen: false };
}

/** Where a child is. `undefined` if it is hidden, or scrolled out of view while `offscreen` is not wanted. */
export async function placeChild(
  parent: DescribedNode,
  object: Accessible,
  offscreen: boolean,
): Promise<PlacedNode | undefined> {
  const flags = await object.flags();
  const { visible, showing } = object.toolkit.visibility?.(flags, parent) ?? {
    visible: flags.has('visible'),
    showing: flags.has('showing'),
  };
  if (!visible || flags.has('defunct')) return undefined;
  if (parent.kind === 'scrollPane' && (await object.kind()) === 'viewport') {
    // A viewport fills its pane. Its own extents may be offset by its scroll position, as in GTK 3.
    return { ...parent, object, parent, kind: 'viewport', flags, scope: parent.inner };
  }
  if (!showing && !(offscreen ? mayScroll(parent) : await mayHoldFixed(parent, object))) return undefined;
  const basics = await object.basics();
  if (await isHidden(parent, object, basics)) return undefined;
  const scope = await scopeOf(parent, object, basics);
  if (!scope) return undefined;
  const title = scope.web ? undefined : await titleOfExpander(object, basics);
  const rect = rectOf(parent, title?.extents ?? basics.extents, scope);
  const shown = showing && scope.clip ? intersection(rect, scope.clip) : undefined;
  const outOfView = !shown && (!showing || !scope.clip || !isEmpty(rect));
  if (outOfView && !offscreen && !scope.web) return undefined;
  return { ...basics, object, parent, scope, rect, shown, offscreen: outOfView, expander: title?.open };
}

/** An expander is a button whose extents take in its content, which is its last child, and the room beside its title. */
async function titleOfExpander(
  object: Accessible,
  { kind, flags, extents }: Basics,
): Promise<{ extents: Rect; open: boolean } | undefined> {
  if ((kind !== 'toggleButton' && kind !== 'pushButton') || !flags.has('expandable') || flags.has('hasPopup'))
    return undefined;
  const content = flags.has('expanded') ? await (await object.children()).at(-1)?.extents() : undefined;
  const above = content && contains(extents, centerOf(content)) ? content.y - extents.y : 0;
  const open = above >= leastTitleHeight;
  const h = open ? above : extents.h;
  // Only the arrow and the label take a click, and neither is an object of its own.
  const w =
    kind === 'toggleButton' ? Math.min(extents.w, h + characterWidth * (await object.name()).length) : extents.w;
  return { extents: { ...extents, w, h }, open };
}

/** A part of a page that is scrolled away can hold a banner or a dialog that stays in view. */
async function mayHoldFixed(parent: DescribedNode, object: Accessible): Promise<boolean> {
  if (!parent.inner.web || (await parent.object.childCount()) > maxSections) return false;
  return sections.has(await object.kind());
}

/** SHOWING is missing both from what is scrolled away and from what is on another tab or in a closed menu. */
function mayScroll(parent: DescribedNode): boolean {
  const { inner, kind, rect, shown, object } = parent;
  if (inner.web) return true;
  const special = object.toolkit.mayScroll?.(parent);
  if (special !== undefined) return special;
  if (kind === 'pageTab' || kind === 'menu' || kind === 'comboBox') return false;
  return !shown || !sameRect(rect, shown) || isVirtual(parent);
}

export function isOnScreen(extents: Rect): boolean {
  return extents.x > nowhere;
}

function rectOf({ rect, inner }: DescribedNode, extents: Rect, scope: Scope): Rect {
  // A page's open drop-down fills its pop-up, but may report the extents of its combobox.
  if (scope.web && scope.window !== inner.window) return scope.window.rect;
  if (isOnScreen(extents)) return place(extents, scope.placement);
  // It has no position while out of view, so it is put just below the visible area.
  return { ...place(extents, scope.placement), x: rect.x, y: inner.clip ? inner.clip.y + inner.clip.h : rect.y };
}

async function isHidden(parent: DescribedNode, object: Accessible, { kind, extents }: Basics): Promise<boolean> {
  const drawn = await object.toolkit.isDrawn?.(object, parent);
  if (drawn !== undefined) return !drawn;
  // A closed drop-down or a hidden menu bar may keep VISIBLE, with no size.
  return (parent.kind === 'comboBox' || kind === 'menuBar') && isEmpty(extents);
}

async function scopeOf(parent: DescribedNode, object: Accessible, basics: Basics): Promise<Scope | undefined> {
  const { kind, extents } = basics;
  const scope = parent.inner;
  if (kind === 'documentWeb' && !scope.web)
    return {
      ...scope,
      web: true,
      placement: (await object.toolkit.pagePlacement?.(extents, scope)) ?? scope.placement,
    };
  const special = await object.toolkit.childScope?.(parent, object, basics);
  if (special) return special === 'hidden' ? undefined : special;
  if (kind === 'tableCell' && !scope.web && isVirtual(parent)) return underHeaders(parent);
  const opens = popupContents.has(kind) && openers.has(parent.kind) && (!scope.web || parent.kind === 'comboBox');
  if (!opens) return ownPopup(parent, place(extents, scope.placement)) ?? scope;
  if (scope.host.relative && !scope.web) return inPopup(scope, await menuExtents(parent, extents));
  const rect = place(extents, scope.placement);
  const popup = scope.web
    ? scope.popups[0]
    : least(
        scope.popups.filter((one) => intersection(one.rect, rect)),
        (one) => overhang(rect, one.rect),
      );
  if (popup) return { ...scope, window: popup, clip: popup.rect };
  // The far end of a long menu lies beyond its pop-up.
  return scope.window.kind === 'popup' ? scope : { ...scope, clip: rect };
}

/** A panel of any role may be shown in a pop-up, which it then fills. Under a frame, it may leave room for a shadow. */
function ownPopup({ inner, parent }: DescribedNode, rect: Rect): Scope | undefined {
  const fills = ({ rect: whole }: TopLevel): boolean =>
    parent
      ? misfit(rect, whole) <= 4
      : sameRect(intersection(rect, whole) ?? whole, rect) && rect.w * rect.h > 0.6 * whole.w * whole.h;
  const popup = inner.web || inner.window.kind === 'popup' ? undefined : inner.popups.find(fills);
  return popup && { ...inner, window: popup, clip: popup.rect };
}

/** A row that is half scrolled away slides under the column headers. */
async function underHeaders({ inner, object }: DescribedNode): Promise<Scope> {
  const header = await object.firstHeader();
  if (!header || !inner.clip || !(await header.flags()).has('showing')) return inner;
  const { y, h } = place(await header.extents(), inner.placement);
  return { ...inner, clip: intersection(inner.clip, { ...inner.clip, y: Math.max(y + h, inner.clip.y) }) };
}

function overhang(rect: Rect, popup: Rect): number {
  return Math.abs(rect.x - popup.x) + Math.abs(rect.w - popup.w);
}
