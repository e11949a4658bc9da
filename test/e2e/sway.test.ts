import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { IdleWatch } from '../../src/platform/wayland/idle.js';
import { socketOf, Wire } from '../../src/platform/wayland/wire/connection.js';
import { VirtualPointer } from '../../src/platform/wayland/wlroots/devices.js';
import { connect } from '../support/client.js';
import { pixelsOf } from '../support/pictures.js';
import { openProbe } from '../support/probe.js';
import { acceptanceTest } from '../support/repeats.js';
import { startSway, type Sway } from '../support/sway.js';
import {
  anotherAgent,
  colourAt,
  commonCases,
  doesMousepadJob,
  exactPictures,
  focusedProbe,
  openForm,
  pressesSave,
  windowTitled,
  type Scene,
} from '../support/wayland-cases.js';

const scene = {} as Scene<Sway>;

beforeAll(async () => {
  scene.desktop = await startSway({ size: '1280x800' });
  scene.agent = await connect({ env: scene.desktop.env, flags: exactPictures });
});
afterAll(async () => {
  await scene.agent?.close();
  await scene.desktop?.stop();
});

async function setOutput(settings: string) {
  onTestFinished(
    async () => void (await scene.desktop.swaymsg('output HEADLESS-1 resolution 1280x800 scale 1 transform normal')),
  );
  await scene.desktop.swaymsg(`output HEADLESS-1 ${settings}`);
}

describe('as on GNOME', () => commonCases(scene));

test.for(['scale 1', 'transform 90', 'transform 180', 'transform flipped-270', 'transform flipped'])(
  'a capture is what grim sees, with %s',
  async (settings) => {
    await setOutput(settings);
    const probe = await focusedProbe(scene);
    await expect.poll(() => colourAt(scene.agent, probe.pad)).toBe('ff0000');
    const file = join(scene.desktop.folder, 'grim.png');
    const same = async () => {
      const ours = await pixelsOf((await scene.agent.attempt('screenshot_fullscreen')).picture!);
      await scene.desktop.run('grim', '-l', '0', file);
      return ours.data.equals((await pixelsOf(file)).data);
    };
    await expect.poll(same).toBe(true);
  },
);

acceptanceTest('at scale 2, pictures have every pixel, and elements and the Mousepad job work', async () => {
  await setOutput('resolution 2200x1500 scale 2');
  const rect = { x: 0, y: 0, w: 1100, h: 750 };
  expect((await scene.agent.call('get_screen_info')).screens).toMatchObject([{ rect, dpr: 2 }]);
  expect(await scene.agent.call('screenshot_fullscreen')).toMatchObject({ rect, width: 2200, height: 1500 });
  const form = await openForm(scene, 'gtk3');
  await pressesSave(scene, form);
  form.stop();
  await doesMousepadJob(scene, 'scaled.txt');
});

test('at a fractional scale a click arrives at its pixel', async () => {
  await setOutput('resolution 1500x1050 scale 1.5');
  const probe = await focusedProbe(scene);
  await scene.agent.call('click', { ...probe.pad, observe: 'none' });
  await expect.poll(() => probe.received('button')[0]).toMatchObject({ x: 40, y: 100 });
});

test('tiled and tabbed windows are where the list says, and a hidden tab is not captured', async () => {
  const { agent, desktop } = scene;
  const [first, second] = [await focusedProbe(scene, 'first'), await focusedProbe(scene, 'second')];
  await desktop.swaymsg('[title="first|second"] floating disable, border pixel 7');
  for (const layout of ['splith', 'tabbed', 'stacking']) {
    await desktop.swaymsg(`[title="second"] focus, layout ${layout}`);
    const corner = async () => {
      const { x, y } = (await windowTitled(agent, second.title)).rect;
      return [
        await colourAt(agent, { x, y }),
        await colourAt(agent, { x, y: y + 149 }),
        await colourAt(agent, { x: x + 149, y }),
      ];
    };
    await expect.poll(corner).toEqual(['ff0000', 'ff0000', 'ff0000']);
  }
  expect(await agent.refusal('screenshot_window', { title: first.title })).toMatchObject({ code: 'unsupported' });
});

test('no click is lost to a server that looks for the cursor meanwhile', async () => {
  const [probe, looker] = [await focusedProbe(scene), await anotherAgent(scene)];
  const places = Array.from({ length: 20 }, (_, index) => 40 + 20 * index);
  await looker.call('cursor_position');
  for (const x of places) {
    const click = scene.agent.call('click', { x: probe.window.rect.x + x, y: probe.pad.y, observe: 'none' });
    // While the button is down, the cursor may be hidden.
    await Promise.all([click, looker.attempt('cursor_position'), scene.agent.attempt('cursor_position')]);
  }
  await expect.poll(() => probe.received('button').map(({ x }) => x)).toEqual(places.flatMap((x) => [x, x]));
});

test("the user's input is seen however soon it follows ours", async () => {
  const wire = await Wire.open(socketOf(scene.desktop.env));
  onTestFinished(() => wire.close());
  const [idle, pointer] = [new IdleWatch(wire), await VirtualPointer.plugIn(wire)];
  const ours = idle.own(() => pointer.scroll('down'));
  pointer.scroll('up');
  await Promise.all([ours, wire.sync()]);
  expect(idle.foreignInputs).toBeGreaterThan(0);
});

test('more strange characters than the keyboard has keys are typed, not pasted', async () => {
  const probe = await focusedProbe(scene);
  const text = Array.from({ length: 150 }, (_, index) => String.fromCodePoint(0x5000 + index)).join('');
  expect(await scene.agent.call('type_text', { text, title: probe.title, observe: 'none' })).toMatchObject({
    route: 'input',
  });
  await expect.poll(probe.text).toBe(text);
});

test('Chromium gets its emoji, which it would garble as keys, and the clipboard is put back', async () => {
  const { agent, desktop } = scene;
  const form = await openForm(scene, 'chromium');
  const picture = join(desktop.folder, 'copied');
  writeFileSync(picture, 'not really a picture');
  desktop.start('sh', ['-c', `wl-copy --type image/x-test < ${picture}`]);
  await expect.poll(() => agent.call('clipboard_get')).toMatchObject({ formats: ['image/x-test'] });
  const field = { hwnd: form.hwnd, name: 'Name', role: 'textbox', timeoutMs: 45_000 };
  await agent.call('type_into_element', { ...field, text: 'Zoë 你好😀', observe: 'none' });
  await expect.poll(form.received).toMatchObject({ name: 'Zoë 你好😀' });
  expect(await desktop.run('wl-paste', '--no-newline', '--type', 'image/x-test')).toBe('not really a picture');
});

test('what a password manager copied is not read', async () => {
  scene.desktop.start('wl-copy', ['--type', 'x-kde-passwordManagerHint', 'secret']);
  await expect
    .poll(() => scene.agent.attempt('clipboard_get').then(({ text }) => text))
    .toContain('passwordManagerHint');
  expect(await scene.agent.call('clipboard_get')).not.toHaveProperty('text');
});

test('the stop key outlasts a reload of the configuration', async () => {
  const agent = await anotherAgent(scene);
  onTestFinished(async () => {
    // It hears the key too, and sway answers this only after it has told of that.
    await scene.agent.call('list_visible_windows');
    await scene.agent.cli('arm');
  });
  await agent.call('get_presence_state');
  await scene.desktop.reload();
  const armedAfterKey = async () => {
    await scene.desktop.user.press('Control_L', 'Alt_L', 'Shift_L', 'Escape');
    return (await agent.call('get_presence_state')).armed;
  };
  await expect.poll(armedAfterKey).toBe(false);
});

test('without an IPC, windows are listed and take keys, and what needs their place is unsupported', async () => {
  const { SWAYSOCK, XDG_RUNTIME_DIR } = scene.desktop.env;
  const probe = await focusedProbe(scene);
  renameSync(SWAYSOCK, join(XDG_RUNTIME_DIR, 'hidden'));
  onTestFinished(() => renameSync(join(XDG_RUNTIME_DIR, 'hidden'), SWAYSOCK));
  const agent = await anotherAgent(scene, exactPictures, { SWAYSOCK: '' });
  expect(await windowTitled(agent, probe.title)).toMatchObject({ active: true });
  await agent.call('type_text', { text: 'blind 盲', title: probe.title });
  await expect.poll(probe.text).toBe('blind 盲');
  expect(await agent.refusal('screenshot_window', { title: probe.title })).toMatchObject({ code: 'unsupported' });
  expect((await agent.call('get_presence_state')).limits.join()).toMatch(/stop key does not work/);
});

test('on a second output with another scale and a negative origin, all of it works', async () => {
  const { agent, desktop } = scene;
  await desktop.swaymsg('create_output');
  await desktop.swaymsg(
    'output HEADLESS-1 position 0 0; output HEADLESS-2 resolution 2200x1500 scale 2 position -1100 -100',
  );
  await expect
    .poll(async () => (await agent.call('get_screen_info')).screens)
    .toMatchObject([
      { rect: { x: -1100, y: -100, w: 1100, h: 750 }, dpr: 2, primary: false },
      { rect: { x: 0, y: 0, w: 1280, h: 800 }, dpr: 1, primary: true },
    ]);
  await desktop.swaymsg('focus output HEADLESS-2');
  const form = await openForm(scene, 'gtk3');
  expect((await windowTitled(agent, form.title)).rect.x).toBeLessThan(-480);
  await pressesSave(scene, form);
  expect(await agent.call('cursor_position')).toMatchObject({ screen: 0 });
  form.stop();
  await doesMousepadJob(scene, 'second.txt');

  const probe = await focusedProbe(scene);
  await agent.call('window_control', { title: probe.title, action: 'move', x: -200, y: 100, observe: 'none' });
  const across = async () => {
    const picture = await pixelsOf(
      (await agent.attempt('screenshot_region', { x: -200, y: 100, w: 600, h: 100 })).picture!,
    );
    return [picture.width, ...[10, 390, 410, 610].map((x) => picture.at(x, 10))];
  };
  await expect.poll(across).toEqual([1200, 'ff0000', '00ff00', '00ff00', '0000ff']);
});

test('a seat without a keyboard loses no key, and a compositor that died is no reason to use another desktop', async () => {
  const desktop = await startSway({ size: '800x600', devices: false });
  onTestFinished(desktop.stop);
  const agent = await anotherAgent({ desktop, agent: scene.agent });
  const probe = await openProbe(desktop);
  await expect.poll(() => windowTitled(agent, probe.title)).toBeDefined();
  await agent.call('type_text', { text: 'first', title: probe.title, observe: 'none' });
  await expect.poll(probe.text).toBe('first');

  desktop.compositor.kill('SIGKILL');
  await probe.exited;
  for (const tool of ['screenshot_fullscreen', 'list_visible_windows']) {
    expect(await agent.refusal(tool)).toMatchObject({ code: 'unavailable' });
  }
});
