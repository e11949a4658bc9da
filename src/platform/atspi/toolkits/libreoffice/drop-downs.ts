// LibreOffice builds a drop-down from a hidden GtkComboBox, which has the label, an unnamed toggle button, a field if it is
// editable, and a tree view in a pop-up window. Nothing links the pop-up to the rest, and the button does not expose its text.
import type { Role } from '../../../../desktop/elements.js';
import { rootPath, type Address } from '../../bus/program.js';
import { labelOf, linkedLabel } from '../../content/labels.js';
import { contentOf, maxValueLength } from '../../content/names.js';
import { textOf } from '../../content/text.js';
import type { Accessible, NameAndValue, PlacedNode } from '../../model.js';

export class DropDowns {
  /** The tree view of each drop-down that has been seen open, by its button's path. */
  private readonly lists = new Map<string, Address>();

  async role(placed: PlacedNode): Promise<Role | undefined> {
    const { kind, parent } = placed;
    if (kind === 'toggleButton') return (await partsAround(placed))?.editable === false ? 'combobox' : undefined;
    if (kind === 'table' && isOpenList(placed)) return 'listbox';
    return kind === 'tableCell' && parent && isOpenList(parent) ? 'option' : undefined;
  }

  async nameAndValue(placed: PlacedNode, role: Role): Promise<NameAndValue | undefined> {
    const { object, kind, parent } = placed;
    if (role === 'option') return { name: (await object.name()) || (await contentOf(object)) };
    if (kind !== 'toggleButton' && kind !== 'text') return undefined;
    const parts = await partsAround(placed);
    if (!parts) return kind === 'toggleButton' ? colourButton(object) : undefined;
    const name =
      (await parts.combobox.name()) ||
      (await linkedLabel(parts.combobox)) ||
      (await labelOf(parent!)) ||
      (await parts.combobox.description());
    if (kind === 'text') return { name, value: await textOf(object, maxValueLength) };
    if (parts.editable) return { name: name && `${name} (list)` };
    const value = await this.choice(placed);
    return { name, value, valueInPixels: value === undefined };
  }

  /** The hidden tree view keeps the choice selected. */
  private async choice({ object, flags }: PlacedNode): Promise<string | undefined> {
    const open = flags.has('checked') && (await openList(object));
    if (open) this.lists.set(object.path, open.address);
    const address = this.lists.get(object.path);
    const row = address && (await object.reading.object(address).find('Selection', 'GetSelectedChild', 'i', 0));
    return row && ((await row.name()) || (await firstName(row)));
  }
}

async function partsAround({
  object,
  parent,
}: PlacedNode): Promise<{ combobox: Accessible; editable: boolean } | undefined> {
  if (parent?.kind !== 'filler' || (await object.name()) !== '') return undefined;
  const siblings = await parent.object.children();
  const all = await Promise.all(
    siblings.map(async (sibling) => ({ sibling, kind: await sibling.kind(), flags: await sibling.flags() })),
  );
  const combobox = all.find(({ kind, flags }) => kind === 'comboBox' && !flags.has('visible'))?.sibling;
  return combobox && { combobox, editable: all.some(({ kind, flags }) => kind === 'text' && flags.has('visible')) };
}

/** In its pop-up, the tree view is alone in a scroll pane in an overlay. */
function isOpenList({ kind, parent, scope }: PlacedNode): boolean {
  const top = parent?.parent?.parent;
  return kind === 'table' && scope.window.kind === 'popup' && top?.kind === 'window' && !top.parent;
}

async function openList({ reading, program }: Accessible): Promise<Accessible | undefined> {
  const tops = await reading.object([program.name, rootPath]).children();
  const kinds = await Promise.all(tops.map((top) => top.kind()));
  let object = tops[kinds.lastIndexOf('window')];
  for (let depth = 0; depth < 3; depth++) object = (await object?.children())?.[0];
  return (await object?.kind()) === 'table' ? object : undefined;
}

/** A row with an icon is made of several cells. */
async function firstName(row: Accessible): Promise<string | undefined> {
  return (await Promise.all((await row.children()).map((part) => part.name()))).find(Boolean);
}

/** A button that opens a palette is named after its colour. */
async function colourButton(button: Accessible): Promise<NameAndValue | undefined> {
  const [label, own] = await Promise.all([linkedLabel(button), button.name()]);
  return label && label !== own ? { name: label, value: own || undefined } : undefined;
}
