import { boundsOf, type Rect } from '../../desktop/geometry.js';
import type { Pixels, Watch } from '../../desktop/screens.js';
import type { DesktopCall } from '../call.js';
import { captureArea, type CapturedView } from '../capture/views.js';

/** Tells whether an area of the screen has changed. A repaint with the same pixels is no change, nor is a caret's blink. */
export class PixelWatch {
  private constructor(
    private readonly call: DesktopCall,
    private last: CapturedView,
    private readonly repaints: Watch<Rect> | undefined,
  ) {}

  static async start(call: DesktopCall, area: Rect): Promise<PixelWatch> {
    const repaints = await call.eyes.screens.watch?.(area);
    try {
      return new PixelWatch(call, await captureArea(call, area), repaints);
    } catch (thrown) {
      repaints?.close();
      throw thrown;
    }
  }

  /** The bounds of what has changed since the last look, in the watched pixels. */
  async changed(): Promise<Rect | undefined> {
    if (this.repaints && (await this.repaints.take()).length === 0) return undefined;
    const before = this.last.pixels;
    this.last = await captureArea(this.call, this.last.rect);
    return changeBetween(before, this.last.pixels, before.width / this.last.rect.w);
  }

  close(): void {
    this.repaints?.close();
  }
}

/** The bounds of what differs, unless that is only a caret. `scale` is the pictures' pixels to one of the desktop. */
export function changeBetween(before: Pixels, after: Pixels, scale: number): Rect | undefined {
  const change = difference(before, after);
  // Four pixels is a caret on a desktop whose programs scale themselves by two.
  const caret = change && change.w <= 4 * scale && change.h <= 80 * scale && change.h >= 3 * change.w;
  return caret ? undefined : change;
}

function difference(a: Pixels, b: Pixels): Rect | undefined {
  if (a.width !== b.width || a.height !== b.height) return { x: 0, y: 0, w: b.width, h: b.height };
  const stride = a.width * 3;
  let bounds: Rect | undefined;
  for (let y = 0, row = 0; y < a.height; y++, row += stride) {
    if (a.data.compare(b.data, row, row + stride, row, row + stride) === 0) continue;
    let [first, last] = [0, stride - 1];
    while (a.data[row + first] === b.data[row + first]) first++;
    while (a.data[row + last] === b.data[row + last]) last--;
    const x = Math.floor(first / 3);
    const line = { x, y, w: Math.floor(last / 3) - x + 1, h: 1 };
    bounds = bounds ? boundsOf([bounds, line]) : line;
  }
  return bounds;
}
