import fc from 'fast-check';
import { expect, test } from 'vitest';
import { intersection, rectOf } from '../../src/desktop/geometry.js';
import { blackOut } from '../../src/image/pixels.js';
import { inkBoxes } from '../../src/ocr/boxes.js';
import { spell } from '../../src/ocr/spell.js';
import { textPicture } from '../support/text-picture.js';

test('a core that runs across table cells gives one box a cell, without the borders', async () => {
  const pixels = await textPicture(160, 40, [
    { text: 'Pears', x: 6, y: 25 },
    { text: '17', x: 56, y: 25 },
  ]);
  blackOut(pixels, { x: 51, y: 0, w: 1, h: 40 });
  const [name, count, ...others] = inkBoxes(pixels, [{ x: 9, y: 16, w: 62, h: 7 }]);
  expect(name.x + name.w).toBeLessThan(51);
  expect(count.x).toBeGreaterThan(52);
  expect(others).toEqual([]);
});

test('a gap in the ink becomes a space, and a wide one parts two labels', async () => {
  const starts = [0, 8, 16, 30, 38, 66, 74];
  const glyphs = [...'CutAsGo'].map((character, index) => ({
    character,
    x: starts[index] + 3,
    chance: 1,
    spaceBefore: 0,
    letterO: 0,
    letterL: 0,
  }));
  const gaps = starts.slice(1).map((end, index) => ({ start: starts[index] + 7, end }));
  expect(spell(glyphs, gaps, { x: 0, y: 0, w: 81, h: 11 }, await textPicture(81, 11))).toMatchObject([
    { text: 'Cut As', rect: { x: 0, w: 45 } },
    { text: 'Go', rect: { x: 66, w: 15 } },
  ]);
});

test('whatever the picture and the cores, every box lies in the picture', () => {
  const rect = fc.record({
    x: fc.nat(80),
    y: fc.nat(40),
    w: fc.integer({ min: 1, max: 80 }),
    h: fc.integer({ min: 1, max: 30 }),
  });
  const property = fc.property(rect, fc.array(rect), fc.array(rect), (size, blots, cores) => {
    const pixels = { width: size.w, height: size.h + size.y, data: Buffer.alloc(size.w * (size.h + size.y) * 3, 255) };
    for (const { x, y, w, h } of blots) blackOut(pixels, { x, y, w: 1 + (w % 9), h });
    const inside = cores.flatMap((core) => intersection(core, rectOf(pixels)) ?? []);
    for (const box of inkBoxes(pixels, inside)) expect(intersection(box, rectOf(pixels))).toEqual(box);
  });
  fc.assert(property, { seed: 4, numRuns: 500 });
});
