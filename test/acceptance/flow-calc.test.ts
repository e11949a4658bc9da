// The Calc job of office-jobs.test.ts, done once by ids, and run ten times as a flow.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { connect, type Agent } from '../support/client.js';
import { startDisplay, type Display } from '../support/display.js';
import { idOf, lookEnv, rearranged, rounds, runToEnd, saved, store } from '../support/flows.js';
import { calmOffice } from '../support/job.js';
import { cellsOf } from '../support/xlsx.js';

const timeoutMs = 50_000;
let display: Display;
/** For scale 2. On it a sheet at scale 1 would show four times the cells, and reading those takes most of the time. */
let large: Display;
let flow: string;
const home = (name: string) => join(display.folder, name);

async function stockFile(name: string, apples: number) {
  writeFileSync(home('utf8.csv'), `名称,数量,单价\n苹果,${apples},2.5\n荔枝,12,8\n梨,7,1.5\n`);
  await display.run('iconv', '-f', 'UTF-8', '-t', 'GB18030', '-o', home(name), home('utf8.csv'));
  return home(name);
}

/** Ending it leaves its settings as they were, so that each run meets the same dialogs. */
async function leave(agent: Agent) {
  for (const pid of new Set<number>((await agent.call('list_visible_windows')).windows.map(({ pid }) => pid)))
    process.kill(pid, 'SIGKILL');
  await agent.close();
}

beforeAll(async () => {
  [display, large] = await Promise.all([startDisplay({ size: '1200x800' }), startDisplay({ size: '2400x1600' })]);
  calmOffice(display.folder);
  const agent = await connect({ env: display.env });
  const { call } = agent;
  const values = { input: await stockFile('stock.csv', 3), output: home('sorted.xlsx'), heading: '合计' };
  const click = async (query) => call('click_element_by_id', { id: await idOf(call, query) });
  const first = async (query) => (await call('list_ui_elements', query)).elements[0].id;
  try {
    await call('launch_app', { app: 'localc', args: ['--norestore', '--nolockcheck', values.input], timeoutMs });
    const charset = await idOf(call, { title: 'Text Import', role: 'combobox', name: 'Character set' });
    await call('type_into_element', { id: charset, text: 'Chinese simplified (GB-18030)' });
    await click({ name: 'OK' });
    await call('wait_for_text', { title: 'stock.csv - LibreOffice', text: '荔枝', timeoutMs });
    await call('wait_for_ui_idle', { quietMs: 1000, timeoutMs });

    await call('click_element_by_id', { id: await first({ role: 'cell', name: 'D1', exact: true }) });
    await call('type_text', { text: '合计\n=B2*C2\n=B3*C3\n=B4*C4\n' });
    await call('click_element_by_id', { id: await first({ role: 'cell', name: '数量' }) });
    await call('select_menu_item', { path: ['Data', 'Sort'] });
    await call('wait_for_element', { title: 'Sort', role: 'combobox', timeoutMs });
    await call('type_into_element', { id: await first({ title: 'Sort', role: 'combobox' }), text: '合计' });
    await call('click_element_by_id', { id: await first({ name: 'Descending' }) });
    await click({ name: 'OK' });

    await call('select_menu_item', { title: 'stock.csv', path: ['File', 'Save As'] });
    await call('handle_file_dialog', { path: values.output, timeoutMs });
    await click({ title: 'Confirm File Format', name: 'Use Excel 2007-365 Format' });
    await call('wait_for_element', { title: 'sorted.xlsx', timeoutMs });
    flow = await saved(agent, values);
  } finally {
    await leave(agent);
  }
}, 400_000);
afterAll(() => Promise.all([display.stop(), large.stop()]));

test.each(rounds)('$how', { timeout: 300_000 }, async ({ round, look }) => {
  const apples = 40 + 2 * round;
  const values = {
    input: await stockFile(`库存 ${round}.csv`, apples),
    output: home(`week ${round}.xlsx`),
    heading: `Total ${round}`,
  };
  const agent = await connect({
    env: { ...(look.scaled ? large : display).env, HOME: display.folder, ...lookEnv(look) },
  });
  onTestFinished(() => leave(agent));
  store(agent.home, 'job', rearranged(flow, 'soffice', look, [900, 560]));
  await runToEnd(agent.call, 'job', values);
  expect(await cellsOf(display, values.output)).toBe(
    `名称 数量 单价 ${values.heading} 苹果 ${apples} 2.5 B2*C2=${apples * 2.5} 荔枝 12 8 B3*C3=96 梨 7 1.5 B4*C4=10.5`,
  );
});
