import { GlasshandError } from '../../../base/errors.js';
import type { WindowChange } from '../../../desktop/windows.js';
import type { Described, Placed } from '../windows.js';
import type { Proxy, Wire } from '../wire/connection.js';
import type { Compositor } from './compositor.js';
import { lockerRuns } from './lockers.js';

const [maximized, minimized, activated] = [0, 1, 2];

interface Handle {
  hwnd: number;
  proxy: Proxy<'zwlr_foreign_toplevel_handle_v1'>;
  title: string;
  appId: string;
  states: number[];
  parent: number;
}

export function noGeometry(): GlasshandError {
  return new GlasshandError('unsupported', 'This compositor does not tell where its windows are', {
    hint: 'Use screenshot_fullscreen, find_ocr_text and click with coordinates.',
  });
}

/** Any other wlroots compositor, through the protocol of task bars. That has no places and no pids. */
export class ForeignToplevels implements Compositor {
  readonly name: string = 'a wlroots compositor';
  readonly limits = [
    'The stop key does not work on this compositor. Bind a key of your own to `glasshand disarm`.',
    'This compositor does not tell where windows are, or whose, so the app lists do not apply to clicks and captures, and the client’s own windows are not protected.',
  ];
  private readonly handles = new Map<number, Handle>();
  private opened = 0;

  constructor(
    private readonly wire: Wire,
    private readonly socket: string,
  ) {
    const type = 'zwlr_foreign_toplevel_manager_v1';
    const global = wire.offered(type);
    if (global) wire.bind(global, type, 3, { toplevel: (id) => this.follow(id) });
  }

  async windows(): Promise<Described[]> {
    this.wire.needed('zwlr_foreign_toplevel_manager_v1');
    await this.wire.sync();
    return [...this.handles.values()].reverse().map(({ hwnd, title, appId, states, parent }) => ({
      hwnd,
      title,
      appId,
      pid: 0,
      rect: { x: 0, y: 0, w: 0, h: 0 },
      active: states.includes(activated),
      minimized: states.includes(minimized),
      maximized: states.includes(maximized),
      shown: !states.includes(minimized),
      xwayland: false,
      kind: this.handles.has(parent) ? 'dialog' : 'normal',
      owner: this.handles.get(parent)?.hwnd,
    }));
  }

  async activate(window: Placed): Promise<void> {
    const seat = this.wire.use('wl_seat', 3);
    if (window.minimized) this.proxyOf(window)?.send('unset_minimized');
    this.proxyOf(window)?.send('activate', seat);
    await this.wire.sync();
  }

  async change(window: Placed, { action }: WindowChange): Promise<void> {
    if (action === 'place') throw noGeometry();
    const restore = window.minimized ? 'unset_minimized' : 'unset_maximized';
    const requests = { maximize: 'set_maximized', minimize: 'set_minimized', close: 'close', restore } as const;
    this.proxyOf(window)?.send(requests[action]);
    await this.wire.sync();
  }

  async locked(): Promise<boolean> {
    return lockerRuns(this.socket);
  }

  async onChord(): Promise<void> {
    throw new GlasshandError('unsupported', 'This compositor lets no program see the keys', { hint: this.limits[0]! });
  }

  async close(): Promise<void> {}

  private proxyOf({ hwnd }: Placed): Handle['proxy'] | undefined {
    return [...this.handles.values()].find((handle) => handle.hwnd === hwnd)?.proxy;
  }

  private follow(id: number): void {
    const proxy = this.wire.adopt(id, 'zwlr_foreign_toplevel_handle_v1', {
      title: (title) => (handle.title = title),
      app_id: (appId) => (handle.appId = appId),
      state: (words) => (handle.states = [...words].filter((_, at) => at % 4 === 0)),
      parent: (parent) => (handle.parent = parent),
      closed: () => this.handles.delete(id) && proxy.send('destroy'),
    });
    const handle: Handle = { hwnd: ++this.opened, proxy, title: '', appId: '', states: [], parent: 0 };
    this.handles.set(id, handle);
  }
}
