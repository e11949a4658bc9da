import { hasCode } from '../../../base/errors.js';
import type { NumberRange, Role, State, TextRange } from '../../../desktop/elements.js';
import type { Point, Rect } from '../../../desktop/geometry.js';

/** An element as a reader finds it. Its `key` is unique within its top-level window, and its rect is physical. */
export interface Found {
  key: string;
  parent?: string;
  role: Role;
  name: string;
  value?: string;
  rect: Rect;
  states: State[];
  /** Whether it cuts off what its descendants show outside its rect. */
  clips?: boolean;
  cell?: { row: number; column: number };
  rectUncertain?: true;
  /** The modal dialog inside its window that takes its input. */
  blocker?: Pick<Found, 'key' | 'name'>;
  content?: Content;
}

/** What an element says that it holds, which its children may fall short of. */
export interface Content {
  /** How many rows. */
  total?: number;
  /** It has more rows than fit. */
  scrolls?: boolean;
  /** It makes elements only for the rows near its view. */
  virtual?: boolean;
  /** The reader stopped before it had all the children. */
  cut?: boolean;
  /** It shows items that are no elements. */
  painted?: boolean;
}

/** What SetWinEventHook reports. */
export interface WinEvent {
  event: number;
  hwnd: number;
  object: number;
  child: number;
}

/** One of Windows' ways to read a program. `window` is always a top-level one, and text is as the program has it. */
export interface Reader {
  /** Parents first. What is hidden is left out, and with `skipRows` the content of lists may be. */
  read(window: number, skipRows?: boolean): Found[];
  /** The tree as the system gives it, where that is more than `read` tells. */
  record?(window: number): object | undefined;
  // These three give a line of descent, which ends in the element and is empty if there is none.
  get(window: number, key: string): Found[];
  at(window: number, point: Point): Found[];
  focused(window: number): Found[] | 'unknown';
  /** The key of the element that an event is about. */
  keyOf(event: WinEvent): string | undefined;

  text(window: number, key: string): string;
  /** The text before the selection, and in it. */
  selection(window: number, key: string): [before: string, selected: string] | undefined;
  range(window: number, key: string): NumberRange | undefined;
  focus(window: number, key: string): boolean;
  scrollTo(window: number, key: string): boolean;
  /** `range` counts the code points of `plainText`. */
  selectText(window: number, key: string, range: TextRange): boolean;
  setNumber(window: number, key: string, value: number): boolean;
}

export const maxValueLength = 2000;

/** Windows ends a line with CR LF, or in rich text with CR. The ports know only LF. */
export function plainText(raw: string): string {
  return raw.replace(/\r\n?/g, '\n').toWellFormed();
}

export function plainLength(raw: string): number {
  return [...plainText(raw)].length;
}

/** The part of `raw` that gives the first `count` code points of its plain text. */
export function rawPrefix(raw: string, count: number): string {
  return (raw.match(/\r\n|[^]/gu) ?? []).slice(0, count).join('');
}

export function statesOf(flags: Partial<Record<State, unknown>>): State[] {
  return (Object.keys(flags) as State[]).filter((state) => flags[state]);
}

/** The element with that key, after its ancestors. */
export function lineOf(all: Found[], key: string | undefined): Found[] {
  const line: Found[] = [];
  for (let at = all.length - 1; at >= 0 && key !== undefined; at--) {
    if (all[at]!.key !== key) continue;
    line.unshift(all[at]!);
    key = all[at]!.parent;
  }
  return line;
}

export function unlessGone<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (thrown) {
    if (!hasCode(thrown, 'stale_element', 'not_found')) throw thrown;
  }
}
