// Saving steps and running them again, judged by what the program logs.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { automation, bin, connect, runCli, type Agent } from '../support/client.js';
import { endGroup, startDisplay, type Display } from '../support/display.js';
import { asParams, flowFixtures, idOf, linesOf, saved, store } from '../support/flows.js';
import { pixelsOf } from '../support/pictures.js';

const timeoutMs = 45_000;
const program = join(flowFixtures, 'orders-gtk.py');
const format1 = join(import.meta.dirname, '../fixtures/flow-format-1.yaml');
const logged1 = ['Ship Bernard 备注 007 ${kept} orders-gtk', 'urgent True', 'down 20,10', 'up 150,60'];

let display: Display;
let agent: Agent;
let logs = 0;
let stopProgram = async () => {};
const newLog = () => join(display.folder, `${++logs}.log`);

beforeAll(async () => {
  display = await startDisplay({ size: '1024x768' });
  agent = await connect({ env: display.env });
});
afterEach(() => stopProgram());
afterAll(async () => {
  await agent.close();
  await display.stop();
});

/** Opens the orders in place of any that are open, and gives what they log. */
async function openOrders(toolkit: 'gtk' | 'tk', ...rows: string[]) {
  await stopProgram();
  const log = newLog();
  const child = display.start('/usr/bin/python3', [join(flowFixtures, `orders-${toolkit}.py`), log, ...rows]);
  stopProgram = async () => {
    stopProgram = async () => {};
    endGroup(child);
    await expect.poll(async () => (await agent.call('list_visible_windows')).windows).toEqual([]);
  };
  await agent.call('wait_for_text', { title: 'Orders', text: toolkit === 'gtk' ? 'Summarise' : 'Waiting', timeoutMs });
  return () => linesOf(log);
}

/** Does a job, and gives the text of its flow. */
async function flowOf(job: () => Promise<unknown>, values = {}) {
  const [{ step }] = (await agent.call('list_steps', { count: 1 })).steps;
  await job();
  return saved(agent, values, { from: step + 1 });
}

/** The saved flow, with the time for which a step waits cut short. */
const storeImpatient = (flow: string) =>
  store(agent.home, 'job', flow.replaceAll('- do:', '- timeoutMs: 300\n    do:'));
const run = (values = {}) => agent.call('run_flow', { name: 'job', params: asParams(values) });

describe.each([
  [
    'by its id',
    'gtk',
    async () => {
      const { elements } = await agent.call('list_ui_elements', { name: 'Ship' });
      await agent.call('click_element_by_id', { id: elements[1].id });
    },
  ],
  ['by OCR', 'tk', () => agent.call('click_ocr_text', { text: 'Ship', index: 1 })],
] as const)("a row's button, pressed %s", (_, toolkit, press) => {
  test('is found by its row, and nothing else is pressed in its place', { timeout: 180_000 }, async () => {
    await openOrders(toolkit, 'Amelia', 'Bernard', 'Chandra');
    const flow = await flowOf(press, { customer: 'Bernard' });
    expect(flow).toContain('row: ${customer}');

    let log = await openOrders(toolkit, 'Chandra', 'Amelia', 'Dagmar=Cancel', 'Bernard', 'Eve', 'Eve');
    expect(await run()).toEqual({ completed: true, steps: 1 });
    await run({ customer: 'Amelia' });
    await expect.poll(log).toEqual(['Ship Bernard', 'Ship Amelia']);

    storeImpatient(flow);
    const attempt = (customer: string) => agent.attempt('run_flow', { name: 'job', params: asParams({ customer }) });
    const twice = await attempt('Eve');
    expect(twice.error).toMatchObject({ code: 'ambiguous', step: 1, candidates: [{}, {}] });
    expect(await pixelsOf(twice.picture!)).toMatchObject({ width: 1024 });
    for (const customer of ['Dagmar', 'Bern']) expect((await attempt(customer)).error.code).toBe('not_found');
    expect(log()).toHaveLength(2);

    // The one button that is left has the very place of the old one.
    log = await openOrders(toolkit, 'Amelia=Cancel', 'Chandra');
    expect((await attempt('Bernard')).error).toMatchObject({ code: 'not_found', step: 1 });
    expect(log()).toEqual([]);
  });
});

test('a mark, a text and bare points are kept as what was there, and follow their window', async () => {
  await openOrders('gtk', 'Amelia', 'Bernard');
  const flow = await flowOf(async () => {
    const { marks } = await agent.call('screenshot_with_marks');
    const { elements } = await agent.call('list_ui_elements', { all: true });
    const at = ({ rect }, x: number, y: number) => ({ x: rect.x + x, y: rect.y + y });
    const canvas = elements.find(({ role }) => role === 'canvas');
    await agent.call('click_mark', { mark: marks.find(({ name }) => name === 'Urgent').mark });
    await agent.call(
      'click',
      at(
        elements.findLast(({ name }) => name === 'Ship'),
        9,
        9,
      ),
    );
    await agent.call('run_steps', { steps: [{ tool: 'click_text', args: { text: 'Ship', index: 0 } }] });
    const { x: toX, y: toY } = at(canvas, 150, 60);
    await agent.call('drag', { ...at(canvas, 20, 10), toX, toY, durationMs: 50 });
    await agent.refusal('click_text', { text: 'Ship' });
  });
  expect(flow).not.toMatch(/hwnd|\bid:|\bx:/);
  expect((await agent.call('list_steps', { count: 4 })).steps).toMatchObject([
    { tool: 'click_mark', summary: expect.stringMatching(/^Clicked "Urgent"/) },
    { tool: 'click', summary: expect.stringMatching(/^Clicked "Ship" in the row of "Bernard"/) },
    { tool: 'click_text' },
    { tool: 'drag' },
  ]);

  // Its box is ticked already.
  const log = await openOrders('gtk', 'Bernard', 'Hurry', 'Amelia');
  await agent.call('window_control', { action: 'move', x: 40, y: 60 });
  expect(await run()).toEqual({ completed: true, steps: 4, skipped: [1] });
  await expect.poll(log).toEqual(['Ship Bernard', 'Ship Amelia', 'down 20,10', 'up 150,60']);
});

test('a quick click on a bare point is kept as what was there too', { timeout: 180_000 }, async () => {
  await openOrders('gtk', 'Amelia', 'Bernard');
  const { rect } = (await agent.call('list_ui_elements', { name: 'Ship' })).elements[1];
  const flow = await flowOf(() => agent.call('click', { x: rect.x + (rect.w >> 1), y: rect.y + 16, observe: 'none' }));
  expect(flow).toMatch(/Ship, row: Bernard/);
  const log = await openOrders('gtk', 'Bernard', 'Amelia');
  await run();
  await expect.poll(log).toEqual(['Ship Bernard']);
});

test('a dialog that does not open stops the run, which goes on after a step is done by hand', async () => {
  await openOrders('gtk', 'Amelia');
  const flow = await flowOf(
    async () => {
      await agent.call('click_text', { text: 'Summarise' });
      await agent.call('click_element_by_id', { id: await idOf(agent.call, { title: 'Summary', name: 'OK' }) });
      await agent.call('wait_for_element', { title: 'Summary', state: 'gone' });
      await agent.call('type_into_element', { title: 'Orders', name: 'Remark', text: 'a secret remark' });
      await agent.call('click_text', { title: 'Orders', text: 'Ship' });
    },
    { remark: 'a secret remark' },
  );
  expect(JSON.stringify(await agent.call('list_steps'))).not.toContain('secret');
  expect(readFileSync(join(agent.home, 'audit.jsonl'), 'utf8')).not.toContain('secret');

  const log = await openOrders('gtk', 'Amelia', 'Quiet=Wait');
  store(agent.home, 'job', flow.replace('- do:', '- timeoutMs: 1500\n    do:'));
  const error = await agent.refusal('run_flow', { name: 'job', params: asParams({ remark: 'x: ${y}' }) });
  expect(error).toMatchObject({ code: 'timeout', step: 1, message: expect.stringContaining('"Summary" has opened') });
  expect(log()).toEqual([]);
  expect(await agent.call('run_flow', { name: 'job', from: 5 })).toEqual({ completed: true, steps: 2 });
  await expect.poll(log).toEqual(['Ship Amelia x: ${y}']);
});

test('each step passes the gate', async () => {
  const log = await openOrders('gtk', 'Amelia');
  const steps = (name: string) => `version: 1
windows: { orders: { title: Orders } }
steps:
  - { do: wait_for_text, window: orders, text: Amelia }
  - { do: type_into_element, window: orders, target: { name: ${name} }, text: hunter2 }
  - { do: click, window: orders, target: { name: Ship } }`;
  store(agent.home, 'job', steps('Password'));
  expect(await agent.refusal('run_flow', { name: 'job' })).toMatchObject({ code: 'sensitive_focus', step: 2 });

  store(agent.home, 'job', steps('Remark'));
  const env = { ...display.env, GLASSHAND_HOME: agent.home };
  const refusals = {
    mode_forbids: ['--armed'],
    not_armed: ['--mode', 'automation'],
    app_denied: [...automation, '--deny-app', 'orders-gtk.py'],
  };
  for (const [code, flags] of Object.entries(refusals)) {
    const { code: exit, stdout } = await runCli(['run', 'job', '--json', ...flags], env);
    expect([exit, JSON.parse(stdout).error.code]).toEqual([1, code]);
  }
  expect(log()).toEqual([]);
});

test('an ask_user step holds the run until the user has done it, and ends it if they decline', async () => {
  const log = await openOrders('gtk', 'Amelia');
  const steps = '[{ do: ask_user, message: Log in }, { do: click, window: orders, target: { name: Ship } }]';
  store(agent.home, 'job', `version: 1\nwindows: { orders: { title: Orders } }\nsteps: ${steps}`);
  const answers = [{ action: 'decline' }, { action: 'accept', content: { answer: 'done' } }];
  const client = new Client({ name: 'test', version: '0' }, { capabilities: { elicitation: {} } });
  client.setRequestHandler('elicitation/create', () => answers.shift());
  const env = { ...display.env, GLASSHAND_HOME: agent.home, GLASSHAND_INDEX: 'false' };
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [bin, ...automation, '--json'], env }),
  );
  onTestFinished(() => client.close());
  const runIt = async () => (await client.callTool({ name: 'run_flow', arguments: { name: 'job' } })).structuredContent;
  expect(await runIt()).toMatchObject({ error: { code: 'cancelled', step: 1 } });
  expect(await runIt()).toEqual({ completed: true, steps: 2 });
  await expect.poll(log).toEqual(['Ship Amelia']);
});

test('a flow of version 1 runs on a background desktop', async () => {
  const log = newLog();
  const { desktop } = await agent.call('background_start', { w: 800, h: 600 });
  onTestFinished(() => agent.call('background_stop', { desktop }));
  store(agent.home, 'first', readFileSync(format1));
  let result = await agent.call('run_flow', { name: 'first', desktop, params: asParams({ log, program }) });
  while (!result.completed) result = await agent.call('run_flow', { name: 'first', desktop, from: result.nextStep });
  expect(linesOf(log)).toEqual(logged1);
  expect((await agent.call('list_flows')).flows).toContainEqual({
    name: 'first',
    steps: 10,
    params: [
      { name: 'log' },
      { name: 'program' },
      { name: 'customer', value: 'Bernard' },
      { name: 'remark', value: '007' },
    ],
    savedAt: expect.stringMatching(/Z$/),
  });
});

test('glasshand run needs no display, takes a file as Notepad saves it, and reports without typed text', async () => {
  const [log, home] = [newLog(), join(display.folder, 'cron')];
  const env = { GLASSHAND_HOME: home, HOME: display.folder, GLASSHAND_DESKTOP: 'virtual', LANG: 'C.UTF-8' };
  const failing = `${readFileSync(format1, 'utf8')}\n  - { do: wait_for_element, title: '<b>备注 007 </b>', timeoutMs: 0 }\n`;
  store(home, 'first', `\ufeff${failing.replaceAll('\n', '\r\n')}`);
  const params = ['--param', `log=${log}`, '--param', `program=${program}`];
  const { code, stdout, stderr } = await runCli(
    ['run', 'first', ...automation, ...params, '--report', join(home, 'run.html')],
    env,
  );
  expect(linesOf(log), stderr).toEqual(logged1);
  expect(code).toBe(1);
  expect(stdout).toMatch(/ 4\/11 +ok .* Clicked "Ship" in the row of "Bernard"[^]*11\/11 +FAILED/);
  expect(stderr).toMatch(/timeout: Step 11, line \d+/);

  expect((await runCli(['report', join(home, 'all.html'), '--since', '1h'], env)).stdout).toMatch(/^Wrote 9 steps/);
  const pages = ['run.html', 'all.html'].map((name) => readFileSync(join(home, name), 'utf8'));
  expect(pages[0]).toContain('Stopped at step 11 of 11');
  expect(pages[0]).toContain('&#60;b&#62;');
  for (const page of pages) {
    expect(page.match(/<img [^>]*src="data:image\/jpeg/g)?.length).toBe(9);
    expect(page.replace(/base64,[^"]+/g, '')).not.toMatch(/kept|<script|https?:|url\(/);
  }
});

test('a mistake is named before anything runs, and a name cannot leave the folder', async () => {
  const marker = join(display.folder, 'ran');
  const start = `version: 1\nsteps:\n  - { do: launch_app, app: touch, args: ['${marker}'] }\n`;
  for (const [step, problem] of [
    ['do: press_key\n    key: ctrl+banana', /line \d: .*banana/],
    ['do: type_text\n    text: a\n    txet: b', /line 6: .*txet/],
    ['do: clik', /line 4: .*did you mean click/],
  ] as const) {
    store(agent.home, 'job', `${start}  - ${step}\n`);
    expect(await agent.refusal('run_flow', { name: 'job' })).toMatchObject({
      code: 'invalid_argument',
      message: expect.stringMatching(problem),
    });
  }
  expect(existsSync(marker)).toBe(false);

  const before = readdirSync(agent.home, { recursive: true });
  for (const name of ['../up', '/tmp/root', 'a\\b', '..', 'nul'])
    for (const tool of ['save_flow', 'run_flow'])
      expect((await agent.refusal(tool, { name })).code).toBe('invalid_argument');
  expect((await agent.refusal('save_flow', { name: 'job' })).message).toMatch(/already/);
  expect((await agent.refusal('save_flow', { name: 'new', params: asParams({ a: 'never typed' }) })).message).toMatch(
    /none of/,
  );
  expect(readdirSync(agent.home, { recursive: true })).toEqual(before);
});
