import { boundsOf, subtract, type Rect } from '../../../../desktop/geometry.js';
import type { DescribedNode } from '../../model.js';

const rowHeight = { least: 30, most: 80 };

/**
 * Where a list draws rows that are not among its children. GTK leaves out a widget of role `presentation` with all that
 * is in it, and libadwaita gives that role to its row with a spin button.
 */
export function missingRows({ role, shown }: DescribedNode, rows: DescribedNode[]): Rect[] {
  if (role !== 'list' || !shown) return [];
  const bands = rows.map(({ rect }) => ({ ...rect, x: shown.x, w: shown.w }));
  const gaps = bands.reduce((parts, band) => parts.flatMap((part) => subtract(part, band)), [shown]);
  // A list may be taller than its rows need.
  const isSpare = ({ y, h }: Rect): boolean => h > rowHeight.most && y + h === shown.y + shown.h;
  const missing = gaps.filter((gap) => gap.h >= rowHeight.least && !isSpare(gap));
  return missing.length > 0 ? [boundsOf(missing)] : [];
}
