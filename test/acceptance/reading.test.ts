// What Swing, Writer and Dolphin report wrongly or leave out.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { connect, type Agent } from '../support/client.js';
import { endGroup, startDisplay, type Display } from '../support/display.js';
import { settings } from '../support/sheet.js';

let display: Display;
let agent: Agent;

beforeAll(async () => {
  display = await startDisplay({ size: '1280x1024' });
  agent = await connect({ env: display.env });
});

afterAll(async () => {
  await agent?.close();
  await display?.stop();
});

const find = async (title: string, name: string, role?: string) =>
  (await agent.call('wait_for_element', { title, name, role, exact: true, timeoutMs: 50_000 })).element;

describe('Swing', () => {
  const title = 'Ledger';
  const printed: string[] = [];
  let stop: () => void;

  beforeAll(async () => {
    const bridge = ['-Djavax.accessibility.assistive_technologies=org.GNOME.Accessibility.AtkWrapper'];
    const source = join(import.meta.dirname, '../fixtures/reading/Reports.java');
    const args = [...bridge, '-cp', '/usr/share/java/java-atk-wrapper.jar', source];
    const child = display.start('java', args, { stdio: ['ignore', 'pipe', 'ignore'] });
    createInterface(child.stdout!).on('line', (line) => printed.push(line));
    stop = () => endGroup(child);
    await find(title, 'Gadget');
  });
  afterAll(() => stop());

  test('a menu item is where its label is drawn', async () => {
    await agent.call('click_text', { title, text: 'Reports', role: 'menuitem' });
    const { rect } = await find(title, 'Monthly', 'menuitemcheckbox');
    expect((await agent.call('find_ocr_text', { text: 'Monthly', ...rect })).matches).toHaveLength(1);
    await agent.call('select_menu_item', { title, path: ['Older', 'Last year'] });
    await expect.poll(() => printed).toEqual(['Last year']);
  });

  test('a cell keeps its id, and its context menu and a drop-down are chosen from', async () => {
    const { id } = await find(title, 'Gadget');
    expect((await find(title, 'Gadget')).id).toBe(id);
    await agent.call('click_element_by_id', { id, button: 'right' });
    await agent.call('click_element_by_id', { id: (await find(title, 'Duplicate')).id });
    await agent.call('type_into_element', { title, role: 'combobox', text: 'Large' });
    await expect.poll(() => printed.slice(1)).toEqual(['Duplicate', 'Large']);
  });

  test('the text has the table with its headers, and what is only painted', async () => {
    const { text } = await agent.call('read_window_text', { title });
    expect(text).toContain('Sales are rising\nItem\tCount\nWidget\t3\nGadget\t5');
  });
});

test('Writer gives its headings and tables, and tells that there is more', async () => {
  const profile = join(display.folder, 'office');
  mkdirSync(join(profile, 'user'), { recursive: true });
  writeFileSync(join(profile, 'user/registrymodifications.xcu'), settings);
  const file = join(display.folder, 'minutes.html');
  const table = '<table><tr><td>Topic<td>Owner<tr><td>Budget<td>Ann</table>';
  writeFileSync(file, `<h1>Minutes of May</h1>${table}${'<p>Nothing further.'.repeat(200)}`);
  const args = [`-env:UserInstallation=file://${profile}`, '--nologo', '--norestore', file];
  const child = display.start('lowriter', args, { env: { SAL_USE_VCLPLUGIN: 'gtk3' } });
  onTestFinished(() => endGroup(child));

  await find('minutes.html', 'Minutes of May', 'heading');
  expect(await agent.call('read_window_text', { title: 'minutes.html' })).toMatchObject({
    text: expect.stringContaining('Minutes of May\nTopic\tOwner\nBudget\tAnn'),
    note: expect.stringContaining('only the text in view'),
  });
});

test("Dolphin's files are opened by id, and an id does not pass to the file that takes its place", async () => {
  const folder = join(display.folder, 'papers');
  mkdirSync(join(folder, 'Letters/Drafts'), { recursive: true });
  const child = display.start('dolphin', [folder], { env: { QT_LINUX_ACCESSIBILITY_ALWAYS_ON: '1' } });
  onTestFinished(() => endGroup(child));

  const { id } = await find('Dolphin', 'Letters', 'cell');
  await agent.call('click_element_by_id', { id, button: 'right' });
  await find('Dolphin', 'Rename', 'menuitem');
  await agent.call('press_key', { key: 'Escape' });
  await agent.call('press_key', { key: 'Enter' });
  await find('Dolphin', 'Drafts', 'cell');
  expect(await agent.refusal('click_element_by_id', { id })).toMatchObject({ code: 'stale_element' });
});
