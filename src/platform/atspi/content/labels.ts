import type { Rect } from '../../../desktop/geometry.js';
import { least } from '../layout/placement.js';
import type { Accessible, PlacedNode } from '../model.js';

const maxSiblings = 60;
const maxLabelLength = 80;

/** A name for a field that has none: its linked label, else the text beside or above it, else its placeholder. */
export async function labelOf(placed: PlacedNode): Promise<string> {
  const linked = await Promise.all((await placed.object.related('labelledBy')).map((label) => label.name()));
  const name = linked.join(' ').trim() || (await labelBeside(placed));
  if (name || (placed.kind !== 'text' && placed.kind !== 'entry' && placed.kind !== 'passwordText')) return name;
  const attributes = await placed.object.attributes();
  return attributes['placeholder-text'] ?? attributes.placeholder ?? '';
}

async function labelBeside({ object, extents, parent }: PlacedNode): Promise<string> {
  if (!parent || parent.flags.has('managesDescendants')) return '';
  if (parent.kind === 'comboBox' || (await object.toolkit.tooManyChildren?.(parent.object, maxSiblings))) return '';
  const family = await (object.toolkit.childNodes?.(parent) ?? parent.object.children());
  const siblings = family.filter((sibling) => sibling !== object);
  if (siblings.length > maxSiblings) return '';
  const all = await Promise.all(siblings.map(async (sibling) => ({ sibling, ...(await sibling.basics()) })));
  // Whatever is nearest has to be a label: one with another control in between belongs to that control.
  const near = all.filter((one) => one.flags.has('visible') && gap(one.extents, extents) < Infinity);
  const nearest = least(near, (one) => gap(one.extents, extents));
  return nearest && (nearest.kind === 'label' || nearest.kind === 'static') ? shortName(nearest.sibling) : '';
}

async function shortName(label: Accessible): Promise<string> {
  const name = await label.name();
  return name.length <= maxLabelLength ? name : '';
}

/** How far a field is from something on its left or, counting for less, close above it. */
function gap(other: Rect, field: Rect): number {
  const middle = other.y + other.h / 2;
  const left = field.x - (other.x + other.w);
  if (other.w <= 0) return Infinity;
  if (middle >= field.y - 4 && middle <= field.y + field.h + 4 && left >= -2) return left;
  const above = field.y - (other.y + other.h);
  return above >= -2 && above <= other.h && Math.abs(other.x - field.x) <= other.h ? 10_000 + above : Infinity;
}
