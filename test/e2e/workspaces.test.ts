import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { automation, connect, type Agent } from '../support/client.js';
import { startDisplay, type Display } from '../support/display.js';
import { openSubject, type Subject } from '../support/subject.js';

let display: Display, agent: Agent, away: Subject, bank: Subject;
const listed = async (args = {}) => (await agent.call('list_visible_windows', args)).windows;

beforeAll(async () => {
  display = await startDisplay({ size: '900x600' });
  [away, bank] = [await openSubject(display, 'Away', 20, 20), await openSubject(display, 'Bank', 450, 20)];
  await bank.become('bank');
  await away.tell('reset');
  await away.tell('xdotool', 'set_desktop_for_window', 'HWND', '1');
  await bank.tell('xdotool', 'set_desktop_for_window', 'HWND', '2');
  agent = await connect({ env: display.env, flags: [...automation, '--deny-app', 'bank'] });
});
beforeEach(async () => {
  await display.run('xdotool', 'set_desktop', '0');
  await expect.poll(listed).toEqual([]);
});
afterAll(async () => {
  await agent?.close();
  await display?.stop();
});

test('windows on other workspaces are listed on request, under the app lists', async () => {
  expect((await listed({ allWorkspaces: true })).sort((a, b) => b.title.length - a.title.length)).toMatchObject([
    { hwnd: away.hwnd, title: 'Away', otherWorkspace: true, minimized: false },
    { hwnd: bank.hwnd, title: '', otherWorkspace: true, denied: true },
  ]);
  expect((await agent.refusal('activate_window', { hwnd: bank.hwnd })).code).toBe('app_denied');
});

test('such a window is neither missing nor gone', async () => {
  for (const [tool, args] of [
    ['screenshot_window'],
    ['window_control', { action: 'close' }],
    ['wait_for_element', { name: 'Notes', state: 'gone' }],
  ] as [string, object][]) {
    expect(await agent.refusal(tool, { title: 'Away', ...args })).toMatchObject({
      code: 'not_actionable',
      message: expect.stringContaining('another workspace'),
      hint: expect.stringContaining('activate_window'),
    });
  }
});

test('activating it switches to its workspace', async () => {
  const { effect, window } = await agent.call('activate_window', { title: 'Away' });
  expect([effect, window.active, window.otherWorkspace]).toEqual(['confirmed', true, undefined]);
  expect(await display.run('xdotool', 'get_desktop')).toBe('1\n');
});

test('keys that name it go there', async () => {
  await agent.call('type_text', { hwnd: away.hwnd, text: 'hello' });
  expect((await away.tell('state')).notes).toBe('hello');
});
