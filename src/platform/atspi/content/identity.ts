// A ref must not outlive what it stands for. Lists reuse their rows for other data, and some make new objects for the same.
import { createHash } from 'node:crypto';
import type { Ref, Role } from '../../../desktop/elements.js';
import { refOf } from '../bus/refs.js';
import type { Kind } from '../bus/vocabulary.js';
import type { Accessible, PlacedNode } from '../model.js';
import { manyChildren } from '../tree/long-lists.js';
import { isSpreadsheet, type Position } from '../tree/tables.js';
import { textOf } from './text.js';

/** What a row said when it was first read, and where it was when it last said that. */
interface FirstSeen {
  text: string;
  /** Its distance from the top of its parent. */
  top: number;
  siblings: number;
  /** Once it is known to be reused, that is not asked again. */
  reused?: boolean;
}

const items = new Set<Role>(['cell', 'listitem', 'option', 'row', 'treeitem']);
/** What a page builds rows from when it gives them no role. */
const plainRows = new Set<Kind>(['section', 'panel', 'paragraph', 'pushButton', 'toggleButton', 'checkBox', 'link']);
const texts = new Set<Kind>(['heading', 'label', 'link', 'listItem', 'static', 'tableCell', 'treeItem']);
const controls = new Set<Kind>(['checkBox', 'pushButton', 'radioButton', 'toggleButton']);
const fields = new Set<Kind>(['comboBox', 'entry', 'passwordText', 'spinButton', 'text']);
const maxRowHeight = 200;
const leastRows = 4;
const maxParts = 100;
/** Twice the number of ids that are kept. */
const maxRemembered = 200_000;

const firstSeen = new WeakMap<object, Map<string, FirstSeen>>();

/** Its ref, and the hash that the refs inside it carry. */
export async function identify(
  placed: PlacedNode,
  role: Role,
  cell: Position | undefined,
): Promise<{ ref: Ref; contentHash?: string }> {
  const { object, parent, scope } = placed;
  const { bus } = object.reading;
  // A spreadsheet makes its cells anew for each question, and a cell stands for its address.
  if (cell && parent && (await isSpreadsheet(parent)))
    return { ref: refOf(bus, { address: parent.object.address, cell }) };
  const parts = (await object.toolkit.lastingRef?.(placed, cell)) ?? { address: object.address };
  const text =
    (await object.toolkit.identifyingText?.(placed)) ?? (await textIfReused(placed, role, cell, refOf(bus, parts)));
  const contentHash = text === undefined ? scope.contentHash : hashOf(`${scope.contentHash} ${text}`);
  return { ref: refOf(bus, { ...parts, contentHash }), contentHash };
}

function hashOf(text: string): string {
  return createHash('sha1').update(text).digest('hex').slice(0, 8);
}

/** What a row says now, if it has come to stand for something else since it was first read. */
async function textIfReused(
  placed: PlacedNode,
  role: Role,
  cell: Position | undefined,
  key: string,
): Promise<string | undefined> {
  const { object, parent, scope, kind, rect, extents } = placed;
  // The cells of a row go by the row.
  const isItem = items.has(role) && parent?.kind !== 'tableRow';
  if (!parent || !(isItem || (scope.web && plainRows.has(kind) && rect.h <= maxRowHeight))) return undefined;
  const siblings = isItem ? 0 : await parent.object.childCount();
  if (!isItem && siblings < leastRows) return undefined;
  const inLaterColumn = cell && cell.column > 0 && !scope.web && (await parent.object.firstHeader());
  const text = await leadingText((inLaterColumn && (await parent.object.cellAt(cell.row, 0))) || object, scope.web);
  const now = { text, top: extents.y - parent.extents.y, siblings };
  const seen = seenIn(object);
  const first = seen.get(key);
  if (!first) {
    if (seen.size >= maxRemembered) seen.delete(seen.keys().next().value!);
    if (text !== '') seen.set(key, now);
    return undefined;
  }
  if (first.text === text) return void Object.assign(first, now);
  first.reused ||= isItem || (await isReusedRow(placed, first.top !== now.top || first.siblings !== siblings));
  return first.reused ? text : undefined;
}

function seenIn({ program }: Accessible): Map<string, FirstSeen> {
  if (!firstSeen.has(program)) firstSeen.set(program, new Map());
  return firstSeen.get(program)!;
}

/** Tells one of a column of like rows from a control that has changed its label, as Play does to Pause. */
async function isReusedRow({ object, parent, kind, extents }: PlacedNode, moved: boolean): Promise<boolean> {
  if ((await parent!.object.childCount()) > manyChildren) return true;
  const others = (await parent!.object.children()).filter((sibling) => sibling !== object);
  const all = await Promise.all(others.map((sibling) => sibling.basics()));
  const alike = others.filter((_, index) => {
    const { x, w, h } = all[index]!.extents;
    return all[index]!.kind === kind && x === extents.x && (w === extents.w || h === extents.h);
  });
  if (alike.length < leastRows - 1) return false;
  const hasChanged = async (sibling: Accessible): Promise<boolean> => {
    const first = seenIn(object).get(refOf(object.reading.bus, sibling));
    return !!first && first.text !== (await leadingText(sibling, true));
  };
  return moved || (await Promise.all(alike.map(hasChanged))).includes(true);
}

/** The first words in a row. Its later columns, a running number and its buttons may change while it stays the same. */
async function leadingText(row: Accessible, web: boolean): Promise<string> {
  let fallback = '';
  const partsOf = async (object: Accessible): Promise<Accessible[]> =>
    (await object.toolkit.tooManyChildren?.(object, maxParts))
      ? []
      : (await (object.toolkit.childNodes?.(object, web) ?? object.children())).slice(0, 4);
  const search = async (object: Accessible, depth: number): Promise<string | undefined> => {
    const kind = await object.kind();
    if (fields.has(kind) || kind === 'table') return undefined;
    if (kind === 'icon' && !web) return (await object.name()) || (await textOf(object, 200)) || undefined;
    // In a page, the name of what has children may take in the value of a field among them.
    const isText = texts.has(kind) && (!web || kind === 'static' || (await partsOf(object)).length === 0);
    const name = isText || controls.has(kind) ? await object.name() : '';
    if (isText && /\p{L}/u.test(name)) return name;
    fallback ||= name;
    if (name !== '' || depth === 0) return undefined;
    for (const child of await partsOf(object)) {
      const found = await search(child, depth - 1);
      if (found) return found;
    }
    return undefined;
  };
  return (await search(row, 4)) ?? fallback;
}
