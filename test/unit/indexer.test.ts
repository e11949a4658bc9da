import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { Indexer } from '../../src/actions/reading/indexer.js';
import { History } from '../../src/history/history.js';
import { storageError } from '../../src/history/errors.js';
import type { OcrWorker } from '../../src/ocr/worker.js';
import { solid, write } from '../support/pictures.js';

test('a picture that the disk fails to give once is read later, and not taken for blank', async ({
  onTestFinished,
}) => {
  const folder = mkdtempSync(join(tmpdir(), 'glasshand-indexer-'));
  const history = await History.open(folder);
  await history.add({ png: await write(solid(20, 10)), kind: 'imported', width: 20, height: 10 }, undefined);
  vi.spyOn(history, 'png').mockRejectedValueOnce(storageError('It could not be read', { code: 'EMFILE' }));
  const line = { text: 'Receipt', rect: { x: 0, y: 0, w: 20, h: 10 }, confidence: 1, edges: [] };
  const ocrWorker = { readInBackground: async () => [line] } as unknown as OcrWorker;
  const indexer = new Indexer({ history: async () => history, ocrWorker: async () => ocrWorker, lockName: folder });
  onTestFinished(async () => {
    await indexer.close();
    vi.useRealTimers();
    history.close();
    rmSync(folder, { recursive: true });
  });

  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  indexer.wake();
  await expect.poll(() => (vi.advanceTimersByTime(10_000), history.pendingOcr())).toBe(0);
  expect(history.ocr(1)?.text).toBe('Receipt');
});
