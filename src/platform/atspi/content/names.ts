import type { Role } from '../../../desktop/elements.js';
import type { Kind } from '../bus/vocabulary.js';
import type { Accessible, NameAndValue, PlacedNode } from '../model.js';
import { isSpreadsheet } from '../tree/tables.js';
import { labelOf, tooltipOf } from './labels.js';
import { isSecret } from './secrets.js';
import { textOf } from './text.js';

export const maxValueLength = 2000;
// prettier-ignore
const filledFromContent = new Set<Role>([
  'button', 'cell', 'checkbox', 'columnheader', 'listitem', 'menuitem', 'menuitemcheckbox', 'menuitemradio', 'option',
  'radio', 'treeitem',
]);

const namedByTooltip = new Set<Role>(['button', 'checkbox', 'radio']);

/** What a control is called, and what it holds. */
export async function nameAndValue(placed: PlacedNode, role: Role): Promise<NameAndValue> {
  const { object, scope, parent } = placed;
  if (!parent) return { name: scope.window.title.trim() };
  if (role === 'generic') return { name: scope.web && placed.flags.has('focusable') ? await object.name() : '' };
  if (role === 'scrollbar' || role === 'separator') return { name: '' };
  const special = await object.toolkit.nameAndValue?.(placed, role);
  if (special) return special;
  if (role === 'combobox') return comboboxNameAndValue(placed);
  if (role === 'textbox' || role === 'terminal') {
    const [name, secret] = await Promise.all([fieldName(placed), isSecret(object)]);
    return secret ? { name, secret } : { name, value: await textOf(object, maxValueLength) };
  }
  if (role === 'slider' || role === 'spinbutton' || role === 'progressbar') {
    const [name, number] = await Promise.all([fieldName(placed), object.property<number>('Value', 'CurrentValue')]);
    // Some toolkits keep the number in single precision.
    return {
      name,
      value:
        number === undefined ? undefined : String(Number.isInteger(number) ? number : Number(number.toPrecision(7))),
    };
  }
  if (role === 'switch') return { name: await fieldName(placed) };
  if (role === 'cell' && (await isSpreadsheet(parent))) return nameAndText(object);
  const name = await object.name();
  if (name || scope.web) return { name };
  if (!filledFromContent.has(role)) return { name: role === 'tab' ? await tooltipOf(placed) : '' };
  if (placed.kind === 'icon') return { name: (await textOf(object, maxValueLength)).trim() };
  const content = await contentOf(placed.expander ? ((await object.children()).at(-2) ?? object) : object);
  return { name: content || (namedByTooltip.has(role) ? await tooltipOf(placed) : '') };
}

export async function nameAndText(object: Accessible): Promise<NameAndValue> {
  const [name, value] = await Promise.all([object.name(), textOf(object, maxValueLength)]);
  return { name, value };
}

export async function fieldName(placed: PlacedNode): Promise<string> {
  return (await placed.object.name()) || labelOf(placed);
}

/** The labels inside a control, joined. */
export async function contentOf(object: Accessible, depth = 6): Promise<string> {
  const parts = (await object.children()).slice(0, 20).map(async (child) => {
    const drawn = hasWidth(child);
    const [kind, flags, shown] = await Promise.all([child.kind(), child.flags(), drawn]);
    if (!flags.has('visible') || !shown) return '';
    if (kind === 'label' || kind === 'static') return child.name();
    const layout = kind === 'panel' || kind === 'grouping' || kind === 'filler' || kind === 'tableCell';
    if (!layout) return '';
    return (await child.toolkit.partOfName?.(child, kind)) ?? (depth > 0 ? contentOf(child, depth - 1) : '');
  });
  return (await Promise.all(parts)).filter(Boolean).join(' ');
}

async function hasWidth(object: Accessible): Promise<boolean> {
  return (await object.toolkit.isDrawn?.(object)) ?? (await object.extents()).w > 0;
}

/** A combobox often reports its choice, or its icon's name, as its name. */
async function comboboxNameAndValue(placed: PlacedNode): Promise<NameAndValue> {
  const [name, value] = await Promise.all([placed.object.name(), choiceOf(placed)]);
  const isOwn = name !== '' && (placed.scope.web || (name !== value && !name.endsWith('-symbolic')));
  return { name: isOwn ? name : await labelOf(placed), value };
}

async function choiceOf({ object, flags, scope }: PlacedNode): Promise<string> {
  const special = await object.toolkit.choice?.(object);
  if (special !== undefined) return special;
  if (flags.has('editable')) return textOf(object, maxValueLength);
  const field = await fieldIn(object);
  if (field) return textOf(field, maxValueLength);
  const list = scope.web ? await childOfKind(object, 'menu') : object;
  if (!list) return (await textOf(object, maxValueLength)).trim();
  return (await (await list.find('Selection', 'GetSelectedChild', 'i', 0))?.name()) ?? '';
}

/** The text field of an editable combobox. */
export function fieldIn(combobox: Accessible): Promise<Accessible | undefined> {
  return childOfKind(combobox, 'text', 'entry');
}

async function childOfKind(object: Accessible, ...wanted: Kind[]): Promise<Accessible | undefined> {
  const children = await object.children();
  const kinds = await Promise.all(children.map((child) => child.kind()));
  return children.find((_, index) => wanted.includes(kinds[index]!));
}
