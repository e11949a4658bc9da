import type { Pin } from '../../../desktop/clipboard.js';
import { intersection, type Point, type Rect } from '../../../desktop/geometry.js';
import { screenAt, type Pixels } from '../../../desktop/screens.js';
import type { HostedPin } from '../../linux/clipboard/host.js';
import { buttonCodes } from '../evdev.js';
import type { Output } from '../outputs.js';
import { doubleClickMs, maxEdge, minZoomedEdge, pinRect, scaled, zoomStep } from '../../linux/clipboard/pins.js';
import { shareBuffer, XRGB8888 } from '../wire/buffers.js';
import type { Proxy, Wire } from '../wire/connection.js';
import { memoryFile } from '../wire/libc.js';
import { Overlay } from '../wlroots/layer.js';

/** Far from the numbers that a compositor gives its windows. */
const firstHwnd = 0x7f000000;

function share(wire: Wire, { data, width, height }: Pixels): Proxy<'wl_buffer'> {
  const words = new Uint32Array(width * height);
  for (let at = 0; at < words.length; at++) words[at] = data.readUIntBE(3 * at, 3);
  const layout = { width, height, stride: 4 * width, format: XRGB8888 };
  return shareBuffer(wire, memoryFile(Buffer.from(words.buffer)), layout);
}

/** A pin as a layer surface, which belongs to one screen. */
export class LayerPin implements HostedPin {
  private readonly overlay: Overlay;
  private readonly buffer: Proxy<'wl_buffer'>;
  private readonly seat: Proxy<'wl_seat'>;
  private pointer: Proxy<'wl_pointer'> | undefined;
  /** Where the pointer is within it. */
  private inside: Point | undefined;
  private grip: { inside: Point; rect: Rect } | undefined;
  private pressedAt = -Infinity;
  private open = true;

  /** `onChange` hears of each place that it has, and of none when it closes. */
  static async show(
    wire: Wire,
    outputs: Output[],
    pixels: Pixels,
    place: Point & { scale: number },
    onChange: (hwnd: number, rect: Rect | undefined) => void,
  ): Promise<LayerPin> {
    const output = outputs[screenAt(outputs, place).index]!;
    const rect = pinRect(pixels, { ...place, scale: place.scale / output.dpr });
    const pin = new LayerPin(wire, output, pixels, rect, onChange);
    await pin.overlay.show(pin.buffer, rect);
    onChange(pin.hwnd, rect);
    return pin;
  }

  private constructor(
    private readonly wire: Wire,
    output: Output,
    private readonly pixels: Pixels,
    private rect: Rect,
    private readonly onChange: (hwnd: number, rect: Rect | undefined) => void,
  ) {
    this.overlay = new Overlay(wire, output, () => this.close());
    this.buffer = share(wire, pixels);
    // A pointer that is asked for before the seat has one stays dead.
    this.seat = wire.bind(wire.needed('wl_seat'), 'wl_seat', 3, {
      capabilities: (all) => this.open && this.follow((all & 1) !== 0),
    });
  }

  private get hwnd(): number {
    return firstHwnd + this.overlay.surface.id;
  }

  async describe(): Promise<Pin> {
    return { hwnd: this.hwnd, rect: this.rect };
  }

  close(): void {
    if (!this.open) return;
    this.open = false;
    this.follow(false);
    this.overlay.destroy();
    this.buffer.send('destroy');
    this.onChange(this.hwnd, undefined);
  }

  private follow(hasPointer: boolean): void {
    if (hasPointer === (this.pointer !== undefined)) return;
    this.pointer?.send('release');
    this.pointer = undefined;
    if (!hasPointer) return;
    this.pointer = this.wire.create('wl_pointer', {
      enter: (_serial, surface, x, y) => (this.inside = surface === this.overlay.surface.id ? { x, y } : undefined),
      leave: () => (this.inside = this.grip = undefined),
      motion: (_time, x, y) => this.inside && this.moved({ x, y }),
      button: (_serial, time, code, down) => this.inside && code === buttonCodes.left && this.pressed(down === 1, time),
      axis: (_time, axis, amount) => this.inside && axis === 0 && this.zoom(amount < 0 ? zoomStep : 1 / zoomStep),
    });
    this.seat.send('get_pointer', this.pointer);
  }

  private pressed(down: boolean, time: number): void {
    this.grip = down ? { inside: this.inside!, rect: this.rect } : undefined;
    if (!down || !this.open) return;
    if (time - this.pressedAt < doubleClickMs) this.close();
    this.pressedAt = time;
  }

  /** While a button is down, sway measures from where the surface was when it went down, and KWin from where it is. */
  private moved(inside: Point): void {
    this.inside = inside;
    if (!this.grip) return;
    const { rect, inside: from } = this.grip;
    this.pressedAt = -Infinity;
    this.place({ ...rect, x: Math.round(rect.x + inside.x - from.x), y: Math.round(rect.y + inside.y - from.y) });
  }

  private zoom(factor: number): void {
    const w = scaled(this.rect.w, factor);
    const h = scaled(this.pixels.height, w / this.pixels.width);
    if (factor > 1 ? Math.max(w, h) <= maxEdge : Math.max(w, h) >= minZoomedEdge) this.place({ ...this.rect, w, h });
  }

  private place(rect: Rect): void {
    if (!this.open || !intersection(rect, this.overlay.output.rect)) return;
    this.overlay.place((this.rect = rect));
    if (this.wire.offered('org_kde_plasma_shell')) this.wire.mark(() => this.grip && (this.grip.rect = rect));
    this.onChange(this.hwnd, rect);
  }
}
