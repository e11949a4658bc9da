// Objects, their places and the toolkit adapter refer to each other, so their types share this file.
import type { Omission, Ref, Role, State, UiNode, UiTree } from '../../desktop/elements.js';
import type { Point, Rect } from '../../desktop/geometry.js';
import type { TopLevel } from '../../desktop/windows.js';
import { Program, type Address, type Transport } from './bus/program.js';
import type { RefParts } from './bus/refs.js';
import { coordinateTypes, Flags, type Kind, type Relation } from './bus/vocabulary.js';
import type { Host } from './host.js';
import type { Placement } from './layout/placement.js';

export type Interface =
  | 'Accessible'
  | 'Action'
  | 'Collection'
  | 'Component'
  | 'EditableText'
  | 'Selection'
  | 'Table'
  | 'TableCell'
  | 'Text'
  | 'Value';

/** What is asked of every object. */
export interface Basics {
  kind: Kind;
  flags: Flags;
  /** In the program's own coordinates. */
  extents: Rect;
}

/** The answers that an object has given within one `Reading`. */
export interface Facts {
  kind?: Promise<Kind>;
  flags?: Promise<Flags>;
  reportedExtents?: Promise<Rect>;
  extents?: Promise<Rect>;
  name?: Promise<string>;
  children?: Promise<Accessible[]>;
  parent?: Promise<Accessible | undefined>;
  header?: Promise<Accessible | undefined>;
  count?: Promise<number>;
  cells?: Map<string, Promise<Accessible | undefined>>;
}

/** The objects met in answering one question. Each fact is asked once, and none outlives the answer. */
export interface Reading {
  readonly bus: {
    id: string;
    programsOf(pid: number): Promise<Program<Toolkit>[]>;
    onShown(program: Program<Toolkit>, hear: (path: string) => void): Promise<void>;
  };
  object(address: Address): Accessible;
  /** For addresses in a reply, which may be null. */
  all(addresses?: Address[]): Accessible[];
  /** The adapters of the programs met so far. */
  toolkits(): Set<Toolkit>;
}

/** An object of a program. One that is gone answers with nothing: no flags, no children, an empty name. */
export interface Accessible {
  readonly reading: Reading;
  readonly program: Program<Toolkit>;
  readonly toolkit: Toolkit;
  readonly path: string;
  readonly address: Address;
  readonly known: Facts;
  /** The same object in a new `Reading`. */
  afresh(): Accessible;
  /** All the values of a method's reply. */
  call<Reply extends unknown[]>(
    on: Interface,
    member: string,
    signature?: string,
    ...body: unknown[]
  ): Promise<Reply | undefined>;
  /** The first value of a method's reply. */
  ask<Value>(on: Interface, member: string, signature?: string, ...body: unknown[]): Promise<Value | undefined>;
  /** The object that a method answers with. */
  find(on: Interface, member: string, signature?: string, ...body: unknown[]): Promise<Accessible | undefined>;
  property<Value>(on: Interface, name: string): Promise<Value | undefined>;
  kind(): Promise<Kind>;
  flags(): Promise<Flags>;
  /** As the adapter has corrected them. */
  extents(): Promise<Rect>;
  reportedExtents(): Promise<Rect>;
  basics(): Promise<Basics>;
  name(): Promise<string>;
  /** Never to be asked of a table that may be huge. */
  children(): Promise<Accessible[]>;
  reportedChildren(): Promise<Accessible[]>;
  childCount(): Promise<number>;
  childrenAt(indices: number[]): Promise<Accessible[]>;
  childAt(point: Point): Promise<Accessible | undefined>;
  parent(): Promise<Accessible | undefined>;
  cellAt(row: number, column: number): Promise<Accessible | undefined>;
  description(): Promise<string>;
  firstHeader(): Promise<Accessible | undefined>;
  related(relation: Relation): Promise<Accessible[]>;
  attributes(): Promise<Record<string, string | undefined>>;
  offers(wanted: Interface): Promise<boolean>;
  /** The first descendants that have these flags, found by the program itself. `undefined` if it cannot search. */
  descendantsWith(flags: Flags, most: number): Promise<Accessible[] | undefined>;
}

/** A window, and the top of its tree. */
export interface Frame {
  window: TopLevel;
  object: Accessible;
  placement: Placement;
  /** Its content has no tree yet. */
  loading?: boolean;
}

/** What an object inherits from its ancestors. */
export interface Scope {
  host: Host;
  /** The program's open pop-ups, topmost first. */
  popups: TopLevel[];
  window: TopLevel;
  placement: Placement;
  /** The placement to return to, where an adapter has changed it for a part of a window. */
  outerPlacement?: Placement;
  /** The area that the ancestors leave visible. `undefined` when that is nothing. */
  clip: Rect | undefined;
  /** Inside a web page. */
  web: boolean;
  /** The nearest ancestor that is a node. */
  owner?: UiNode;
  /** Inside the list of a combobox. */
  choices?: boolean;
  /** A hash of what the enclosing row says, where the program reuses its rows. It is a part of each ref inside. */
  contentHash?: string;
}

/** An object that is not hidden, at its place on the desktop. */
export interface PlacedNode extends Basics {
  object: Accessible;
  parent?: PlacedNode;
  scope: Scope;
  rect: Rect;
  /** The part of `rect` that can be seen. */
  shown: Rect | undefined;
  offscreen: boolean;
  /** An open expander, whose children lie below it. `rect` is its title's. */
  expander?: boolean;
}

/** A placed node with its meaning. One that only lays others out, or is a part of a control, has no `node`. */
export interface DescribedNode extends PlacedNode {
  role: Role;
  ref: Ref;
  node?: UiNode;
  /** The scope of its children. */
  inner: Scope;
}

export interface NameAndValue {
  name: string;
  value?: string;
  secret?: boolean;
  valueInPixels?: boolean;
}

/** An adapter's answer, at once or later. `undefined` leaves the question to the general rule. */
type Answer<Value> = Value | undefined | Promise<Value | undefined>;

/**
 * Where one toolkit departs from AT-SPI's specification. Each program gets an adapter of its own from `toolkits/` when it
 * is first met. A method that is left out, or gives `undefined`, leaves the general rule in force.
 */
export interface Toolkit extends Transport {
  // Windows
  /** The tops of its windows that the program's root leaves out of its children. */
  unlistedFrames?(root: Accessible): Promise<Accessible[]>;
  /** How the frame's coordinates map to the desktop's, where the program knows its position on the screen. */
  placement?(extents: Rect, window: TopLevel): Placement;
  /** The extents of a frame without the shadow that the toolkit draws. */
  withoutShadow?(frame: Accessible, popup: boolean): Promise<Rect>;
  /** Added to the cost of pairing this frame with this window. */
  pairingCost?(frame: Frame, host: Host): number;
  isModal?(frame: Basics): boolean;
  /** Whether a dialog inside a window takes the input from `behind`, a branch beside it, although it lacks MODAL. */
  blocks?(dialog: PlacedNode, behind: PlacedNode): boolean;
  /** Waits for the frame's content to get a tree, and says whether it has. */
  waitForContent?(frame: Frame): Promise<boolean>;
  /** Reads again where the first read may lack facts. */
  completeRead?(first: UiTree, readAgain: () => Promise<UiTree>): Promise<UiTree>;

  // Bounds
  /** The AtspiCoordType to ask in. */
  readonly coordinates?: keyof typeof coordinateTypes;
  extents?(object: Accessible): Promise<Rect>;
  /** Whether its rect may be wrong in spite of the adapter's corrections. */
  isRectUncertain?(placed: PlacedNode): boolean;
  /** The placement inside a web page. */
  pagePlacement?(page: Rect, around: Scope): Promise<Placement>;
  /** The scope of a child, such as one in a pop-up. */
  childScope?(parent: DescribedNode, child: Accessible, basics: Basics): Answer<Scope | 'hidden'>;
  /** Whether it cuts off its children at its edges. */
  clips?(placed: PlacedNode): boolean;

  // Visibility
  /** The states VISIBLE and SHOWING as the specification means them. Asked before any extents. */
  visibility?(flags: Flags, parent: DescribedNode): { visible: boolean; showing: boolean };
  /** Whether its children that lack SHOWING may be scrolled away, rather than hidden. */
  mayScroll?(parent: DescribedNode): boolean | undefined;
  /** Whether an object that has VISIBLE is drawn. `parent` is given where it is known. */
  isDrawn?(object: Accessible, parent?: DescribedNode): Answer<boolean>;

  // Role, name and states
  /** The AT-SPI role that it should have reported. */
  kind?(object: Accessible, reported: Kind): Kind | Promise<Kind>;
  role?(placed: PlacedNode): Answer<Role>;
  name?(object: Accessible, reported: string): Promise<string>;
  nameAndValue?(placed: PlacedNode, role: Role): Answer<NameAndValue>;
  /** Its part in the name of the control around it. `''` also leaves out its children. */
  partOfName?(object: Accessible, kind: Kind): Answer<string>;
  tooltip?(object: Accessible): Answer<string>;
  /** A combobox's choice. */
  choice?(combobox: Accessible): Answer<string>;
  /** Its states, given those that its flags stand for. */
  states?(placed: PlacedNode, node: UiNode): Answer<State[]>;
  /** Whether it is an element of its own, rather than a container or a part of `scope.owner`. */
  isElement?(placed: PlacedNode, role: Role, name: string): boolean | undefined;

  // Text and numbers
  /** Whether a field that lacks the role PASSWORD_TEXT hides its text. */
  isMasked?(field: Accessible): Promise<boolean | 'empty'>;
  /** The text of an object that has no Text interface of its own. */
  substituteText?(object: Accessible): Promise<string> | undefined;
  cleanText?(reported: string): string;
  /** The children that U+FFFC stands for in its text. */
  embeddedChildren?(object: Accessible): Promise<Accessible[]>;
  /** Converts text offsets, where the toolkit does not count code points. */
  readonly offsets?: {
    toCodePoints(text: string, offset: number): number;
    fromCodePoints(text: string, offset: number): number;
  };
  /** The ends of a selection in code points. `undefined` if they cannot be known. */
  readonly selectionEnds?: (text: string, reported: number[], caret: number) => number[] | undefined;
  /** Whether this reply to a change of the selection means success. */
  accepted?(reply: unknown[]): boolean;
  canSetNumber?(object: Accessible): Promise<boolean>;

  // Children
  /** What is known of an object without asking. */
  knownFacts?(object: Accessible): Facts;
  children?(object: Accessible): Promise<Accessible[]>;
  /** Its children together with any that the adapter makes up. */
  childNodes?(parent: Accessible, web: boolean): Promise<Accessible[]>;
  isLeaf?(described: DescribedNode): boolean | undefined;
  /** Whether it exposes only the rows or the text near its view, whatever is asked. */
  exposesOnlyView?(described: DescribedNode): Omission['kind'] | undefined;
  /** Whether it may hold widgets that are drawn, and are not among its children. */
  mayLackChildren?(described: DescribedNode): boolean;
  /** Where it may draw text that is neither in its name nor in those of its `children`. */
  paintedParts?(described: DescribedNode, children: DescribedNode[]): Rect[];
  /** Whether it makes its children on demand. */
  isVirtual?(placed: PlacedNode): boolean | undefined;
  /** Whether a list's children have to be found by hit tests, because it names the wrong ones. */
  listsWrongChildren?(list: Accessible): Promise<boolean>;
  /** Whether listing its children takes too long, given the most that the caller has a use for. */
  tooManyChildren?(object: Accessible, limit: number): Promise<boolean>;
  /** Whether a search of the tree has to leave out its children. */
  stopsSearch?(basics: Omit<Basics, 'extents'>): boolean;

  // Identity
  /** What its ref is tied to, where the toolkit reuses the object for other content. */
  identifyingText?(placed: PlacedNode): Answer<string>;
  /** What its ref is made of, where its own path does not last. */
  lastingRef?(placed: PlacedNode, cell: UiNode['cell']): Answer<RefParts>;
  /** Starts the further calls that placing and describing it will need. */
  prefetch?(object: Accessible): Promise<unknown>;
  /** Whether an object that is named as a parent is left out of its own parent's children. */
  isSkippedAncestor?(extents: Rect): boolean;

  // Focus
  /** Whether a container here may have FOCUSED while a control inside it gets the keys. */
  sharesFocus?(placed: PlacedNode): boolean;
  /** Whether the source of the last focus event has the focus whatever its role, so that no search is needed. */
  ownsAnnouncedFocus?(object: Accessible): boolean;
  /** Which of several objects that claim the focus has it. */
  chooseFocus?(holders: Accessible[]): Answer<Accessible>;

  // Hit test
  /** Readies a web page for a hit test, and gives the point to ask for. */
  prepareHitTest?(page: DescribedNode, point: Point): Promise<Point>;
  /** What to take for a hit on an object that is hidden. */
  insteadOfHiddenHit?(hit: Accessible): Answer<Accessible>;

  // Scrolling
  /** Asks the program to bring it into view, and says whether it agreed. */
  requestScroll?(object: Accessible): Promise<boolean>;
  /** The objects among which a pane's scroll bars are. */
  scrollBarCandidates?(pane: PlacedNode): Answer<Accessible[]>;
  /** The object that holds a scroll bar's value. */
  scrollBarHandle?(bar: Accessible): Answer<Accessible>;
}
