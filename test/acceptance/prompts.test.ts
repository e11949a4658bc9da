// The programs that people really keep and type their passwords in.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { connect, type Agent } from '../support/client.js';
import { clipboardText } from '../support/clipboard.js';
import { endGroup, startDisplay, type Display } from '../support/display.js';
import { startForm } from '../support/forms.js';
import { emulators, openTerminal } from '../support/terminal-cases.js';

let display: Display, agent: Agent;

beforeAll(async () => {
  display = await startDisplay({ size: '1400x800' });
  agent = await connect({ env: display.env });
});
afterAll(async () => {
  await agent?.close();
  await display?.stop();
});

describe.each(Object.keys(emulators))('in %s', (emulator) => {
  // sudo does not ask root.
  const asUser = process.getuid!() === 0 ? 'setpriv --reuid=65534 --regid=65534 --clear-groups ' : '';
  const prompts = {
    sudo: `${asUser}sudo -k true`,
    'ssh-keygen': 'ssh-keygen -t ed25519 -f key',
    'keepassxc-cli': 'keepassxc-cli db-create -p new.kdbx',
    'read -s under script': `script -qc "bash -c 'read -s'" /dev/null`,
  };

  test.each(Object.entries(prompts))('%s takes no password', async (_, command) => {
    await (await openTerminal(display, agent, emulator)).expectPromptRefused(command);
  });

  test('tmux takes commands, and no password', async () => {
    const tmux = ['tmux', '-S', join(display.folder, `${emulator}.tmux`)];
    onTestFinished(async () => void (await display.run(tmux[0], ...tmux.slice(1), 'kill-server')));
    await (
      await openTerminal(display, agent, emulator, [...tmux, 'new', 'bash --norc'])
    ).expectPromptRefused('read -s');
  });

  test('zsh, vim and Python take text', async () => {
    const terminal = await openTerminal(display, agent, emulator, ['zsh', '-f']);
    await terminal.type(`vim -u NONE ${terminal.name}\nccpassword: typed`);
    await agent.call('press_key', { key: 'Escape' });
    await terminal.type(':wq\n');
    await expect.poll(terminal.written).toBe('password: typed\n');
    await terminal.type(`python3\nprint(6 * 7, file=open("${terminal.name}", "w"), flush=True)\n`);
    await expect.poll(terminal.written).toBe('42\n');
  });
});

test('a prompt in another tab does not keep a shell from taking text', async () => {
  const terminal = await openTerminal(display, agent, 'xfce4-terminal');
  await terminal.expectPromptRefused('read -s');
  await display.run('xdotool', 'key', 'ctrl+shift+t');
  await expect.poll(async () => (await agent.call('get_presence_state')).sensitiveFocus).toBe(false);
  expect((await terminal.type(`echo second > ${join(display.folder, terminal.name)}\n`)).value.sensitiveCheck).toBe(
    'unknown',
  );
  await expect.poll(terminal.written).toBe('second\n');
  await display.run('xdotool', 'key', 'alt+1');
  await expect.poll(async () => (await agent.call('get_presence_state')).sensitiveFocus).toBe(true);
});

test.each(['gtk4', 'qt6', 'chromium', 'firefox'] as const)(
  'what KeePassXC copied is not pasted in %s',
  async (toolkit) => {
    const [settings, file] = [join(display.folder, '.config/keepassxc'), join(display.folder, `${toolkit}.kdbx`)];
    mkdirSync(settings, { recursive: true });
    writeFileSync(
      join(settings, 'keepassxc.ini'),
      '[General]\nSingleInstance=false\n[Security]\nClearClipboardTimeout=600\n',
    );
    const fill = `printf 'pw\\npw\\n' | keepassxc-cli db-create -p -t 100 "$0"; printf 'pw\\nentrypass77\\n' | keepassxc-cli add -p "$0" Bank`;
    await display.run('sh', '-c', fill, file);
    const vault = display.start('sh', ['-c', 'echo pw | keepassxc --pw-stdin "$0"', file]);
    onTestFinished(() => endGroup(vault));
    const copied = async () => {
      const hwnd = String(
        (await agent.call('list_visible_windows')).windows.find(({ app }) => app === 'keepassxc').hwnd,
      );
      await display.run(
        'xdotool',
        ...`windowactivate --sync ${hwnd} mousemove --window ${hwnd} 400 110 click 1 sleep 0.3 key Home ctrl+c`.split(
          ' ',
        ),
      );
      expect(await clipboardText(display)).toBe('entrypass77');
    };
    await vi.waitFor(copied, { timeout: 60_000, interval: 500 });

    const form = await startForm(display, toolkit);
    onTestFinished(form.stop);
    const { hwnd } = form;
    const { id } = (await agent.call('wait_for_element', { hwnd, name: 'Notes', role: 'textbox', timeoutMs: 45_000 }))
      .element;
    await agent.call('type_into_element', { id, text: 'typed' });
    const refused = async (tool: string, args: object) =>
      expect((await agent.refusal(tool, { ...args })).code).toBe('app_denied');
    await refused('press_key', { hwnd, key: 'ctrl+v' });
    await refused('click_element_by_id', { id, button: 'middle' });
    await agent.call('click_element_by_id', { id, button: 'right' });
    await refused('press_key', { key: 'p' });
    await refused('click_text', { hwnd, text: 'Paste', index: 0 });
    await agent.call('press_key', { key: 'Escape' });
    await agent.call('click_text', { hwnd, text: 'Save' });
    await expect.poll(() => form.received()).toMatchObject({ notes: 'typed', clicks: ['Save'] });
  },
);
