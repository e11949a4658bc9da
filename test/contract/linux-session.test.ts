import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { startMachine, type Machine } from '../support/machine.js';

const probe = buildSync({
  stdin: {
    contents: `import { findSession } from './session.ts';
      findSession(process.env).then((found) => found ?? null, (error) => error).then((found) => console.log(JSON.stringify(found)));`,
    resolveDir: join(import.meta.dirname, '../../src/platform/linux'),
  },
  bundle: true,
  platform: 'node',
  write: false,
}).outputFiles[0].text;

let machine: Machine;
beforeEach(async () => {
  machine = await startMachine();
});
afterEach(() => machine.stop());

const find = async (env = {}) => JSON.parse(await machine.run([process.execPath, '-e', probe], env));
const program = (env: Record<string, string>) => machine.start(['sh', '-c', 'echo; sleep 600'], env);

function xServer(display: string, options: string[] = [], command = 'Xvfb') {
  return machine.start([
    command,
    display,
    '-displayfd',
    '1',
    '-noreset',
    '-extension',
    'GLX',
    '-screen',
    '0',
    '64x64x24',
    ...options,
  ]);
}

function listen(path: string) {
  mkdirSync(machine.outside(join(path, '..')), { recursive: true });
  return machine.start([process.execPath, '-e', `net.createServer().listen('${path}', () => console.log())`]);
}

function write(path: string, text = '') {
  mkdirSync(machine.outside(join(path, '..')), { recursive: true });
  writeFileSync(machine.outside(path), text);
  return path;
}

test('a machine without a desktop has none, and a dead socket is none either', async () => {
  expect(await find()).toBeNull();
  await xServer(':3');
  await listen('/run/user/0/wayland-0');
  await program({ DISPLAY: ':3' });
  await machine.signal(/^Xvfb/, 'KILL');
  await machine.signal(/wayland-0/, 'KILL');
  expect(machine.files()).toEqual(expect.arrayContaining(['/tmp/.X11-unix/X3', '/run/user/0/wayland-0']));
  await expect.poll(find).toBeNull();
});

test("what the client stripped comes from the desktop's programs, and not from those of an earlier login", async () => {
  await Promise.all([xServer(':3'), listen('/tmp/session/bus')]);
  const session = {
    DISPLAY: ':3',
    XAUTHORITY: write('/tmp/session/cookie'),
    DBUS_SESSION_BUS_ADDRESS: 'unix:path=/tmp/session/bus,guid=1',
    XDG_RUNTIME_DIR: '/tmp/session',
    XDG_CURRENT_DESKTOP: 'XFCE',
  };
  const earlier = { DISPLAY: ':3', XAUTHORITY: '/tmp/gone', DBUS_SESSION_BUS_ADDRESS: 'unix:path=/tmp/gone' };
  await Promise.all([program(earlier), program(earlier), program({ ...session, API_KEY: 'its own' })]);
  for (const given of [{}, { DISPLAY: ':3' }]) {
    const found = await find(given);
    expect(found).toMatchObject({ kind: 'x11', env: session });
    expect(found.env.API_KEY).toBeUndefined();
  }
});

test("the cookie of a display without programs comes from its server's command line", async () => {
  await xServer(':4', ['-auth', write('/tmp/cookie')]);
  expect((await find()).env).toMatchObject({ DISPLAY: ':4', XAUTHORITY: '/tmp/cookie' });
});

test('of two displays it is the one in use, unless DISPLAY names another, even a dead one', async () => {
  await Promise.all([xServer(':1'), xServer(':2'), program({ DISPLAY: ':2' })]);
  expect((await find()).env.DISPLAY).toBe(':2');
  for (const DISPLAY of [':1', ':77', 'localhost:10.0'])
    expect(await find({ DISPLAY })).toMatchObject({ kind: 'x11', env: { DISPLAY } });
});

test("another user's login is not ours", async () => {
  await Promise.all([xServer(':0'), program({ DISPLAY: ':0' })]);
  write('/run/systemd/sessions/2', 'UID=4242\nSTATE=active\nDISPLAY=:0\n');
  expect(await find()).toBeNull();
});

test('XWayland stands for its compositor, and a display started from within it does not', async () => {
  symlinkSync('/usr/bin/Xvfb', machine.outside('/tmp/Xwayland'));
  await xServer(':0', [], '/tmp/Xwayland');
  expect(await find()).toBeNull();
  expect(await find({ DISPLAY: ':0' })).toMatchObject({ code: 'unavailable' });

  const session = { DISPLAY: ':0', WAYLAND_DISPLAY: 'wayland-1', XDG_RUNTIME_DIR: '/run/user/0' };
  await Promise.all([listen('/run/user/0/wayland-1'), program(session)]);
  for (const given of [{}, { DISPLAY: ':0' }, session])
    expect(await find(given)).toMatchObject({ kind: 'wayland', env: session });

  await xServer(':99');
  const nested = await find({ ...session, DISPLAY: ':99' });
  expect(nested).toMatchObject({ kind: 'x11', env: { DISPLAY: ':99' } });
  expect(nested.env.WAYLAND_DISPLAY).toBeUndefined();
});

test('a display that a compositor has reserved, and not yet started, stands for that compositor', async () => {
  const session = { DISPLAY: ':0', WAYLAND_DISPLAY: 'wayland-1', XDG_RUNTIME_DIR: '/run/user/0' };
  await listen('/run/user/0/wayland-1');
  await Promise.all([listen('/tmp/.X11-unix/X0'), program(session)]);
  // As wlroots does it, under a name that no list has.
  const compositor = `exec 3>/run/user/0/wayland-1.lock; printf '%10d\\0' $$ >/tmp/.X0-lock; echo; sleep 600`;
  await machine.start(['sh', '-c', compositor]);
  for (const given of [{}, { DISPLAY: ':0' }, session])
    expect(await find(given)).toMatchObject({ kind: 'wayland', env: session });
});

test("a container's display is not taken for ours of the same number", async () => {
  await xServer(':0');
  symlinkSync('/usr/bin/Xvfb', machine.outside('/tmp/Xwayland'));
  const server = '/tmp/Xwayland :0 -displayfd 1 -extension GLX -screen 0 64x64x24';
  const contained = ['unshare', '--mount', '--net', 'sh', '-c', `mount -t tmpfs none /tmp/.X11-unix && exec ${server}`];
  await machine.start(contained, { DISPLAY: ':0', XDG_CURRENT_DESKTOP: 'Contained' });
  const found = await find({ DISPLAY: ':0' });
  expect(found).toMatchObject({ kind: 'x11' });
  expect(found.env.XDG_CURRENT_DESKTOP).toBeUndefined();
});
