// Menus, numbers and waits in a program that exposes no elements.
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { connect, type Agent } from '../support/client.js';
import { startDisplay, type Display } from '../support/display.js';
import { runFixture } from '../support/scripts.js';

let display: Display;
let agent: Agent;
let chosen: string[];

beforeAll(async () => {
  display = await startDisplay();
  agent = await connect({ env: display.env });
  chosen = runFixture(display, 'painted.py').printed;
  await agent.call('wait_for_text', { title: 'Painted', text: 'unsaved changes', timeoutMs: 50_000 });
});

beforeEach(() => void (chosen.length = 0));

afterAll(async () => {
  await agent.close();
  await display.stop();
});

test.for([
  ['Tools', 'Delete'],
  ['Tools', 'Export', 'Monthly'],
])('a menu is walked by OCR to %s > %s > %s, and to nothing of a like name', async (path) => {
  expect(await agent.call('select_menu_item', { path })).toMatchObject({
    target: { text: path.at(-1) },
    warnings: [expect.stringContaining('OCR')],
  });
  await expect.poll(() => chosen).toEqual([path.at(-1)]);
});

test('an item that the menu lacks is refused with those that it has, and the menu is closed', async () => {
  expect(await agent.refusal('select_menu_item', { path: ['Tools', 'All'] })).toMatchObject({
    code: 'not_found',
    candidates: expect.arrayContaining(['Delete All']),
  });
  await agent.call('wait_for_text', { text: 'Delete All', state: 'gone' });
  expect(chosen).toEqual([]);
});

test('a context menu is reported, and its item is chosen', async () => {
  const { changes } = await agent.call('click_text', { text: 'Unsaved changes', button: 'right' });
  expect(changes.note).toContain('menu');
  await agent.call('select_menu_item', { path: ['Archive'] });
  await expect.poll(() => chosen).toEqual(['Archive']);
});

test('a part of a number is not clicked, and a part of a word is not what is waited for', async () => {
  expect(await agent.refusal('click_text', { text: '50' })).toMatchObject({ code: 'not_found' });
  expect(await agent.refusal('wait_for_text', { text: 'saved', timeoutMs: 0 })).toMatchObject({
    code: 'timeout',
    lastSeen: expect.arrayContaining(['Unsaved changes']),
  });
  expect(chosen).toEqual([]);
  await agent.call('click_text', { text: '3.50', observe: 'none' });
  expect(await agent.call('wait_for_text', { text: 'saved' })).toMatchObject({ source: 'ocr' });
  expect(chosen).toEqual(['paid']);
});
