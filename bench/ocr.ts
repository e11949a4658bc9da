// How much OCR finds, beside Tesseract; what its caches save; how indexing gives way; and what it all holds in memory.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import sharp from 'sharp';
import { centerOf, contains, type Rect } from '../src/desktop/geometry.js';
import { History } from '../src/history/history.js';
import { connect, type Agent } from '../test/support/client.js';
import { startDisplay, type Display } from '../test/support/display.js';
import { startLedger } from '../test/support/ledger.js';
import { readersOf } from '../test/support/readers.js';
import { generateSheets, showSheet } from './ocr/labels.js';
import { tesseractFinds } from './ocr/tesseract.js';
import { cpuMs, family, median, memoryMb, timed, verdict } from './support/measure.js';

export default async function ocr() {
  const display = await startDisplay();
  const indexing = await connect({ env: display.env, index: true });
  try {
    await cachesAndIndexing(display, indexing);
    // The minute of idleness passes while the labels are read by another server.
    const memory = sleep(60_000).then(() => family(indexing.pid).map((pid) => memoryMb(pid, 'Pss')));
    await accuracy(display);
    const total = (await memory).reduce((sum, mb) => sum + mb);
    console.log(
      `A minute after the queue emptied: ${total.toFixed(0)} MB PSS in ${(await memory).length} process(es)` +
        ` (under 150: ${verdict(total < 150)})`,
    );
    await extremes();
  } finally {
    await indexing.close();
    await display.stop();
  }
}

async function accuracy(display: Display) {
  const agent = await connect({ env: display.env });
  const found = { glasshand: 0, tesseract: 0, 'tesseract at twice the size': 0 };
  const misses: string[] = [];
  let count = 0;
  try {
    for (const sheet of generateSheets('reported')) {
      const { words, close } = await showSheet(display, sheet);
      const { path } = await agent.call('screenshot_fullscreen');
      const tesseract = (async () => [await tesseractFinds(path, 1), await tesseractFinds(path, 2)])();
      const isRight = (index: number) => (rect: Rect) => contains(words[index], centerOf(rect));
      for (const [index, { word, font, px }] of sheet.labels.entries()) {
        const { matches } = await agent.call('find_ocr_text', { text: word });
        if (matches.map(({ rect }: { rect: Rect }) => rect).some(isRight(index))) found.glasshand++;
        else misses.push(`"${word}" (${sheet.toolkit}, ${font} ${px} px)`);
      }
      const [native, doubled] = await tesseract;
      found.tesseract += sheet.labels.filter(({ word }, index) => native(word).some(isRight(index))).length;
      found['tesseract at twice the size'] += sheet.labels.filter(({ word }, index) =>
        doubled(word).some(isRight(index)),
      ).length;
      count += sheet.labels.length;
      close();
    }
  } finally {
    await agent.close();
  }
  const shares = Object.entries(found).map(([name, hits]) => `${name} ${((100 * hits) / count).toFixed(1)}%`);
  console.log(`Of ${count} generated labels: ${shares.join(', ')} (98%: ${verdict(found.glasshand >= 0.98 * count)})`);
  if (misses.length > 0) console.log(`  missed: ${misses.join(', ')}`);
}

async function cachesAndIndexing(display: Display, agent: Agent) {
  const find = () => timed(() => agent.call('find_ocr_text', { text: 'Publish' }));
  console.log(`Starting the OCR worker, and a blank screen: ${(await find()).toFixed(0)} ms`);
  const { close } = await showSheet(display, generateSheets('tuning')[0]);
  const ledger = await startLedger(display, 'Ledger', 700, 400);
  const first = await find();
  const [same, changed]: number[][] = [[], []];
  for (const text of ['Publish now', 'Publish later', 'Publish never', 'Published', 'Publish again']) {
    same.push(await find());
    await ledger.change('Publish', text, 250, 135);
    changed.push(await find());
  }
  const ratio = (name: string, times: number[], target: number) =>
    `${name} ${median(times).toFixed(0)} ms, ${(median(times) / first).toFixed(3)}× (${target}×: ${verdict(median(times) <= target * first)})`;
  console.log(`find_ocr_text with the OCR worker running: first ${first.toFixed(0)} ms`);
  console.log(`  ${ratio('unchanged', same, 0.05)}; ${ratio('one line changed', changed, 0.2)}`);

  const capture = () => timed(() => agent.call('screenshot_fullscreen'));
  const burst = async () =>
    median([await capture(), await capture(), await capture(), await capture(), await capture()]);
  const quiet = await burst();
  const working = async () => {
    for (;;) {
      const [pid] = readersOf(agent.pid, 'background');
      // By then it has loaded the models, and is in the middle of a picture.
      if (pid && cpuMs(pid) > 1500) return pid;
      await sleep(20);
    }
  };
  const pid = await working();
  await ledger.change('Publish', 'Publish in the meantime', 250, 135);
  const before = cpuMs(pid);
  const live = await find();
  const stolen = cpuMs(pid) - before;
  console.log(
    `During a live read of ${live.toFixed(0)} ms, indexing went on for ${stolen.toFixed(0)} ms of CPU (300: ${verdict(stolen <= 300)})`,
  );
  await sleep(200);
  console.log(`A capture takes ${quiet.toFixed(0)} ms before indexing, and ${(await burst()).toFixed(0)} ms during it`);
  while ((await agent.call('search_shots', { keyword: 'Publish' })).pendingOcr > 0) await sleep(100);
  ledger.stop();
  close();
}

async function extremes() {
  const home = mkdtempSync(join(tmpdir(), 'glasshand-bench-'));
  const history = await History.open(home);
  const agent = await connect({ env: { GLASSHAND_HOME: home } });
  try {
    for (const [width, height] of [
      [1, 1],
      [1920, 1080],
      [60_000, 30],
      [30, 60_000],
      [7680, 4320],
    ]) {
      // A word every 1,000 pixels, where there is room for it and the picture is not the blank one.
      const words = Array.from({ length: Math.max(width, height) / 1000 }, (_, index) => ({
        input: { text: { text: `<span background="white">${index + 10}</span>`, dpi: 100, rgba: true } },
        left: width > height ? index * 1000 : 2,
        top: width > height ? (index * 500) % (height - 25) : index * 1000,
      }));
      const paper = sharp({ create: { width, height, channels: 3, background: 'white' } });
      const png = await paper
        .composite(width === 1920 ? [] : words)
        .png()
        .toBuffer();
      const { shot } = await history.add({ png, kind: 'imported', width, height }, undefined);
      let lines = 0;
      const ms = await timed(
        async () => (lines = (await agent.call('get_shot_ocr_text', { id: shot.id })).lines.length),
      );
      console.log(`${width}x${height}: ${lines} lines in ${ms.toFixed(0)} ms`);
    }
    const peakOf = (pid: number) =>
      Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1]) / 1000;
    const peak = family(agent.pid).reduce((sum, pid) => sum + peakOf(pid), 0);
    console.log(`The peaks of server and OCR worker add up to ${peak.toFixed(0)} MB (1,500: ${verdict(peak < 1500)})`);
  } finally {
    await agent.close();
    history.close();
    rmSync(home, { recursive: true, force: true });
  }
}
