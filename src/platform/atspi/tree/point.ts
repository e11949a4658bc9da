import type { UiNode } from '../../../desktop/elements.js';
import { contains, isEmpty, type Point } from '../../../desktop/geometry.js';
import { unplace } from '../layout/placement.js';
import type { Accessible, DescribedNode, PlacedNode } from '../model.js';
import { locate } from './locate.js';
import { flatten, mayHoldMenuBar, walk, type WalkOptions } from './walk.js';

/** Their children lie outside them. */
const opensOutside = new Set(['tab', 'tablist', 'menubar', 'menu', 'menuitem', 'combobox']);

/** The innermost node at a point. Of those that overlap, the later one is drawn on top. */
export async function nodeAt(top: DescribedNode, hwnd: number, point: Point): Promise<UiNode | undefined> {
  const holds = ({ shown, scope }: DescribedNode): boolean =>
    scope.window.hwnd === hwnd && !!shown && contains(shown, point);
  const inPopup = top.scope.window.hwnd !== hwnd;
  const leadsThere = (placed: DescribedNode): boolean =>
    !placed.scope.web && (holds(placed) || isEmpty(placed.rect) || !!placed.expander || opensOutside.has(placed.role));
  const search = async (into?: WalkOptions['into']): Promise<DescribedNode | undefined> =>
    flatten(await walk(top, { offscreen: false, skipRows: inPopup, into })).findLast((one) => one.node && holds(one));
  const placed = inPopup ? ((await search(mayHoldMenuBar)) ?? (await search())) : await search(leadsThere);
  return placed?.kind === 'documentWeb' ? nodeInPage(placed, point) : placed?.node;
}

/** Only the browser knows what is stacked on what. */
async function nodeInPage(page: DescribedNode, point: Point): Promise<UiNode | undefined> {
  const inPage = (await page.object.toolkit.prepareHitTest?.(page, point)) ?? unplace(point, page.scope.placement);
  let object = page.object;
  for (const seen = new Set([object]); ; seen.add(object)) {
    const child = await object.childAt(inPage);
    if (!child || seen.has(child)) break;
    object = child;
  }
  const placed = (await nearestShown(object, page)) ?? page;
  const frame = innerFrameOf(placed);
  // In a frame of another origin, Chromium's hit test is off by the scroll position of the page around it.
  if (frame && (placed.kind === 'documentWeb' || placed.kind === 'internalFrame' || !contains(placed.rect, point)))
    return lastAt(frame, point);
  // The hit test does not reach the parts of a date or time field.
  return placed.kind === 'dateEditor' ? lastAt(placed, point) : placed.inner.owner;
}

function innerFrameOf(placed: PlacedNode | undefined): DescribedNode | undefined {
  if (!placed?.scope.web) return undefined;
  return innerFrameOf(placed.parent) ?? (placed.kind === 'internalFrame' ? (placed as DescribedNode) : undefined);
}

async function lastAt(top: DescribedNode, point: Point): Promise<UiNode | undefined> {
  const all = flatten(await walk(top, { offscreen: false }));
  return (all.findLast(({ shown }) => shown && contains(shown, point)) ?? top).inner.owner;
}

async function nearestShown(hit: Accessible, page: DescribedNode): Promise<DescribedNode | undefined> {
  const placed = await locate(hit, page.scope.host);
  const other = !placed && hit !== page.object && (await hit.toolkit.insteadOfHiddenHit?.(hit));
  return other ? nearestShown(other, page) : placed;
}
