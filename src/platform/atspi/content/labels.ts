import { labelDistance, maxLabelLength } from '../../../desktop/labels.js';
import type { Kind } from '../bus/vocabulary.js';
import { least } from '../layout/placement.js';
import type { Accessible, PlacedNode } from '../model.js';

const maxSiblings = 60;
/** What a border adds. */
const slack = 3;
const maxWrappers = 8;
const wrapperKinds = new Set<Kind>(['filler', 'panel', 'grouping', 'section', 'scrollPane', 'viewport']);

/** A name for a field that has none: its linked label, the text beside or above it, its placeholder, or its tooltip. */
export async function labelOf(placed: PlacedNode): Promise<string> {
  const { object, kind, scope } = placed;
  let name = await linkedLabel(object);
  for (const box of name ? [] : [placed, ...wrappersOf(placed)]) {
    name = (box !== placed && (await box.object.name())) || (await labelBeside(box));
    if (name) return name;
  }
  if (name) return name;
  // A row of settings has its title, and one control.
  if (!scope.web && scope.owner?.role === 'listitem' && scope.owner.name) return scope.owner.name;
  const attributes = kind === 'text' || kind === 'entry' || kind === 'passwordText' ? await object.attributes() : {};
  return attributes['placeholder-text'] || attributes.placeholder || (scope.web ? '' : tooltipOf(placed));
}

export async function linkedLabel(object: Accessible): Promise<string> {
  const all = await object.related('labelledBy');
  const kinds = await Promise.all(all.map((label) => label.kind()));
  // A group box may count itself among the labels of all that is in it.
  const labels = all.filter((_, index) => kinds[index] !== 'panel' && kinds[index] !== 'grouping');
  return (await Promise.all(labels.map((label) => label.name()))).join(' ').trim();
}

/** The first line of its tooltip, which a tool bar sets on the item around a button. */
export async function tooltipOf(placed: PlacedNode): Promise<string> {
  for (const { object } of [placed, ...wrappersOf(placed).slice(0, 2)]) {
    const tooltip = (await object.toolkit.tooltip?.(object)) ?? (await object.description());
    if (tooltip) return tooltip.split('\n')[0]!.trim();
  }
  return '';
}

/** The containers that begin where it does and are as high, so that it is all or the first of what they hold. */
function wrappersOf({ rect, parent }: PlacedNode): PlacedNode[] {
  const wrappers = [];
  for (let at = parent; at?.parent && wrappers.length < maxWrappers && wrapperKinds.has(at.kind); at = at.parent) {
    if (Math.abs(at.rect.x - rect.x) > slack || Math.abs(at.rect.h - rect.h) > 2 * slack) break;
    wrappers.push(at);
  }
  return wrappers;
}

async function labelBeside({ object, extents, parent }: PlacedNode): Promise<string> {
  if (!parent || parent.flags.has('managesDescendants')) return '';
  if (parent.kind === 'comboBox' || (await object.toolkit.tooManyChildren?.(parent.object, maxSiblings))) return '';
  const family = await (object.toolkit.childNodes?.(parent.object, parent.scope.web) ?? parent.object.children());
  const siblings = family.filter((sibling) => sibling !== object);
  if (siblings.length > maxSiblings) return '';
  const all = await Promise.all(siblings.map(async (sibling) => ({ sibling, ...(await sibling.basics()) })));
  // Whatever is nearest has to be a label: one with another control in between belongs to that control.
  const near = all.filter((one) => one.flags.has('visible') && labelDistance(one.extents, extents) < Infinity);
  const nearest = least(near, (one) => labelDistance(one.extents, extents));
  return nearest ? textOfLabel(nearest.sibling) : '';
}

/** The text of a label, or of a container that holds one and nothing else. */
async function textOfLabel(object: Accessible, depth = 2): Promise<string> {
  const kind = await object.kind();
  if (kind === 'label' || kind === 'static') return shortName(object);
  if (depth === 0 || !wrapperKinds.has(kind) || (await object.childCount()) !== 1) return '';
  const [only] = await object.children();
  return only ? textOfLabel(only, depth - 1) : '';
}

async function shortName(label: Accessible): Promise<string> {
  const name = await label.name();
  return name.length <= maxLabelLength ? name : '';
}
