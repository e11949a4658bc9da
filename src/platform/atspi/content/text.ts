import type { TextRange } from '../../../desktop/elements.js';
import type { Accessible, Toolkit } from '../model.js';
import { isSecret } from './secrets.js';

/** Stands for a child in its parent's text. */
export const embedded = '\ufffc';
const blocks = new Set(['paragraph', 'section', 'heading', 'listItem', 'tableRow']);

/** Its text, with that of what it embeds. Empty for a password field. */
export async function textOf(object: Accessible, limit = Infinity): Promise<string> {
  const substitute = object.toolkit.substituteText?.(object);
  if (substitute) return substitute;
  const parts = (await ownText(object, limit)).split(embedded);
  if (parts.length === 1) return parts[0]!;
  const inner = await embeddedIn(object);
  let text = parts[0]!;
  for (const [index, child] of inner.slice(0, parts.length - 1).entries()) {
    if (text.length >= limit) break;
    const lineBreak = text && blocks.has(await child.kind()) && !text.endsWith('\n') ? '\n' : '';
    text += lineBreak + (await textOf(child, limit - text.length)) + parts[index + 1]!;
  }
  return text;
}

/** The children that have a mark in its text. A piece of static text is there in full instead. */
async function embeddedIn(object: Accessible): Promise<Accessible[]> {
  if (object.toolkit.embeddedChildren) return object.toolkit.embeddedChildren(object);
  const children = await object.children();
  const kinds = await Promise.all(children.map((child) => child.kind()));
  return children.filter((_, index) => kinds[index] !== 'static');
}

async function ownText(object: Accessible, limit = Infinity): Promise<string> {
  // Not every toolkit takes -1 for the end.
  const [secret, length] = await Promise.all([isSecret(object), object.property<number>('Text', 'CharacterCount')]);
  if (secret || !length) return '';
  const text = (await object.ask<string>('Text', 'GetText', 'ii', 0, Math.min(length, limit))) ?? '';
  return object.toolkit.cleanText?.(text) ?? text;
}

async function isSelectable(object: Accessible): Promise<boolean> {
  return !object.toolkit.substituteText?.(object) && !(await isSecret(object)) && object.offers('Text');
}

export async function selectionOf(object: Accessible): Promise<(TextRange & { text: string }) | undefined> {
  if (!(await isSelectable(object))) return undefined;
  const [text, count, caret = -1] = await Promise.all([
    ownText(object),
    object.ask<number>('Text', 'GetNSelections'),
    object.property<number>('Text', 'CaretOffset'),
  ]);
  const ends = (count && (await object.call<number[]>('Text', 'GetSelection', 'i', 0))) || [caret, caret];
  const { selectionEnds, offsets } = object.toolkit;
  const points =
    count && selectionEnds
      ? selectionEnds(text, ends, caret)
      : ends.map((end) => offsets?.toCodePoints(text, end) ?? end);
  if (!points) return undefined;
  const [start, end] = [Math.min(...points), Math.max(...points)];
  if (start < 0) return undefined;
  const selected = [...text].slice(start, end).join('');
  return { start, end, text: selected.includes(embedded) ? await selectedWithin(object, text, start, end) : selected };
}

/** A selection that runs through children is the sum of theirs. */
async function selectedWithin(object: Accessible, text: string, start: number, end: number): Promise<string> {
  const inner = await embeddedIn(object);
  const characters = [...text];
  let next = characters.slice(0, start).filter((character) => character === embedded).length;
  const parts = characters.slice(start, end).map(async (character, index) => {
    const child = character === embedded ? inner[next++] : undefined;
    if (!child) return character === embedded ? '' : character;
    return (index > 0 && blocks.has(await child.kind()) ? '\n' : '') + ((await selectionOf(child))?.text ?? '');
  });
  return (await Promise.all(parts)).join('');
}

export async function selectText(object: Accessible, range: TextRange): Promise<boolean> {
  if (!(await isSelectable(object))) return false;
  const { offsets } = object.toolkit;
  const text = offsets ? await ownText(object) : '';
  const [start, end] = [range.start, range.end].map((at) => offsets?.fromCodePoints(text, at) ?? at);
  const selected = await object.ask<number>('Text', 'GetNSelections');
  if (start === end) {
    if (selected) await object.call('Text', 'RemoveSelection', 'i', 0);
    return accepted(object, await object.call('Text', 'SetCaretOffset', 'i', start));
  }
  const reply = selected
    ? await object.call('Text', 'SetSelection', 'iii', 0, start, end)
    : await object.call('Text', 'AddSelection', 'ii', start, end);
  return accepted(object, reply);
}

function accepted(object: Accessible, reply: unknown[] | undefined): boolean {
  return reply !== undefined && (object.toolkit.accepted?.(reply) ?? reply[0] === true);
}

/** For a toolkit whose text offsets count UTF-16 units. */
export const utf16Offsets: Toolkit['offsets'] = {
  toCodePoints: (text, offset) => (offset > 0 ? [...text.slice(0, offset)].length : offset),
  fromCodePoints: (text, offset) => [...text].slice(0, offset).join('').length,
};
