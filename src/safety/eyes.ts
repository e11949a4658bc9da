// Everything that a tool reads of a desktop comes through here, with the app lists and the owner's take-over applied.
import { GlasshandError } from '../base/errors.js';
import type { Pins } from '../desktop/clipboard.js';
import type { Desktop } from '../desktop/desktop.js';
import type { Elements, UiNode, UiTree } from '../desktop/elements.js';
import type { Point, Rect } from '../desktop/geometry.js';
import type { Programs } from '../desktop/programs.js';
import type { Pixels, Screens, View } from '../desktop/screens.js';
import { familyOf, type TopLevel } from '../desktop/windows.js';
import { checkReadable, type AppLists } from './apps.js';
import type { DesktopSession } from './desktop-session.js';
import { focusIn, type Focus } from './passwords.js';
import { captureRedacted, captureWindowRedacted } from './redaction.js';
import { applyAppLists, type SeenWindow } from './seen-window.js';
import { readClipboard } from './selections.js';
import type { TakeOver } from './take-over.js';

/** A desktop without the means to control it. Reading a denied program throws `app_denied`, and reading during a take-over `user_active`. */
export interface Eyes {
  readonly screens: Omit<Screens, 'capture'> & {
    /** Denied programs are black. `windows` is the list as it stood right after. */
    capture(rect: Rect): Promise<{ pixels: Pixels; windows: SeenWindow[] }>;
  };
  readonly windows: {
    list(): Promise<SeenWindow[]>;
    /** Those on other workspaces. */
    elsewhere(): Promise<SeenWindow[]>;
    /** Those of `windows` that have this very title, or else have it as a part in any case. */
    titled: (windows: SeenWindow[], title: string) => SeenWindow[];
    requireListing(): Promise<void>;
    active(): Promise<SeenWindow | undefined>;
    at(point: Point): Promise<SeenWindow | undefined>;
    capture(window: SeenWindow): Promise<View>;
    /** For refusing early, before any read. */
    checkReadable(window: SeenWindow): Promise<void>;
  };
  readonly elements: Pick<Elements, 'get'> & {
    /** The nodes of a window with its open menus and modal dialogs. */
    read(window: SeenWindow, options?: Partial<Parameters<Elements['read']>[1]>): Promise<UiTree>;
    at(window: SeenWindow, point: Point): ReturnType<Elements['at']>;
    focused(window: SeenWindow | undefined): Promise<Focus>;
    watch(window: SeenWindow): ReturnType<Elements['watch']>;
    text(node: UiNode): ReturnType<Elements['text']>;
    selection(node: UiNode): ReturnType<Elements['selection']>;
    range(node: UiNode): ReturnType<Elements['range']>;
  };
  /** Handing the user a shot is no control. */
  readonly clipboard: { read(): ReturnType<typeof readClipboard>; writePicture(png: Buffer): Promise<void> };
  readonly pins: Pins;
  readonly programs: Pick<Programs, 'resolve'>;
}

/** The eyes of one call. */
export function createEyes({ desktop, takeOver }: DesktopSession, lists: AppLists): Eyes {
  const { screens, windows, elements, clipboard, pins, programs } = withAppLists(desktop, lists);
  const { titled, ...windowReads } = windows;
  return {
    screens: guarded(screens, takeOver),
    windows: { ...guarded(windowReads, takeOver), titled },
    elements: guarded(elements, takeOver),
    clipboard: guarded(clipboard, takeOver),
    pins: guarded(pins, takeOver),
    programs,
  };
}

type Read = (...args: never[]) => Promise<unknown>;

/** Goes over all that is in `reads`, so that one added later is covered too. */
function guarded<Reads extends { [Name in keyof Reads]: Read | undefined }>(reads: Reads, takeOver: TakeOver): Reads {
  const wrapped = Object.entries<Read | undefined>(reads).map(([name, read]) => [
    name,
    read && ((...args: never[]) => takeOver.outside(() => read(...args))),
  ]);
  return Object.fromEntries(wrapped) as Reads;
}

function withAppLists(desktop: Desktop, lists: AppLists): Eyes {
  const { screens, windows, elements, clipboard, pins, programs } = desktop;
  /** Every window that this call has met. A dialog is still judged by an owner that has closed since. */
  const met = new Map<number, TopLevel>();

  function see(listed: TopLevel[]): SeenWindow[] {
    for (const window of listed) met.set(window.hwnd, window);
    const all = [...met.values()];
    return listed.map((window) => applyAppLists(window, lists, all));
  }

  const list = async (): Promise<SeenWindow[]> => see(await windows.list());

  async function seeOne(window: TopLevel | undefined): Promise<SeenWindow | undefined> {
    if (window?.owner !== undefined && !met.has(window.owner)) await list();
    return window && see([window])[0];
  }

  /** The window as the system reported it, whatever the caller's copy says. `undefined` for one that is not there. */
  async function lookUp(hwnd: number): Promise<TopLevel | undefined> {
    if (!met.has(hwnd)) await list();
    const window = met.get(hwnd);
    if (window) checkReadable(window, lists, [...met.values()]);
    return window;
  }

  async function readable({ hwnd }: { hwnd: number }): Promise<TopLevel> {
    const window = await lookUp(hwnd);
    if (window) return window;
    throw new GlasshandError('stale_element', `The window with hwnd ${hwnd} has closed`, {
      hint: 'Call list_visible_windows.',
    });
  }

  return {
    screens: {
      list: () => screens.list(),
      cursor: () => screens.cursor(),
      watch: screens.watch?.bind(screens),
      capture: (rect) => captureRedacted(desktop, lists, rect, list),
    },
    windows: {
      list,
      elsewhere: async () => see((await windows.elsewhere?.()) ?? []),
      titled: (among, title) => titled(among, title, ({ hwnd }) => met.get(hwnd)?.title ?? ''),
      requireListing: async () => windows.requireListing?.(),
      active: async () => seeOne(await windows.active()),
      at: async (point) => seeOne(await windows.at(point)),
      capture: async (window) => captureWindowRedacted(desktop, lists, (await readable(window)).hwnd),
      checkReadable: async (window) => void (await readable(window)),
    },
    elements: {
      async read(window, options) {
        const all = await list();
        const family = familyOf(await readable(window), all).filter(({ denied }) => !denied);
        return elements.read(family, { offscreen: false, ...options });
      },
      async get(ref) {
        const node = await elements.get(ref);
        return node && (await lookUp(node.hwnd)) && node;
      },
      at: async (window, point) => elements.at(await readable(window), point),
      focused: async (window) => focusIn(desktop, window && (await readable(window))),
      watch: async (window) => elements.watch(await readable(window)),
      text: (node) => readable(node).then(() => elements.text(node.ref)),
      selection: (node) => readable(node).then(() => elements.selection(node.ref)),
      range: (node) => readable(node).then(() => elements.range(node.ref)),
    },
    clipboard: { read: () => readClipboard(desktop, lists), writePicture: (png) => clipboard.write({ png }) },
    pins: { show: (...pin) => pins.show(...pin), remove: (...pin) => pins.remove(...pin) },
    programs: { resolve: (...command) => programs.resolve(...command) },
  };
}

function titled(windows: SeenWindow[], wanted: string, titleOf: (window: SeenWindow) => string): SeenWindow[] {
  const exact = windows.filter((window) => titleOf(window) === wanted);
  const fold = (text: string): string => text.normalize().toLowerCase();
  return exact.length > 0 ? exact : windows.filter((window) => fold(titleOf(window)).includes(fold(wanted)));
}
