// On Windows' own controls: input arrives as it was asked for, and the reply says what happened.
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import type { Agent } from '../support/client.js';
import { startWindows, type WindowsDesktop } from '../support/windows.js';

let desktop: WindowsDesktop;
let agent: Agent;

beforeAll(async () => {
  desktop = await startWindows();
  agent = await desktop.connect();
}, 300_000);
afterAll(async () => {
  await agent?.close();
  await desktop?.stop();
});

async function openPad() {
  const pad = await desktop.openProbe({ title: 'Pad' });
  onTestFinished(pad.close);
  return pad;
}

test('neither a helper window nor a splash screen is taken for the program', async () => {
  const request = { app: desktop.quirksAs('slow.exe'), args: ['Main', 'splash'], timeoutMs: 30_000 };
  const { window } = await agent.call('launch_app', request);
  expect(window.title).toBe('Main');
  await agent.call('window_control', { hwnd: window.hwnd, action: 'close' });
});

test('where a paste is not taken, the text goes as keys, and the reply says so', async () => {
  const notepad = await desktop.openQuirksAs('notepad.exe', 'Deaf', 'notepad');
  await notepad.command('ignore pastes');
  const { warnings } = await agent.call('type_text', { title: 'Deaf', text: 'Hello' });
  expect([notepad.text(), warnings]).toEqual(['Hello', [expect.stringContaining('did not take a paste')]]);
});

test.for(['abcdefgh', 'ab\ncdefgh'])('%j is not confirmed in a field that cuts it short', async (text) => {
  const field = await desktop.openQuirksAs('short.exe', 'Short');
  await field.command('limit 5');
  const request = { title: 'Short', role: 'textbox', text };
  expect(await agent.refusal('type_into_element', request)).toMatchObject({ code: 'not_delivered' });
  expect(field.text()).not.toBe(text);
});

test('a field that garbles a burst of keys gets them right with delayMs, and is not confirmed without', async () => {
  const field = await desktop.openQuirksAs('hasty.exe', 'Hasty', 'hasty');
  await agent.call('type_text', { title: 'Hasty', text: 'Hello there', delayMs: 40 });
  await expect.poll(field.text).toBe('Hello there');
  const request = { title: 'Hasty', text: ' and all the rest' };
  expect((await agent.call('type_text', request)).effect).not.toBe('confirmed');
  await expect.poll(field.text).toContain('#');
});

test('a key and a button are held for holdMs', async () => {
  const pad = await openPad();
  const { rect } = (await agent.call('activate_window', { title: 'Pad' })).window;
  const presses = [
    ['f5', 'press_key', { key: 'F5' }],
    ['left', 'click', { x: rect.x + 100, y: rect.y + 100 }],
  ] as const;
  for (const [held, tool, args] of presses) {
    const holding = agent.call(tool, { ...args, holdMs: 1500 });
    await expect.poll(pad.held).toEqual([held]);
    await holding;
    await expect.poll(pad.held).toEqual([]);
  }
});

test('a drag passes through via', async () => {
  const pad = await openPad();
  await agent.call('drag', { x: 100, y: 120, via: [{ x: 200, y: 200 }], toX: 300, toY: 120, durationMs: 100 });
  await expect.poll(() => pad.received('button')).toHaveLength(2);
  const [{ x, y }] = pad.received('button');
  expect(pad.received('motion')).toContainEqual(expect.objectContaining({ x: x + 100, y: y + 80 }));
});

test("Wine's own tabs and lists, which expose no items, are told of, and a pane is no control", async () => {
  for (const [app, roles] of Object.entries({ winecfg: ['tablist', 'list'], regedit: ['menubar', 'tree', 'list'] })) {
    const { hwnd } = (await agent.call('launch_app', { app, timeoutMs: 40_000 })).window;
    const { elements } = await agent.call('list_ui_elements', { hwnd, all: true });
    const parents = elements.filter(({ id }) => elements.some(({ parent }) => parent === id));
    expect(parents.map(({ role }) => role)).not.toContain('generic');
    for (const role of roles) {
      const within = elements.find((element) => element.role === role).id;
      expect((await agent.call('list_ui_elements', { within })).note, role).toContain('exposes no elements');
    }
    await agent.call('window_control', { hwnd, action: 'close' });
  }
});

describe('a form', () => {
  let form: Awaited<ReturnType<WindowsDesktop['openForm']>>;
  const find = async (name: string) =>
    (await agent.call('list_ui_elements', { title: 'Form', name, exact: true })).elements.at(-1);

  beforeAll(async () => {
    form = await desktop.openForm();
    await agent.call('activate_window', { title: 'Form' });
  });
  afterAll(() => form?.close());

  test("has its list's other rows told of, and they are not gone", async () => {
    expect((await agent.call('list_ui_elements', { title: 'Form' })).note).toMatch(/of 30 rows/);
    const gone = { title: 'Form', name: 'Row 29', state: 'gone', timeoutMs: 200 };
    expect(await agent.refusal('wait_for_element', gone)).toMatchObject({ code: 'timeout' });
  });

  test('is dragged in from one id to another', async () => {
    const [from, to] = [await find('Row 0'), await find('Row 2')];
    await agent.call('drag', { id: from.id, toId: to.id });
    await expect.poll(form.fields).toMatchObject({ row: 2 });
  });

  test('has the button that was pressed and the dialog that it opened reported, and is then blocked', async () => {
    const { id } = await find('Inform');
    const { target, changes } = await agent.call('click_text', { title: 'Form', text: 'Ask' });
    expect([target.name, changes.opened]).toEqual(['Ask', [expect.objectContaining({ title: 'Question' })]]);
    expect((await agent.refusal('click_element_by_id', { id })).message).toContain('blocked by the dialog');
    await agent.call('wait_for_text', { title: 'Question', text: 'Delete all files?' });
    await agent.call('click_text', { title: 'Question', text: 'No' });
    await expect.poll(form.fields).toMatchObject({ answer: 7 });
  });
});
