import type { Ref, UiNode } from '../../../desktop/elements.js';
import type { Accessible } from '../model.js';
import type { Address } from './program.js';

export interface RefParts {
  address: Address;
  /** A spreadsheet makes its cells anew for each question, so they go by their table and their place in it. */
  cell?: UiNode['cell'];
  contentHash?: string;
}

/** A bus never gives out a name twice, nor a program a path. */
export function refOf(bus: { id: string }, { address: [name, path], cell, contentHash }: RefParts): Ref {
  return `${bus.id}${name}${path}${cell ? `@${cell.row},${cell.column}` : ''}${contentHash ? `#${contentHash}` : ''}`;
}

/** `undefined` for a ref from another bus. */
export function parseRef(bus: { id: string }, ref: Ref): RefParts | undefined {
  const [, id, name, path, row, column, contentHash] =
    /^(\w+)(:[\d.]+)([\w/]+)(?:@(\d+),(\d+))?(?:#(.+))?$/.exec(ref) ?? [];
  if (id !== bus.id) return undefined;
  return { address: [name!, path!], cell: row ? { row: Number(row), column: Number(column) } : undefined, contentHash };
}

/** The object that a ref was made for. It may be gone. */
export async function cellOrSelf(object: Accessible, { cell }: RefParts): Promise<Accessible | undefined> {
  return cell ? object.find('Table', 'GetAccessibleAt', 'ii', cell.row, cell.column) : object;
}
