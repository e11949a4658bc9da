import type { Size } from '../desktop/geometry.js';
import type { Pixels } from '../desktop/screens.js';
import { encodeWithin, fittedSize, type Fit, type Picture } from './fit.js';
import { free } from './free.js';
import { packBands, pngOf, type Band } from './png.js';
import { shrinkInto } from './shrink.js';

interface Encoded {
  pixels: Pixels;
  bands: Band[];
}

interface Frame {
  full: Encoded;
  scaled?: Encoded;
}

/** A small picture is quick anyway, and would only push out the screen. One above 4K is too much to hold. */
const [leastKept, mostKept] = [400_000, 3840 * 2160];

/**
 * Makes a shot's PNG and the picture for its reply. From one step of an agent to the next, most of a screen stays as it
 * was, so the last large shot is kept, and the work on each row that is the same to the byte is not done again.
 */
export class ShotEncoder {
  private last: Frame | undefined;

  /** It takes over `pixels`. */
  encode(pixels: Pixels, fit: Fit): { png: Promise<Buffer>; returned: Promise<Picture> } {
    // It is taken out while in use, so that a shot made at the same time leaves it alone.
    const earlier = this.last && sameSize(this.last.full.pixels, pixels) ? this.last : undefined;
    if (earlier) this.last = undefined;
    const changed = earlier && changedRows(earlier.full.pixels, pixels);
    if (earlier) free(earlier.full.pixels.data);

    const bands = packBands(pixels, earlier && changed && { bands: earlier.full.bands, changed });
    const png = bands.then((packed) => pngOf(pixels, packed));
    const size = fittedSize(pixels, fit.imageSize);
    const finish = async (): Promise<Picture> => {
      // The shot is packed first, so that it is written to the disk while the picture is scaled.
      const full = { pixels, bands: await bands };
      const scaled = sameSize(size, pixels) ? undefined : await scale(pixels, size, earlier?.scaled, changed);
      const shownPng = scaled ? Promise.resolve(pngOf(size, scaled.bands)) : png;
      const picture = await encodeWithin(scaled?.pixels ?? pixels, fit, shownPng);
      this.keep({ full, scaled });
      return picture;
    };
    return { png, returned: finish() };
  }

  private keep(frame: Frame): void {
    const { width, height } = frame.full.pixels;
    const worthKeeping = width * height >= leastKept && width * height <= mostKept;
    const dropped = worthKeeping ? this.last : frame;
    if (worthKeeping) this.last = frame;
    for (const part of [dropped?.full, dropped?.scaled]) if (part) free(part.pixels.data);
  }
}

async function scale(source: Pixels, size: Size, earlier: Encoded | undefined, changed?: Uint8Array): Promise<Encoded> {
  if (earlier && sameSize(earlier.pixels, size)) {
    const { pixels, bands } = earlier;
    return { pixels, bands: await packBands(pixels, { bands, changed: await shrinkInto(pixels, source, changed) }) };
  }
  const pixels = { ...size, data: Buffer.allocUnsafe(size.width * size.height * 3) };
  await shrinkInto(pixels, source);
  return { pixels, bands: await packBands(pixels) };
}

function sameSize(a: Size, b: Size): boolean {
  return a.width === b.width && a.height === b.height;
}

function changedRows(before: Pixels, after: Pixels): Uint8Array {
  const stride = after.width * 3;
  return new Uint8Array(after.height).map((_, y) => {
    const [start, end] = [y * stride, (y + 1) * stride];
    return after.data.compare(before.data, start, end, start, end) === 0 ? 0 : 1;
  });
}
