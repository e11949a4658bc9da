// What Windows' own programs and Office do, played by fixtures.
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { automation, type Agent } from '../support/client.js';
import { startWindows, type WindowsDesktop } from '../support/windows.js';

let desktop: WindowsDesktop;
let agent: Agent;
let plain: Awaited<ReturnType<WindowsDesktop['open']>>;

beforeAll(async () => {
  desktop = await startWindows();
  // In turn: Wine's first program sets up the desktop, and two at once would each try to.
  plain = await desktop.open('quirks', 'Plain');
  agent = await desktop.connect([...automation, '--deny-app', 'Vault']);
}, 300_000);
afterAll(async () => {
  await agent?.close();
  await desktop?.stop();
});

describe('launch_app', () => {
  const launch = (app: string, exit: number, command: string) =>
    agent.attempt('launch_app', {
      app: desktop.quirksAs(app),
      args: ['--ask', 'Plain', `${exit}`, command],
      timeoutMs: 30_000,
    });
  afterEach(async () => {
    const { windows } = await agent.call('list_visible_windows');
    for (const { hwnd, title } of windows)
      if (title !== 'Plain') await agent.call('window_control', { hwnd, action: 'close', observe: 'none' });
  });

  test('finds the window that a running instance opens after the launcher has exited with 1', async () => {
    const { value } = await launch('explorer.exe', 1, `later "${desktop.quirksAs('explorer.exe')}" Folder`);
    expect(value.window).toMatchObject({ title: 'Folder', app: 'explorer' });
  });

  test('finds the Store app that a stub has asked for', async () => {
    const app = desktop.quirksAs('WindowsApps/Microsoft.WindowsCalculator_11.0_x64__8wekyb3d8bbwe/CalculatorApp.exe');
    const { value } = await launch('calc.exe', 0, `later "${app}" Calculator`);
    expect(value.window).toMatchObject({ title: 'Calculator', app: 'CalculatorApp' });
  });

  test('finds the terminal that shows a console program', async () => {
    expect((await launch('shell.exe', 0, 'host me')).value.window).toMatchObject({ title: 'Plain' });
  });

  test("takes no other program's window for that of one which failed", async () => {
    const { error } = await launch('broken.exe', 1, `start "${desktop.quirksAs('other.exe')}" Other`);
    expect(error).toMatchObject({ code: 'not_delivered', message: expect.stringContaining('exit code 1') });
  });

  test('refuses arguments for a Store app, which could not get them', async () => {
    const request = { app: 'shell:AppsFolder\\Microsoft.WindowsCalculator_8wekyb3d8bbwe!App', args: ['x'] };
    expect((await agent.refusal('launch_app', request)).message).toContain('is a Store app');
  });
});

describe('the clipboard', () => {
  test('is borrowed despite a format without data, and no link is asked for', async () => {
    await plain.command('copy Shell Object Offsets');
    const request = { title: 'Plain', role: 'textbox', text: 'one\ntwo' };
    expect(await agent.call('type_into_element', request)).toMatchObject({ route: 'clipboard' });
    expect(plain.text()).toBe('one\ntwo');
    expect(await agent.call('clipboard_get')).toMatchObject({ text: 'mine' });
    expect(plain.events).not.toContainEqual({ event: 'render', link: 1 });
  });

  test("is left alone while it holds a mail's attachment, and Notepad then gets its keys slowly", async () => {
    const notepad = await desktop.openQuirksAs('notepad.exe', 'Slow', 'notepad');
    await plain.command('copy FileContents');
    expect(await agent.call('type_text', { title: 'Slow', text: 'Hello there' })).toMatchObject({ route: 'input' });
    expect(notepad.text()).toBe('Hello there');
    expect((await agent.call('clipboard_get')).formats).toContain('FileContents');
  });
});

test("a window's shadow strips are not its pop-ups", async () => {
  await agent.call('activate_window', { title: 'Plain' });
  for (const name of ['MSO_BORDEREFFECT_WINDOW_CLASS', 'OwnGlow']) await plain.command(`shadow ${name}`);
  const { elements } = await agent.call('list_ui_elements', { title: 'Plain', role: 'window' });
  expect(elements.map(({ name }) => name)).toEqual(['Plain']);
});

test('a minimized Store app is known by its own name, and stays denied', async () => {
  await desktop.openQuirksAs('Vault.exe', 'Vault', 'core');
  await desktop.openQuirksAs('ApplicationFrameHost.exe', 'Taxes - Vault', 'frame');
  const { windows } = await agent.call('list_visible_windows');
  const { hwnd } = windows.find(({ app }) => app === 'Vault');
  expect(JSON.stringify(windows)).not.toContain('Taxes');
  expect(await agent.refusal('screenshot_window', { hwnd })).toMatchObject({ code: 'app_denied' });
});

test('text goes to the Run box that Win+R has opened', async () => {
  await agent.call('press_key', { title: 'Plain', key: 'win+r', observe: 'none' });
  const box = await desktop.openQuirksAs('explorer.exe', 'Run');
  await expect
    .poll(async () => (await agent.call('list_visible_windows')).windows[0])
    .toMatchObject({ title: 'Run', active: true });
  await agent.call('type_text', { text: 'calc' });
  expect(box.text()).toBe('calc');
});
