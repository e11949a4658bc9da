// The UI Automation client where it takes long: a huge tree, and OCR as a witness.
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

async function open(window: StageWindow) {
  const stage = await openStage(desktop, window);
  onTestFinished(stage.close);
  await agent.call('activate_window', { title: window.tree.name });
  return stage;
}

test('the first and the last of 20,000 elements are clicked, and a field is filled', { timeout: 400_000 }, async () => {
  const page = await open(trees.longPage());
  const first = await agent.call('list_ui_elements', { name: 'Pay 3.50' });
  expect((await agent.call('list_ui_elements', { all: true, limit: 1 })).more).toMatch(/There are 200\d\d/);
  await agent.call('click_element_by_id', { id: first.elements[0].id });
  await agent.call('type_into_element', { name: 'Query', text: 'tea' });
  await agent.call('click_text', { text: 'Note 99' });
  expect([page.clicked(), page.typed('Query')]).toEqual([['Pay 3.50', 'Query', 'Note 99'], 'tea']);
});

test('LibreOffice is never asked for its whole tree', async () => {
  const sheet = await open(trees.hugeSheet('SALFRAME', 'fatal'));
  await agent.call('click_text', { text: 'Sum' });
  expect(sheet.clicked()).toEqual(['Sum']);
});

test('a button without a runtime id is clicked once its label was seen there', { timeout: 240_000 }, async () => {
  const form = await open(trees.flutter([]));
  await agent.call('click_text', { text: 'Continue' });
  expect(form.clicked()).toEqual(['Continue']);
});

test('a button that is reported a row off is clicked where its label is drawn', { timeout: 240_000 }, async () => {
  const reports = await open(trees.rowOff());
  const { warnings } = await agent.call('click_text', { text: 'Monthly' });
  expect([reports.clicked(), warnings]).toEqual([['Monthly'], [expect.stringContaining('wrong place')]]);
});
