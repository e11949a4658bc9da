// The clipboard host's thread for the pins' windows. Its rects are physical.
import { GlasshandError } from '../../../base/errors.js';
import type { Pin } from '../../../desktop/clipboard.js';
import { rectOf, type Point, type Rect } from '../../../desktop/geometry.js';
import type { Pixels } from '../../../desktop/screens.js';
import { Bitmap, blit } from '../capture/bitmap.js';
import { windowRect } from '../windows/hwnd.js';
import { currentScale } from '../capture/monitors.js';
import { user32 } from '../native/api.js';
import * as C from '../native/constants.js';
import { createWindow, windowClass } from '../windows/own-window.js';
import type { ThreadContext } from './thread-loop.js';

export interface PinsApi {
  show(key: string, pixels: Pixels, place: Point & { scale: number }): Pin;
  remove(key: string): Pin | undefined;
}

const maxEdge = 16_384;
const minZoomedEdge = 24;
const zoomStep = 1.1;

function unpacked(value: number): Point {
  const bits = Number(BigInt.asIntN(32, BigInt(value)));
  return { x: (bits << 16) >> 16, y: bits >> 16 };
}

class PinWindow {
  private grip: Point | undefined;

  constructor(
    readonly hwnd: number,
    readonly picture: Bitmap,
    private scale: number,
  ) {}

  describe(): Pin {
    return { hwnd: this.hwnd, rect: currentScale().logicalRect(windowRect(this.hwnd)) };
  }

  moveTo(corner: Point): void {
    const { x, y, w, h } = this.rectAt(corner, this.scale);
    user32.SetWindowPos(this.hwnd, C.HWND_TOPMOST, x, y, w, h, C.SWP_NOACTIVATE | C.SWP_SHOWWINDOW);
  }

  handle(message: number, wParam: number, lParam: number): number | undefined {
    if (message === C.WM_MOUSEACTIVATE) return C.MA_NOACTIVATE;
    if (message === C.WM_PAINT) this.paint();
    else if (message === C.WM_MOUSEWHEEL) this.zoom(zoomStep ** (unpacked(wParam).y / C.WHEEL_DELTA), unpacked(lParam));
    else if (message === C.WM_LBUTTONDBLCLK) user32.DestroyWindow(this.hwnd);
    else if (message === C.WM_LBUTTONUP) user32.ReleaseCapture();
    else if (message === C.WM_CAPTURECHANGED) this.grip = undefined;
    else if (message === C.WM_LBUTTONDOWN) {
      user32.SetCapture(this.hwnd);
      this.grip = unpacked(lParam);
    } else if (message === C.WM_MOUSEMOVE && this.grip) {
      const [{ x, y }, inside] = [windowRect(this.hwnd), unpacked(lParam)];
      this.moveTo({ x: x + inside.x - this.grip.x, y: y + inside.y - this.grip.y });
    } else return undefined;
    return 0;
  }

  private rectAt({ x, y }: Point, scale: number): Rect {
    const { width, height } = this.picture.size;
    return { x, y, w: Math.max(1, Math.round(width * scale)), h: Math.max(1, Math.round(height * scale)) };
  }

  private paint(): void {
    const dc = user32.GetDC(this.hwnd);
    blit(this.picture.dc, rectOf(this.picture.size), dc, this.rectAt({ x: 0, y: 0 }, this.scale));
    user32.ReleaseDC(this.hwnd, dc);
    user32.ValidateRect(this.hwnd, null);
  }

  /** The spot under the pointer stays there. */
  private zoom(factor: number, pointer: Point): void {
    const now = windowRect(this.hwnd);
    const edge = Math.max(now.w, now.h) * factor;
    if (factor > 1 ? edge > maxEdge : edge < minZoomedEdge) return;
    this.scale *= factor;
    const towards = (spot: number, corner: number): number => spot - Math.round((spot - corner) * factor);
    this.moveTo({ x: towards(pointer.x, now.x), y: towards(pointer.y, now.y) });
  }
}

/** Its notices are the number of pins. */
export function serve(context: ThreadContext<number>): PinsApi {
  const pins = new Map<string, PinWindow>();
  const kind = windowClass((hwnd, message, wParam, lParam) => {
    const [key, pin] = [...pins].find(([, each]) => each.hwnd === hwnd) ?? [];
    if (!pin || message !== C.WM_DESTROY) return pin?.handle(message, wParam, lParam);
    pins.delete(key!);
    pin.picture.close();
    context.notify(pins.size);
  });

  function remove(key: string): Pin | undefined {
    const described = pins.get(key)?.describe();
    if (described) user32.DestroyWindow(described.hwnd);
    return described;
  }

  function show(key: string, pixels: Pixels, { scale, ...corner }: Point & { scale: number }): Pin {
    if (Math.max(pixels.width, pixels.height) * Math.max(1, scale) > maxEdge) {
      throw new GlasshandError('too_large', `A pin is at most ${maxEdge} pixels wide and high`, {
        hint: 'Use a smaller `scale`, or a smaller shot.',
      });
    }
    const extended = C.WS_EX_TOPMOST | C.WS_EX_TOOLWINDOW | C.WS_EX_NOACTIVATE;
    const picture = Bitmap.of(pixels);
    const pin = new PinWindow(
      createWindow(kind, { title: 'glasshand pin', style: C.WS_POPUP, extended }),
      picture,
      scale,
    );
    remove(key);
    pins.set(key, pin);
    context.notify(pins.size);
    pin.moveTo(currentScale().physicalPoint(corner));
    user32.RedrawWindow(pin.hwnd, null, 0, C.RDW_INVALIDATE | C.RDW_UPDATENOW);
    return pin.describe();
  }

  return { show, remove };
}
