// Each job is done once and saved. It then runs ten times, each in a new server, with other values and another look.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { connect } from '../support/client.js';
import { startDisplay, type Display } from '../support/display.js';
import {
  flowFixtures,
  idOf,
  linesOf,
  lookEnv,
  rearranged,
  rounds,
  runToEnd,
  saved,
  store,
  type Look,
} from '../support/flows.js';
import { chromiumFlags, servePage } from '../support/forms.js';
import { greeting, order, type CallTool } from '../support/jobs.js';

vi.setConfig({ testTimeout: 240_000, hookTimeout: 300_000 });

const timeoutMs = 45_000;
let display: Display;
const home = (name: string) => join(display.folder, name);

beforeAll(async () => {
  display = await startDisplay({ size: '2560x1600' });
});
afterAll(() => display.stop());

async function record(values: Record<string, string>, job: (call: CallTool) => Promise<unknown>) {
  const agent = await connect({ env: display.env });
  try {
    await job(agent.call);
    return await saved(agent, values);
  } finally {
    await agent.close();
  }
}

async function replay(flow: string, look: Look, values: Record<string, string>) {
  const agent = await connect({ env: { ...display.env, ...lookEnv(look) } });
  onTestFinished(async () => {
    for (const { pid } of (await agent.call('list_visible_windows')).windows) process.kill(pid, 'SIGKILL');
    await agent.close();
  });
  store(agent.home, 'job', flow);
  await runToEnd(agent.call, 'job', values);
  return agent.call;
}

describe('Mousepad', () => {
  let flow: string;
  beforeAll(async () => {
    const file = home('first.txt');
    flow = await record({ text: greeting, file }, async (call) => {
      const { hwnd } = (await call('launch_app', { app: 'mousepad', args: ['--disable-server'], timeoutMs })).window;
      await call('type_into_element', { id: await idOf(call, { hwnd, role: 'textbox' }), text: greeting });
      await call('click_element_by_id', { id: await idOf(call, { hwnd, name: 'File' }) });
      await call('click_element_by_id', { id: await idOf(call, { hwnd, name: 'Save As' }) });
      await call('handle_file_dialog', { hwnd, path: file, timeoutMs });
      await call('wait_for_element', { title: `${file} - Mousepad`, timeoutMs });
      await call('window_control', { hwnd, action: 'close' });
    });
  });

  test.each(rounds)('$how', async ({ round, look }) => {
    const values = { text: `第 ${round} 次: \${file} "costs" $5\n# no comment`, file: home(`note ${round} 笔记.txt`) };
    await replay(rearranged(flow, 'mousepad', look, [500, 300]), look, values);
    expect(readFileSync(values.file, 'utf8')).toBe(values.text);
  });
});

describe('galculator', () => {
  let flow: string;
  beforeAll(async () => {
    flow = await record({ digit: '7', result: '5461' }, async (call) => {
      const { hwnd } = (await call('launch_app', { app: 'galculator', timeoutMs })).window;
      await call('wait_for_element', { hwnd, name: '=' });
      const { elements } = await call('list_ui_elements', { hwnd, role: 'button' });
      for (const key of '127*43=')
        await call('click_element_by_id', { id: elements.find(({ name }) => name === key).id });
      await call('wait_for_element', { hwnd, role: 'textbox', name: '5461' });
    });
    const agent = await connect({ env: display.env });
    await agent.call('window_control', { title: 'galculator', action: 'close' });
    await agent.close();
  });

  test.each(rounds)('$how', async ({ round, look }) => {
    const result = `${(120 + round) * 43}`;
    const call = await replay(rearranged(flow, 'galculator', look, [520, 460]), look, { digit: `${round}`, result });
    expect((await call('read_window_text', { title: 'galculator' })).text.split('\n')).toContain(result);
  });
});

describe('Chromium', () => {
  const html = readFileSync(join(import.meta.dirname, '../fixtures/pages/order.html'), 'utf8');
  let flow: string;
  let received: unknown;
  let page: Awaited<ReturnType<typeof servePage>>;

  beforeAll(async () => {
    page = await servePage(
      `${html}<meta name="color-scheme" content="light dark">`,
      (body) => (received = JSON.parse(body)),
    );
    const values = { name: order.name, email: order.email, country: 'Portugal', delivery: 'Express' };
    const look = { profile: home('chromium'), scale: 'factor=1', theme: '--no-pings' };
    const flags = chromiumFlags(display).filter((flag) => !flag.startsWith('--user-data-dir'));
    const args = [
      ...flags,
      `--user-data-dir=${look.profile}`,
      `--force-device-scale-${look.scale}`,
      look.theme,
      page.url,
    ];
    flow = await record({ ...values, ...look }, async (call) => {
      const { hwnd } = (await call('launch_app', { app: 'chromium', args, timeoutMs })).window;
      const button = await idOf(call, { hwnd, name: 'Place order' });
      const { elements } = await call('list_ui_elements', { hwnd, all: true });
      // prettier-ignore
      const answers = [
        ['textbox', 'Full name', order.name], ['textbox', 'Email', order.email], ['spinbutton', 'Quantity', order.quantity],
        ['combobox', 'Country', 'Portugal'], ['checkbox', 'Gift wrap'], ['checkbox', 'Newsletter'], ['radio', 'Express'],
        ['slider', 'Urgency', order.urgency], ['textbox', 'Comments', order.comments],
      ];
      for (const [role, name, text] of answers) {
        const { id } = elements.find((each) => each.role === role && each.name === name);
        await (text ? call('type_into_element', { id, text }) : call('click_element_by_id', { id }));
      }
      await call('click_element_by_id', { id: button });
      await call('wait_for_element', { hwnd, name: 'Thank you', timeoutMs });
      await call('window_control', { hwnd, action: 'close' });
    });
  });
  afterAll(() => page.close());

  test.each(rounds)('$how', async ({ round, look }) => {
    received = undefined;
    const [country, code, delivery] = round % 2 ? ['Japan', 'JP', 'Standard'] : ['Brazil', 'BR', 'Express'];
    const [name, email] = [`Łukasz 王 ${round}`, `l${round}@example.org`];
    await replay(rearranged(flow, 'chromium', look, [700, 560]), look, {
      name,
      email,
      country,
      delivery,
      profile: home(`chromium-${round}`),
      scale: `factor=${look.scaled ? 2 : 1}`,
      theme: look.dark ? '--force-dark-mode' : '--no-pings',
    });
    expect(received).toEqual({ ...order, name, email, country: code, delivery: delivery.toLowerCase() });
  });
});

describe('Tk, by OCR and pictures', () => {
  const names = ['Amelia', 'Bernard', 'Chandra'];
  let flow: string;

  beforeAll(async () => {
    const log = home('orders.log');
    flow = await record({ log, customer: 'Bernard', remark: 'handle with care' }, async (call) => {
      const args = [join(flowFixtures, 'orders-tk.py'), log];
      const { hwnd, rect } = (await call('launch_app', { app: '/usr/bin/python3', args, timeoutMs })).window;
      await call('wait_for_text', { hwnd, text: 'Waiting', timeoutMs });
      const [label] = (await call('find_ocr_text', { hwnd, text: 'Remark' })).matches;
      await call('click', { x: label.center.x + 150, y: label.center.y });
      await call('type_text', { text: 'handle with care' });
      await call('click_ocr_text', { hwnd, text: 'Ship', index: 1 });
      await call('wait_for_text', { hwnd, text: 'Recorded' });
      await call('click', { x: rect.x + rect.w - 32, y: rect.y + rect.h - 58 });
      await call('window_control', { hwnd, action: 'close' });
      expect(linesOf(log)).toEqual(['Ship Bernard handle with care', 'next']);
    });
  });

  test.each(rounds)('$how', async ({ round, look }) => {
    const values = { log: home(`orders-${round}.log`), customer: names[round % 3], remark: `crate ${round}` };
    await replay(rearranged(flow, 'python', look, [560, 340]), look, values);
    expect(linesOf(values.log)).toEqual([`Ship ${values.customer} ${values.remark}`, 'next']);
  });
});
