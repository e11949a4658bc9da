// A full screen of text beside Tesseract, terminals' bitmap fonts, and the share of a core that indexing takes.
import { execFile } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { connect } from '../test/support/client.js';
import { startDisplay, type Display } from '../test/support/display.js';
import { showSheet } from './ocr/labels.js';
import { exactLines, generatePages } from './ocr/pages.js';
import { generateTerminalSheets, showTerminal } from './ocr/terminal.js';
import { compareRow, cpuMs, family, timed, verdict } from './support/measure.js';

export default async function pages() {
  const display = await startDisplay();
  try {
    await fullScreens(display);
    await terminals(display);
    await indexing(display);
  } finally {
    await display.stop();
  }
}

async function fullScreens(display: Display) {
  for (const { name, lines, sheet } of generatePages('GFDL-1.3')) {
    const agent = await connect({ env: display.env });
    // This starts the worker, as an agent's first read does.
    await agent.call('find_ocr_text', { text: 'x', x: 0, y: 0, w: 8, h: 8 });
    const { close } = await showSheet(display, sheet);
    const { id, path } = await agent.call('screenshot_fullscreen');
    const texts = { ours: '', tesseract: '' };
    const options = { env: { ...process.env, OMP_THREAD_LIMIT: '1' } };
    const tesseract = () => promisify(execFile)('tesseract', [path, '-', '-l', 'eng+chi_sim'], options);
    const times = {
      ours: await timed(async () => (texts.ours = (await agent.call('get_shot_ocr_text', { id })).text)),
      tesseract: await timed(async () => (texts.tesseract = (await tesseract()).stdout)),
    };
    compareRow(name, times, 'ms', 1);
    console.log(
      `  of ${lines.length} lines exact: ours ${exactLines(lines, texts.ours)}, tesseract ${exactLines(lines, texts.tesseract)}`,
    );
    close();
    await agent.close();
  }
}

async function terminals(display: Display) {
  const agent = await connect({ env: display.env });
  let [count, exact, found] = [0, 0, 0];
  for (const sheet of generateTerminalSheets('reported')) {
    const { close } = await showTerminal(display, sheet);
    count += sheet.lines.length;
    exact += exactLines(sheet.lines, (await agent.call('read_window_text', { title: sheet.font, source: 'ocr' })).text);
    for (const text of sheet.lines)
      found += Number((await agent.call('find_ocr_text', { title: sheet.font, text })).matches.length > 0);
    close();
  }
  console.log(`Of ${count} commands in xterm's bitmap fonts: ${exact} exact, ${found} found`);
  await agent.close();
}

async function indexing(display: Display) {
  const agent = await connect({ env: display.env, index: true });
  const { close } = await showSheet(display, generatePages('GFDL-1.3')[0].sheet);
  await agent.call('screenshot_fullscreen');
  const spent = () => family(agent.pid).reduce((sum, pid) => sum + cpuMs(pid), 0);
  const before = spent();
  const ms = await timed(async () => {
    while ((await agent.call('search_shots', { keyword: 'x' })).pendingOcr > 0) await sleep(1000);
  });
  const share = (spent() - before) / ms;
  console.log(
    `Indexing a screen of text: ${(ms / 1000).toFixed(0)} s at ${share.toFixed(2)} of a core (0.25: ${verdict(share < 0.25)})`,
  );
  close();
  await agent.close();
}
