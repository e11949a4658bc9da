import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { connect, type Agent } from '../support/client.js';
import { startDisplay, type Display } from '../support/display.js';
import { chromiumFlags } from '../support/forms.js';
import { chromiumJob, greeting, mousepadJob, order } from '../support/jobs.js';
import { acceptanceTest, repeats } from '../support/repeats.js';
import { openSheet, sheetRows } from '../support/sheet.js';

const tenTimes = { repeats: repeats(10) - 1 };

let display: Display;
let agent: Agent;

beforeAll(async () => {
  display = await startDisplay();
  agent = await connect({ env: display.env });
});

afterAll(async () => {
  await agent.close();
  await display.stop();
});

test('Mousepad: type, and Save As through the menu and the file dialog', tenTimes, async () => {
  expect(await mousepadJob(agent.call, join(display.folder, `note ${Date.now()} 笔记.txt`))).toBe(greeting);
});

test('galculator: work out 127 × 43', tenTimes, async () => {
  const { hwnd } = (await agent.call('launch_app', { app: 'galculator', timeoutMs: 45_000 })).window;
  await agent.call('wait_for_element', { hwnd, name: '=' });
  const { elements } = await agent.call('list_ui_elements', { hwnd, role: 'button' });
  for (const key of '127*43=') {
    await agent.call('click_element_by_id', { id: elements.find(({ name }: { name: string }) => name === key).id });
  }
  await agent.call('wait_for_element', { hwnd, role: 'textbox', name: '5461' });
  expect((await agent.call('read_window_text', { hwnd })).text.split('\n')).toContain('5461');
  await agent.call('type_text', { hwnd, text: '-60=' });
  await agent.call('wait_for_element', { hwnd, role: 'textbox', name: '5401' });
  await agent.call('window_control', { hwnd, action: 'close' });
});

acceptanceTest('Chromium: fill in and submit a long form', tenTimes, async () => {
  expect(await chromiumJob(agent.call, chromiumFlags(display))).toEqual(order);
});

acceptanceTest('LibreOffice Calc: read the visible cells of 10,000 rows as a table', tenTimes, async () => {
  const hwnd = await openSheet(agent.call, display.folder);
  const { text, source } = await agent.call('read_window_text', { hwnd });
  expect(source).toBe('elements');
  expect(text).toContain(
    sheetRows
      .slice(0, 15)
      .map((row) => `\n${row.join('\t')}`)
      .join(''),
  );
  expect(text).not.toContain('Item 500\t');
  await agent.call('window_control', { hwnd, action: 'close' });
});
