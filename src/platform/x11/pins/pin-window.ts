import { GlasshandError } from '../../../base/errors.js';
import type { Pin } from '../../../desktop/clipboard.js';
import type { Point, Rect } from '../../../desktop/geometry.js';
import type { Pixels } from '../../../desktop/screens.js';
import { doubleClickMs, maxEdge, minZoomedEdge, pinRect, scaled, zoomStep } from '../../linux/clipboard/pins.js';
import type { XConnection, XEvent } from '../protocol/connection.js';
import { destroyWindow } from '../protocol/helper-window.js';
import { Inbox } from '../protocol/inbox.js';
import { setProperty } from '../protocol/properties.js';
import { EventCode, EventMask, Op } from '../protocol/core.js';
import { pack, words } from '../protocol/wire.js';
import { Canvas, findRenderer, type Renderer } from './canvas.js';

const Button = { left: 1, wheelUp: 4, wheelDown: 5 };
const events =
  EventMask.ButtonPress |
  EventMask.ButtonRelease |
  EventMask.Button1Motion |
  EventMask.Exposure |
  EventMask.StructureNotify;

/** One pin. The window manager keeps it on top: a window that bypassed it could also cover menus and the lock screen. */
export class PinWindow {
  readonly hwnd: number;
  private readonly canvas: Canvas;
  private readonly stopListening: () => void;
  private rect: Rect;
  private scale: number;
  private grip: Point | undefined;
  private lastPress: (Point & { time: number }) | undefined;
  private open = true;

  static async show(
    x: XConnection,
    pixels: Pixels,
    place: Point & { scale: number },
    onClose: () => void,
  ): Promise<PinWindow> {
    const pin = new PinWindow(x, await findRenderer(x), pixels, place, onClose);
    await pin.map();
    return pin;
  }

  private constructor(
    private readonly x: XConnection,
    renderer: Renderer,
    pixels: Pixels,
    place: Point & { scale: number },
    private readonly onClose: () => void,
  ) {
    this.rect = pinRect(pixels, place);
    this.hwnd = x.newId();
    this.scale = place.scale;
    const shape = pack('hh HH HH', place.x, place.y, this.rect.w, this.rect.h, 0, 1);
    x.send(Op.CreateWindow, 0, words(this.hwnd, x.root), shape, words(0, 1 << 11, events));
    this.canvas = new Canvas(x, renderer, this.hwnd, pixels);
    this.stopListening = x.onEvent((event) => this.handle(event));
  }

  /** Where it is now, which the window manager has a say in. */
  async describe(): Promise<Pin> {
    const { x, hwnd } = this;
    const [origin, size] = await Promise.all([
      x.request(Op.TranslateCoordinates, 0, words(hwnd, x.root, 0)),
      x.request(Op.GetGeometry, 0, words(hwnd)),
    ]);
    return {
      hwnd,
      rect: {
        x: origin.readInt16LE(12),
        y: origin.readInt16LE(14),
        w: size.readUInt16LE(16),
        h: size.readUInt16LE(18),
      },
    };
  }

  close(): void {
    if (!this.open) return;
    this.open = false;
    this.stopListening();
    this.canvas.free();
    destroyWindow(this.x, this.hwnd);
    this.onClose();
  }

  private async map(): Promise<void> {
    const { x, hwnd } = this;
    const atoms = async (...names: string[]): Promise<Buffer> =>
      words(...(await Promise.all(names.map((name) => x.atom(name)))));
    const states = ['ABOVE', 'STICKY', 'SKIP_TASKBAR', 'SKIP_PAGER'].map((state) => `_NET_WM_STATE_${state}`);
    await Promise.all([
      this.set('WM_NAME', 'STRING', Buffer.from('glasshand pin'), 8),
      this.set('WM_CLASS', 'STRING', Buffer.from('glasshand-pin\0glasshand-pin\0'), 8),
      // Its `input` is false and it has no WM_TAKE_FOCUS, so it is never given the focus.
      this.set('WM_HINTS', 'WM_HINTS', words(1, 0, 0, 0, 0, 0, 0, 0, 0)),
      this.set('WM_PROTOCOLS', 'ATOM', await atoms('WM_DELETE_WINDOW')),
      this.set('_MOTIF_WM_HINTS', '_MOTIF_WM_HINTS', words(2, 0, 0, 0, 0)),
      this.set('_NET_WM_USER_TIME', 'CARDINAL', words(0)),
      this.set('_NET_WM_DESKTOP', 'CARDINAL', words(-1)),
      this.set('_NET_WM_WINDOW_TYPE', 'ATOM', await atoms('_NET_WM_WINDOW_TYPE_UTILITY')),
      this.set('_NET_WM_STATE', 'ATOM', await atoms(...states)),
      this.place(this.rect),
    ]);
    const mapped = new Inbox(x, ({ code, bytes }) => code === EventCode.MapNotify && bytes.readUInt32LE(8) === hwnd);
    x.send(Op.MapWindow, 0, words(hwnd));
    if (await mapped.next(5000).finally(mapped.close)) return;
    this.close();
    throw new GlasshandError('app_unresponsive', 'The window manager did not show the pin', { hint: 'Try again.' });
  }

  private async set(name: string, type: string, data: Buffer, format = 32): Promise<void> {
    const [property, typeAtom] = await Promise.all([this.x.atom(name), this.x.atom(type)]);
    setProperty(this.x, this.hwnd, property, { type: typeAtom, format, data });
  }

  private async place(rect: Rect): Promise<void> {
    const { x, y, w, h } = (this.rect = rect);
    // The user's own position and size, which is also the least and the most, so that a tiling manager lets it float.
    await this.set(
      'WM_NORMAL_HINTS',
      'WM_SIZE_HINTS',
      words(0b110011, x, y, w, h, w, h, w, h, ...Array<number>(9).fill(0)),
    );
    this.x.send(Op.ConfigureWindow, 0, pack('I Hxx', this.hwnd, 0b1111), words(x, y, w, h));
  }

  private handle({ code, bytes }: XEvent): void {
    if (code === EventCode.ButtonPress || code === EventCode.ButtonRelease || code === EventCode.MotionNotify) {
      if (bytes.readUInt32LE(12) === this.hwnd) this.handlePointer(code, bytes);
    } else if (bytes.readUInt32LE(4) !== this.hwnd) {
      return;
    } else if (code === EventCode.Expose) {
      const [x, y, w, h] = [8, 10, 12, 14].map((at) => bytes.readUInt16LE(at)) as [number, number, number, number];
      this.canvas.draw(this.rect, { x, y, w, h });
    } else if (code === EventCode.ClientMessage) {
      // The one protocol that it speaks is WM_DELETE_WINDOW.
      void this.x.atom('WM_DELETE_WINDOW').then((atom) => bytes.readUInt32LE(12) === atom && this.close());
    }
  }

  private handlePointer(code: number, bytes: Buffer): void {
    const pointer = { x: bytes.readInt16LE(20), y: bytes.readInt16LE(22) };
    const inside = { x: bytes.readInt16LE(24), y: bytes.readInt16LE(26) };
    const button = code === EventCode.MotionNotify ? undefined : bytes[1];
    if (code === EventCode.ButtonPress) {
      if (button === Button.left) this.press(pointer, inside, bytes.readUInt32LE(4));
      if (button === Button.wheelUp) this.zoom(zoomStep, pointer, inside);
      if (button === Button.wheelDown) this.zoom(1 / zoomStep, pointer, inside);
    } else if (button === Button.left) {
      this.grip = undefined;
    } else if (!button && this.grip) {
      void this.place({ ...this.rect, x: pointer.x - this.grip.x, y: pointer.y - this.grip.y });
    }
  }

  private press(pointer: Point, inside: Point, time: number): void {
    const last = this.lastPress;
    if (last && time - last.time < doubleClickMs && Math.hypot(pointer.x - last.x, pointer.y - last.y) < 5)
      return this.close();
    this.lastPress = { ...pointer, time };
    this.grip = inside;
    this.rect = { ...this.rect, x: pointer.x - inside.x, y: pointer.y - inside.y };
  }

  /** The spot under the pointer stays there. */
  private zoom(factor: number, pointer: Point, inside: Point): void {
    const [w, h] = [
      scaled(this.canvas.size.width, this.scale * factor),
      scaled(this.canvas.size.height, this.scale * factor),
    ];
    if (factor > 1 ? Math.max(w, h) > maxEdge : Math.max(w, h) < minZoomedEdge) return;
    this.scale *= factor;
    const x = pointer.x - Math.round((inside.x * w) / this.rect.w);
    const y = pointer.y - Math.round((inside.y * h) / this.rect.h);
    void this.place({ x, y, w, h });
  }
}
