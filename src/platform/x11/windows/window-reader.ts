import type { Point, Rect } from '../../../desktop/geometry.js';
import type { TopLevel } from '../../../desktop/windows.js';
import { aliasesOf, executableName } from '../../linux/proc.js';
import { pidOfClient } from './clients.js';
import type { XConnection } from '../protocol/connection.js';
import type { Extensions } from '../protocol/extensions.js';
import { getProperty, getWords, selectEvents } from '../protocol/properties.js';
import { EventMask, ifGone, Op } from '../protocol/core.js';
import { readRect } from '../capture/region.js';
import { readWords, words } from '../protocol/wire.js';

/** A change to one of these makes what was read stale. */
// prettier-ignore
export const watchedProperties = [
  '_NET_CLIENT_LIST', '_NET_CURRENT_DESKTOP', '_NET_SUPPORTING_WM_CHECK', '_NET_WM_NAME', 'WM_NAME', 'WM_CLASS',
  'WM_PROTOCOLS', 'WM_TRANSIENT_FOR', '_NET_WM_STATE', '_NET_WM_WINDOW_TYPE', '_NET_WM_DESKTOP', '_NET_WM_PID',
  '_GTK_FRAME_EXTENTS', '_NET_FRAME_EXTENTS', 'WM_NORMAL_HINTS',
] as const;

// prettier-ignore
export const otherAtoms = [
  'STRING', 'WM_CHANGE_STATE', 'WM_DELETE_WINDOW', '_NET_WM_PING', '_NET_ACTIVE_WINDOW', '_NET_CLOSE_WINDOW',
  '_NET_MOVERESIZE_WINDOW', '_NET_WM_STATE_HIDDEN', '_NET_WM_STATE_MODAL', '_NET_WM_STATE_FULLSCREEN',
  '_NET_WM_STATE_MAXIMIZED_VERT', '_NET_WM_STATE_MAXIMIZED_HORZ', '_NET_WM_WINDOW_TYPE_NORMAL',
  '_NET_WM_WINDOW_TYPE_DIALOG', '_NET_WM_WINDOW_TYPE_DOCK', '_NET_WM_WINDOW_TYPE_DESKTOP',
  '_NET_WM_WINDOW_TYPE_POPUP_MENU', '_NET_WM_WINDOW_TYPE_DROPDOWN_MENU', '_NET_WM_WINDOW_TYPE_COMBO',
  '_NET_WM_WINDOW_TYPE_TOOLTIP', '_NET_WM_WINDOW_TYPE_NOTIFICATION', '_NET_WM_WINDOW_TYPE_SPLASH',
] as const;

export type Atoms = Record<(typeof watchedProperties)[number] | (typeof otherAtoms)[number], number>;

/** An X window: where its inside lies on the root, and how to read its pixels. */
export interface Surface {
  id: number;
  rect: Rect;
  border: number;
  visual: number;
  viewable: boolean;
  inputOnly: boolean;
  overrideRedirect: boolean;
}

export interface XWindow {
  top: Omit<TopLevel, 'active'>;
  /** The program's own window. Its rect includes any shadow that the program draws. */
  client: Surface;
  /** The child of the root that holds it: the window manager's frame, or `client` itself. */
  frame: Surface;
  /** How far `client` lies from the point that the window manager takes for its position. */
  anchor: Point;
  answersPings: boolean;
  /** Set if that is not the current one. */
  workspace?: number;
}

export interface Scene {
  root: Rect;
  /** Whether a window manager that follows the EWMH is running. */
  managed: boolean;
  /** Topmost first. */
  windows: XWindow[];
  /** Those on other workspaces, unless they are minimized. */
  elsewhere: XWindow[];
}

const staticGravity = 10;
const hasMaxSize = 1 << 5;
const leastTitleBar = 8;
const everyWorkspace = 0xffffffff;

/** One child of the root as it was read, and what of the root's state that reading depended on. */
interface Reading {
  given: string;
  window: Promise<XWindow | undefined>;
}

/**
 * Reads the top-level windows, and subscribes to their changes. It asks again only about those that it was told to
 * `forget`, so that a change to one window costs the same among 200 as among 20.
 */
export class WindowReader {
  /** By frame. */
  private readonly readings = new Map<number, Reading>();
  /** By client. */
  private readonly frames = new Map<number, number>();

  constructor(
    private readonly x: XConnection,
    private readonly extensions: Extensions,
    private readonly atoms: Atoms,
  ) {}

  async read(): Promise<Scene> {
    const { x, atoms } = this;
    const [geometry, tree, listed, [workspace], managed] = await Promise.all([
      x.request(Op.GetGeometry, 0, words(x.root)),
      x.request(Op.QueryTree, 0, words(x.root)),
      getWords(x, x.root, atoms._NET_CLIENT_LIST),
      getWords(x, x.root, atoms._NET_CURRENT_DESKTOP),
      this.hasManager(),
    ]);
    const stack = readWords(tree, 32).reverse();
    const stacked = new Set(stack);
    const clients = await this.clientsByFrame(managed ? listed : [], stacked);
    for (const frame of this.readings.keys()) if (!stacked.has(frame)) this.readings.delete(frame);
    const windows = await Promise.all(
      stack.map((frame) => this.reading(frame, clients.get(frame), managed, workspace)),
    );
    const on = (other: true | undefined): XWindow[] =>
      windows.filter((window) => window !== undefined).filter(({ top }) => top.otherWorkspace === other);
    return { root: readRect(geometry, 12), managed, windows: on(undefined), elsewhere: on(true) };
  }

  /** `window` is a frame or a client. */
  forget(window: number): void {
    this.readings.delete(this.frames.get(window) ?? window);
    this.readings.delete(window);
    this.frames.delete(window);
  }

  /** The child of the root that is `window` or holds it. */
  async frameOf(window: number): Promise<number | undefined> {
    const parent = (await this.x.request(Op.QueryTree, 0, words(window)).catch(ifGone))?.readUInt32LE(12);
    if (!parent) return undefined;
    return parent === this.x.root ? window : this.frameOf(parent);
  }

  private async clientsByFrame(listed: number[], stacked: Set<number>): Promise<Map<number, number>> {
    const { frames } = this;
    const wanted = new Set(listed);
    for (const [client, frame] of frames) if (!wanted.has(client) || !stacked.has(frame)) this.forget(client);
    const entryOf = async (client: number): Promise<[number, number]> => {
      if (!frames.has(client)) frames.set(client, (await this.frameOf(client)) ?? 0);
      return [frames.get(client)!, client];
    };
    return new Map(await Promise.all(listed.map(entryOf)));
  }

  private reading(...args: Parameters<WindowReader['readWindow']>): Reading['window'] {
    const [frame] = args;
    const given = args.join();
    const known = this.readings.get(frame);
    if (known?.given === given) return known.window;
    const window = this.readWindow(...args).catch((thrown: unknown) => {
      this.readings.delete(frame);
      return ifGone(thrown);
    });
    this.readings.set(frame, { given, window });
    return window;
  }

  /** A window manager that has died leaves its properties on the root, but not the window that they name. */
  private async hasManager(): Promise<boolean> {
    const check = this.atoms._NET_SUPPORTING_WM_CHECK;
    const [named] = await getWords(this.x, this.x.root, check);
    return named !== undefined && (await getWords(this.x, named, check).catch(ifGone))?.[0] === named;
  }

  private async readWindow(
    frameId: number,
    clientId: number | undefined,
    managed: boolean,
    workspace: number | undefined,
  ): Promise<XWindow | undefined> {
    const { x, atoms } = this;
    const frame = await this.surface(frameId);
    const isHelper = frame.inputOnly || (frame.rect.w <= 1 && frame.rect.h <= 1);
    if (clientId === undefined && (!frame.viewable || isHelper)) return undefined;
    const hwnd = clientId ?? frameId;
    selectEvents(x, hwnd, EventMask.StructureNotify | EventMask.PropertyChange | EventMask.Exposure);
    const list = (name: keyof Atoms): Promise<number[]> => getWords(x, hwnd, atoms[name]);
    const [client, pid, { title, classes }, { anchor, fixedSize }, state, types, [owner], [home], protocols, shadow] =
      await Promise.all([
        hwnd === frameId ? frame : this.surface(hwnd),
        this.pidOf(hwnd),
        this.namesOf(hwnd),
        this.hintsOf(hwnd),
        list('_NET_WM_STATE'),
        list('_NET_WM_WINDOW_TYPE'),
        list('WM_TRANSIENT_FOR'),
        list('_NET_WM_DESKTOP'),
        list('WM_PROTOCOLS'),
        list('_GTK_FRAME_EXTENTS'),
      ]);
    const minimized = clientId !== undefined && state.includes(atoms._NET_WM_STATE_HIDDEN);
    const elsewhere = clientId !== undefined && ![undefined, everyWorkspace, workspace ?? home].includes(home);
    if (!minimized && !elsewhere && !client.viewable) return undefined;

    const hasOwner = owner !== undefined && owner !== 0 && owner !== x.root;
    const unmanaged = frame.overrideRedirect ? 'popup' : managed ? 'shell' : undefined;
    const [app, aliases] = pid === 0 ? ['', []] : [executableName(pid), aliasesOf(pid)];
    const top: XWindow['top'] = {
      hwnd,
      title,
      app,
      pid,
      rect: withoutShadow(client.rect, shadow),
      minimized,
      kind: (clientId === undefined ? unmanaged : undefined) ?? this.kindOf(types, hasOwner),
      modal: state.includes(atoms._NET_WM_STATE_MODAL),
      maximized: [atoms._NET_WM_STATE_MAXIMIZED_VERT, atoms._NET_WM_STATE_MAXIMIZED_HORZ].every((atom) =>
        state.includes(atom),
      ),
      undecorated:
        managed && !state.includes(atoms._NET_WM_STATE_FULLSCREEN) && client.rect.y - frame.rect.y < leastTitleBar,
      fixedSize,
      aliases: [...new Set([...aliases, ...classes])],
      ...(hasOwner && { owner }),
      ...(elsewhere && !minimized && { otherWorkspace: true }),
      ...(hwnd !== frameId && { frame: withoutShadow(frame.rect, shadow) }),
    };
    const answersPings = protocols.includes(atoms._NET_WM_PING);
    return { top, client, frame, anchor, answersPings, ...(elsewhere && { workspace: home }) };
  }

  private kindOf(types: number[], hasOwner: boolean): TopLevel['kind'] {
    const { atoms } = this;
    const kinds = new Map<number, TopLevel['kind']>([
      [atoms._NET_WM_WINDOW_TYPE_NORMAL, hasOwner ? 'dialog' : 'normal'],
      [atoms._NET_WM_WINDOW_TYPE_DIALOG, 'dialog'],
      [atoms._NET_WM_WINDOW_TYPE_DOCK, 'shell'],
      [atoms._NET_WM_WINDOW_TYPE_DESKTOP, 'shell'],
      [atoms._NET_WM_WINDOW_TYPE_NOTIFICATION, 'shell'],
      [atoms._NET_WM_WINDOW_TYPE_SPLASH, 'shell'],
      [atoms._NET_WM_WINDOW_TYPE_POPUP_MENU, 'popup'],
      [atoms._NET_WM_WINDOW_TYPE_DROPDOWN_MENU, 'popup'],
      [atoms._NET_WM_WINDOW_TYPE_COMBO, 'popup'],
      [atoms._NET_WM_WINDOW_TYPE_TOOLTIP, 'popup'],
    ]);
    return kinds.get(types.find((type) => kinds.has(type)) ?? atoms._NET_WM_WINDOW_TYPE_NORMAL)!;
  }

  private async surface(id: number): Promise<Surface> {
    const { x } = this;
    const [attributes, geometry, origin] = await Promise.all([
      x.request(Op.GetWindowAttributes, 0, words(id)),
      x.request(Op.GetGeometry, 0, words(id)),
      x.request(Op.TranslateCoordinates, 0, words(id, x.root, 0)),
    ]);
    return {
      id,
      rect: { ...readRect(geometry, 12), x: origin.readInt16LE(12), y: origin.readInt16LE(14) },
      border: geometry.readUInt16LE(20),
      visual: attributes.readUInt32LE(8),
      inputOnly: attributes.readUInt16LE(12) === 2,
      viewable: attributes[26] === 2,
      overrideRedirect: attributes[27] === 1,
    };
  }

  /** The server knows who is connected. What a program says of itself may be missing, or of another pid namespace. */
  private async pidOf(window: number): Promise<number> {
    if (!this.extensions.has('X-Resource')) return (await getWords(this.x, window, this.atoms._NET_WM_PID))[0] ?? 0;
    return (await pidOfClient(this.x, window)) ?? 0;
  }

  private async hintsOf(window: number): Promise<{ anchor: Point; fixedSize: boolean }> {
    const [hints, [x = 0, , y = 0]] = await Promise.all([
      getWords(this.x, window, this.atoms.WM_NORMAL_HINTS),
      getWords(this.x, window, this.atoms._NET_FRAME_EXTENTS),
    ]);
    const [flags = 0, , , , , minW, minH, maxW, maxH] = hints;
    return {
      anchor: hints[17] === staticGravity ? { x: 0, y: 0 } : { x, y },
      fixedSize: (flags & hasMaxSize) !== 0 && minW === maxW && minH === maxH,
    };
  }

  private async namesOf(window: number): Promise<{ title: string; classes: string[] }> {
    const { _NET_WM_NAME, WM_NAME, WM_CLASS } = this.atoms;
    const [title, oldTitle, classes] = await Promise.all(
      [_NET_WM_NAME, WM_NAME, WM_CLASS].map((property) => this.text(window, property)),
    );
    return { title: title || oldTitle!, classes: classes!.split('\0').filter(Boolean) };
  }

  private async text(window: number, property: number): Promise<string> {
    const found = await getProperty(this.x, window, property, { maxBytes: 4096 });
    return found?.data.toString(found.type === this.atoms.STRING ? 'latin1' : 'utf8') ?? '';
  }
}

function withoutShadow(rect: Rect, [left = 0, right = 0, top = 0, bottom = 0]: number[]): Rect {
  const inner = { x: rect.x + left, y: rect.y + top, w: rect.w - left - right, h: rect.h - top - bottom };
  return inner.w > 0 && inner.h > 0 ? inner : rect;
}
