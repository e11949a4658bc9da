import type { Point, Rect } from './geometry.js';
import type { View } from './screens.js';

/** A window as tools return it. */
export interface Window {
  hwnd: number;
  title: string;
  /** The base name of the executable, without `.exe`. Empty if unknown. */
  app: string;
  /** 0 if unknown. */
  pid: number;
  /** The area that a capture of this window shows. */
  rect: Rect;
  active: boolean;
  minimized: boolean;
  otherWorkspace?: true;
}

/** Anything at the top level of the desktop. */
export interface TopLevel extends Window {
  /** A `popup` is a menu, drop-down or tooltip; `shell` is a panel, the wallpaper or a splash screen. Neither is listed to the agent. */
  kind: 'normal' | 'dialog' | 'popup' | 'shell';
  /** The window that this dialog or pop-up belongs to. */
  owner?: number;
  modal?: boolean;
  maximized?: boolean;
  /** The system draws no title bar for it: it draws its own, or is a splash screen that does not say so. */
  undecorated?: boolean;
  /** The user cannot resize it. */
  fixedSize?: boolean;
  /** `rect` with the title bar and borders, where it leaves those out. */
  frame?: Rect;
  /** Other names of the program, for the app lists: the script that an interpreter runs, a window class, an app id. */
  aliases?: string[];
  /** It draws pictures of other windows, as an overview or a window switcher does. */
  showsPreviews?: boolean;
}

/** What the app lists know a program by. */
export type ProgramNames = Pick<TopLevel, 'app' | 'aliases'>;

export type WindowFilter = (window: TopLevel, all: readonly TopLevel[]) => boolean;

/** Parts of the screen that may show a window where it no longer is. */
export interface Leftovers {
  /** `hwnd` is the window that has not repainted there. */
  areas: { rect: Rect; hwnd?: number }[];
  /** Those that have come about since. */
  since(): Promise<Rect[]>;
}

export type WindowChange =
  | { action: 'maximize' | 'minimize' | 'restore' | 'close' }
  /** Afterwards the window's `rect` should equal this one. */
  | { action: 'place'; rect: Rect };

/** A method that is given a closed window throws `not_found`. */
export interface Windows {
  /** Those on the current workspace and the minimized ones, of every kind, topmost first. Never stale. */
  list(): Promise<TopLevel[]>;
  /** Those on other workspaces. Of the methods below, only `activate` takes one. */
  elsewhere?(): Promise<TopLevel[]>;
  /** Of the windows that `isSought` picks. It waits briefly for them to go. Absent where the system does not tell. */
  leftovers?(isSought: WindowFilter): Promise<Leftovers>;
  /** Open menus are not always in `list`. */
  readonly hidesPopups?: boolean;
  /** Throws `unsupported` where the system hides its windows. `list` then has one stand-in, for whatever has the focus. */
  requireListing?(): Promise<void>;
  /** The window that keys go to. It is asked between bursts of typing, so it has to be quick. */
  active(): Promise<TopLevel | undefined>;
  /** The window that a click there would reach, title bar included. */
  at(point: Point): Promise<TopLevel | undefined>;
  /** The window's own current pixels, even covered or minimized, without moving focus. Never another window's. */
  capture(hwnd: number): Promise<View>;
  /** Asks to restore, raise and focus it. The caller watches whether that happened. */
  activate(hwnd: number): Promise<void>;
  /** Likewise only asks. */
  change(hwnd: number, change: WindowChange): Promise<void>;
}

export function publicWindow({ hwnd, title, app, pid, rect, active, minimized, otherWorkspace }: Window): Window {
  return { hwnd, title, app, pid, rect, active, minimized, ...(otherWorkspace && { otherWorkspace }) };
}

/** Programs keep windows of a few pixels for their own use, such as to own a selection. */
const largestHelper = 10;

export function isListed({ kind, rect }: TopLevel): boolean {
  // A window whose place is unknown has no size.
  const isHelper = rect.w > 0 && Math.max(rect.w, rect.h) <= largestHelper;
  return (kind === 'normal' || kind === 'dialog') && !isHelper;
}

/** `window` with its open menus, pop-ups and modal dialogs, topmost first. */
export function familyOf<Listed extends TopLevel>(window: TopLevel, all: readonly Listed[]): Listed[] {
  const family = new Set([window.hwnd]);
  const shown = new Set<number | undefined>(all.map(({ hwnd }) => hwnd));
  const belongs = ({ kind, owner, modal, pid, minimized }: TopLevel): boolean => {
    if (minimized || (kind !== 'popup' && !modal)) return false;
    // Qt makes a submenu transient for the menu that it was first put in, which may not be showing.
    const isOrphan = kind === 'popup' && !shown.has(owner);
    return owner === undefined || isOrphan
      ? pid !== 0 && pid === window.pid && (kind === 'popup' || !window.modal)
      : family.has(owner);
  };
  for (let known = 0; known < family.size;) {
    known = family.size;
    for (const other of all) if (belongs(other)) family.add(other.hwnd);
  }
  return all.filter((other) => family.has(other.hwnd));
}

/** Those of every workspace, the current one's first. */
export async function everyWindow(windows: Windows): Promise<TopLevel[]> {
  const [here, elsewhere = []] = await Promise.all([windows.list(), windows.elsewhere?.()]);
  return [...here, ...elsewhere];
}
