import { readFile } from 'node:fs/promises';
import { errnoOf, GlasshandError, messageOf } from '../base/errors.js';
import type { Size } from '../desktop/geometry.js';
import type { Pixels } from '../desktop/screens.js';
import { loadSharp, pipelineOf, pixelsOf, type Pipeline } from './sharp.js';

export { encodePng } from './png.js';

/** Four 8K screens. A small file can claim any size, and decoding believes it. */
const maxPixels = 4 * 7680 * 4320;

export async function encodeJpeg(pixels: Pixels, quality: number): Promise<Buffer> {
  // Halving the colour resolution smears coloured text, so it is kept for when bytes are short.
  const chromaSubsampling = quality >= 80 ? '4:4:4' : '4:2:0';
  return (await pipelineOf(pixels)).jpeg({ quality, chromaSubsampling }).toBuffer();
}

/** Reads PNG, JPEG or WebP from bytes or a path. What is transparent becomes white. */
export async function decode(source: Buffer | string): Promise<Pixels> {
  const bytes = typeof source === 'string' ? await readPicture(source) : source;
  // The library reads many more formats, SVG among them, which a file's name must not be able to smuggle in.
  if (!formatOf(bytes)) throw unreadable('it is not a PNG, JPEG or WebP file');
  const pipeline = (await loadSharp())(bytes, { limitInputPixels: maxPixels, autoOrient: true, failOn: 'error' });
  try {
    const { space, hasProfile } = formatOf(bytes) === 'jpeg' ? await pipeline.metadata() : {};
    if (space === 'cmyk' && !hasProfile) return await fromDeviceCmyk(pipeline);
    return await pixelsOf(pipeline.flatten({ background: 'white' }).toColourspace('srgb'));
  } catch (error) {
    if (!messageOf(error).includes('pixel limit')) throw unreadable(messageOf(error).split('\n')[0]!);
    throw new GlasshandError('too_large', `The picture has more than ${maxPixels} pixels`, { hint: 'Scale it down.' });
  }
}

/** Converts by the plain formula, as browsers do. libvips would assume a printing press's profile, which shifts colours. */
async function fromDeviceCmyk(pipeline: Pipeline): Promise<Pixels> {
  const unconverted = pipeline.pipelineColourspace('cmyk').toColourspace('cmyk');
  const { data: inks, info } = await unconverted.raw().toBuffer({ resolveWithObject: true });
  const data = Buffer.alloc(info.width * info.height * 3);
  for (let from = 0, to = 0; to < data.length; from += 4) {
    const light = (255 - inks[from + 3]!) / 255;
    for (let ink = 0; ink < 3; ink++) data[to++] = Math.round((255 - inks[from + ink]!) * light);
  }
  return { data, width: info.width, height: info.height };
}

export async function resize(pixels: Pixels, { width, height }: Size): Promise<Pixels> {
  if (width === pixels.width && height === pixels.height) return pixels;
  return pixelsOf((await pipelineOf(pixels)).resize(width, height, { fit: 'fill', kernel: 'cubic' }));
}

/** A small JPEG of a stored PNG, at most `edge` a side. */
export async function thumbnail(png: Buffer, edge: number): Promise<Buffer> {
  const pipeline = (await loadSharp())(png, { limitInputPixels: maxPixels });
  return pipeline.resize(edge, edge, { fit: 'inside', withoutEnlargement: true }).jpeg({ quality: 85 }).toBuffer();
}

function formatOf(bytes: Buffer): 'png' | 'jpeg' | 'webp' | undefined {
  const start = bytes.toString('latin1', 0, 12);
  if (start.startsWith('\x89PNG\r\n\x1a\n')) return 'png';
  if (start.startsWith('\xff\xd8\xff')) return 'jpeg';
  return start.startsWith('RIFF') && start.endsWith('WEBP') ? 'webp' : undefined;
}

function readPicture(path: string): Promise<Buffer> {
  return readFile(path).catch((error: unknown) => {
    const code = errnoOf(error) === 'ENOENT' ? 'not_found' : 'storage_error';
    throw new GlasshandError(code, `The picture's file cannot be read (${errnoOf(error)})`, {
      hint: 'Check that the file exists and is yours to read.',
    });
  });
}

function unreadable(reason: string): GlasshandError {
  return new GlasshandError('invalid_argument', `The picture cannot be read: ${reason}`, {
    hint: 'Use an undamaged PNG, JPEG or WebP file.',
  });
}
