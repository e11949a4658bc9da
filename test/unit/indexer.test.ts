import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { Indexer } from '../../src/actions/reading/indexer.js';
import { CpuBudget } from '../../src/base/cpu-budget.js';
import { History } from '../../src/history/history.js';
import { storageError } from '../../src/history/errors.js';
import type { OcrWorker } from '../../src/ocr/worker.js';
import { onBattery } from '../../src/platform/linux/power.js';
import { solid, write } from '../support/pictures.js';

test('a picture waits for mains power, and if the disk fails to give it once is not taken for blank', async ({
  onTestFinished,
}) => {
  const folder = mkdtempSync(join(tmpdir(), 'glasshand-indexer-'));
  const history = await History.open(folder);
  await history.add({ png: await write(solid(20, 10)), kind: 'imported', width: 20, height: 10 }, undefined);
  vi.spyOn(history, 'png').mockRejectedValueOnce(storageError('It could not be read', { code: 'EMFILE' }));
  const line = { text: 'Receipt', rect: { x: 0, y: 0, w: 20, h: 10 }, confidence: 1, edges: [] };
  const ocrWorker = { readInBackground: async () => [line] } as unknown as OcrWorker;
  const unplugged = vi.fn(async () => true);
  const indexer = new Indexer({
    onBattery: unplugged,
    history: async () => history,
    ocrWorker: async () => ocrWorker,
    lockName: folder,
  });
  onTestFinished(async () => {
    await indexer.close();
    vi.useRealTimers();
    history.close();
    rmSync(folder, { recursive: true });
  });

  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  indexer.wake();
  await expect.poll(() => (vi.advanceTimersByTime(10_000), unplugged.mock.calls.length)).toBeGreaterThan(2);
  expect(history.png).not.toHaveBeenCalled();
  unplugged.mockResolvedValue(false);
  await expect.poll(() => (vi.advanceTimersByTime(10_000), history.pendingOcr())).toBe(0);
  expect(history.ocr(1)?.text).toBe('Receipt');
});

test('a budget rests four times as long as it worked, and saves up no idle time', () => {
  const budget = new CpuBudget(0.2);
  expect(budget.restMs(100, 100)).toBe(400);
  // A step that had to share its core has rested for some of that time.
  expect(budget.restMs(800, 200)).toBe(200);
  expect(budget.restMs(60_000, 200)).toBe(0);
  expect(budget.restMs(60_100, 300)).toBe(400);
});

test("only the computer's own battery counts, and only while it discharges", async ({ onTestFinished }) => {
  const supplies = mkdtempSync(join(tmpdir(), 'glasshand-power-'));
  onTestFinished(() => rmSync(supplies, { recursive: true }));
  const supply = (name: string, files: Record<string, string>) => {
    mkdirSync(join(supplies, name), { recursive: true });
    for (const [file, text] of Object.entries(files)) writeFileSync(join(supplies, name, file), `${text}\n`);
  };
  supply('hidpp_battery_0', { status: 'Discharging', scope: 'Device' });
  supply('BAT0', { status: 'Not charging' });
  expect(await onBattery(supplies)).toBe(false);
  supply('BAT0', { status: 'Discharging' });
  expect(await onBattery(supplies)).toBe(true);
  expect(await onBattery(join(supplies, 'none'))).toBe(false);
});
