// A target in a form that outlives the screen and the process. A flow's file holds these fields under these names.
import { quote, shorten } from '../../../base/text.js';
import type { Role } from '../../../desktop/elements.js';

export type Pair = [number, number];

/** All that is given has to hold. It is an element if it has `role`, `name` or `value`, and else is sought in pixels. */
export interface Description {
  role?: Role;
  /** The whole name. Empty for an element that has none. */
  name?: string;
  /** What a cell shows. */
  value?: string;
  /** A whole label, read by OCR. */
  text?: string;
  /** Whole words, also within a longer label. */
  words?: string;
  /** A small PNG, in base64. */
  picture?: string;

  /** Texts that stand in its row. */
  row?: string[];
  /** The name of a group, table or dialog that holds it. */
  in?: string;
  /** The nearest heading before it. In pixels, the nearest text above it. */
  under?: string;
  /** The texts that come just before it, in their order. */
  after?: string[];

  /** A point, counted from its top left corner when it had the size `of`. */
  at?: Pair;
  of?: Pair;
}

export interface Described {
  description: Description;
  /** Texts of its row of which each would do alone. A parameter that is one of them is the better choice. */
  rowKeys?: string[];
  /** Why it may not be found again. */
  doubt?: string;
}

/** What was at a target when it was acted on. Reading pixels is slow, so that is left until a flow is saved. */
export interface Sighting {
  /** Where it is known at once. */
  known?: Description;
  /** Of the pixels that it holds. */
  readonly bytes?: number;
  /** Reads what could not be read before the action without delaying it. */
  afterwards?: () => Promise<void>;
  described(): Promise<Described>;
}

export interface SightOptions {
  /** False where the caller has asked for speed. */
  observed: boolean;
  /** The text by which the caller named it. */
  sought?: string;
  /** The very point matters, as it does for a drag. */
  exact?: boolean;
}

export function sighted(described: Described): Sighting {
  return { known: described.description, described: async () => described };
}

export function isElement({ role, name, value }: Description): boolean {
  return role !== 'window' && (role ?? name ?? value) !== undefined;
}

/** As the audit log names a target, such as `button "Save"`. */
export function nameOf({ role, name, value, text, words, picture }: Description): string {
  const label = name || value || text || words;
  const kind = role ?? (picture ? 'icon' : text || words ? 'text' : 'element');
  return label ? `${kind} ${quote(shorten(label, 80))}` : `an unnamed ${kind}`;
}

/** What tells it from its like, such as ` in the row of "Ann"`. */
export function placeOf({ row, in: group, under, after }: Description): string {
  const quoted = (texts: string[]): string => texts.map((text) => quote(shorten(text, 60))).join(', ');
  return [
    row && ` in the row of ${quoted(row)}`,
    after && ` after ${quoted(after)}`,
    under !== undefined && ` under ${quoted([under])}`,
    group !== undefined && ` in ${quoted([group])}`,
  ]
    .filter(Boolean)
    .join('');
}

export function inWords(description: Description): string {
  return nameOf(description).replace(/^an /, '') + placeOf(description);
}

/** The lists that `items` begins with, shortest first. */
export function prefixes<Item>(items: Item[]): Item[][] {
  return items.slice(0, 5).map((_, last) => items.slice(0, last + 1));
}

/** A row's number is its position, and an amount changes, so texts with letters come first. */
export function wordsFirst(texts: string[]): string[] {
  const all = [...new Set(texts)].filter((text) => text.length <= 200);
  const hasLetters = (text: string): boolean => /\p{L}/u.test(text);
  return [...all.filter(hasLetters), ...all.filter((text) => !hasLetters(text))];
}

export const hasTwins = 'Nothing but its position tells it from its like, so a run will stop there as ambiguous.';
