// What a window's nodes lack.
import type { Omission, Ref, Role, UiNode } from '../../../desktop/elements.js';
import { centerOf, contains } from '../../../desktop/geometry.js';
import type { Content } from './reader.js';

const lists: Role[] = ['list', 'listbox', 'table', 'tree'];
const rows: Role[] = ['listitem', 'option', 'row', 'treeitem'];
const containers: Role[] = ['document', 'generic', 'group'];
/** An empty container that is smaller than this is taken for spacing. */
const smallestArea = { w: 200, h: 120 };

const inView = ({ states }: UiNode): boolean => !states.includes('offscreen');

/** `all` is what was read, parents first, and `given` the part of it that the caller gets. */
export function omissionsOf(all: UiNode[], given: UiNode[], contents: Map<Ref, Content>): Omission[] {
  const [rowsRead, rowsGiven, rowsInView] = [rowsByList(all), rowsByList(given), rowsByList(all.filter(inView))];
  const parents = new Set(all.map(({ parent }) => parent));
  const said = given.filter((node) => inView(node) && !parents.has(node.ref) && !isBare(node));
  return given.filter(inView).flatMap((node): Omission[] => {
    const { ref, hwnd, role, rect } = node;
    const part = { ref, hwnd, rect: node.visible ?? rect };
    const { total, scrolls, virtual, cut, painted } = contents.get(ref) ?? {};
    if (cut) return (['rows', 'area'] as const).map((kind) => ({ kind, ...part }));
    // Chromium and XAML lay empty panes over their whole content.
    const isEmptyArea = (): boolean =>
      isBare(node) &&
      part.rect.w >= smallestArea.w &&
      part.rect.h >= smallestArea.h &&
      !said.some((other) => other.hwnd === hwnd && contains(rect, centerOf(other.rect)));
    if (painted || (!parents.has(ref) && isEmptyArea())) return [{ kind: 'area', ...part }];
    if (!lists.includes(role)) return [];
    const [known = 0, read = 0, seen = 0] = [rowsRead, rowsGiven, rowsInView].map((each) => each.get(ref)?.size);
    // A list that scrolls and has no row out of view makes its rows as they come into it.
    if (total === undefined && scrolls && (virtual || seen === known)) return [{ kind: 'rows', ...part }];
    const count = { read, total: Math.max(total ?? 0, known) };
    return count.total > read ? [{ kind: 'rows', ...part, count }] : [];
  });
}

function isBare({ role, value }: UiNode): boolean {
  return containers.includes(role) && !value;
}

/** A row is known by its ref, or in a table of bare cells by its number. */
function rowsByList(nodes: UiNode[]): Map<Ref, Set<Ref | number>> {
  const found = new Map<Ref, Set<Ref | number>>();
  const places = new Map<Ref | undefined, { list?: Ref; inRow?: boolean }>();
  for (const { ref, parent, role, cell } of nodes) {
    const { list, inRow } = places.get(parent) ?? {};
    const row = rows.includes(role) ? ref : inRow ? undefined : cell?.row;
    if (list && row !== undefined) found.set(list, (found.get(list) ?? new Set<Ref | number>()).add(row));
    places.set(ref, lists.includes(role) ? { list: ref } : { list, inRow: inRow || row !== undefined });
  }
  return found;
}
