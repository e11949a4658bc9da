import { afterAll, expect, test, vi } from 'vitest';
import { GlasshandError } from '../../src/base/errors.js';
import { encodePng } from '../../src/image/codec.js';
import { textOf } from '../../src/ocr/lines.js';
import { findText } from '../../src/ocr/match.js';
import { OcrWorker } from '../../src/ocr/worker.js';
import { readersOf, statOf } from '../support/readers.js';
import { textPicture } from '../support/text-picture.js';

const reader = new OcrWorker();
afterAll(() => reader.close());

const read = async (...args: Parameters<typeof textPicture>) => textOf(await reader.read(await textPicture(...args)));
const page = (word: string, rows: number) =>
  textPicture(
    400,
    rows * 24 + 10,
    Array.from({ length: rows }, (_, row) => ({ text: `${word} number ${row + 20}`, x: 10, y: 20 + row * 24 })),
  );

test('reads both languages, and a line that changed is never read from the cache', async () => {
  const invoice = (total: string) =>
    read(400, 80, [
      { text: '发票已保存', x: 10, y: 25 },
      { text: `Total ${total} due today`, x: 10, y: 60 },
    ]);
  expect(await invoice('138')).toBe('发票已保存\nTotal 138 due today');
  expect(await invoice('188')).toBe('发票已保存\nTotal 188 due today');
  expect(await invoice('138')).toBe('发票已保存\nTotal 138 due today');
});

test.each([12, 20, 32, 44, 60, 90])('text of %i px is read whole where four tiles meet', async (px) => {
  expect(await read(960, 448, [{ text: 'Quarterly report', x: 480 - 4 * px, y: 224 + Math.round(px / 3), px }])).toBe(
    'Quarterly report',
  );
});

test('a long line is read in pieces that fit together', async () => {
  const text =
    'The quick brown fox jumps over the lazy dog and keeps running through the forest until the sun goes down';
  expect(await read(1000, 30, [{ text, x: 5, y: 20 }])).toBe(text);
});

test('on a page whose letters repeat, every word is read, also a new one', async () => {
  const words = ['barn', 'orbit', 'radon', 'baton', 'torn', 'drab', 'robin', 'ration', '2048', '8420'];
  const rows = Array.from({ length: 8 }, (_, row) => words.map((_, at) => words[(at * 3 + row) % 10]).join(' '));
  rows.push('broad rabbit 4802 into adobe baron 2804 tandoori');
  // One by one, so that each letter stands on whole pixels, as in a terminal.
  const letters = rows.map((row) => [...row].map((letter, at) => `<tspan x="${10 + 9 * at}">${letter.trim()}</tspan>`));
  const writings = letters.map((row, at) => ({
    text: `<tspan font-family="DejaVu Sans Mono">${row.join('')}</tspan>`,
    x: 10,
    y: 20 + 22 * at,
  }));
  expect(await read(560, 240, writings)).toBe(rows.join('\n'));
});

test('text that touches the edges of its picture is read', async () => {
  expect(await read(20, 11, [{ text: '47', x: 0, y: 11 }])).toBe('47');
  expect(await read(48, 11, [{ text: 'Delete', x: 0, y: 11 }])).toBe('Delete');
});

test('a digit that stands alone is read', async () => {
  const digits = [...'0123456789'].map((text, index) => ({ text, x: 20 + index * 70, y: 40, px: 12 + 2 * index }));
  expect(await read(720, 70, digits)).toBe([...'0123456789'].join('\t'));
});

test.each([
  [1, 1],
  [1920, 1080],
  [30_000, 1],
  [1, 30_000],
])('a blank picture of %ix%i has no text', async (width, height) => {
  expect(await read(width, height)).toBe('');
});

test.each([
  [7680, 4320],
  [30_000, 24],
  [120, 30_000],
])('text is found in the far corner of %ix%i', async (width, height) => {
  const lines = await reader.read(
    await textPicture(width, height, [{ text: 'Far end', x: width - 80, y: height - 6 }]),
  );
  const [{ center }] = findText(lines, 'end');
  expect(Math.hypot(width - 38 - center.x, height - 11 - center.y)).toBeLessThan(8);
});

test('too many pixels are refused', async () => {
  await expect(reader.read({ width: 20_000, height: 20_000, data: Buffer.alloc(0) })).rejects.toMatchObject({
    code: 'too_large',
  });
});

test('a cancelled read ends with its reason, and the next one works', async () => {
  const stop = new AbortController();
  const reading = reader.read(await page('Cancelled', 200), stop.signal);
  stop.abort(new GlasshandError('cancelled', 'Enough', { hint: '' }));
  await expect(reading).rejects.toMatchObject({ message: 'Enough' });
  expect(await read(200, 30, [{ text: 'Afterwards', x: 5, y: 20 }])).toBe('Afterwards');
});

test('a read survives the death of its process', async () => {
  await read(200, 30, [{ text: 'Started', x: 5, y: 20 }]);
  const [pid] = readersOf(process.pid, 'live');
  const reading = reader.read(await page('Survivor', 4));
  process.kill(pid, 'SIGKILL');
  expect(await reading).toHaveLength(4);
  expect(readersOf(process.pid, 'live')).not.toContain(pid);
});

test('background work has low priority and stands still while held, and live reads do neither', async () => {
  const resume = reader.holdBackground();
  let done = false;
  const reading = reader.readInBackground(await encodePng(await page('Later', 1))).finally(() => (done = true));
  await expect.poll(() => statOf(readersOf(process.pid, 'background')[0]).nice).toBeGreaterThanOrEqual(10);
  expect(await reader.read(await page('Sooner', 8))).toHaveLength(8);
  expect(statOf(readersOf(process.pid, 'live')[0]).nice).toBe(statOf(process.pid).nice);
  expect(done).toBe(false);
  resume();
  expect(textOf(await reading)).toBe('Later number 20');
});

test('the process ends within a minute of its last read', async () => {
  const picture = await page('Last', 1);
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  await reader.read(picture);
  expect(readersOf(process.pid, 'live')).toHaveLength(1);
  vi.advanceTimersByTime(55_000);
  vi.useRealTimers();
  await expect.poll(() => readersOf(process.pid, 'live')).toEqual([]);
});
