// A shell in a terminal emulator, and what the commands that run in it have read.
import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import type { Agent } from './client.js';
import { endGroup, type Display } from './display.js';

export const emulators = {
  xterm: (title: string) => ['-T', title, '-e'],
  'xfce4-terminal': (title: string) => ['--disable-server', '-T', title, '-x'],
};

export async function openTerminal(display: Display, agent: Agent, emulator: string, shell = ['bash', '--norc']) {
  const title = randomUUID().slice(0, 8);
  const child = display.start(emulator, [...emulators[emulator](title), ...shell], { cwd: display.folder });
  onTestFinished(() => endGroup(child));
  const shown = async () => (await agent.call('list_visible_windows')).windows.find((each) => each.title === title);
  const { hwnd } = await vi.waitUntil(shown, { timeout: 60_000 });
  const file = join(display.folder, title);
  const written = () => (existsSync(file) ? readFileSync(file, 'utf8') : undefined);
  const type = (text: string) => agent.attempt('type_text', { hwnd, text, observe: 'none' });
  await type(`echo ready > ${title}\n`);
  await expect.poll(written).toBe('ready\n');

  /** Runs a command that asks for a password, and checks that only the user can answer. */
  async function expectPromptRefused(command: string) {
    await type(`${command}\n`);
    await expect.poll(async () => (await agent.call('get_presence_state')).sensitiveFocus).toBe(true);
    const { rect } = (await agent.call('list_visible_windows')).windows.find((window) => window.hwnd === hwnd);
    await agent.call('clipboard_set', { text: 'pasted' });
    const refusals = [
      (await type('typed\n')).error,
      await agent.refusal('press_key', { hwnd, key: 'a' }),
      await agent.refusal('press_key', { hwnd, key: 'shift+Insert' }),
      await agent.refusal('click', { x: rect.x + 100, y: rect.y + 100, button: 'middle' }),
    ];
    expect(refusals.map((error) => error?.code)).toEqual(Array(4).fill('sensitive_focus'));
  }

  return { hwnd, name: title, written, type, expectPromptRefused };
}
