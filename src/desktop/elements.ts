import type { Point, Rect } from './geometry.js';
import type { Watch } from './screens.js';
import type { TopLevel } from './windows.js';

/** One vocabulary on every system: ARIA's where it has the word. `text` is a label or other static text. */
// prettier-ignore
export const roles = [
  'alert', 'button', 'canvas', 'cell', 'checkbox', 'columnheader', 'combobox', 'dialog', 'document', 'form', 'generic',
  'group', 'heading', 'img', 'link', 'list', 'listbox', 'listitem', 'menu', 'menubar', 'menuitem', 'menuitemcheckbox',
  'menuitemradio', 'option', 'paragraph', 'progressbar', 'radio', 'row', 'rowheader', 'scrollbar', 'separator', 'slider',
  'spinbutton', 'status', 'switch', 'tab', 'table', 'tablist', 'tabpanel', 'terminal', 'text', 'textbox', 'toolbar',
  'tooltip', 'tree', 'treeitem', 'window',
] as const;
export type Role = (typeof roles)[number];

export type State =
  | 'focused'
  | 'disabled'
  | 'checked'
  | 'mixed'
  | 'selected'
  | 'expanded'
  /** It can be expanded, and is not. */
  | 'collapsed'
  | 'editable'
  | 'multiline'
  | 'password'
  /** Scrolled out of view. What is hidden, such as a closed menu or another tab's page, is no node at all. */
  | 'offscreen';

/** A back end's name for a control. It stays the same while the control lives, and never comes to mean another. */
export type Ref = string;

export interface UiNode {
  ref: Ref;
  parent?: Ref;
  /** The window, dialog or pop-up that shows it. */
  hwnd: number;
  role: Role;
  /** Trimmed. A field without a name of its own has its label's. */
  name: string;
  /** A field's text (its first 1,000 characters at least), a combobox's choice, a slider's number. Never a password's. */
  value?: string;
  /** What it shows is not exposed: `value` is missing, or is a number without its format. */
  valueInPixels?: true;
  /** In desktop coordinates, true on screen at any scale. */
  rect: Rect;
  /** The program is known to misreport such rects, or is not known at all. A press needs a second witness. */
  rectUncertain?: true;
  /** The modal dialog, drawn inside the same window, that takes the input meant for this node. Only `get` sets it. */
  blockedBy?: { ref: Ref; name: string };
  /** The part of `rect` that its scrolled ancestors let through, where that is not all of it. */
  visible?: Rect;
  states: State[];
  /** Its place in its table. */
  cell?: { row: number; column: number };
}

/** A part of a window that a read could not give. */
export interface Omission {
  /** `rows`: a list has more than were read. `area`: it shows something, and exposes nothing. `text`: there is more. */
  kind: 'rows' | 'area' | 'text';
  /** The nearest node that holds it. */
  ref: Ref;
  hwnd: number;
  rect: Rect;
  /** For `rows`, where the program tells: how many were read, and how many there are. */
  count?: { read: number; total: number };
}

export interface ReadOptions {
  /** Also read what is scrolled out of view. */
  offscreen: boolean;
  /** Leave out the rows and cells of the window's own lists and tables, which are most of the cost. Pop-ups are read whole. */
  skipRows?: boolean;
  /** Only an open menu is wanted. Once that is found, the rest of the window may be left out. */
  forMenu?: boolean;
}

export interface UiTree {
  /** In document order, parents first. Of a huge table, only the cells in view. */
  nodes: UiNode[];
  /** Where it is not empty, what `nodes` lacks may still be in the window. */
  omitted?: Omission[];
  /** Where the program exposes nothing: why, and what to try. */
  note?: string;
}

/** In code points. */
export interface TextRange {
  start: number;
  end: number;
}

export interface NumberRange {
  value: number;
  min: number;
  max: number;
  /** 0 if the program does not say. */
  step: number;
}

export interface UiEvent {
  kind: 'added' | 'updated' | 'removed' | 'focused';
  ref: Ref;
}

/**
 * The accessibility tree. Every answer is current. A program that does not answer gives `app_unresponsive` within
 * 4 s and delays no call about another. A control that is gone gives `stale_element`. No method reads a password.
 */
export interface Elements {
  /** `family` is a window with its pop-ups and modal dialogs. */
  read(family: TopLevel[], options: ReadOptions): Promise<UiTree>;
  /** `undefined` once it is gone or hidden. For a part of a control, or a recycled row, it is a node with another ref. */
  get(ref: Ref): Promise<UiNode | undefined>;
  /** The innermost node at a point of `window`. */
  at(window: TopLevel, point: Point): Promise<UiNode | undefined>;
  /**
   * The node that keys go to, or `unknown` where the program does not tell. Asked between bursts of typing. With `brief`,
   * only which node it is, its role and whether it takes a password need to be up to date.
   */
  focused(window: TopLevel, options?: { brief?: boolean }): Promise<UiNode | 'none' | 'unknown'>;
  /** All of its text. Empty for a password field. */
  text(ref: Ref): Promise<string>;
  /** What is selected in it, or the empty range at its caret. `undefined` if it has neither, or is a password field. */
  selection(ref: Ref): Promise<(TextRange & { text: string }) | undefined>;
  range(ref: Ref): Promise<NumberRange | undefined>;
  /** The window and its tree in the system's own terms, as plain data for `glasshand selftest`'s report. */
  record?(window: TopLevel): Promise<object>;
  /** Events from the program that owns `window`. */
  watch(window: TopLevel): Promise<Watch<UiEvent>>;

  // Each of these says whether the program accepted the request. The caller reads back what came of it.
  focus(ref: Ref): Promise<boolean>;
  /** With `middle`, even what is in view moves to the middle of its page, where the program can do that. */
  scrollTo(ref: Ref, place?: 'middle'): Promise<boolean>;
  selectText(ref: Ref, range: TextRange): Promise<boolean>;
  setNumber(ref: Ref, value: number): Promise<boolean>;
}
