import { closeSync, readSync } from 'node:fs';
import { GlasshandError } from '../../../base/errors.js';
import { abortable, within } from '../../../base/wait.js';
import type { Size } from '../../../desktop/geometry.js';
import type { Frame } from '../frames.js';
import { ARGB8888, shareBuffer, XRGB8888, type BufferLayout } from '../wire/buffers.js';
import type { Proxy, Wire } from '../wire/connection.js';
import { duplicate, memoryFile } from '../wire/libc.js';

interface PixelFormat {
  bytes: 3 | 4;
  shifts: Frame['shifts'];
}

/** By DRM's four letters. Alpha is ignored, so `AB24` is found as `XB24`. */
const formats: Record<string, PixelFormat> = {
  XR24: { bytes: 4, shifts: [16, 8, 0] },
  XB24: { bytes: 4, shifts: [0, 8, 16] },
  XR30: { bytes: 4, shifts: [22, 12, 2] },
  XB30: { bytes: 4, shifts: [2, 12, 22] },
  // NVIDIA's driver offers nothing else.
  RG24: { bytes: 3, shifts: [16, 8, 0] },
  BG24: { bytes: 3, shifts: [0, 8, 16] },
};

function nameOf(format: number): string {
  if (format === ARGB8888 || format === XRGB8888) return 'XR24';
  return Buffer.from(Uint32Array.of(format).buffer).toString('latin1').replace(/^A/, 'X');
}

function unreadable(offered: number[]): GlasshandError {
  const message = `The compositor offers its picture only as ${offered.map(nameOf).join(', ') || 'GPU memory'}`;
  return new GlasshandError('unsupported', message, { hint: 'Set the output to 8 or 10 bits a channel.' });
}

/** For a compositor that leaves the choice to us. */
export function chooseLayout({ width, height }: Size, offered: number[]): BufferLayout {
  const format = offered.find((each) => nameOf(each) in formats);
  if (format === undefined) throw unreadable(offered);
  // A row has to be whole pixels, and for OpenGL a multiple of four bytes.
  const { bytes } = formats[nameOf(format)]!;
  return { width, height, format, stride: bytes * (bytes === 3 ? 4 * Math.ceil(width / 4) : width) };
}

export function frameOf(data: Buffer, { format, ...layout }: BufferLayout): Omit<Frame, 'transform' | 'bottomUp'> {
  const known = formats[nameOf(format)];
  if (!known) throw unreadable([format]);
  const { width, height, stride } = layout;
  if (known.bytes === 4) return { ...layout, data, shifts: known.shifts };
  const words = new Uint32Array(width * height);
  for (let row = 0, to = 0; row < height; row++) {
    for (let from = row * stride, end = to + width; to < end; from += 3)
      words[to++] = data[from]! | (data[from + 1]! << 8) | (data[from + 2]! << 16);
  }
  return { width, height, stride: 4 * width, data: Buffer.from(words.buffer), shifts: known.shifts };
}

/** Memory into which the compositor copies an output's picture. */
export class SharedFrame {
  readonly buffer: Proxy<'wl_buffer'>;
  private readonly fd: number;

  constructor(
    wire: Wire,
    private readonly layout: BufferLayout,
  ) {
    this.fd = memoryFile(layout.stride * layout.height);
    this.buffer = shareBuffer(wire, duplicate(this.fd), layout);
  }

  read(): ReturnType<typeof frameOf> {
    const data = Buffer.allocUnsafeSlow(this.layout.stride * this.layout.height);
    readSync(this.fd, data, 0, data.length, 0);
    return frameOf(data, this.layout);
  }

  destroy(): void {
    this.buffer.send('destroy');
    closeSync(this.fd);
  }
}

/** Waits for a step of a capture, which is `false` if the compositor gave up. */
export async function awaitStep(wire: Wire, outputName: string, step: Promise<boolean>): Promise<void> {
  if (await within(5000, abortable(step, wire.ended), () => false)) return;
  throw new GlasshandError('unavailable', `The compositor gave no picture of ${outputName}`, {
    hint: 'The screen may be switched off, or capture forbidden. Ask the user, then try again.',
  });
}
