import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { connect, type Agent } from '../support/client.js';
import { startDisplay, type Display } from '../support/display.js';
import { emulators, openTerminal } from '../support/terminal-cases.js';

let display: Display, agent: Agent;

beforeAll(async () => {
  display = await startDisplay({ size: '1000x700' });
  agent = await connect({ env: display.env });
});
afterAll(async () => {
  await agent?.close();
  await display?.stop();
});

/** Takes each key and shows none, as ssh does while the other machine asks. */
const relay = (prompt: string, file: string) =>
  `python3 -c "import sys,tty; tty.setraw(0); print('${prompt}', end='', flush=True); open('${file}','w').write(sys.stdin.read(2))"`;

describe.each(Object.keys(emulators))('%s', (emulator) => {
  test('a line that is read with echo off takes nothing but Enter', async () => {
    const terminal = await openTerminal(display, agent, emulator);
    await terminal.expectPromptRefused(`read -s word; echo "[$word]" > ${terminal.name}`);
    await agent.call('press_key', { key: 'Enter' });
    await expect.poll(terminal.written).toBe('[]\n');
  });

  test('text stops at a prompt that its own first line brings up, and ctrl+c leaves it', async () => {
    const terminal = await openTerminal(display, agent, emulator);
    const command = `python3 -c "import getpass; getpass.getpass()"\n`;
    expect((await terminal.type(`${command}hunter2\n`)).error).toMatchObject({
      code: 'sensitive_focus',
      delivered: command.length,
    });
    await agent.call('press_key', { key: 'ctrl+c' });
    await expect.poll(async () => (await agent.call('get_presence_state')).sensitiveFocus).toBe(false);
  });

  test('an editor and a program that echoes take text', async () => {
    const terminal = await openTerminal(display, agent, emulator);
    await terminal.type(`cat > ${terminal.name}\npassword: \n`);
    await agent.call('press_key', { key: 'ctrl+d' });
    await expect.poll(terminal.written).toBe('password: \n');
    const { value } = await terminal.type(`nano ${terminal.name}\nedited `);
    expect(value.sensitiveCheck).toBe(emulator === 'xterm' ? 'unknown' : undefined);
    for (const key of ['ctrl+s', 'ctrl+x']) await agent.call('press_key', { key });
    await expect.poll(terminal.written).toBe('edited password: \n');
  });
});

test('a program that takes each key is unknown, unless it shows a password prompt', async () => {
  const terminal = await openTerminal(display, agent, 'xfce4-terminal');
  const shows = async (prompt: string) => {
    await terminal.type(`clear; ${relay(prompt, terminal.name)}\n`);
    await expect
      .poll(async () => (await agent.call('read_window_text', { hwnd: terminal.hwnd })).text)
      .not.toContain('python3');
    await agent.call('wait_for_text', { hwnd: terminal.hwnd, text: prompt.trim() });
  };
  await shows('Name: ');
  expect((await terminal.type('ok')).value).toMatchObject({ sensitiveCheck: 'unknown' });
  await expect.poll(terminal.written).toBe('ok');
  await shows('[sudo] password for ann: ');
  expect((await terminal.type('no')).error).toMatchObject({ code: 'sensitive_focus', delivered: 0 });
});

test("an editor's own helper on a terminal with echo off is no prompt", async () => {
  const code = `
import os, pty, tkinter as tk
if pty.fork()[0] == 0:
    os.execve("/bin/sh", ["sh", "-c", "stty -echo; touch helping; read line"], {"TERM": "dumb"})
root = tk.Tk()
root.title("Editor")
root.bind("<Key>", lambda event: root.title(root.title() + event.char))
root.mainloop()`;
  display.start('/usr/bin/python3', ['-c', code], { cwd: display.folder });
  const titles = async () => (await agent.call('list_visible_windows')).windows.map(({ title }) => title);
  await expect.poll(titles).toContain('Editor');
  await expect.poll(() => existsSync(join(display.folder, 'helping'))).toBe(true);
  await agent.call('type_text', { title: 'Editor', text: 'ok' });
  await expect.poll(titles).toContain('Editorok');
});
