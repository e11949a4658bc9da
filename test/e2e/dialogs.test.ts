import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { connect, type Agent } from '../support/client.js';
import { endGroup, startDisplay, type Display } from '../support/display.js';
import { pythonFor } from '../support/python.js';

let display: Display;
let agent: Agent;
let folder: string;
let existing: string;

beforeAll(async () => {
  display = await startDisplay();
  agent = await connect({ env: display.env });
  folder = join(display.folder, 'my 文档');
  existing = join(folder, 'old 报告.txt');
  mkdirSync(folder);
  writeFileSync(existing, 'precious');
  writeFileSync(join(folder, 'old 报告.txt.bak'), 'a second completion');
});

afterAll(async () => {
  await agent.close();
  await display.stop();
});

/** `answer` is all that the fixture printed, once it has ended. */
async function show(...args: string[]) {
  const child = display.start(pythonFor(args[0]), [join(import.meta.dirname, '../fixtures/dialogs.py'), ...args], {
    stdio: ['ignore', 'pipe', 'ignore'],
    env: { QT_LINUX_ACCESSIBILITY_ALWAYS_ON: '1' },
  });
  const ended = once(child, 'exit');
  const answer = text(child.stdout!).then((printed) => printed.trim());
  onTestFinished(async () => {
    endGroup(child);
    await ended;
    await expect.poll(async () => (await agent.call('list_visible_windows')).windows).toEqual([]);
  });
  await agent.call('wait_for_element', {
    title: args.length > 2 ? 'Question' : 'Files',
    ...(args[0] !== 'tk' && { role: 'button' }),
    timeoutMs: 50_000,
  });
  return { answer };
}

describe('dismiss_dialog', () => {
  test.each([
    ['gtk3', 'Export finished.', 'OK'],
    ['qt6', '导出完成。', '确定'],
  ])('%s: closes "%s [%s]"', async (toolkit, message, button) => {
    const { answer } = await show(toolkit, 'message', message, button);
    expect(await agent.call('dismiss_dialog')).toMatchObject({ effect: 'confirmed', button, text: message });
    expect(await answer).toBe(button);
  });

  test.each([
    ['qt5', 'message', 'Erase all 14 invoices?', ['OK', 'Cancel']],
    ['gtk3', 'message', '删除全部 14 张发票？', ['确定', '取消']],
    ['gtk4', 'prompt', 'New name', ['OK']],
  ])('%s: refuses the %s "%s" %j', async (toolkit, kind, message, buttons) => {
    const { answer } = await show(toolkit, kind, message, ...buttons);
    expect(await agent.refusal('dismiss_dialog')).toMatchObject({ code: 'unsafe_dialog', text: message, buttons });
    await agent.call('click_text', { text: buttons.at(-1), observe: 'none' });
    expect(await answer).toBe(buttons.at(-1));
  });
});

describe('handle_file_dialog', () => {
  describe.each(['gtk3', 'gtk4', 'gtk4.8', 'qt6'])('%s', (toolkit) => {
    test('opens a file, and only one that exists', async () => {
      const { answer } = await show(toolkit, 'open');
      expect(await agent.refusal('handle_file_dialog', { path: `${existing}x` })).toMatchObject({ code: 'not_found' });
      expect(await agent.call('handle_file_dialog', { path: existing })).toMatchObject({ path: existing });
      expect(await answer).toBe(existing);
    });

    test('saves under a new name, not over a file', async () => {
      const { answer } = await show(toolkit, 'save');
      expect(await agent.refusal('handle_file_dialog', { path: existing })).toMatchObject({ code: 'unsafe_dialog' });
      await agent.call('handle_file_dialog', { path: join(folder, 'new 报告.txt') });
      expect(await answer).toBe(join(folder, 'new 报告.txt'));
    });
  });

  test.each(['gtk3', 'qt5', 'qt6', 'tk'])('%s: chooses a folder', async (toolkit) => {
    const { answer } = await show(toolkit, 'folder');
    await agent.call('handle_file_dialog', { path: folder });
    expect(await answer).toBe(folder);
  });

  test('works a dialog without elements by OCR, and says so', async () => {
    const { answer } = await show('tk', 'open');
    expect(await agent.call('handle_file_dialog', { path: existing })).toMatchObject({
      effect: 'changed',
      warnings: [expect.stringContaining('OCR')],
    });
    expect(await answer).toBe(existing);
  });

  test('by OCR too, it overwrites only when told', async () => {
    const { answer } = await show('tk', 'save');
    expect(await agent.refusal('handle_file_dialog', { path: existing })).toMatchObject({ code: 'unsafe_dialog' });
    await agent.call('handle_file_dialog', { path: existing, overwrite: true });
    expect(await answer).toBe(existing);
  });

  test('overwrites when told', async () => {
    const { answer } = await show('gtk3', 'save');
    await agent.call('handle_file_dialog', { path: existing, overwrite: true });
    expect(await answer).toBe(existing);
  });

  test('says no where the dialog adds a suffix, and finds that file there', async () => {
    const { answer } = await show('qt5', 'save-txt');
    const path = existing.replace('.txt', '');
    expect(await agent.refusal('handle_file_dialog', { path })).toMatchObject({ code: 'unsafe_dialog' });
    expect(await agent.refusal('handle_file_dialog', { path: 'a.txt' })).toMatchObject({ code: 'invalid_argument' });
    await agent.call('handle_file_dialog', { action: 'cancel' });
    expect(await answer).toBe('cancelled');
  });
});

test.each(['gtk3', 'qt6'])(
  '%s: an option at the far end of a long drop-down is picked, and no other',
  async (toolkit) => {
    const { answer } = await show(toolkit, 'choice', 'Pick one', 'OK');
    const missing = await agent.refusal('type_into_element', { role: 'combobox', text: 'Mars' });
    expect(missing).toMatchObject({ code: 'not_found', candidates: expect.arrayContaining(['Option 0']) });
    await agent.call('type_into_element', { role: 'combobox', text: 'Option 60', observe: 'none' });
    await agent.call('click_text', { text: 'OK', observe: 'none' });
    expect(await answer).toBe('Option 60\nOK');
  },
);
