// The UI Automation client on trees of the shapes that real programs have, through MCP. The programs are stages.
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import * as trees from '../fixtures/windows/trees.js';
import type { Agent } from '../support/client.js';
import { installAutomation, openStage, type StageWindow } from '../support/stage.js';
import { startWindows, type WindowsDesktop } from '../support/windows.js';

let desktop: WindowsDesktop;
let agent: Agent;

beforeAll(async () => {
  desktop = await startWindows();
  await installAutomation(desktop);
  agent = await desktop.connect();
}, 300_000);
afterAll(async () => {
  await agent?.close();
  await desktop?.stop();
});

/** Its `call` names the window. */
async function open(window: StageWindow, ...others: StageWindow[]) {
  const stage = await openStage(desktop, window, ...others);
  const title = window.tree.name;
  onTestFinished(async () => {
    await stage.close();
    await expect.poll(async () => (await agent.call('list_visible_windows')).windows).toEqual([]);
  });
  await agent.call('activate_window', { title });
  const call = (tool: string, args = {}) => agent.call(tool, { title, ...args });
  return {
    ...stage,
    call,
    refusal: (tool: string, args = {}) => agent.refusal(tool, { title, ...args }),
    find: async (name: string, role?: string) =>
      (await call('list_ui_elements', { name, role, exact: true })).elements[0],
    lines: async (args = {}) =>
      (await call('list_ui_elements', args)).elements.map(({ role, name }) => `${role} ${name}`),
  };
}

test('Notepad: no pane is a control, the title bar keeps its own, and a dialog inside it blocks', async () => {
  const notepad = await open(trees.notepad());
  const lines = await notepad.lines();
  expect(lines).toEqual(expect.arrayContaining(['textbox ', 'button Back', 'textbox Search', 'button Settings']));
  expect(lines.filter((line) => /^generic|^button (Close|Minimize)$|System/.test(line))).toEqual([]);

  await notepad.call('type_into_element', { role: 'textbox', index: 1, text: 'Hello 你好' });
  await notepad.call('select_menu_item', { path: ['File', 'Save as'] });
  expect(notepad.events).toContainEqual(expect.objectContaining({ event: 'value', text: 'Hello 你好' }));
  expect(notepad.clicked().slice(-2)).toEqual(['File', 'Save as']);

  const { id } = await notepad.find('Add New Tab');
  await notepad.change('Save changes?', { hidden: false });
  await notepad.change("Don't save", { focused: true });
  expect((await agent.refusal('click_element_by_id', { id })).message).toContain(
    'blocked by the dialog "Save changes?"',
  );
  await notepad.call('click_text', { text: "Don't save" });
  await notepad.change('Save changes?', { hidden: true });
  await agent.call('click_element_by_id', { id });
  expect(notepad.clicked().slice(-2)).toEqual(["Don't save", 'Add New Tab']);
});

test("Explorer's file dialog: rows are clicked, those not read are told of, and it takes a path", async () => {
  const dialog = await open(trees.saveDialog());
  expect((await dialog.call('list_ui_elements')).note).toContain('10 of 250 rows');
  expect([(await dialog.find('This PC')).states, (await dialog.find('Network')).states]).toEqual([['collapsed'], []]);
  const { id } = await dialog.find('Items View');
  expect((await agent.call('read_window_text', { within: id })).text).toMatch(/^report 1.txt\tText Document\nreport 2/);
  const gone = { name: 'report 99.txt', state: 'gone', timeoutMs: 200 };
  expect(await dialog.refusal('wait_for_element', gone)).toMatchObject({ code: 'timeout' });

  await dialog.call('click_text', { text: 'report 3.txt', modifiers: ['ctrl'] });
  expect(dialog.events.findLast(({ event }) => event === 'click')).toMatchObject({ text: 'report 3.txt', ctrl: 1 });
  const { id: cell } = (await dialog.call('list_ui_elements', { role: 'cell' })).elements[0];
  await dialog.change('report 1.txt', { name: 'taxes.txt' });
  expect(await agent.refusal('click_element_by_id', { id: cell })).toMatchObject({ code: 'stale_element' });
  const type = { name: 'Save as type', role: 'combobox', text: 'All files (*.*)' };
  expect(await dialog.call('type_into_element', type)).toMatchObject({ value: type.text });
  const { there } = desktop.file('new.txt');
  // The stage writes no file, so only what it received is judged.
  await agent.attempt('handle_file_dialog', { path: there });
  expect(dialog.events.findLast(({ event }) => event === 'value')?.text).toBe(there);
  expect(dialog.clicked().at(-1)).toBe('Save');
});

test('WPF: a submenu is reached, a reused row keeps no id, a painted area is told of, and a field has its label', async () => {
  const ledger = await open(trees.wpf());
  await ledger.call('select_menu_item', { path: ['File', 'Export', 'CSV'] });
  expect(ledger.clicked()).toEqual(['File', 'Export', 'CSV']);

  const { elements, note } = await ledger.call('list_ui_elements', { name: 'Remove' });
  expect(note).toMatch(/list "Invoices".* only the rows.* The area 350,150 320x240 exposes no elements/);
  await ledger.change('Invoice 3', { name: 'Invoice 103' });
  expect(await agent.refusal('click_element_by_id', { id: elements[2].id })).toMatchObject({ code: 'stale_element' });
  await agent.call('click_element_by_id', { id: elements[1].id });
  expect(ledger.clicked().slice(3)).toEqual(['Remove']);

  const filled = await ledger.call('type_into_element', { name: 'Customer', role: 'textbox', text: 'Ann' });
  expect(filled).toMatchObject({ value: 'Ann', target: { name: 'Customer:' } });
});

test("Office's shadow strips draw no Escape, and block no click after a right click", async () => {
  const ledger = await open(trees.wpf(), trees.shadowStrip());
  expect(await ledger.refusal('select_menu_item', { path: ['File', 'Print'] })).toMatchObject({ code: 'not_found' });
  expect(ledger.events.filter(({ event }) => event === 'escape')).toHaveLength(1);
  await ledger.call('click_text', { text: 'Invoice 1', button: 'right' });
  await ledger.call('click_text', { text: 'Invoice 2' });
  expect(ledger.clicked()).toEqual(['File', 'Invoice 2']);
});

test('Chrome: a search box is typed into, and a <select> is picked from', async () => {
  const page = await open(trees.browser());
  expect((await page.call('list_ui_elements')).note).toBeUndefined();
  await page.call('type_into_element', { name: 'Query', text: 'tea 茶' });
  await page.change('Suggestions', { hidden: true });
  await page.call('type_into_element', { name: 'Size', text: 'Large' });
  await page.call('type_into_element', { name: 'Safe search', text: 'true' });
  expect([page.typed('Query'), page.typed('Size')]).toEqual(['tea 茶', undefined]);
  expect(page.clicked()).toEqual(['Query', 'Size', 'Large', 'Safe search']);
  expect(await page.refusal('click_text', { text: '50', role: 'button' })).toMatchObject({ code: 'not_found' });
  expect(await page.call('wait_for_text', { text: 'Find anything' })).toMatchObject({ source: 'elements' });
});

test('Excel: the grid reads as a table, and a cell is clicked by its address and typed into', async () => {
  const book = await open(trees.excel());
  const { text, note } = await book.call('read_window_text', { source: 'elements' });
  expect(text).toContain('Item\tPrice\nTea\t$3.50');
  expect(note).toContain('5 of 1048576 rows');
  await book.call('click_text', { text: 'B3' });
  await book.call('type_text', { text: '42' });
  await book.call('type_into_element', { name: 'Name Box', role: 'combobox', text: 'C7' });
  expect(book.typed('"B" 3')).toBe('42');
  expect(book.events.at(-1)).toMatchObject({ event: 'value', text: 'C7' });
});

test.for([[[]], [[7]]])('elements with the runtime id %j are kept, and so is their password flag', async ([id]) => {
  const form = await open(trees.flutter(id));
  expect(await form.lines()).toEqual(['textbox Email', 'textbox Secret', 'button Continue']);
  await form.change('Secret', { focused: true });
  expect(await form.refusal('type_text', { text: 'x' })).toMatchObject({ code: 'sensitive_focus' });
  await form.change('Email', { focused: true });
  await form.call('type_into_element', { name: 'Email', text: 'ann' });
  expect([form.typed('Email'), form.typed('Secret')]).toEqual(['ann', undefined]);
});

test.for(['endless', 'flaky'] as const)('a tree whose request is %s is read all the same', async (whole) => {
  const sheet = await open(trees.hugeSheet('sheet', whole));
  const { elements, note } = await sheet.call('list_ui_elements');
  expect(elements).toContainEqual(expect.objectContaining({ name: 'Sum' }));
  expect(note).toContain('Of table "Sheet1"');
});

test("a terminal's text is read with its scrollback", async () => {
  const shell = await open(trees.terminal(`first\r\n${'line\r\n'.repeat(600)}last`));
  expect((await shell.call('read_window_text', { source: 'elements' })).text).toMatch(/first\n[^]*\nlast/);
});
