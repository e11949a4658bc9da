import { rectOf, type Rect, type Size } from '../../../desktop/geometry.js';
import type { Pixels } from '../../../desktop/screens.js';
import { failure, gdi32 } from '../native/api.js';
import * as C from '../native/constants.js';
import { bytesAt, encoded, sizeOf, type Pointer } from '../native/types.js';

/** A picture that GDI draws on and we can read: four bytes a pixel, blue first. It starts out black. */
export class Bitmap {
  readonly dc: number;
  private readonly handle: number;
  private readonly bytes: Buffer;

  constructor(readonly size: Size) {
    const header = encoded('BITMAPINFOHEADER', {
      biSize: sizeOf('BITMAPINFOHEADER'),
      biWidth: size.width,
      biHeight: -size.height,
      biPlanes: 1,
      biBitCount: 32,
    });
    const bits: (Pointer | null)[] = [null];
    this.handle = gdi32.CreateDIBSection(0, header, C.DIB_RGB_COLORS, bits, 0, 0);
    if (!this.handle) throw failure(`No room for a picture of ${size.width}×${size.height}`);
    this.bytes = bytesAt(bits[0]!, size.width * size.height * 4).fill(0);
    this.dc = gdi32.CreateCompatibleDC(0);
    gdi32.SelectObject(this.dc, this.handle);
  }

  static use<T>(size: Size, work: (bitmap: Bitmap) => T): T {
    const bitmap = new Bitmap(size);
    try {
      return work(bitmap);
    } finally {
      bitmap.close();
    }
  }

  static of({ data, ...size }: Pixels): Bitmap {
    const bitmap = new Bitmap(size);
    const { bytes } = bitmap;
    for (let from = 0, to = 0; from < data.length; from += 3, to += 4) {
      bytes[to] = data[from + 2]!;
      bytes[to + 1] = data[from + 1]!;
      bytes[to + 2] = data[from]!;
    }
    return bitmap;
  }

  read({ x, y, w, h }: Rect = rectOf(this.size)): Pixels {
    gdi32.GdiFlush();
    const { bytes } = this;
    const data = Buffer.allocUnsafeSlow(w * h * 3);
    for (let row = 0, to = 0; row < h; row++) {
      const end = to + w * 3;
      for (let from = ((y + row) * this.size.width + x) * 4; to < end; from += 4, to += 3) {
        data[to] = bytes[from + 2]!;
        data[to + 1] = bytes[from + 1]!;
        data[to + 2] = bytes[from]!;
      }
    }
    return { width: w, height: h, data };
  }

  /** Whether nothing but black was drawn there. */
  isBlank({ x, y, w, h }: Rect): boolean {
    gdi32.GdiFlush();
    const pixels = new Uint32Array(this.bytes.buffer);
    for (let row = y; row < y + h; row++) {
      const start = row * this.size.width + x;
      for (let at = start; at < start + w; at++) if (pixels[at]! & 0xffffff) return false;
    }
    return true;
  }

  close(): void {
    gdi32.DeleteDC(this.dc);
    gdi32.DeleteObject(this.handle);
  }
}

/** Copies between device contexts, pixel for pixel where the sizes agree. */
export function blit(from: number, source: Rect, to: number, { x, y, w, h }: Rect, flags = 0): boolean {
  const operation = C.SRCCOPY | flags;
  if (source.w === w && source.h === h) return gdi32.BitBlt(to, x, y, w, h, from, source.x, source.y, operation) !== 0;
  gdi32.SetStretchBltMode(to, C.HALFTONE);
  return gdi32.StretchBlt(to, x, y, w, h, from, source.x, source.y, source.w, source.h, operation) !== 0;
}
