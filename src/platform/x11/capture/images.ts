import { GlasshandError } from '../../../base/errors.js';
import { Lazy } from '../../../base/lazy.js';
import type { Rect, Size } from '../../../desktop/geometry.js';
import type { Pixels } from '../../../desktop/screens.js';
import { fromBgrx } from '../../../image/pixels.js';
import { trimHeap } from '../../linux/heap.js';
import type { XConnection } from '../protocol/connection.js';
import type { Extensions } from '../protocol/extensions.js';
import type { Visual } from '../protocol/handshake.js';
import { Op } from '../protocol/core.js';
import { loadSharing, type Segment, type Share } from './shared-memory.js';
import { pack, padded } from '../protocol/wire.js';

const zPixmap = 2;
/** Below this, the socket is as quick as shared memory. */
const smallBytes = 1 << 18;
/** A segment larger than a 4K screen is not kept between captures. */
const keptBytes = 3840 * 2160 * 4;

/** A burst of captures is over after this long. */
const restMs = 3000;

/** Reads the pixels of windows and pixmaps: through shared memory where the server can, else through the socket. */
export class Images {
  private readonly sharing: Lazy<Share | undefined>;
  private segment: Segment | undefined;
  private canShare = true;
  private rest: NodeJS.Timeout | undefined;
  private turn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly x: XConnection,
    extensions: Extensions,
  ) {
    this.sharing = new Lazy(async () =>
      extensions.has('MIT-SHM') ? loadSharing(x, extensions.get('MIT-SHM').opcode) : undefined,
    );
    void x.closed.then(() => this.inTurn(async () => this.dropSegment()));
  }

  /** Throws `XError` unless `area` lies within the drawable. */
  async read(drawable: number, { x, y, w, h }: Rect, visualId: number): Promise<Pixels> {
    const { visuals, bitsPerPixel, littleEndianImages } = this.x.setup;
    const visual = visuals.get(visualId);
    const bits = visual && bitsPerPixel.get(visual.depth);
    if (!visual?.masks.every(Boolean) || !littleEndianImages || (bits !== 16 && bits !== 32)) {
      throw new GlasshandError('unsupported', `X display ${this.x.display} has a pixel format that cannot be read`, {
        hint: 'Ask the user to run the X server in true colour, at depth 24.',
      });
    }
    const area = pack('I hhHH I', drawable, x, y, w, h, 0xffffffff);
    const convert = (bytes: Buffer): Pixels => toRgb(bytes, { width: w, height: h }, bits / 8, visual);
    const shared = w * h * 4 > smallBytes && (await this.inTurn(() => this.readShared(area, w * h * 4, convert)));
    return shared || convert((await this.x.request(Op.GetImage, zPixmap, area)).subarray(32));
  }

  private async readShared(
    area: Buffer,
    size: number,
    convert: (bytes: Buffer) => Pixels,
  ): Promise<Pixels | undefined> {
    if (this.canShare && (this.segment?.bytes.length ?? 0) < size) {
      this.dropSegment();
      // Some runtimes, such as Electron's, allow no view of foreign memory.
      this.segment = await this.sharing
        .get()
        .then((share) => share?.(size))
        .catch(() => undefined);
      this.canShare = this.segment !== undefined;
    }
    if (!this.segment) return undefined;
    try {
      await this.segment.getImage(area);
      return convert(this.segment.bytes);
    } finally {
      if (size > keptBytes) this.dropSegment();
      clearTimeout(this.rest);
      this.rest = setTimeout(() => void trimHeap(), restMs).unref();
    }
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.turn.then(work);
    this.turn = result.catch(() => undefined);
    return result;
  }

  private dropSegment(): void {
    this.segment?.free();
    this.segment = undefined;
  }
}

export function toRgb(source: Buffer, size: Size, bytesPerPixel: number, { masks }: Visual): Pixels {
  const data = Buffer.allocUnsafeSlow(size.width * size.height * 3);
  const usual = bytesPerPixel === 4 && masks[0] === 0xff0000 && masks[1] === 0xff00 && masks[2] === 0xff;
  if (usual) fromBgrx(source, data);
  else fromMasks(source, data, size, bytesPerPixel, masks);
  return { ...size, data };
}

function fromMasks(source: Buffer, target: Buffer, size: Size, bytesPerPixel: number, masks: number[]): void {
  const stride = padded(size.width * bytesPerPixel);
  for (let y = 0, o = 0; y < size.height; y++) {
    for (let x = 0; x < size.width; x++) {
      const pixel = source.readUIntLE(y * stride + x * bytesPerPixel, bytesPerPixel);
      for (const mask of masks) target[o++] = Math.round((((pixel & mask) >>> 0) * 255) / mask);
    }
  }
}
