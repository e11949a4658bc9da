import { once } from 'node:events';
import { statSync } from 'node:fs';
import { connect as connectSocket } from 'node:net';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { Connection } from '../../src/platform/linux/dbus/connection.js';
import { PipeWire } from '../../src/platform/wayland/portal/pipewire.js';
import { PortalSession } from '../../src/platform/wayland/portal/session.js';
import { Video } from '../../src/platform/wayland/portal/video.js';
import { connect } from '../support/client.js';
import { endGroup } from '../support/display.js';
import { startGnome, type Gnome } from '../support/gnome.js';
import { expectPinyin } from '../support/input-methods.js';
import { expectPaintedAt } from '../support/pictures.js';
import { pythonFor } from '../support/python.js';
import {
  anotherAgent,
  colourAt,
  commonCases,
  exactPictures,
  focusedProbe,
  openForm,
  pressesSave,
  type Scene,
} from '../support/wayland-cases.js';

const scene = {} as Scene<Gnome>;
const [width, height] = [1680, 1050];

beforeAll(async () => {
  scene.desktop = await startGnome({ size: `${width}x${height}` });
  scene.agent = await connect({ env: scene.desktop.env, flags: exactPictures });
});
afterAll(async () => {
  await scene.agent?.close();
  await scene.desktop?.stop();
});

describe('consent', () => {
  async function answering(choice: Parameters<Gnome['user']['answer']>[0]) {
    onTestFinished(() => scene.desktop.user.answer('share'));
    await scene.desktop.user.answer(choice);
    return anotherAgent(scene);
  }

  test('a refusal is a clear error, and stands for a while without another question', async () => {
    const agent = await answering('cancel');
    const asked = await scene.desktop.user.timesAsked();
    const refusal = { code: 'unavailable', message: 'The user refused to share the screen' };
    expect(await agent.refusal('screenshot_fullscreen')).toMatchObject(refusal);
    expect(await agent.refusal('click', { x: 100, y: 100 })).toMatchObject({
      ...refusal,
      retryAfterMs: expect.any(Number),
    });
    expect(await scene.desktop.user.timesAsked()).toBe(asked + 1);
  });

  test('until someone has consented, the extension reads no content and does nothing', async () => {
    const { extensionSocket, run } = scene.desktop;
    expect(statSync(dirname(extensionSocket)).mode & 0o077).toBe(0);
    const names = await run(
      'gdbus',
      'call',
      '--session',
      '-d',
      'org.freedesktop.DBus',
      '-o',
      '/',
      '-m',
      'org.freedesktop.DBus.ListNames',
    );
    expect(names).not.toMatch(/glasshand/i);
    const socket = connectSocket(extensionSocket);
    onTestFinished(() => void socket.destroy());
    const lines = createInterface(socket);
    async function errorOf(method: string, ...args: unknown[]) {
      socket.write(`${JSON.stringify({ id: 1, method, args })}\n`);
      return JSON.parse((await once(lines, 'line'))[0]).error;
    }
    for (const method of ['capture', 'commit', 'readClipboard', 'writeClipboard', 'activate', 'change', 'showPin']) {
      expect(await errorOf(method, 1)).toMatchObject({ message: 'The screen is not being shared' });
    }
    expect(await errorOf('watchChord', '<Shift>a')).toMatchObject({ code: 'unsupported' });
    expect(await errorOf('constructor')).toMatchObject({ code: 'unsupported' });
  });

  test('sharing without remote interaction gives pictures, and a clear error for input', async () => {
    const agent = await answering('view only');
    await expect.poll(() => colourAt(agent, { x: 20, y: 500 }), { timeout: 45_000 }).toBe('204a87');
    expect(await agent.refusal('click', { x: 100, y: 100 })).toMatchObject({
      code: 'unavailable',
      message: expect.stringContaining('did not allow remote interaction'),
    });
  });

  test('one question covers pictures and input, until the user stops sharing', async () => {
    const { user } = scene.desktop;
    const agent = await answering('share');
    const asked = await user.timesAsked();
    await agent.call('mouse_move', { x: 100, y: 100 });
    await agent.call('screenshot_fullscreen');
    expect(await user.timesAsked()).toBe(asked + 1);

    await user.stopSharing();
    await expect
      .poll(async () => (await agent.attempt('screenshot_region', { x: 0, y: 0, w: 9, h: 9 })).error)
      .toMatchObject({ code: 'unavailable', message: 'The user stopped sharing the screen' });
    expect(await agent.refusal('click', { x: 100, y: 100 })).toMatchObject({ code: 'unavailable' });
    expect(await user.timesAsked()).toBe(asked + 1);
  });
});

test('a still screen gives its picture even if we are busy when the stream resumes', async () => {
  const { DBUS_SESSION_BUS_ADDRESS, XDG_RUNTIME_DIR } = scene.desktop.env;
  const bus = await Connection.toBus(DBUS_SESSION_BUS_ADDRESS);
  const session = new PortalSession(bus);
  await session.start(undefined);
  const pipewire = new PipeWire(`${XDG_RUNTIME_DIR}/pipewire-0`);
  const video = new Video(pipewire, session.streams[0].node);
  onTestFinished(() => [video, pipewire, bus].forEach((part) => part.close()));
  for (let round = 0; round < 4; round++) {
    expect(await video.withFrame((frame) => frame.width, session.ended)).toBe(width);
    video.pause();
    await sleep(100);
    video.wake();
    await sleep(1);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 300);
  }
});

describe('as on sway', () => commonCases(scene));

test('a button in a GTK 4 popover with a shadow is where it is painted', async () => {
  const { desktop, agent } = scene;
  const child = desktop.start(pythonFor('gtk4'), [join(import.meta.dirname, '../fixtures/gtk4-layout.py')]);
  onTestFinished(() => endGroup(child));
  const find = async (name: string) =>
    (await agent.call('wait_for_element', { title: 'Layout', name, role: 'button', timeoutMs: 50_000 })).element;
  await agent.call('click_element_by_id', { id: (await find('More')).id, observe: 'none' });
  await vi.waitFor(async () => expectPaintedAt(agent, 'ff00fe', (await find('ff00fe')).rect), { timeout: 15_000 });
});

test('text does not overtake a key that the portal is slow to pass on', async () => {
  const { agent, desktop } = scene;
  const probe = await focusedProbe(scene);
  await agent.call('type_text', { text: '一', title: probe.title, observe: 'none' });
  desktop.portalBackEnd.kill('SIGSTOP');
  const resumed = sleep(2000).then(() => desktop.portalBackEnd.kill('SIGCONT'));
  onTestFinished(async () => void (await resumed));
  await agent.call('press_key', { key: '2', observe: 'none' });
  await agent.call('type_text', { text: '三', observe: 'none' });
  await expect.poll(probe.text).toBe('一2三');
});

async function useLayouts(sources: string) {
  const set = (value: string) =>
    scene.desktop.run('gsettings', 'set', 'org.gnome.desktop.input-sources', 'sources', value);
  onTestFinished(async () => void (await set("[('xkb', 'us')]")));
  await set(sources);
}

test('keys are right on a German layout with CapsLock on', async () => {
  const { agent, desktop } = scene;
  const probe = await focusedProbe(scene);
  await useLayouts("[('xkb', 'de')]");
  await expect
    .poll(async () => (await agent.attempt('press_key', { key: 'ß', title: probe.title, observe: 'none' })).error)
    .toBeUndefined();
  await expect.poll(probe.text).toBe('ß');
  await desktop.user.press('Caps_Lock');
  onTestFinished(() => desktop.user.press('Caps_Lock'));
  await expect.poll(() => probe.received('key').at(-1)).toMatchObject({ key: 'CapsLock', down: false });
  await probe.reset();
  const text = 'Zyz <ä@€|> 7/8';
  await agent.call('type_text', { text, title: probe.title, observe: 'none' });
  await expect.poll(probe.text).toBe(text);
  expect(probe.received('key').map(({ key }) => key)).toContain('Z');
});

test('what a program can get neither as keys nor as text is refused whole', async () => {
  const form = await openForm(scene, 'qt5');
  const field = { hwnd: form.hwnd, name: 'Name', role: 'textbox', timeoutMs: 45_000 };
  expect(await scene.agent.refusal('type_into_element', { ...field, text: 'ab 你好' })).toMatchObject({
    code: 'unsupported',
    delivered: 0,
  });
  expect(form.received().name).toBe('');
});

test('without the extension, pictures, clicks and keys work, and the rest says how to get it', async () => {
  const { agent, desktop } = scene;
  const probe = await focusedProbe(scene);
  onTestFinished(() => desktop.enableExtension(true));
  await desktop.enableExtension(false);

  const howTo = { code: 'unsupported', hint: expect.stringContaining('install.mjs') };
  await expect.poll(async () => (await agent.attempt('list_visible_windows')).error).toMatchObject(howTo);
  expect(await agent.call('screenshot_fullscreen')).toMatchObject({ width, height });
  await expect.poll(() => colourAt(agent, probe.pad)).toBe('ff0000');
  await agent.call('click', probe.pad);
  await expect.poll(() => probe.received('button')[0]).toMatchObject({ x: 40 });
  expect(await agent.call('type_text', { text: 'Plain <keys>' })).toMatchObject({ sensitiveCheck: 'unknown' });
  expect(await agent.refusal('type_text', { text: 'a你' })).toMatchObject({ ...howTo, delivered: 0 });
  await expect.poll(probe.text).toBe('Plain <keys>');

  for (const tool of ['screenshot_active_window', 'list_ui_elements', 'clipboard_get']) {
    expect(await agent.refusal(tool)).toMatchObject(howTo);
  }
  const denying = await anotherAgent(scene, ['--deny-app', 'python3']);
  expect(await denying.refusal('screenshot_fullscreen')).toMatchObject(howTo);
  expect((await agent.call('get_presence_state')).limits.join()).toMatch(/stop key does not work/);
  expect((await agent.cli('doctor')).stdout).toMatch(
    /stop key does not work[^]*All extensions are switched off[^]*disable-user-extensions false/,
  );
});

test('pinyin takes none of our keys, with or without the extension, and still takes the user’s', async () => {
  const { desktop } = scene;
  const probe = await focusedProbe({ ...scene, agent: await anotherAgent(scene) });
  await useLayouts("[('ibus', 'libpinyin')]");
  await expectPinyin(probe, desktop.user.press);
  for (const extension of [true, false]) {
    onTestFinished(() => desktop.enableExtension(true));
    await desktop.enableExtension(extension);
    const agent = await anotherAgent(scene);
    await agent.call('mouse_move', { x: 1, y: 400, observe: 'none' });
    await agent.call('type_text', { text: 'echo Hello, <you>\n', observe: 'none' });
    await agent.call('press_key', { key: 'k', observe: 'none' });
    await expect.poll(probe.text).toBe('echo Hello, <you>\nk');
    await expectPinyin(probe, desktop.user.press);
  }
});

test('at scale 2, where GNOME counts in physical pixels, an element is hit', async () => {
  await scene.desktop.setScale(2);
  const agent = await anotherAgent(scene);
  await pressesSave({ ...scene, agent }, await openForm({ ...scene, agent }, 'gtk3'));
});
