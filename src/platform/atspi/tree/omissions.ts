// What a window shows, or could be scrolled to, and a walk did not get.
import type { Omission, ReadOptions, Ref, Role } from '../../../desktop/elements.js';
import { boundsOf, subtract, type Rect } from '../../../desktop/geometry.js';
import type { Kind } from '../bus/vocabulary.js';
import { rangeOf } from '../content/numbers.js';
import { least } from '../layout/placement.js';
import type { DescribedNode } from '../model.js';
import { barsAmong } from './scroll.js';
import { flatten, type Branch } from './walk.js';

/** Anything smaller is an icon, a swatch or a spacer. */
const leastArea = { w: 80, h: 40 };
const panes = new Set<Kind>(['scrollPane', 'viewport', 'directoryPane']);
const containers = new Set<Role>(['canvas', 'document', 'generic', 'group', 'table', 'tree']);
const rowRoles = new Set<Role>(['listitem', 'option', 'row', 'treeitem']);
const rowHolders = new Set<Role>(['list', 'listbox', 'table', 'tree']);

/** `holder` is the nearest node that the read lists. */
export async function omissionsIn(branch: Branch, holder: Ref, options: ReadOptions): Promise<Omission[]> {
  const { placed, children } = branch;
  const omission = mayOmit(branch) && (await omissionIn(branch, holder, options));
  if (omission) return [omission];
  const parts = placed.object.toolkit.paintedParts?.(
    placed,
    children.map((child) => child.placed),
  );
  return (parts ?? []).map((rect) => ({ kind: 'area', ref: holder, hwnd: placed.scope.window.hwnd, rect }));
}

/** A test without calls, which spares most branches `omissionIn`. */
function mayOmit({ placed, children, unread }: Branch): boolean {
  const { role, scope } = placed;
  if (
    unread ||
    hasLostPopup({ placed, children }) ||
    role === 'terminal' ||
    role === 'document' ||
    rowHolders.has(role)
  )
    return true;
  if (placed.object.toolkit.mayLackChildren?.(placed)) return true;
  return containers.has(role) && (children.length === 0 || (scope.web && children.length > 4));
}

async function omissionIn(branch: Branch, holder: Ref, { offscreen }: ReadOptions): Promise<Omission | undefined> {
  const { placed, children, unread } = branch;
  const where = { ref: holder, hwnd: placed.scope.window.hwnd, rect: placed.shown ?? placed.rect };
  if (unread) {
    return { kind: 'rows', ...where, ...(unread !== true && { count: unread }) };
  }
  if (hasLostPopup(branch)) return { kind: 'area', ...where, rect: placed.scope.window.rect };
  const kind = placed.role === 'terminal' ? 'text' : placed.object.toolkit.exposesOnlyView?.(placed);
  if (kind && (await mayBeScrolled(placed))) return { kind, ...where };
  const gap = placed.object.toolkit.mayLackChildren?.(placed) && largestGap(branch);
  if (gap) return { kind: 'area', ...where, ...(placed.role !== 'menu' && { rect: gap }) };
  if (children.length === 0) return (await isOpaque(placed)) ? { kind: 'area', ...where } : undefined;
  return placed.scope.web && offscreen && (await isWindowedList(branch)) ? { kind: 'rows', ...where } : undefined;
}

/** Where pop-ups have to be looked for on the screen, one without a clear outline is not found, and its items have no place. */
function hasLostPopup(branch: Branch): boolean {
  const { scope, node, expander } = branch.placed;
  if (!scope.host.findPopup || scope.web || expander || !node?.states.includes('expanded')) return false;
  return (
    ['button', 'menuitem'].includes(node.role) && flatten(branch).every((one) => one.scope.window === scope.window)
  );
}

/** Without a scroll bar to ask, it may be. */
async function mayBeScrolled({ parent, role }: DescribedNode): Promise<boolean> {
  const bars = parent ? await barsAmong(await parent.object.children()) : [];
  const ranges = await Promise.all(bars.filter(({ axis }) => axis === 'y').map(({ handle }) => rangeOf(handle)));
  return ranges.length === 0 ? role === 'terminal' : ranges.some((range) => range && range.max > range.min);
}

/** Whether it is a large widget that draws its content itself. */
async function isOpaque({ shown, role, flags, parent, scope, object }: DescribedNode): Promise<boolean> {
  if (!shown || shown.w < leastArea.w || shown.h < leastArea.h || !parent) return false;
  if (role === 'canvas') return true;
  if (scope.web || !containers.has(role) || (await object.childCount()) > 0) return false;
  // One that offers rows and has none is empty.
  if (await object.offers('Table')) return false;
  return flags.has('focusable') || panes.has(parent.kind);
}

/** The largest area that none of its children takes up, if that is a good part of the window. */
function largestGap({ placed: { shown, scope }, children }: Branch): Rect | undefined {
  const gaps = children.reduce(
    (parts, child) => parts.flatMap((part) => subtract(part, child.placed.rect)),
    shown ? [shown] : [],
  );
  const gap = least(gaps, ({ w, h }) => -w * h);
  return gap && gap.w * gap.h > (scope.window.rect.w * scope.window.rect.h) / 5 ? gap : undefined;
}

/** A page that renders only the rows near the view says so in ARIA, or leaves most of a tall box empty. */
async function isWindowedList({ placed, children }: Branch): Promise<boolean> {
  const { rect, role, object, scope } = placed;
  const filled = boundsOf(children.map((child) => child.placed.rect));
  if (role !== 'document' && children.length > 4 && rect.h > 2 * scope.window.rect.h && filled.h < rect.h / 2)
    return true;
  if (!rowHolders.has(role)) return false;
  const rows = flatten({ placed, children }).filter((one) => rowRoles.has(one.role));
  const [own, first] = await Promise.all([object.attributes(), rows[0]?.object.attributes()]);
  const total = Number(own.rowcount ?? first?.setsize);
  return total === -1 || total > rows.length;
}
