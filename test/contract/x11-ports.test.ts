// What the gate relies on, asked of the X11 ports directly.
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import type { ControlCall } from '../../src/actions/call.js';
import { sendText } from '../../src/actions/typing/send.js';
import { GlasshandError } from '../../src/base/errors.js';
import { Guardian } from '../../src/base/guardian.js';
import type { Desktop } from '../../src/desktop/desktop.js';
import { centerOf } from '../../src/desktop/geometry.js';
import { parseChord } from '../../src/desktop/keys.js';
import { XConnection } from '../../src/platform/x11/protocol/connection.js';
import { openX11Desktop } from '../../src/platform/x11/desktop.js';
import { pack } from '../../src/platform/x11/protocol/wire.js';
import type { Caller } from '../../src/safety/caller.js';
import { Hands } from '../../src/safety/hands.js';
import { DesktopSession } from '../../src/safety/desktop-session.js';
import { InputTransaction } from '../../src/safety/input-transaction.js';
import { UserActivity } from '../../src/safety/user-activity.js';
import { endGroup, startDisplay, type Display } from '../support/display.js';
import { openProbe } from '../support/probe.js';

const guardian = new Guardian();
let display: Display;
let desktop: Desktop;

beforeAll(async () => {
  display = await startDisplay({ size: '800x600' });
  desktop = await openX11Desktop({ env: display.env, guardian });
  for (const title of ['one', 'two']) await openProbe(display, { title });
  await vi.waitUntil(async () => (await desktop.windows.active())?.title === 'two', { timeout: 15_000 });
});
afterAll(async () => {
  await Promise.all([desktop.close(), guardian.close()]);
  await display.stop();
});

const warp = ({ x, y }: { x: number; y: number }) => display.run('xdotool', 'mousemove', `${x}`, `${y}`);

test('our clicks are no interruption and never land after the end, even when the window manager holds them', async () => {
  const { input, presence } = desktop;
  display.windowManager.kill('SIGSTOP');
  await input.begin();
  for (let x = 200; x < 220; x++) {
    await input.move({ x, y: 200 });
    await input.button('left', true);
    await input.button('left', false);
    expect(await presence.interrupted()).toBe(false);
  }
  display.windowManager.kill('SIGCONT');
  await input.end();
  const { now } = await presence.clock();
  expect(await presence.interrupted()).toBe(false);
  await expect.poll(async () => (await presence.clock()).now).toBeGreaterThan(now + 50);
  expect((await presence.clock()).lastInput).toBeLessThanOrEqual(now);
  await warp({ x: 5, y: 5 });
  expect((await presence.clock()).lastInput).toBeGreaterThan(now + 45);
});

test('a warp interrupts even if our next move hides it, unless the pointer only followed the focus', async () => {
  const { input, presence, windows } = desktop;
  await input.begin();
  onTestFinished(() => input.end());
  const inactive = (await windows.list()).find(({ active }) => !active)!;
  await windows.activate(inactive.hwnd);
  await expect.poll(() => windows.active()).toMatchObject({ hwnd: inactive.hwnd });
  await warp(centerOf(inactive.rect));
  expect(await presence.interrupted()).toBe(false);
  await warp({ x: 7, y: 7 });
  await input.move({ x: 9, y: 9 });
  expect(await presence.interrupted()).toBe(true);
});

test('a chord is heard with either modifier key, and only whole', async () => {
  const heard = vi.fn();
  await desktop.presence.onChord(parseChord('ctrl+shift+F3'), heard);
  await display.run('xdotool', 'key', 'F3', 'ctrl+F3', 'ctrl+shift+F4', 'ctrl+shift+super+F3');
  await display.run('xdotool', 'key', 'ctrl+shift+F3', 'Control_R+Shift_R+F3');
  await desktop.presence.clock();
  await desktop.presence.clock();
  expect(heard).toHaveBeenCalledTimes(2);
});

test('a chord is heard from a remote user while we hold one of its modifiers', async () => {
  const { input, presence } = desktop;
  const heard = vi.fn();
  await presence.onChord(parseChord('ctrl+shift+F5'), heard);
  await input.begin();
  onTestFinished(() => input.end());
  await input.key('Shift', true);
  await presence.clock();
  await display.run('xdotool', 'keydown', 'Control_L', 'keydown', 'Shift_L');
  await input.key('Shift', false);
  await presence.clock();
  await display.run('xdotool', 'key', 'F5', 'keyup', 'Shift_L', 'keyup', 'Control_L', 'key', 'ctrl+F5');
  await presence.clock();
  await presence.clock();
  expect(heard).toHaveBeenCalledTimes(1);
});

test('no action begins in the moment when the user lets go of a modifier', async () => {
  await display.run('xdotool', 'keydown', 'Shift_L');
  const beginning = desktop.input.begin().catch((thrown: unknown) => thrown);
  onTestFinished(() => desktop.input.end());
  await desktop.presence.clock();
  await display.run('xdotool', 'keyup', 'Shift_L');
  expect(await beginning).toMatchObject({ code: 'user_active' });
});

test('a move fails while a program keeps the pointer from getting there', async () => {
  const { hwnd, rect } = (await desktop.windows.active())!;
  const x = await XConnection.open(display.env);
  onTestFinished(() => x.close());
  const grabPointer = 26;
  expect((await x.request(grabPointer, 0, pack('I H BB III', hwnd, 0, 1, 1, hwnd, 0, 0)))[1]).toBe(0);
  await desktop.input.begin();
  onTestFinished(() => desktop.input.end());
  await desktop.input.move(centerOf(rect));
  await expect(desktop.input.move({ x: 0, y: 0 })).rejects.toMatchObject({ code: 'not_actionable' });
});

test('a process that never gave back its turn does not hide the user from the next', async () => {
  const killed = UserActivity.shared(desktop);
  expect(await killed.claim(0)).toBe(0);
  onTestFinished(() => killed.release());
  const { now } = await desktop.presence.clock();
  const next = UserActivity.shared(desktop);
  await expect.poll(async () => (await desktop.presence.clock()).now).toBeGreaterThan(now + 50);
  await warp({ x: 11, y: 11 });
  const hour = 3_600_000;
  const waitMs = await next.claim(hour);
  expect(hour - waitMs).toBeLessThan((await desktop.presence.clock()).now - now - 40);
});

test('typing checks the focus again after a clipboard that could not be borrowed', async () => {
  const { windows, input, clipboard } = desktop;
  const other = (await windows.list()).find(({ active }) => !active)!;
  onTestFinished(() => void vi.restoreAllMocks());
  vi.spyOn(input, 'prefersPaste').mockResolvedValue(true);
  vi.spyOn(clipboard, 'lend').mockImplementation(async () => {
    await windows.activate(other.hwnd);
    await expect.poll(() => windows.active()).toMatchObject({ hwnd: other.hwnd });
    throw new GlasshandError('unsupported', 'Its owner is frozen', { hint: '' });
  });
  const caller = { settings: { allowApp: [], denyApp: [] } } as unknown as Caller;
  const transaction = new InputTransaction(
    await DesktopSession.open(desktop, new Guardian(), 'background'),
    caller,
    new AbortController().signal,
  );
  const call = { hands: new Hands(transaction), eyes: transaction.eyes, signal: transaction.signal } as ControlCall;
  await expect(sendText(call, 'été')).rejects.toMatchObject({ code: 'focus_changed', details: { delivered: 0 } });
  expect(clipboard.lend).toHaveBeenCalledOnce();
});

test.for(['window', 'bus'])('a lock screen is seen by its %s', async (kind) => {
  expect(await desktop.locked()).toBe(false);
  const locker = display.start('/usr/bin/python3', [join(import.meta.dirname, '../fixtures/locker.py'), kind]);
  await expect.poll(() => desktop.locked()).toBe(true);
  endGroup(locker);
  await expect.poll(() => desktop.locked()).toBe(false);
});

test('a guardian whose pipe closes before it has started still undoes what was registered', async () => {
  const isDown = async () =>
    (await display.run('xinput', 'query-state', 'Virtual core XTEST pointer')).includes('=down');
  await display.run('xdotool', 'mousedown', '2');
  expect(await isDown()).toBe(true);
  const late = new Guardian();
  late.register('x11-input', 'test', { env: display.env, keys: [], buttons: [2], locks: 0 });
  await late.close();
  expect(await isDown()).toBe(false);
});

test('a letter that the layout lacks is pressed where Chromium expects it, and the key is given back', async () => {
  await display.run('setxkbmap', 'ru');
  const before = await display.run('xmodmap', '-pke');
  await desktop.input.begin();
  await desktop.input.key({ character: 'v' }, true);
  const during = await display.run('xmodmap', '-pke').finally(() => desktop.input.end());
  expect(during).toMatch(/keycode +55 = v /);
  expect(await display.run('xmodmap', '-pke')).toBe(before);
});
