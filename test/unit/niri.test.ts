import { expect, test } from 'vitest';
import { pidOf } from '../../src/platform/wayland/wlroots/niri.js';

const known = [
  { title: 'Notes', app_id: 'editor', pid: 40, is_focused: false },
  { title: '~', app_id: 'foot', pid: 41, is_focused: true },
  { title: '~', app_id: 'foot', pid: 42, is_focused: false },
  { title: '~', app_id: 'foot', pid: 43, is_focused: false },
  { title: null, app_id: null, pid: null, is_focused: false },
];

test.for([
  ['Notes', 'editor', false, 40],
  ['~', 'foot', true, 41],
  ['~', 'foot', false, 0],
  ['', '', false, 0],
  ['New', 'editor', false, 0],
] as const)('niri’s window %j of %j, active: %s, has pid %i', ([title, appId, active, pid]) => {
  expect(pidOf({ title, appId, active }, known)).toBe(pid);
});
