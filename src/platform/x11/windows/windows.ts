import { poll } from '../../../base/wait.js';
import { moved, sameRect, type Point, type Rect } from '../../../desktop/geometry.js';
import type { View } from '../../../desktop/screens.js';
import type { Leftovers, TopLevel, WindowChange, WindowFilter, Windows } from '../../../desktop/windows.js';
import type { Display } from '../display.js';
import { LeftoverTracker } from '../capture/leftovers.js';
import { WindowCapture } from '../capture/window-capture.js';
import { EwmhManager, NoManager, type WindowManager } from './window-manager.js';
import type { XWindow } from './window-reader.js';

const maxDecoration = 64;

export class X11Windows implements Windows {
  private readonly captures: WindowCapture;
  private readonly tracker: LeftoverTracker;

  constructor(
    private readonly display: Display,
    key: string,
  ) {
    this.captures = new WindowCapture(display, key);
    this.tracker = new LeftoverTracker(display);
  }

  async list(): Promise<TopLevel[]> {
    const { windows, active } = await this.display.windows.current();
    return windows.map((window) => topLevel(window, active));
  }

  async elsewhere(): Promise<TopLevel[]> {
    return (await this.display.windows.current()).elsewhere.map((window) => topLevel(window, undefined));
  }

  leftovers(isSought: WindowFilter): Promise<Leftovers> {
    return this.tracker.find(isSought);
  }

  async active(): Promise<TopLevel | undefined> {
    const { active } = await this.display.windows.current();
    return active && topLevel(active, active);
  }

  async at(point: Point): Promise<TopLevel | undefined> {
    const { window, active } = await this.display.windows.at(point);
    return window && topLevel(window, active);
  }

  capture(hwnd: number): Promise<View> {
    return this.captures.capture(hwnd);
  }

  activate(hwnd: number): Promise<void> {
    return this.ask(hwnd, (manager, window) => manager.activate(window));
  }

  async change(hwnd: number, change: WindowChange): Promise<void> {
    const { rect: before } = (await this.display.windows.find(hwnd)).window.top;
    await this.ask(hwnd, (manager, window) => manager.change(window, change));
    if (change.action === 'place' && !sameRect(before, change.rect)) await this.correct(hwnd, before, change.rect);
  }

  /** The window manager has the last word on decorations, which change as a window leaves its maximized state. */
  private async correct(hwnd: number, before: Rect, wanted: Rect): Promise<void> {
    let got = before;
    const arrived = async (): Promise<boolean> => {
      got = (await this.display.windows.find(hwnd)).window.top.rect;
      return got.x === wanted.x && got.y === wanted.y;
    };
    if ((await poll(arrived, { timeoutMs: 250, intervalMs: 5 })) || sameRect(got, before)) return;
    const [dx, dy] = [wanted.x - got.x, wanted.y - got.y];
    if (Math.hypot(dx, dy) > maxDecoration) return;
    const rect = moved(wanted, dx, dy);
    await this.ask(hwnd, (manager, window) => manager.change(window, { action: 'place', rect }));
  }

  private async ask(hwnd: number, request: (manager: WindowManager, window: XWindow) => void): Promise<void> {
    const { x, atoms, windows } = this.display;
    const { window, scene } = await windows.find(hwnd, { anyWorkspace: true });
    request(new (scene.managed ? EwmhManager : NoManager)(x, atoms), window);
    await x.sync();
  }
}

function topLevel(window: XWindow, active: XWindow | undefined): TopLevel {
  return { ...window.top, active: window === active };
}
