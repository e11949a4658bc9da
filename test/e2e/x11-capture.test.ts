import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { XConnection } from '../../src/platform/x11/protocol/connection.js';
import { readWords, words } from '../../src/platform/x11/protocol/wire.js';
import { automation, connect, type Agent } from '../support/client.js';
import { endGroup, startDisplay, type Display } from '../support/display.js';
import { colourAt, fill, noise, read, write, type Pixels } from '../support/pictures.js';
import { openProbe, type Probe } from '../support/probe.js';
import { repeats } from '../support/repeats.js';

const flags = [...automation, '--image-size', 'full', '--image-format', 'png', '--no-save'];

type Desk = Awaited<ReturnType<typeof openDesk>>;

async function openDesk(options: Parameters<typeof startDisplay>[0] = {}) {
  const display = await startDisplay({ size: '1280x800', ...options });
  const agent = await connect({ env: display.env, flags });
  const close = () => agent.close().then(display.stop);
  return { display, agent, close };
}

async function ownDesk(options?: Parameters<typeof startDisplay>[0]) {
  const desk = await openDesk(options);
  onTestFinished(desk.close);
  return desk;
}

async function capture(agent: Agent, tool: string, args = {}) {
  const { picture, text } = await agent.attempt(tool, args);
  if (!picture) throw new Error(text);
  return read(picture);
}

/** ImageMagick's own capture. */
async function reference(display: Display, crop?: string) {
  const file = join(display.folder, 'reference.ppm');
  await display.run('import', '-silent', '-window', 'root', ...(crop ? ['-crop', crop] : []), '-depth', '8', file);
  await display.run('convert', file, `PNG24:${file}.png`);
  return read(`${file}.png`);
}

async function paintNoise(display: Display) {
  const file = join(display.folder, 'noise.png');
  writeFileSync(file, await write(noise(317, 211)));
  // It exits with 1 even when it has set the background.
  await display.run('display', '-window', 'root', file).catch(() => undefined);
}

/** The greatest difference in any channel of any pixel. */
function difference(a: Pixels, b: Pixels) {
  expect([a.width, a.height]).toEqual([b.width, b.height]);
  return a.data.equals(b.data)
    ? 0
    : a.data.reduce((most, value, at) => Math.max(most, Math.abs(value - b.data[at])), 0);
}

async function listed(agent: Agent, title: string) {
  const find = async () =>
    (await agent.call('list_visible_windows', { includeMinimized: true })).windows.find(
      (window: { title: string }) => window.title === title,
    );
  await expect.poll(find).toBeDefined();
  return find();
}

describe('on one display', () => {
  let display: Display, agent: Agent, desk: Desk, cover: Probe;
  const control = (title: string, action: string, more = {}) =>
    agent.call('window_control', { title, action, ...more, observe: 'none' });
  const activate = (title: string) => agent.call('activate_window', { title, observe: 'none' });
  const focus = async () => (await display.run('xdotool', 'getwindowfocus')).trim();

  beforeAll(async () => {
    ({ display, agent } = desk = await openDesk());
    await paintNoise(display);
  });
  afterAll(() => desk.close());

  test("captures equal ImageMagick's, pixel for pixel", async () => {
    const whole = await capture(agent, 'screenshot_fullscreen');
    expect(new Set(whole.data.subarray(0, 3000)).size).toBeGreaterThan(200);
    expect(difference(whole, await reference(display))).toBe(0);
    for (const [x, y, w, h] of [
      [3, 5, 1, 1],
      [11, 7, 13, 3],
      [77, 99, 1001, 555],
    ]) {
      const region = await capture(agent, 'screenshot_region', { x, y, w, h });
      expect(difference(region, await reference(display, `${w}x${h}+${x}+${y}`))).toBe(0);
    }
  });

  test('and on two monitors, where what neither shows is black', async () => {
    await display.run('xrandr', '--setmonitor', 'left', '700/180x800/200+0+0', 'screen');
    await display.run('xrandr', '--setmonitor', '*right', '580/150x600/150+700+200', 'none');
    onTestFinished(async () => {
      for (const name of ['left', 'right']) await display.run('xrandr', '--delmonitor', name);
    });
    const { screens } = await agent.call('get_screen_info');
    const right = screens.find(({ name }: { name: string }) => name === 'right');
    expect(screens).toHaveLength(2);
    expect(right).toMatchObject({ rect: { x: 700, y: 200, w: 580, h: 600 }, primary: true, dpr: 1 });
    const one = await capture(agent, 'screenshot_fullscreen', { screen: right.index });
    expect(difference(one, await reference(display, '580x600+700+200'))).toBe(0);
    const both = fill(await reference(display), { x: 700, y: 0, w: 580, h: 200 }, [0, 0, 0]);
    expect(difference(await capture(agent, 'screenshot_fullscreen', { screen: -1 }), both)).toBe(0);
    expect(await agent.refusal('click', { x: 900, y: 50 })).toMatchObject({ code: 'invalid_argument' });
  });

  describe('a window that is out of view', () => {
    beforeAll(async () => {
      cover = await openProbe(display, { title: 'cover', colour: 'c0ffee' });
    });

    async function coverUp(title: string) {
      await listed(agent, title);
      await control(title, 'move', { x: 100, y: 100 });
      await control('cover', 'move', { x: 80, y: 60, w: 700, h: 500 });
      await activate('cover');
    }

    /** Once the cover has reported a key of the user's, it has reported all that came before. */
    async function drainCover() {
      const seen = cover.events.length;
      await display.run('xdotool', 'key', 'F8');
      await expect
        .poll(() => cover.events.slice(seen))
        .toContainEqual(expect.objectContaining({ key: 'F8', down: false }));
    }

    test.for(['gtk3', 'gtk4', 'qt'] as const)('gives its own current pixels in %s', async (toolkit) => {
      const probe = await openProbe(display, { title: toolkit, toolkit });
      onTestFinished(probe.close);
      await coverUp(toolkit);
      await drainCover();
      await cover.reset();
      const focused = await focus();
      const shows = async (colour: string) => {
        await probe.command(`colour ${colour}`);
        const pixels = async () => {
          const picture = await capture(agent, 'screenshot_window', { title: toolkit });
          return [10, 460, 599].map((x) => Buffer.from(colourAt(picture, x, 10)).toString('hex'));
        };
        // GTK 4 keeps its pixels, so they are current only from its next frame on.
        if (toolkit === 'gtk4') await expect.poll(pixels).toEqual(['ff0000', colour, colour]);
        else expect(await pixels()).toEqual(['ff0000', colour, colour]);
        expect(await focus()).toBe(focused);
      };
      await shows('111111');
      await control(toolkit, 'move', { x: 1000, y: 600 });
      await shows('222222');
      await control(toolkit, 'minimize');
      await shows('333333');
      expect(await listed(agent, toolkit)).toMatchObject({ minimized: true });
      expect(cover.received('focus')).toEqual([]);
    });

    test('is an error while its program is frozen, also once it has been uncovered', async () => {
      const probe = await openProbe(display, { title: 'toolkit' });
      const plain = display.start('xlogo', ['-title', 'plain', '-geometry', '300x300']);
      onTestFinished(() => [probe.child, plain].forEach(endGroup));
      for (const title of ['toolkit', 'plain']) await coverUp(title);
      for (const child of [probe.child, plain]) child.kill('SIGSTOP');
      const refusals = ['toolkit', 'plain'].map((title) => agent.refusal('screenshot_window', { title }));
      expect(await Promise.all(refusals)).toMatchObject([{ code: 'app_unresponsive' }, { code: 'app_unresponsive' }]);
      await activate('toolkit');
      expect(await agent.refusal('screenshot_window', { title: 'toolkit' })).toMatchObject({
        code: 'app_unresponsive',
      });
      probe.child.kill('SIGCONT');
      expect(colourAt(await capture(agent, 'screenshot_window', { title: 'toolkit' }), 460, 10)).toEqual([18, 52, 86]);
    });

    test.for([
      ['screenshot_window', {}, ['not_found']],
      ['type_text', { text: '漢字 and more\t'.repeat(2000) }, ['focus_changed', 'not_found']],
    ] as const)('and closes during %s gives a coded error', async ([tool, args, codes]) => {
      const probe = await openProbe(display, { title: 'closing' });
      await coverUp('closing');
      await Promise.all([probe.reset(), cover.reset()]);
      if (tool === 'screenshot_window') probe.child.kill('SIGSTOP');
      const refused = agent.refusal(tool, { title: 'closing', ...args });
      if (tool === 'type_text') await expect.poll(() => probe.received('key').length).toBeGreaterThan(0);
      // Nothing can call back keys that are on their way, so it closes while the call is waiting for it.
      probe.child.kill('SIGSTOP');
      for (let turn = 0; turn < 10; turn++) await agent.call('get_screen_info');
      await probe.close();
      expect((await refused).code).toBeOneOf([...codes]);
      await activate('cover');
      await drainCover();
      expect(cover.received('key').filter(({ key }) => key !== 'F8')).toEqual([]);
      expect((await capture(agent, 'screenshot_window', { title: 'cover' })).width).toBe(700);
    });

    test('leaves the X server with no more resources than before', async () => {
      const probe = await openProbe(display, { title: 'counted' });
      onTestFinished(probe.close);
      await coverUp('counted');
      const round = async () => {
        await capture(agent, 'screenshot_window', { title: 'counted' });
        await capture(agent, 'screenshot_region', { x: 0, y: 0, w: 400, h: 400 });
        await agent.call('click', { x: 200, y: 100 });
        await agent.call('press_key', { key: '中', title: 'cover', observe: 'none' });
      };
      await round();
      const before = await resourcesOf(display, agent.pid);
      for (let count = 0; count < repeats(300) + 1; count++) await round();
      expect(before).toBeGreaterThan(0);
      await expect.poll(() => resourcesOf(display, agent.pid)).toBe(before);
    }, 900_000);
  });
});

/** How many things the X server holds for a process. */
async function resourcesOf(display: Display, pid: number) {
  const x = await XConnection.open(display.env);
  const { opcode } = (await x.extension('X-Resource'))!;
  const clients = readWords(await x.request(opcode, 4, words(1, 0, 2)), 32);
  let total = 0;
  for (let at = 0; at < clients.length; at += 4) {
    if (clients[at + 3] !== pid) continue;
    const counts = readWords(await x.request(opcode, 2, words(clients[at])), 32);
    total += counts.reduce((sum, count, index) => sum + (index % 2) * count, 0);
  }
  await x.close();
  return total;
}

test('a server with 16-bit colour and no shared memory gives true captures', async () => {
  const { display, agent } = await ownDesk({ size: '801x600', depth: 16, without: ['MIT-SHM'] });
  await paintNoise(display);
  expect(difference(await capture(agent, 'screenshot_fullscreen'), await reference(display))).toBeLessThanOrEqual(1);
  expect((await agent.cli('doctor', '--json')).stdout).toContain('+extension MIT-SHM');
});

test('a change of resolution shows in the next call', async () => {
  const { display, agent } = await ownDesk();
  await paintNoise(display);
  await capture(agent, 'screenshot_fullscreen');
  await display.run('xrandr', '--newmode', 'small', '40', ...'800 840 968 1056 600 601 605 628'.split(' '));
  await display.run('xrandr', '--addmode', 'screen', 'small');
  await display.run('xrandr', '--output', 'screen', '--mode', 'small');
  const small = await capture(agent, 'screenshot_fullscreen');
  expect([small.width, difference(small, await reference(display))]).toEqual([800, 0]);
  expect(await agent.refusal('click', { x: 900, y: 10 })).toMatchObject({ code: 'invalid_argument' });
});

test('without a window manager, windows are still listed, focused and typed into', async () => {
  const { display, agent } = await ownDesk();
  endGroup(display.windowManager);
  const probe = await openProbe(display);
  await listed(agent, 'probe');
  await agent.call('window_control', { title: 'probe', action: 'move', x: 50, y: 70 });
  await agent.call('type_text', { title: 'probe', text: 'unmanaged ü' });
  await expect.poll(() => probe.text()).toBe('unmanaged ü');
  expect(await agent.refusal('window_control', { action: 'maximize' })).toMatchObject({ code: 'unsupported' });
});

test('a display that goes away mid-call is unavailable, and is used again once it is back', async () => {
  // No other display draws this number while it is free.
  const number = 59_000 + (process.pid % 500);
  const { display, agent } = await ownDesk({ number });
  const probe = await openProbe(display);
  const { rect } = await listed(agent, 'probe');
  const dragging = agent.refusal('drag', { x: rect.x + 9, y: rect.y + 9, toX: 9, toY: 9, durationMs: 30_000 });
  await expect.poll(() => probe.held()).toEqual(['left']);
  await display.stop();
  const gone = { code: 'unavailable', hint: expect.any(String) };
  expect(await dragging).toMatchObject(gone);
  expect(await agent.refusal('screenshot_fullscreen')).toMatchObject(gone);

  const again = await startDisplay({ number, size: '1024x768' });
  onTestFinished(again.stop);
  const second = await openProbe(again, { title: 'second' });
  await listed(agent, 'second');
  expect(await agent.call('screenshot_fullscreen')).toMatchObject({ width: 1024, height: 768 });
  await agent.call('type_text', { title: 'second', text: 'back' });
  await expect.poll(() => second.text()).toBe('back');
});
