import type { Writable } from 'node:stream';
import { GlasshandError } from '../base/errors.js';
import { sleep } from '../base/wait.js';
import { boundsOf, mapPoint, rectOf, type Point, type Rect, type Size } from '../desktop/geometry.js';
import type { LiveView, VncServer } from '../desktop/live-view.js';
import type { Pixels, Screens } from '../desktop/screens.js';
import { greetings, nameRect, requestIn, rowsRect, sizeRect, update } from './rfb.js';

const lookEveryMs = { eager: 100, usual: 500 };
const bandRows = 16;

/** For a desktop that no VNC server can attach to, as on Windows. It has the pictures that an agent has. */
export class PolledView implements LiveView {
  constructor(private readonly screens: Screens) {}

  require(): void {}

  async open(viewer: Writable, { eager }: { eager: boolean }): Promise<VncServer> {
    const area = boundsOf((await this.screens.list()).map(({ rect }) => rect));
    return new PolledServer(this.screens, area, viewer, lookEveryMs[eager ? 'eager' : 'usual']);
  }
}

/** Sends the rows that have changed, whenever the viewer has asked for more. */
class PolledServer implements VncServer {
  private size: Size;
  private readonly greetings;
  private readonly sending;
  private last: Pixels | undefined;
  private remark = '';
  private wanted = false;

  constructor(
    private readonly screens: Screens,
    private readonly area: Rect,
    private readonly viewer: Writable,
    intervalMs: number,
  ) {
    this.size = { width: area.w, height: area.h };
    this.greetings = greetings(this.size);
    viewer.write(this.greetings.shift());
    this.sending = this.keepSending(intervalMs);
  }

  send(message: Buffer): void {
    if (this.greetings.length > 0) return void this.viewer.write(this.greetings.shift());
    const request = requestIn(message);
    if (request) this.wanted = true;
    if (request === 'whole') this.last = undefined;
  }

  locate(point: Point): Point {
    return mapPoint(point, rectOf(this.size), this.area);
  }

  async close(): Promise<void> {
    this.viewer.destroy();
    await this.sending;
  }

  private async keepSending(intervalMs: number): Promise<void> {
    for (; !this.viewer.destroyed; await sleep(intervalMs)) {
      const rects = this.wanted ? await this.changes() : [];
      if (rects.length === 0 || this.viewer.destroyed) continue;
      this.wanted = false;
      this.viewer.write(update(rects));
    }
  }

  /** The page shows a desktop name that starts with `!` as a remark, so that an old picture cannot pass for a live one. */
  private async changes(): Promise<Buffer[]> {
    const pixels = await this.screens.capture(this.area).catch((thrown: unknown) => GlasshandError.from(thrown));
    const failed = pixels instanceof GlasshandError;
    const remark = failed ? `! ${pixels.message}` : '';
    const rects = remark === this.remark ? [] : [nameRect(remark)];
    this.remark = remark;
    if (failed) return rects;
    const { width, height, data } = pixels;
    if (width !== this.size.width || height !== this.size.height) {
      [this.size, this.last] = [{ width, height }, undefined];
      rects.push(sizeRect(this.size));
    }
    for (let top = 0; top < height; top += bandRows) {
      const bottom = Math.min(height, top + bandRows);
      const [start, end] = [top * width * 3, bottom * width * 3];
      if (this.last?.data.compare(data, start, end, start, end) !== 0) rects.push(rowsRect(pixels, top, bottom));
    }
    this.last = pixels;
    return rects;
  }
}
