import type { Ref, UiNode } from '../../../desktop/elements.js';
import type { Address } from './program.js';

export interface RefParts {
  address: Address;
  /** Where a table makes its cells anew for each question, `address` is the table's and this is the place in it. */
  cell?: UiNode['cell'];
  /** Likewise for the items of a list. */
  index?: number;
  contentHash?: string;
}

/** A bus never gives out a name twice, nor a program a path. */
export function refOf(bus: { id: string }, { address: [name, path], cell, index, contentHash }: RefParts): Ref {
  const place = cell ? `@${cell.row},${cell.column}` : index === undefined ? '' : `@${index}`;
  return `${bus.id}${name}${path}${place}${contentHash ? `#${contentHash}` : ''}`;
}

/** `undefined` for a ref from another bus. */
export function parseRef(bus: { id: string }, ref: Ref): RefParts | undefined {
  const [, id, name, path, first, column, contentHash] =
    /^(\w+)(:[\d.]+)([\w/]+)(?:@(\d+)(?:,(\d+))?)?(?:#(.+))?$/.exec(ref) ?? [];
  if (id !== bus.id) return undefined;
  const place = column ? { cell: { row: Number(first), column: Number(column) } } : first && { index: Number(first) };
  return { address: [name!, path!], ...place, contentHash };
}
