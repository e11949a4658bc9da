// How private desktops begin and end, on a machine where every process and file can be accounted for.
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { automation, bin } from '../support/client.js';
import { startMachine, type Machine } from '../support/machine.js';

let machine: Machine;
let agent: Awaited<ReturnType<Machine['agent']>> | undefined;

beforeEach(async () => {
  machine = await startMachine();
});
afterEach(async () => {
  await agent?.close();
  await machine.stop();
});

const server = /glasshand\.js/;
const commands = () => machine.processes().map(({ command }) => command);

/** The server, its one guardian and its empty folder for sockets belong to no desktop. */
function inventory() {
  return {
    processes: commands().filter((command) => !server.test(command) && !command.endsWith('/guardian.js')),
    files: machine.files().filter((file) => file !== '/tmp/glasshand-0'),
  };
}

/** It daemonises, clears its environment, ignores SIGTERM, and leaves a socket in /tmp and a temporary file. */
const stubborn = `
import os, signal, socket, sys, tempfile
tempfile.mkstemp()
if os.fork(): os._exit(0)
os.setsid()
if os.fork(): os._exit(0)
signal.signal(signal.SIGTERM, signal.SIG_IGN)
listener = socket.socket(socket.AF_UNIX)
listener.bind('/tmp/stubborn.sock')
listener.listen()
listener.set_inheritable(True)
os.execve('/bin/sleep', ['stubborn', '600'], {})`;

/** Tells of any signal that it can catch. */
const bystander = `
import signal, time
for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
    signal.signal(number, lambda *_: open('/tmp/home/signalled', 'w'))
print(flush=True)
time.sleep(600)`;

describe('nothing of a background desktop remains, and nothing else is touched', () => {
  test.each([
    ['background_stop', () => agent!.call('background_stop')],
    ['the end of stdin', () => agent!.close()],
    ['kill -9 of the server', () => machine.signal(server, 'KILL')],
  ])('after %s', async (_, end) => {
    agent = await machine.agent();
    const before = inventory();
    await agent.call('background_start', { w: 800, h: 600 });
    await agent.call('background_launch', { app: '/usr/bin/python3', args: ['-c', stubborn], timeoutMs: 0 });
    expect((await agent.call('background_launch', { app: 'mousepad', timeoutMs: 40_000 })).window.app).toBe('mousepad');
    await agent.call('background_type', { text: 'unsaved' });
    await expect.poll(commands).toContain('stubborn 600');
    // It has the environment of the desktop's programs, but did not come of them.
    const mousepad = machine.processes().find(({ command }) => command.endsWith('mousepad'))!;
    const variables = (await machine.run(['cat', `/proc/${mousepad.pid}/environ`])).split('\0').filter(Boolean);
    await machine.start(['env', ...variables, '/usr/bin/python3', '-c', bystander]);
    const others = commands().filter((command) => command.includes('signalled'));
    await agent.call('run_steps', {
      desktop: await onlyDesktop(),
      steps: [{ tool: 'clipboard_set', args: { text: 'kept' } }],
    });

    await end();
    await expect.poll(inventory).toEqual({ ...before, processes: [...before.processes, ...others] });
    expect(others).toHaveLength(1);
    expect(existsSync(machine.outside('/tmp/home/signalled'))).toBe(false);
  });

  const onlyDesktop = async () => (await agent!.refusal('background_windows', { desktop: 'none' })).candidates[0];

  test('after the server is killed while it starts one', async () => {
    agent = await machine.agent();
    const before = inventory();
    const starting = agent.attempt('background_start').catch(() => undefined);
    await expect.poll(() => commands().join(), { interval: 2 }).toContain('desktop-guardian');
    await machine.signal(server, 'KILL');
    await starting;
    await expect.poll(inventory).toEqual(before);
  });
});

test.each([
  ['display', /^Xvfb/],
  ['guardian', /desktop-guardian/],
])('a desktop whose %s was killed is unavailable, and can be stopped and started again', async (_, victim) => {
  agent = await machine.agent();
  const before = inventory();
  const { desktop } = await agent.call('background_start');
  await machine.signal(victim, 'KILL');
  await expect.poll(async () => (await agent!.attempt('background_windows')).error?.code).toBe('unavailable');
  expect((await agent.refusal('background_launch', { app: 'mousepad' })).hint).toContain('background_stop');
  expect(await agent.call('background_stop')).toEqual({ desktop });
  await expect.poll(inventory).toEqual(before);
  await agent.call('background_start');
  expect(await agent.call('background_windows')).toEqual({ windows: [] });
});

test('only a client with the cookie can connect, and no other server takes it for a desktop', async () => {
  agent = await machine.agent();
  await agent.call('background_start', { w: 800, h: 600 });
  const [, DISPLAY, XAUTHORITY] = /^Xvfb (:\d+) .*-auth (\S+)/m.exec(commands().join('\n'))!;
  await expect(machine.run(['xdpyinfo'], { DISPLAY })).rejects.toThrow('unable to open display');
  expect(await machine.run(['xdpyinfo'], { DISPLAY, XAUTHORITY })).toContain('800x600 pixels');
  const other = await machine.agent({ flags: ['--desktop', 'host'] });
  expect(await other.refusal('get_screen_info').finally(other.close)).toMatchObject({ code: 'unavailable' });
});

test('what is missing is named, with the command that installs it', async () => {
  mkdirSync(machine.outside('/tmp/bin'));
  for (const name of ['apt-get', 'dbus-daemon']) symlinkSync(`/usr/bin/${name}`, machine.outside(`/tmp/bin/${name}`));
  agent = await machine.agent({ env: { PATH: '/tmp/bin' } });
  for (const tool of ['background_start', 'screenshot_fullscreen']) {
    expect(await agent.refusal(tool)).toMatchObject({
      code: 'unavailable',
      hint: expect.stringContaining('`sudo apt-get install xvfb openbox`'),
    });
  }
});

test('a window manager that fails is reported in its own words, and leaves nothing', async () => {
  mkdirSync(machine.outside('/tmp/bin'));
  writeFileSync(machine.outside('/tmp/bin/openbox'), '#!/bin/sh\necho no theme >&2; exit 1', { mode: 0o755 });
  agent = await machine.agent({ env: { PATH: `/tmp/bin:${machine.env.PATH}` } });
  const before = inventory();
  expect(await agent.refusal('background_start')).toMatchObject({
    code: 'unavailable',
    message: expect.stringContaining('no theme'),
  });
  await expect.poll(inventory).toEqual(before);
});

describe('the embedded default', () => {
  test('starts on first use, says that it is virtual, works, and ends with a killed server', async () => {
    const before = inventory();
    agent = await machine.agent();
    await agent.client.listTools();
    expect(inventory()).toEqual(before);

    writeFileSync(machine.outside('/tmp/home/note.txt'), '');
    const launched = await agent.call('launch_app', {
      app: 'Mousepad',
      args: ['/tmp/home/note.txt'],
      timeoutMs: 40_000,
    });
    expect(launched).toMatchObject({ desktop: 'virtual', window: { app: 'mousepad' } });
    await agent.call('type_text', { text: 'Hello 你好' });
    await agent.call('press_key', { key: 'ctrl+s' });
    await expect.poll(() => readFileSync(machine.outside('/tmp/home/note.txt'), 'utf8')).toBe('Hello 你好');

    await machine.signal(server, 'KILL');
    await expect.poll(inventory).toEqual(before);
  });

  test("gives way to the user's desktop, although the client stripped DISPLAY", async () => {
    await machine.start(['Xvfb', ':5', '-displayfd', '1', '-noreset', '-screen', '0', '640x480x24']);
    agent = await machine.agent();
    const info = await agent.call('get_screen_info');
    expect([info.screens[0].rect.w, info.desktop]).toEqual([640, undefined]);
    await agent.close();
    agent = await machine.agent({ flags: [...automation, '--desktop', 'virtual'] });
    expect(await agent.call('get_screen_info')).toMatchObject({ screens: [{ rect: { w: 1920 } }], desktop: 'virtual' });
  });

  test('does not stand in for a display that was named and is dead', async () => {
    agent = await machine.agent({ env: { DISPLAY: ':5' } });
    expect(await agent.refusal('get_screen_info')).toMatchObject({ code: 'unavailable' });
  });
});

test('the clipboard host leaves once it holds nothing', async () => {
  await machine.start(['Xvfb', ':5', '-displayfd', '1', '-noreset', '-screen', '0', '640x480x24']);
  agent = await machine.agent();
  await agent.call('clipboard_set', { text: 'ours' });
  const keeping = () => JSON.stringify(inventory()).includes('clipboard-host');
  expect(keeping()).toBe(true);
  await machine.run(['sh', '-c', 'echo theirs | xclip -selection clipboard > /dev/null 2>&1'], { DISPLAY: ':5' });
  await expect.poll(keeping).toBe(false);
  expect((await agent.call('clipboard_get')).text).toBe('theirs\n');
});

test('a background desktop lasts from one `glasshand call` to the next', async () => {
  const call = async (...words: string[]) =>
    JSON.parse(await machine.run([process.execPath, bin, 'call', ...words, ...automation]));
  const { desktop } = await call('background_start');
  expect(await call('background_windows')).toEqual({ windows: [] });
  expect(await call('background_stop')).toEqual({ desktop });
});
