import { inflateSync } from 'node:zlib';
import fc from 'fast-check';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { boundsOf, contains } from '../../src/desktop/geometry.js';
import { annotate, annotationTypes, type Annotation } from '../../src/image/annotate.js';
import { decode, encodePng } from '../../src/image/codec.js';
import { compare, differencePicture } from '../../src/image/compare.js';
import { fitPicture, fittedSize } from '../../src/image/fit.js';
import { blackOut, crop } from '../../src/image/pixels.js';
import { shrink } from '../../src/image/shrink.js';
import { colourAt, fill, noise, read, solid, write, type Pixels } from '../support/pictures.js';

const seeded = { seed: 7, numRuns: 60 };
const between = (min: number, max: number) => fc.integer({ min, max });
const red = [0xff, 0x3b, 0x30];

async function expectPackedExactly(picture: Pixels) {
  const png = await encodePng(picture);
  expect((await read(png)).data.equals(picture.data)).toBe(true);
  // zlib verifies the checksum, which a decoder of pictures may let pass.
  expect(inflateSync(png.subarray(41, -16))).toHaveLength((picture.width * 3 + 1) * picture.height);
}

describe('encoding and decoding', () => {
  test('another decoder reads back every pixel, of drawings and of photos', async () => {
    const photo = await read(
      await sharp(await write(noise(300, 200)))
        .blur(3)
        .toBuffer(),
    );
    const drawing = fill(solid(301, 200), { x: 7, y: 9, w: 50, h: 60 }, [1, 2, 3]);
    for (const picture of [photo, drawing, noise(1, 1), noise(5000, 1), noise(1, 5000), noise(333, 222)]) {
      expect((await read(await encodePng(picture))).data.equals(picture.data)).toBe(true);
    }
  });

  test('any mix of runs, repeats and grain is packed exactly, at any width', async () => {
    const piece = fc.record({ length: between(1, 900), back: fc.nat(40_000), kind: fc.nat(4), shade: fc.nat(255) });
    const width = fc.oneof(between(1, 400), between(10_915, 10_930));
    const property = fc.asyncProperty(
      width,
      fc.array(piece, { minLength: 1, size: 'max', maxLength: 200 }),
      (width, pieces) => {
        const picture = noise(width, Math.ceil(100_000 / width));
        const { data } = picture;
        for (let at = 0, turn = 0; at < data.length; turn++) {
          const { length, back, kind, shade } = pieces[turn % pieces.length];
          for (const end = Math.min(at + length, data.length); at < end; at++) {
            const above = data[at - width * 3];
            data[at] = [shade, above, above + (data[at] % 5), data[at - back], data[at]][kind];
          }
        }
        return expectPackedExactly(picture);
      },
    );
    await fc.assert(property, { ...seeded, numRuns: 25 });
  });

  test("bytes whose best codes would be longer than deflate's 15 bits are packed exactly", async () => {
    const picture = noise(80_000, 1);
    // Each rare byte is twice as common as the one before, and stands between random ones, so that little matches.
    for (let at = 0; at < 80_000; at++) {
      picture.data.set(
        [Math.clz32(at), 64 + (picture.data[at * 3 + 1] >> 1), 64 + (picture.data[at * 3 + 2] >> 1)],
        at * 3,
      );
    }
    await expectPackedExactly(picture);
  });

  test('every kind of PNG, JPEG and WebP becomes three bytes a pixel, upright and on white', async () => {
    const clear = sharp({ create: { width: 4, height: 2, channels: 4, background: '#00000000' } });
    const white = () => sharp(solid(4, 2).data, { raw: { width: 4, height: 2, channels: 3 } });
    const files = [
      clear.clone().png(),
      clear.clone().webp({ lossless: true }),
      clear.clone().toColourspace('b-w').png(),
      white().toColourspace('rgb16').png(),
      white().png({ palette: true }),
      white().rotate(90).withMetadata({ orientation: 6 }).jpeg(),
    ];
    for (const file of files) expect(await decode(await file.toBuffer())).toEqual(solid(4, 2));
  });

  test('what is no picture, or half of one, gives a coded error', async () => {
    const png = await write(noise(100, 100));
    for (const bytes of [Buffer.alloc(0), Buffer.from('<svg width="9" height="9"/>'), png.subarray(0, 9000)]) {
      await expect(decode(bytes)).rejects.toMatchObject({ code: 'invalid_argument' });
    }
    await expect(decode('no-such-file.png')).rejects.toMatchObject({ code: 'not_found' });
    const jpeg = await write(noise(8, 8), 'jpeg');
    const claimedSize = jpeg.indexOf(Buffer.from([0xff, 0xc0])) + 5;
    await expect(decode(jpeg.fill(0xee, claimedSize, claimedSize + 4))).rejects.toMatchObject({ code: 'too_large' });
  });
});

describe('fitting', () => {
  test('sizes keep their shape and stay within what a model takes', () => {
    expect(fittedSize({ width: 1920, height: 1080 }, 'standard')).toEqual({ width: 1456, height: 819 });
    expect(fittedSize({ width: 1920, height: 1080 }, 'large')).toEqual({ width: 1920, height: 1080 });
    const property = fc.property(between(1, 30_000), between(1, 30_000), (width, height) => {
      const size = fittedSize({ width, height }, 'standard');
      expect(Math.max(size.width, size.height)).toBeLessThanOrEqual(1568);
      expect(Math.ceil(size.width / 28) * Math.ceil(size.height / 28)).toBeLessThanOrEqual(1568);
      expect(Math.abs(size.width * height - size.height * width)).toBeLessThanOrEqual(Math.max(width, height));
      expect(fittedSize(size, 'standard')).toEqual(size);
    });
    fc.assert(property, seeded);
  });

  test('each scaled pixel is the mean of the area under it', async () => {
    const cases = fc.tuple(between(1, 150), between(1, 40), between(20, 100), fc.array(fc.nat(), { maxLength: 30 }));
    const property = fc.asyncProperty(cases, async ([width, height, percent, specks]) => {
      const source = solid(width, height, [10, 128, 255]);
      for (const speck of specks) source.data[speck % source.data.length] ^= 0xff;
      const size = { width: Math.ceil((width * percent) / 100), height: Math.ceil((height * percent) / 100) };
      const { data } = await shrink(source, size);
      const errors = data.map((value, at) => Math.abs(value - exactMean(source, size, at)));
      expect(Math.max(...errors)).toBeLessThanOrEqual(2);
    });
    await fc.assert(property, seeded);
  });

  test('noise becomes a JPEG of the same size that fits, unless PNG was asked for', async () => {
    const [screen, fit] = [noise(1920, 1080), { imageSize: 'large', maxBytes: 700_000 } as const];
    const picture = await fitPicture(screen, { ...fit, imageFormat: 'auto' });
    expect(picture.data.length).toBeLessThanOrEqual(700_000);
    expect(await sharp(picture.data).metadata()).toMatchObject({ format: 'jpeg', width: 1920, height: 1080 });
    expect(await fitPicture(screen, { ...fit, imageFormat: 'png' })).toMatchObject({ mimeType: 'image/png' });
  });
});

function exactMean(source: Pixels, size: { width: number; height: number }, at: number) {
  const [x, y] = [Math.floor(at / 3) % size.width, Math.floor(at / 3 / size.width)];
  const [w, h] = [source.width / size.width, source.height / size.height];
  const overlap = (pixel: number, start: number, length: number) =>
    Math.min(pixel + 1, start + length) - Math.max(pixel, start);
  let sum = 0;
  for (let row = Math.floor(y * h); row < Math.min((y + 1) * h, source.height); row++) {
    for (let column = Math.floor(x * w); column < Math.min((x + 1) * w, source.width); column++) {
      sum +=
        source.data[(row * source.width + column) * 3 + (at % 3)] * overlap(row, y * h, h) * overlap(column, x * w, w);
    }
  }
  return sum / (w * h);
}

test('cropping and blacking out stop at the edges', () => {
  const picture = solid(10, 10);
  blackOut(picture, { x: 8, y: -3, w: 9, h: 5 });
  expect(picture).toEqual(fill(solid(10, 10), { x: 8, y: 0, w: 2, h: 2 }, [0, 0, 0]));
  expect(crop(picture, { x: 8, y: -1, w: 5, h: 3 })).toEqual(solid(2, 2, [0, 0, 0]));
  expect(() => crop(picture, { x: 10, y: 0, w: 1, h: 1 })).toThrow('outside');
});

describe('comparing', () => {
  test('gives the exact area of each change past the threshold', () => {
    const [strong, faint] = [
      { x: 20, y: 10, w: 30, h: 5 },
      { x: 150, y: 90, w: 1, h: 1 },
    ];
    const after = fill(fill(solid(200, 100), strong, [0, 0, 0]), faint, [255, 255, 250]);
    const [exact, lenient] = [4, 5].map((threshold) => compare(solid(200, 100), after, threshold));
    expect(exact).toEqual({ identical: false, changedRatio: 151 / 20_000, regions: [strong, faint] });
    expect(lenient.regions).toEqual([strong]);
    expect(compare(after, after, 0)).toEqual({ identical: true, changedRatio: 0, regions: [] });
    const picture = differencePicture(after, [strong]);
    expect([colourAt(picture, 20, 10), colourAt(picture, 16, 10)]).toEqual([[0, 0, 0], red]);
  });

  test('hundreds of scattered changes are all covered by a few regions', () => {
    const specks = Array.from({ length: 300 }, (_, i) => ({ x: (i * 397) % 1900, y: (i * i) % 1000, w: 1, h: 1 }));
    const after = specks.reduce((picture, speck) => fill(picture, speck, [0, 0, 0]), solid(1900, 1000));
    const { regions } = compare(solid(1900, 1000), after, 0);
    expect(regions.length).toBeLessThanOrEqual(50);
    expect(specks.filter((speck) => !regions.some((region) => contains(region, speck)))).toEqual([]);
  });
});

describe('annotating', () => {
  const page = solid(400, 200, [0, 0, 0]);
  const drawn = async (annotation: Annotation, scale = 1, on = page) =>
    boundsOf(compare(on, await annotate(on, [annotation], scale), 0).regions);

  test.each(annotationTypes)('%s changes its own place, at any scale, and not the source', async (type) => {
    const source = noise(400, 200);
    const area = await drawn({ type, x: 50, y: 40, w: 60, h: 30, text: '7' }, 2, source);
    const expected = { text: [100, 80], counter: [68, 48] }[type as string] ?? [100, 80];
    expect(Math.hypot(area.x - expected[0], area.y - expected[1])).toBeLessThan(6);
    expect(area.x + area.w).toBeLessThan(226);
    expect(source.data.equals(noise(400, 200).data)).toBe(true);
  });

  test('a rect has the default colour and thickness exactly, and an arrow may point backwards', async () => {
    const picture = await annotate(page, [{ type: 'rect', x: 100, y: 100, w: 200, h: 50 }]);
    expect([98, 99, 100, 101, 102].map((y) => colourAt(picture, 200, y)[0])).toEqual([0, 255, 255, 255, 0]);
    expect(colourAt(picture, 200, 100)).toEqual(red);
    const arrow = await annotate(page, [{ type: 'arrow', x: 300, y: 100, w: -200, h: 0 }]);
    expect([colourAt(arrow, 114, 104), colourAt(arrow, 286, 104)]).toEqual([red, [0, 0, 0]]);
  });

  test('markup stays text, Chinese has real glyphs, and emoji have colour', async () => {
    const width = async (text: string) => (await drawn({ type: 'text', x: 0, y: 0, text })).w;
    expect(await width('<b>x</b>')).toBeGreaterThan(4 * (await width('x')));
    expect(await width('&amp;')).toBeGreaterThan(2 * (await width('&')));
    // A missing glyph is a box of about the same ink, whatever the character.
    const lettered = (text: string) => annotate(solid(99, 99), [{ type: 'text', x: 0, y: 0, text, fontPx: 40 }]);
    const ink = async (text: string) => compare(solid(99, 99), await lettered(text), 100).changedRatio;
    expect(await ink('错')).toBeGreaterThan(3 * (await ink('一')));
    const emoji = await lettered('🍀');
    expect(emoji.data.some((green, at) => at % 3 === 1 && green > emoji.data[at - 1] + 40)).toBe(true);
  });

  test('text at the edge is moved inside, and a very long picture can be drawn on', async () => {
    const whole = await drawn({ type: 'text', x: 0, y: 0, text: 'Look here' });
    expect(await drawn({ type: 'text', x: 395, y: 195, text: 'Look here' })).toMatchObject({ w: whole.w, h: whole.h });
    expect(await drawn({ type: 'line', x: 0, y: 5, w: 40_000, h: 0 }, 1, solid(40_000, 9))).toMatchObject({
      w: 40_000,
    });
  });

  test.each([
    [{ type: 'text', text: ' \u200b' }, 'has no text'],
    [{ type: 'rect', w: 5 }, 'has no size'],
    [{ type: 'arrow' }, 'has no length'],
    [{ type: 'counter', color: '"/><script>' }, 'unknown color'],
  ] as const)('%j is refused', async (annotation, problem) => {
    const refusal = { code: 'invalid_argument', message: expect.stringContaining(problem) };
    await expect(annotate(page, [{ x: 1, y: 1, ...annotation }])).rejects.toMatchObject(refusal);
  });

  test('generated annotations are drawn or get a coded error', async () => {
    const coordinate = fc.oneof(between(-50, 450), between(-100_000, 100_000));
    const annotation = fc.record({
      type: fc.constantFrom(...annotationTypes),
      ...{ x: coordinate, y: coordinate, w: coordinate, h: coordinate },
      text: fc.oneof(fc.string({ unit: 'binary', maxLength: 3 }), fc.string({ unit: 'grapheme', size: 'large' })),
      color: fc.constantFrom('#abc', 'rgba(1,2,3,0.5)', 'Blue', '#11223344'),
      thickness: between(1, 200),
      fontPx: between(1, 300),
    });
    const property = fc.asyncProperty(annotation, async (one) => {
      const outcome = await annotate(page, [one]).catch((error) => error);
      expect(outcome.width ?? outcome.code ?? outcome.message).toBeOneOf([400, 'invalid_argument', 'too_large']);
    });
    await fc.assert(property, { ...seeded, numRuns: 150 });
  });
});
