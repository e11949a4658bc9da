import type { Omission, UiNode } from '../../../desktop/elements.js';
import type { Point, Rect } from '../../../desktop/geometry.js';
import { unplace } from '../layout/placement.js';
import type { Accessible, PlacedNode } from '../model.js';

export type Position = NonNullable<UiNode['cell']>;

export interface Child {
  object: Accessible;
  position?: Position;
}

export interface Children {
  all: Child[];
  /** Set where there are more, with the numbers if those mean anything. */
  unread?: Omission['count'] | true;
}

/** Up to this many cells, a table is read whole when what is out of view is wanted. */
const maxCells = 1000;
const maxColumns = 25;
/** Less than any row is high. */
const probeStep = 6;

/** Whether it makes its children on demand, so that there may be billions. */
export function isVirtual(placed: PlacedNode): boolean {
  const { kind, flags, scope, object } = placed;
  if (scope.web) return false;
  return (
    object.toolkit.isVirtual?.(placed) ?? (flags.has('managesDescendants') || kind === 'table' || kind === 'treeTable')
  );
}

export async function isSpreadsheet({ kind, parent }: PlacedNode): Promise<boolean> {
  return kind === 'table' && parent?.kind === 'documentSpreadsheet';
}

/** The headers and cells of a virtual container: all of a small one if `offscreen`, else those in view. */
export async function childrenInView(table: PlacedNode, offscreen: boolean): Promise<Children> {
  const { object } = table;
  // A list may offer a table of one column even where it wraps into several.
  if (table.kind === 'list' || !(await object.offers('Table'))) return itemsInView(table, offscreen);
  const [rowCount = 0, columnCount = 0] = await Promise.all([
    object.property<number>('Table', 'NRows'),
    object.property<number>('Table', 'NColumns'),
  ]);
  // A view of icons may not count a first row that is not full.
  if (rowCount <= 0) return itemsInView(table, offscreen);
  const whole = rowCount * columnCount <= (offscreen ? maxCells : 40);
  let { rows, columns } = whole
    ? { rows: upTo(rowCount), columns: upTo(columnCount) }
    : await linesInView(table, rowCount, columnCount);
  // It is out of view, or answers no hit test.
  if (rows.length === 0 && (table.shown || offscreen)) {
    columns = upTo(Math.min(columnCount, maxColumns));
    rows = upTo(Math.min(rowCount, Math.floor(maxCells / 2 / columns.length)));
  }
  const positions = rows.flatMap((row) => columns.map((column) => ({ row, column })));
  const isSheet = await isSpreadsheet(table);
  const [headers, cells] = await Promise.all([
    Promise.all((isSheet ? [] : columns).map((column) => object.find('Table', 'GetColumnHeader', 'i', column))),
    Promise.all(positions.map(({ row, column }) => object.cellAt(row, column))),
  ]);
  const all = [
    ...headers.flatMap((header) => (header ? [{ object: header }] : [])),
    ...cells.flatMap((cell, index) => (cell ? [{ object: cell, position: positions[index] }] : [])),
  ];
  if (positions.length === rowCount * columnCount) return { all };
  return { all, unread: isSheet || rows.length === rowCount || { read: rows.length, total: rowCount } };
}

export async function positionOf({ object, parent, scope }: PlacedNode): Promise<Position | undefined> {
  if (!parent) return undefined;
  if (scope.web) {
    const [row, column] = (await object.property<number[]>('TableCell', 'Position')) ?? [];
    return row === undefined || column === undefined || row < 0 ? undefined : { row, column };
  }
  if (isVirtual(parent)) return positionIn(parent, object);
  if (parent.kind !== 'tableRow') return undefined;
  const [row = -1, column = -1] = await Promise.all([parent.object, object].map(indexOf));
  return row < 0 || column < 0 ? undefined : { row, column };
}

async function positionIn(table: PlacedNode, cell: Accessible): Promise<Position | undefined> {
  if (await isSpreadsheet(table)) {
    // A cell's index overflows far down a sheet. Its name, such as AB12, does not.
    const [, letters, number] = /\b([A-Z]{1,3})(\d+)\b/.exec(await cell.name()) ?? [];
    const column = [...(letters ?? '')].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1;
    return letters ? { row: Number(number) - 1, column } : undefined;
  }
  const index = await indexOf(cell);
  if (index === undefined || index < 0) return undefined;
  const [row = -1, column = -1] = await Promise.all([
    table.object.ask<number>('Table', 'GetRowAtIndex', 'i', index),
    table.object.ask<number>('Table', 'GetColumnAtIndex', 'i', index),
  ]);
  return row < 0 || column < 0 ? undefined : { row, column };
}

export function indexOf(object: Accessible): Promise<number | undefined> {
  return object.ask<number>('Accessible', 'GetIndexInParent');
}

function upTo(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index);
}

/** What can be seen of it, in its program's coordinates. */
function viewOf({ shown, scope: { placement } }: PlacedNode): Rect | undefined {
  return shown && { ...unplace(shown, placement), w: shown.w / placement.scale, h: shown.h / placement.scale };
}

/** Steps from cell to cell, down and across, which also finds frozen panes and skips filtered rows. */
async function linesInView(
  table: PlacedNode,
  rowCount: number,
  columnCount: number,
): Promise<{ rows: number[]; columns: number[] }> {
  const view = viewOf(table);
  const hit = async (point: Point): Promise<(Position & { extents: Rect }) | undefined> => {
    const cell = await table.object.childAt(point);
    if (!cell || cell === table.object) return undefined;
    const [position, extents] = await Promise.all([positionIn(table, cell), cell.extents()]);
    return position && { ...position, extents };
  };
  // Headers take up the top and the left.
  let first: Point | undefined;
  for (let step = 2; view && !first && step < Math.min(200, Math.max(view.w, view.h)); step += probeStep) {
    const point = {
      x: view.x + Math.min(step, Math.floor(view.w / 2)),
      y: view.y + Math.min(step, Math.floor(view.h) - 1),
    };
    if (await hit(point)) first = point;
  }
  if (!view || !first) return { rows: [], columns: [] };
  const start = first;
  const sweep = async (axis: 'x' | 'y', size: 'w' | 'h', line: keyof Position, count: number): Promise<number[]> => {
    const lines = new Set<number>();
    const last = view[axis] + Math.floor(view[size]) - 1;
    for (let at = view[axis]; !lines.has(count - 1);) {
      const cell = await hit({ ...start, [axis]: at });
      if (cell) lines.add(cell[line]);
      if (at >= last) break;
      at = Math.min(last, Math.max(at + probeStep, cell ? cell.extents[axis] + cell.extents[size] + 1 : at));
    }
    return [...lines];
  };
  const [rows, columns] = await Promise.all([sweep('y', 'h', 'row', rowCount), sweep('x', 'w', 'column', columnCount)]);
  return { rows, columns };
}

/** For what is no table, such as a view of icons. */
async function itemsInView(container: PlacedNode, offscreen: boolean): Promise<Children> {
  const { object } = container;
  const view = viewOf(container);
  const count = await object.childCount();
  const miscounts = await object.toolkit.listsWrongChildren?.(object);
  if (!miscounts && count <= (offscreen ? maxCells : maxCells / 4))
    return { all: (await object.children()).map((child) => ({ object: child })) };
  const total = (miscounts && (await object.property<number>('Table', 'NRows'))) || count;
  if (!view) return { all: [], unread: { read: 0, total } };
  const points = upTo(Math.ceil(view.h / 12)).flatMap((row) =>
    upTo(Math.ceil(view.w / 48)).map((column) => ({ x: view.x + column * 48 + 8, y: view.y + row * 12 + 2 })),
  );
  const hits = new Set(await Promise.all(points.map((point) => object.childAt(point))));
  const items = [...hits].flatMap((hit) => (hit && hit !== object ? [hit] : []));
  const found = await Promise.all(items.map(async (item) => ({ object: item, index: (await indexOf(item)) ?? 0 })));
  return {
    all: found.sort((a, b) => a.index - b.index),
    unread: found.length < total ? { read: found.length, total } : undefined,
  };
}
