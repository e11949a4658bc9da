// LibreOffice builds its drop-downs and previews itself, and exposes neither a choice nor a number's format.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { connect, type Agent } from '../support/client.js';
import { startDisplay, type Display } from '../support/display.js';
import { settings } from '../support/sheet.js';

let display: Display;
let agent: Agent;

beforeAll(async () => {
  display = await startDisplay({ size: '1280x1024' });
  agent = await connect({ env: display.env });
  const profile = join(display.folder, 'office');
  mkdirSync(join(profile, 'user'), { recursive: true });
  writeFileSync(join(profile, 'user/registrymodifications.xcu'), settings);
  writeFileSync(join(display.folder, 'sums.csv'), '1234.5,a wide second column\na wide first column,-2\n');
  const args = [`-env:UserInstallation=file://${profile}`, '--nologo', '--norestore', join(display.folder, 'sums.csv')];
  display.start('localc', args, { env: { SAL_USE_VCLPLUGIN: 'gtk3' } });
  await agent.call('wait_for_element', { title: 'Text Import', name: 'OK', timeoutMs: 50_000 });
});

afterAll(async () => {
  await agent?.close();
  await display?.stop();
});

const find = async (name: string, role: string) => (await agent.call('list_ui_elements', { name, role })).elements[0];

test('a drop-down has its label and its choice, and takes another', async () => {
  expect(await find('Character set', 'combobox')).toMatchObject({ value: expect.stringContaining('UTF-8') });
  await agent.call('type_into_element', { name: 'Character set', text: 'Unicode (UTF-7)', observe: 'none' });
  expect((await agent.call('find_ocr_text', { text: 'UTF-7', title: 'Text Import' })).matches).toHaveLength(1);
  expect(await find('Character set', 'combobox')).toMatchObject({ value: 'Unicode (UTF-7)' });
});

test('a cell of the preview is where its text is drawn', async () => {
  const { rect } = await find('a wide first column', 'cell');
  expect((await agent.call('find_ocr_text', { text: 'first column', ...rect })).matches).toHaveLength(1);
});

test('a number is read as it is shown, and listed as it is', async () => {
  await agent.call('click_text', { text: 'OK', observe: 'none' });
  const title = 'sums.csv - LibreOffice';
  await agent.call('wait_for_element', { title, name: 'A1', role: 'cell', timeoutMs: 50_000 });
  await agent.call('click_text', { title, text: 'A1', role: 'cell', observe: 'none' });
  await agent.call('press_key', { title, key: 'ctrl+shift+4', observe: 'none' });
  const text = async () => (await agent.call('read_window_text', { title })).text;
  await expect.poll(text, { timeout: 40_000 }).toContain('$1,234.50\ta wide second column');
  expect(await find('A1', 'cell')).toMatchObject({ value: '1234.5' });
  expect((await agent.call('read_window_text', { title, source: 'elements' })).note).toContain('near the view');
});
