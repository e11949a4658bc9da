import { GlasshandError } from '../../../base/errors.js';
import { moved, type Rect } from '../../../desktop/geometry.js';
import type { WindowChange } from '../../../desktop/windows.js';
import type { XConnection } from '../protocol/connection.js';
import { clientMessage, sendEvent } from '../protocol/properties.js';
import { EventMask, Op } from '../protocol/core.js';
import type { Atoms, XWindow } from './window-reader.js';
import { pack, words } from '../protocol/wire.js';

/** A request that speaks for the user, which focus-stealing prevention lets through. */
const fromPager = 2;
const iconic = 3;

/** The ways to ask for a change to a window. */
export interface WindowManager {
  activate(window: XWindow): void;
  change(window: XWindow, change: WindowChange): void;
}

export class EwmhManager implements WindowManager {
  constructor(
    private readonly x: XConnection,
    private readonly atoms: Atoms,
  ) {}

  activate(window: XWindow): void {
    // Some window managers would otherwise fetch the window here, or only flag it.
    if (window.workspace !== undefined) this.ask(window, this.atoms._NET_CURRENT_DESKTOP, window.workspace);
    this.ask(window, this.atoms._NET_ACTIVE_WINDOW, fromPager);
  }

  change(window: XWindow, change: WindowChange): void {
    const { atoms } = this;
    if (change.action === 'close') return this.ask(window, atoms._NET_CLOSE_WINDOW, 0, fromPager);
    if (change.action === 'minimize') return this.ask(window, atoms.WM_CHANGE_STATE, iconic);
    if (window.top.minimized) this.activate(window);
    if (window.top.minimized && change.action === 'restore') return;
    this.setState(window, false, atoms._NET_WM_STATE_FULLSCREEN);
    const maximize = change.action === 'maximize';
    this.setState(window, maximize, atoms._NET_WM_STATE_MAXIMIZED_VERT, atoms._NET_WM_STATE_MAXIMIZED_HORZ);
    if (change.action !== 'place') return;
    // In the window's own gravity: Openbox takes another for the moment, and shifts the window at its next change.
    const { x, y, w, h } = moved(withShadow(window, change.rect), -window.anchor.x, -window.anchor.y);
    this.ask(window, atoms._NET_MOVERESIZE_WINDOW, (0xf << 8) | (fromPager << 12), x, y, w, h);
  }

  /** Shows a minimized window without giving it the focus, as mapping it would. Not every window manager obeys. */
  reveal(window: XWindow): void {
    this.setState(window, false, this.atoms._NET_WM_STATE_HIDDEN);
  }

  private setState(window: XWindow, on: boolean, first: number, second = 0): void {
    this.ask(window, this.atoms._NET_WM_STATE, Number(on), first, second, fromPager);
  }

  private ask({ client }: XWindow, type: number, ...data: number[]): void {
    const subject = type === this.atoms._NET_CURRENT_DESKTOP ? this.x.root : client.id;
    const mask = EventMask.SubstructureRedirect | EventMask.SubstructureNotify;
    sendEvent(this.x, this.x.root, mask, clientMessage(subject, type, ...data));
  }
}

/** Does by itself what it can on a display that has no window manager. */
export class NoManager implements WindowManager {
  constructor(
    private readonly x: XConnection,
    private readonly atoms: Atoms,
  ) {}

  activate({ client }: XWindow): void {
    const [stackMode, above, revertToParent] = [0x40, 0, 2];
    this.x.send(Op.ConfigureWindow, 0, pack('I Hxx I', client.id, stackMode, above));
    this.x.send(Op.SetInputFocus, revertToParent, words(client.id, 0));
  }

  change(window: XWindow, change: WindowChange): void {
    const { id, border } = window.client;
    if (change.action === 'close') {
      sendEvent(this.x, id, 0, clientMessage(id, this.atoms.WM_PROTOCOLS, this.atoms.WM_DELETE_WINDOW));
    } else if (change.action === 'place') {
      const { x, y, w, h } = withShadow(window, change.rect);
      this.x.send(Op.ConfigureWindow, 0, pack('I Hxx', id, 0xf), words(x - border, y - border, w, h));
    } else if (change.action !== 'restore') {
      throw new GlasshandError('unsupported', `No window manager is running to ${change.action} the window`, {
        hint: 'Move or resize it instead.',
      });
    }
  }
}

function withShadow({ top, client }: XWindow, rect: Rect): Rect {
  const grown = (side: keyof Rect): number => rect[side] + client.rect[side] - top.rect[side];
  return { x: grown('x'), y: grown('y'), w: grown('w'), h: grown('h') };
}
