// What the releases of GTK 4 get wrong in a name.
import type { Kind } from '../../bus/vocabulary.js';
import { isMasked } from '../../content/secrets.js';
import type { Accessible } from '../../model.js';

// prettier-ignore
const namedByContent = new Set<Kind>([
  'checkBox', 'checkMenuItem', 'filler', 'heading', 'link', 'listItem', 'menuItem', 'pageTab', 'pushButton', 'radioButton',
  'radioMenuItem', 'switch', 'tableCell', 'tableRow', 'toggleButton', 'toolTip', 'treeItem',
]);
const fields = new Set<Kind>(['entry', 'passwordText', 'text']);
const masks = /^[●•∗*✱·]$/;
const maxDepth = 40;

export async function plainName(widget: Accessible, reported: string, minor: number): Promise<string> {
  if (reported === '' || (await mayQuoteSecret(widget, minor))) return '';
  // 4.8 gives an unnamed widget the name of its class, and says a linked label twice, as in "_Save Save".
  const name = reported
    .replace(/^(Gtk|Adw)[A-Z]\w+$/, '')
    .replace(/^(.{1,80}) \1$/, '$1')
    .replace(/^(.{0,80})_(.{1,80}) \1\2$/, '$1$2')
    .trim();
  if (!name.includes('_')) return name;
  // 4.14 leaves the mark of a mnemonic in.
  const bare = name.replace('_', '');
  return (await labelText(widget)) === bare ? bare : name;
}

/**
 * After 4.8, a name is made from the text of the fields in a widget or in its linked label, hidden or not. Up to 4.12, a
 * field's is made from its own.
 */
export async function mayQuoteSecret(widget: Accessible, minor: number): Promise<boolean> {
  if (minor <= 8) return false;
  const [kind, labels] = await Promise.all([widget.kind(), widget.related('labelledBy')]);
  if (labels.length > 0) return (await Promise.all(labels.map((label) => holdsSecret(label)))).includes(true);
  if (fields.has(kind)) return minor <= 12 && (await widget.property('Text', 'CharacterCount')) !== 0;
  return namedByContent.has(kind) && holdsSecret(widget);
}

async function holdsSecret(widget: Accessible, depth = 0): Promise<boolean> {
  if (depth > maxDepth || (await isMasked(widget)) === true) return true;
  const children = await widget.children();
  return (await Promise.all(children.map((child) => holdsSecret(child, depth + 1)))).includes(true);
}

/** What a label shows, or the label of a control. From 4.14 on, a menu item's has no name and is no child of it. */
export async function labelText(widget: Accessible): Promise<string> {
  const [label] = (await widget.kind()) === 'label' ? [widget] : await widget.related('labelledBy');
  // A field can be named as a label too, and may hold a secret.
  if (!label || (await label.offers('EditableText'))) return '';
  const length = await label.property<number>('Text', 'CharacterCount');
  return length ? ((await label.ask<string>('Text', 'GetText', 'ii', 0, length)) ?? '').trim() : '';
}

/**
 * GTK 4 does not mark an entry whose text is invisible, and hands that text out. But asked for one character, it
 * answers with what it draws.
 */
export async function drawsMask(field: Accessible): Promise<boolean | 'empty'> {
  const [kind, flags] = await Promise.all([field.kind(), field.flags()]);
  if ((kind !== 'text' && kind !== 'entry') || flags.has('multiLine')) return false;
  const drawn = await field.ask<string>('Text', 'GetStringAtOffset', 'iu', 0, 0);
  return drawn ? masks.test(drawn) : 'empty';
}
