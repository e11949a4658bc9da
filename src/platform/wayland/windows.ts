import { GlasshandError, ignoring } from '../../base/errors.js';
import { contains, type Point } from '../../desktop/geometry.js';
import type { View } from '../../desktop/screens.js';
import type { TopLevel, WindowChange, Windows } from '../../desktop/windows.js';
import { aliasesOf, executableName } from '../linux/proc.js';

export interface Placed extends TopLevel {
  /** False when minimized, or behind another tab. */
  shown: boolean;
  xwayland: boolean;
}

/** A window as a compositor describes it. */
export type Described = Omit<Placed, 'app' | 'aliases'> & { appId: string };

/** Wayland itself tells a client nothing of other windows. Each compositor has a way of its own. */
export interface WindowSource {
  /** As `Windows.list`. */
  windows(): Promise<Described[]>;
  elsewhere?(): Promise<Described[]>;
  readonly hidesPopups?: boolean;
  /** Resolves once what `windows` says is also what a click would meet. */
  settled?(): Promise<void>;
  capture(window: Placed, all: Placed[]): Promise<View>;
  activate(window: Placed): Promise<void>;
  change(window: Placed, change: WindowChange): Promise<void>;
}

/** Where windows cannot be listed, keys still go to one. */
const unknownWindow: Placed = {
  ...{ hwnd: 0, title: '', app: '', pid: 0, rect: { x: 0, y: 0, w: 0, h: 0 }, kind: 'shell' },
  ...{ active: true, minimized: false, shown: true, xwayland: false },
};

export class WaylandWindows implements Windows {
  private names = new Map<string, { app: string; aliases: string[] }>();

  constructor(private readonly source: WindowSource) {}

  get hidesPopups(): boolean | undefined {
    return this.source.hidesPopups;
  }

  async list(): Promise<Placed[]> {
    const described = await this.source.windows().catch(ignoring('unsupported'));
    if (!described) return [unknownWindow];
    const known = this.names;
    this.names = new Map();
    return described.map(({ appId, ...window }) => {
      const { hwnd, pid } = window;
      const key = `${hwnd} ${pid} ${appId}`;
      const names = known.get(key) ?? namesOf({ pid, appId });
      this.names.set(key, names);
      return { ...window, ...names };
    });
  }

  async elsewhere(): Promise<Placed[]> {
    const described = (await this.source.elsewhere?.().catch(ignoring('unsupported'))) ?? [];
    const away = { active: false, minimized: false, shown: false, otherWorkspace: true } as const;
    return described.map(({ appId, ...window }) => ({ ...window, ...namesOf({ appId, pid: window.pid }), ...away }));
  }

  async requireListing(): Promise<void> {
    await this.source.windows();
  }

  async active(): Promise<Placed | undefined> {
    return (await this.list()).find(({ active }) => active);
  }

  async at(point: Point): Promise<Placed | undefined> {
    await this.source.settled?.();
    return (await this.list()).find(({ shown, frame, rect }) => shown && contains(frame ?? rect, point));
  }

  async capture(hwnd: number): Promise<View> {
    const all = await this.list();
    return this.source.capture(pick(all, hwnd), all);
  }

  async activate(hwnd: number): Promise<void> {
    await this.source.activate(pick([...(await this.list()), ...(await this.elsewhere())], hwnd));
  }

  async change(hwnd: number, change: WindowChange): Promise<void> {
    await this.source.change(pick(await this.list(), hwnd), change);
  }
}

export function namesOf({ pid, appId }: Pick<Described, 'pid' | 'appId'>): { app: string; aliases: string[] } {
  return { app: pid ? executableName(pid) : appId, aliases: [appId, ...(pid ? aliasesOf(pid) : [])].filter(Boolean) };
}

function pick(all: Placed[], hwnd: number): Placed {
  const window = all.find((other) => other.hwnd === hwnd);
  if (window) return window;
  throw new GlasshandError('not_found', `Window ${hwnd} has closed`, {
    hint: 'Call list_visible_windows.',
    candidates: [],
  });
}
