import type { Role, State } from '../../../desktop/elements.js';

/** The members of AtspiRole that matter here: each one's number, and what it usually is to us. */
const kinds = {
  acceleratorLabel: [1, 'text'],
  alert: [2, 'alert'],
  animation: [3, 'img'],
  canvas: [6, 'canvas'],
  checkBox: [7, 'checkbox'],
  checkMenuItem: [8, 'menuitemcheckbox'],
  columnHeader: [10, 'columnheader'],
  comboBox: [11, 'combobox'],
  dateEditor: [12, 'group'],
  dial: [15, 'slider'],
  dialog: [16, 'dialog'],
  directoryPane: [17, 'generic'],
  drawingArea: [18, 'canvas'],
  fileChooser: [19, 'group'],
  filler: [20, 'generic'],
  frame: [23, 'window'],
  icon: [26, 'img'],
  image: [27, 'img'],
  internalFrame: [28, 'generic'],
  label: [29, 'text'],
  layeredPane: [30, 'generic'],
  list: [31, 'list'],
  listItem: [32, 'listitem'],
  menu: [33, 'menu'],
  menuBar: [34, 'menubar'],
  menuItem: [35, 'menuitem'],
  pageTab: [37, 'tab'],
  pageTabList: [38, 'tablist'],
  panel: [39, 'group'],
  passwordText: [40, 'textbox'],
  popupMenu: [41, 'menu'],
  progressBar: [42, 'progressbar'],
  pushButton: [43, 'button'],
  radioButton: [44, 'radio'],
  radioMenuItem: [45, 'menuitemradio'],
  rootPane: [46, 'generic'],
  rowHeader: [47, 'rowheader'],
  scrollBar: [48, 'scrollbar'],
  scrollPane: [49, 'generic'],
  separator: [50, 'separator'],
  slider: [51, 'slider'],
  spinButton: [52, 'spinbutton'],
  statusBar: [54, 'status'],
  table: [55, 'table'],
  tableCell: [56, 'cell'],
  tableColumnHeader: [57, 'columnheader'],
  tableRowHeader: [58, 'rowheader'],
  terminal: [60, 'terminal'],
  text: [61, 'textbox'],
  toggleButton: [62, 'button'],
  toolBar: [63, 'toolbar'],
  toolTip: [64, 'tooltip'],
  tree: [65, 'tree'],
  treeTable: [66, 'tree'],
  viewport: [68, 'generic'],
  window: [69, 'window'],
  paragraph: [73, 'paragraph'],
  application: [75, 'generic'],
  editBar: [77, 'textbox'],
  entry: [79, 'textbox'],
  chart: [80, 'img'],
  caption: [81, 'text'],
  documentFrame: [82, 'document'],
  heading: [83, 'heading'],
  section: [85, 'generic'],
  form: [87, 'form'],
  link: [88, 'link'],
  tableRow: [90, 'row'],
  treeItem: [91, 'treeitem'],
  documentSpreadsheet: [92, 'document'],
  documentPresentation: [93, 'document'],
  documentText: [94, 'document'],
  documentWeb: [95, 'document'],
  documentEmail: [96, 'document'],
  listBox: [98, 'listbox'],
  grouping: [99, 'group'],
  notification: [101, 'alert'],
  infoBar: [102, 'alert'],
  levelBar: [103, 'progressbar'],
  landmark: [110, 'group'],
  static: [116, 'text'],
  pushButtonMenu: [129, 'button'],
  switch: [130, 'switch'],
  other: [-1, 'generic'],
} as const satisfies Record<string, readonly [number, Role]>;

/** A role as AT-SPI has it. */
export type Kind = keyof typeof kinds;

const kindsByNumber = new Map<number, Kind>(Object.entries(kinds).map(([kind, [number]]) => [number, kind as Kind]));

export function kindOf(number: number): Kind {
  return kindsByNumber.get(number) ?? 'other';
}

export function usualRole(kind: Kind): Role {
  return kinds[kind][1];
}

/** Likewise for AtspiStateType. */
const flagBits = {
  active: 1,
  checked: 4,
  defunct: 6,
  editable: 7,
  enabled: 8,
  expandable: 9,
  expanded: 10,
  focusable: 11,
  focused: 12,
  modal: 16,
  multiLine: 17,
  pressed: 20,
  selectable: 22,
  selected: 23,
  sensitive: 24,
  showing: 25,
  vertical: 29,
  visible: 30,
  managesDescendants: 31,
  indeterminate: 32,
  hasPopup: 42,
  readOnly: 43,
} as const;

export type Flag = keyof typeof flagBits;

export const objectEvents = 'org.a11y.atspi.Event.Object';

/** Of AtspiRelationType. */
export const relationTypes = { controlledBy: 4, labelledBy: 2, embeds: 13 };
export type Relation = keyof typeof relationTypes;

/** Of AtspiCoordType. */
export const coordinateTypes = { screen: 0, window: 1 };

export class Flags {
  constructor(readonly words: readonly number[]) {}

  static of(...flags: Flag[]): Flags {
    const words = [0, 0];
    for (const flag of flags) words[flagBits[flag] >> 5]! += 2 ** (flagBits[flag] & 31);
    return new Flags(words);
  }

  has(flag: Flag): boolean {
    return ((this.words[flagBits[flag] >> 5] ?? 0) & (1 << (flagBits[flag] & 31))) !== 0;
  }
}

export function statesOf(kind: Kind, role: Role, flags: Flags): State[] {
  const field = role === 'textbox' || role === 'spinbutton' || role === 'combobox' || role === 'document';
  const states: (State | false)[] = [
    flags.has('focused') && 'focused',
    !flags.has('sensitive') && !flags.has('enabled') && 'disabled',
    (flags.has('checked') || (kind === 'toggleButton' && flags.has('pressed'))) && 'checked',
    flags.has('indeterminate') && role !== 'progressbar' && 'mixed',
    flags.has('selected') && 'selected',
    flags.has('expanded') && 'expanded',
    isCollapsed(role, flags) && 'collapsed',
    field && flags.has('editable') && !flags.has('readOnly') && 'editable',
    role === 'textbox' && flags.has('multiLine') && 'multiline',
  ];
  return states.filter((state) => state !== false);
}

/** Every closed menu and drop-down is collapsed too, which would tell nothing. */
function isCollapsed(role: Role, flags: Flags): boolean {
  if (flags.has('expanded') || flags.has('hasPopup') || role === 'combobox' || role === 'menuitem') return false;
  return flags.has('expandable');
}
