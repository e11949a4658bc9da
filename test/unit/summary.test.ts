import { expect, test } from 'vitest';
import { inEnglish, summaryOf } from '../../src/safety/summary.js';
import { levels } from '../support/contract-tools.js';

test.each([
  [{ tool: 'click_mark', target: 'button "Save"', app: 'mousepad' }, 'Clicked "Save" in Mousepad'],
  [{ tool: 'click_text', args: { text: '保存', button: 'right' } }, 'Right-clicked "保存"'],
  [{ tool: 'type_text', args: { text: 'hunter🙂' } }, 'Typed 7 characters'],
  [
    { tool: 'type_into_element', args: { text: { length: 1 } }, target: 'an unnamed textbox' },
    'Typed 1 character into the textbox',
  ],
  [{ tool: 'background_type', args: { text: { length: 4 } }, target: 'checkbox "Gift"' }, 'Set "Gift"'],
  [{ tool: 'press_key', args: { key: { length: 1 } } }, 'Pressed a key'],
  [{ tool: 'select_menu_item', args: { path: ['File', 'Save\nAs'] } }, 'Chose File › Save As from the menu'],
  [{ tool: 'handle_file_dialog', args: { path: 'C:\\a\\b.txt' } }, 'Chose the file "b.txt"'],
  [{ tool: 'window_control', args: { action: 'close' }, app: 'gedit' }, 'Closed a window of Gedit'],
  [{ tool: 'launch_app', args: { app: '/usr/bin/mousepad' } }, 'Started Mousepad'],
  [{ tool: 'click', target: 'button "cut sh…' }, 'Clicked "cut sh…"'],
  [{ tool: 'constructor' }, 'Called constructor'],
])('%j in plain words', (entry, words) => {
  expect(inEnglish(summaryOf(entry))).toBe(words);
});

test('every tool that is logged has words of its own', () => {
  const logged = [...levels.write, ...levels.control];
  expect(logged.filter((tool) => summaryOf({ tool, args: { action: 'move' } }).verb === 'call')).toEqual([]);
});
