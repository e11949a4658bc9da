import { GlasshandError } from '../../../base/errors.js';
import { lock } from '../../../base/lock.js';
import { poll } from '../../../base/wait.js';
import { grow, sameRect, type Rect } from '../../../desktop/geometry.js';
import type { Pixels, View } from '../../../desktop/screens.js';
import type { Display } from '../display.js';
import { ifGone, ifRefused, Op } from '../protocol/core.js';
import { relativeTo, subtract } from './region.js';
import { repaintMs, Repaints } from './repaint.js';
import { EwmhManager } from '../windows/window-manager.js';
import type { Scene, Surface, XWindow } from '../windows/window-reader.js';
import { pack, readWords, words } from '../protocol/wire.js';

const Composite = { Redirect: 1, Unredirect: 3, NameWindowPixmap: 6 };
/** With `automatic` the server goes on showing the window. With `manual` nobody does. */
const Update = { automatic: 0, manual: 1 };

/** A window's own pixels. X keeps none for what is not in view, so the program is made to paint them off screen. */
export class WindowCapture {
  private readonly repaints: Repaints;

  constructor(
    private readonly display: Display,
    private readonly key: string,
  ) {
    this.repaints = new Repaints(display);
  }

  async capture(hwnd: number): Promise<View> {
    // A second capture would find the window redirected already, and take its half-painted pixmap for whole.
    const release = await lock(`capture ${this.key} ${hwnd}`);
    try {
      for (let attempt = 0; attempt < 4; attempt++) {
        const view = await this.attempt(hwnd, attempt === 0).catch(ifRefused);
        if (view) return view;
      }
      await this.display.windows.find(hwnd);
      throw new GlasshandError('not_actionable', `Window ${hwnd} kept changing its size during the capture`, {
        hint: 'Try again once it is still.',
      });
    } finally {
      release();
    }
  }

  /** Gives `undefined` or throws `XError` if the window changed meanwhile. */
  private async attempt(hwnd: number, mayReadScreen: boolean): Promise<View | undefined> {
    const { windows, images } = this.display;
    const { window, scene } = await windows.find(hwnd);
    if (window.top.minimized) return this.whileRevealed(window);
    const { rect } = window.top;
    const hidden = hiddenParts(window, scene);
    await this.repaints.awaitPending(window);
    if (hidden.length > 0 || !mayReadScreen) return { rect, pixels: await this.offScreen(window, hidden) };
    const pixels = await images.read(hwnd, relativeTo(window.client.rect, rect), window.client.visual);
    const after = await windows.find(hwnd);
    const undisturbed = !this.repaints.isPending(window) && hiddenParts(after.window, after.scene).length === 0;
    return undisturbed && sameRect(after.window.top.rect, rect) ? { rect, pixels } : undefined;
  }

  private async offScreen(window: XWindow, hidden: Rect[]): Promise<Pixels> {
    const { client, frame } = window;
    // Under a compositor, the frame has a whole pixmap already.
    for (const surface of new Set([frame, client])) {
      const pixels = await this.readPixmap(surface, window.top.rect).catch(ifRefused);
      if (pixels) return pixels;
    }
    try {
      await this.repaints.cause(window, hidden, () => this.composite(Composite.Redirect, client, Update.automatic));
      return await this.readPixmap(client, window.top.rect);
    } finally {
      this.composite(Composite.Unredirect, client, Update.automatic);
      await this.display.x.sync();
    }
  }

  /** Restores a minimized window where nobody sees it, and minimizes it again. */
  private async whileRevealed(minimized: XWindow): Promise<View> {
    const { x, windows, atoms, extensions } = this.display;
    const { frame, top } = minimized;
    const manager = new EwmhManager(x, atoms);
    const cannot = (reason: string): GlasshandError =>
      new GlasshandError('unsupported', `Window ${top.hwnd} is minimized, and ${reason}`, {
        hint: `Call activate_window with hwnd ${top.hwnd} first.`,
      });
    // It is rolled up, or a compositor keeps a copy that its program has stopped painting.
    if (frame.viewable) throw cannot('its program does not paint it meanwhile');
    const redirect = pack('I Bxxx', frame.id, Update.manual);
    await x.checked(extensions.get('Composite').opcode, Composite.Redirect, redirect).catch(async (thrown) => {
      ifRefused(thrown);
      await windows.find(top.hwnd);
      throw cannot('the compositor would show it to the user if it were painted');
    });
    try {
      manager.reveal(minimized);
      const shown = async (): Promise<XWindow | false> => {
        const { window } = await windows.find(top.hwnd);
        return !window.top.minimized && window;
      };
      const window = await poll(shown, { timeoutMs: repaintMs, intervalMs: 10 });
      if (!window) throw cannot('this window manager does not restore a window without focusing it');
      const family = await this.withDescendants(top.hwnd);
      await this.repaints.cause(window, [window.top.rect], () => {
        for (const id of family) x.send(Op.ClearArea, 1, words(id, 0, 0));
      });
      return { rect: window.top.rect, pixels: await this.readPixmap(window.frame, window.top.rect) };
    } finally {
      manager.change(minimized, { action: 'minimize' });
      const unmapped = async (): Promise<boolean> =>
        (await x.request(Op.GetWindowAttributes, 0, words(frame.id)).catch(ifGone))?.[26] !== 2;
      await poll(unmapped, { timeoutMs: repaintMs, intervalMs: 10 });
      this.composite(Composite.Unredirect, frame, Update.manual);
      await x.sync();
    }
  }

  private async withDescendants(window: number): Promise<number[]> {
    const children = readWords(await this.display.x.request(Op.QueryTree, 0, words(window)), 32);
    return [window, ...(await Promise.all(children.map((child) => this.withDescendants(child)))).flat()];
  }

  /** Throws `XError` unless the surface is redirected. */
  private async readPixmap(surface: Surface, rect: Rect): Promise<Pixels> {
    const { x, extensions, images } = this.display;
    const { opcode } = extensions.get('Composite');
    const pixmap = x.newId();
    try {
      await x.checked(opcode, Composite.NameWindowPixmap, words(surface.id, pixmap));
      return await images.read(pixmap, relativeTo(grow(surface.rect, surface.border), rect), surface.visual);
    } finally {
      x.send(Op.FreePixmap, 0, words(pixmap));
      x.freeId(pixmap);
    }
  }

  private composite(request: number, surface: Surface, update: number): void {
    const { x, extensions } = this.display;
    x.send(extensions.get('Composite').opcode, request, pack('I Bxxx', surface.id, update));
  }
}

/** What other windows cover of it, and what lies off the screen. */
function hiddenParts(window: XWindow, { root, windows }: Scene): Rect[] {
  const above = windows.slice(0, windows.indexOf(window)).filter(({ frame }) => frame.viewable);
  const { rect } = window.top;
  const offScreen = subtract([rect], [root]);
  const inView = subtract([rect], [...offScreen, ...above.map(({ frame }) => grow(frame.rect, frame.border))]);
  return subtract([rect], inView);
}
