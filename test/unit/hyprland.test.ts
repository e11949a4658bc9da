// Against a stand-in that answers as Hyprland's documentation says. No real Hyprland runs here.
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { parseChord } from '../../src/desktop/keys.js';
import type { Placed } from '../../src/platform/wayland/windows.js';
import { Hyprland } from '../../src/platform/wayland/wlroots/hyprland.js';

function client(title: string, address: string, more: object = {}) {
  const place = { at: [10, 20], size: [300, 200], workspace: { id: 1, name: '1' } };
  const state = { mapped: true, hidden: false, floating: false, fullscreen: 0, xwayland: false, focusHistoryID: 0 };
  return { title, address, class: 'editor', pid: 40, ...place, ...state, ...more };
}

async function standIn(commandAnswer = 'ok', configProvider = 'hyprlang') {
  const runtime = mkdtempSync(join(tmpdir(), 'hypr-'));
  const folder = join(runtime, 'hypr/instance');
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'hyprland.lock'), '1234\nwayland-1\n');
  const answers: Record<string, unknown> = {
    'j/monitors': [{ focused: true, activeWorkspace: { id: 1 }, specialWorkspace: { id: 0 } }],
    'j/activewindow': { address: '0x5600000010' },
    'j/binds': [],
    'j/status': { configProvider },
    'j/clients': [
      client('main', '0x5600000010'),
      client('elsewhere', '0x5600000020', { workspace: { id: 2, name: '2' } }),
      client('shelved', '0x5600000030', { pid: 41, workspace: { id: -98, name: 'special:minimized' } }),
      client('Save', '0x5600000040', { floating: true, focusHistoryID: 1 }),
    ],
  };
  const commands: string[] = [];
  const listeners: Socket[] = [];
  const answer = (socket: Socket, question: string) => {
    if (!(question in answers)) commands.push(question);
    socket.end(question in answers ? JSON.stringify(answers[question]) : commandAnswer);
  };
  const servers = [
    createServer((socket) => socket.once('data', (data) => answer(socket, String(data)))).listen(
      join(folder, '.socket.sock'),
    ),
    createServer((socket) => listeners.push(socket)).listen(join(folder, '.socket2.sock')),
  ];
  await Promise.all(servers.map((server) => once(server, 'listening')));
  expect(Hyprland.find(join(runtime, 'wayland-1'), 999)).toBeUndefined();
  const hyprland = Hyprland.find(join(runtime, 'wayland-1'), 1234)!;
  onTestFinished(async () => {
    await hyprland.close();
    for (const server of servers) server.close();
    rmSync(runtime, { recursive: true });
  });
  return { hyprland, commands, listeners };
}

test('the windows in view come topmost first, and a floating one belongs to the older', async () => {
  const [dialog, main, shelved, ...more] = await (await standIn()).hyprland.windows();
  expect(dialog).toMatchObject({ title: 'Save', kind: 'dialog', owner: main.hwnd, active: false });
  expect(main).toMatchObject({ title: 'main', active: true, rect: { x: 10, y: 20, w: 300, h: 200 } });
  expect(shelved).toMatchObject({ title: 'shelved', minimized: true, shown: false });
  expect(more).toEqual([]);
});

test('a window is named by its address, and a refusal is passed on', async () => {
  const { hyprland, commands } = await standIn('Invalid dispatcher');
  const [dialog] = await hyprland.windows();
  await expect(hyprland.change(dialog as unknown as Placed, { action: 'close' })).rejects.toMatchObject({
    code: 'unsupported',
  });
  expect(commands).toEqual(['/dispatch closewindow address:0x5600000040']);
});

test('the stop key is a binding that sends an event, and is made again after a reload', async () => {
  const { hyprland, commands, listeners } = await standIn();
  const stop = vi.fn();
  await hyprland.onChord(parseChord('ctrl+Escape'), stop);
  await expect.poll(() => listeners).toHaveLength(1);
  listeners[0].write(`activewindow>>a,b\ncustom>>${commands[0].split(',').at(-1)}\nconfigreloaded>>\n`);
  await expect.poll(() => commands).toEqual([commands[0], commands[0]]);
  expect(stop).toHaveBeenCalledOnce();
});

test('with a Lua configuration, actions and the stop key are Lua', async () => {
  const { hyprland, commands } = await standIn('ok', 'lua');
  const [dialog] = await hyprland.windows();
  await hyprland.change(dialog as unknown as Placed, { action: 'minimize' });
  await hyprland.onChord(parseChord('ctrl+Escape'), vi.fn());
  expect(commands).toEqual([
    '/dispatch hl.dsp.window.move({ window = "address:0x5600000040", workspace = "special:minimized", follow = false })',
    expect.stringMatching(/^\/eval hl\.bind\("CTRL \+ 0xff1b", hl\.dsp\.event\("glasshand-stop-.*non_consuming = true/),
  ]);
});
