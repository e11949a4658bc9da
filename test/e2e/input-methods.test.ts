import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { connect, type Agent } from '../support/client.js';
import { startDisplay, type Display } from '../support/display.js';
import { expectPinyin, inputMethods, typedByUser } from '../support/input-methods.js';
import { openProbe, type Probe } from '../support/probe.js';
import { startSway } from '../support/sway.js';

function desktopWith(startInputMethod: (display: Display) => Promise<void>) {
  const scene = {} as { display: Display; agent: Agent; probe: Probe };
  const press = (key: string) => scene.display.run('xdotool', 'key', key);
  beforeAll(async () => {
    scene.display = await startDisplay({ size: '1280x800' });
    await startInputMethod(scene.display);
    scene.probe = await openProbe(scene.display);
    scene.agent = await connect({ env: scene.display.env });
    await expectPinyin(scene.probe, press);
  });
  afterAll(async () => {
    await scene.agent?.close();
    await scene.display?.stop();
  });
  const act = (tool: string, args: object) => scene.agent.call(tool, { title: 'probe', observe: 'none', ...args });
  return { scene, press, act, userGets: () => typedByUser(scene.probe, press) };
}

describe.for(['ibus', 'fcitx'] as const)('with %s in Chinese mode', (name) => {
  const { scene, press, act, userGets } = desktopWith((display) => inputMethods[name](display));

  test('text and single keys arrive as asked, and the mode stays', async () => {
    const text = 'echo Hello, world.\n你好 <42>';
    await act('type_text', { text });
    await act('press_key', { key: 'k', repeat: 2 });
    await expect.poll(scene.probe.text).toBe(`${text}kk`);
    expect(await userGets()).toBe('你');
  });

  test('a terminal that speaks XIM gets its command', async () => {
    const file = join(scene.display.folder, 'typed');
    writeFileSync(file, '');
    const args = ['-T', 'shell', '-e', 'sh', '-c', `head -n 3 > ${file}`];
    const { hwnd } = (await scene.agent.call('launch_app', { app: 'xterm', args, timeoutMs: 45_000 })).window;
    const text = 'echo hello world\n'.repeat(3);
    await scene.agent.call('type_text', { hwnd, text, observe: 'none' });
    await expect.poll(() => readFileSync(file, 'utf8')).toBe(text);
  });

  test('a click with modifiers does not switch the mode', async () => {
    const { rect } = (await act('activate_window', {})).window;
    for (const modifiers of [['shift'], ['ctrl', 'shift']]) {
      await scene.agent.call('click', { x: rect.x + 300, y: rect.y + rect.h - 20, modifiers, observe: 'none' });
      expect(await userGets()).toBe('你');
    }
  });

  test('the Latin mode that the user has switched to stays too', async () => {
    await press('Shift_L');
    onTestFinished(async () => void (await press('Shift_L')));
    expect(await userGets()).toBe('ni ');
    await act('type_text', { text: 'hao' });
    await expect.poll(scene.probe.text).toBe('ni hao');
    expect(await userGets()).toBe('ni ');
  });

  test('the mode comes back when the server is killed while it types', async () => {
    await expectPinyin(scene.probe, press);
    const doomed = await connect({ env: scene.display.env });
    onTestFinished(doomed.close);
    const typing = doomed.attempt('type_text', { title: 'probe', text: 'x'.repeat(2400) }).catch(() => 'killed');
    await expect.poll(scene.probe.text, { interval: 1 }).toContain('xxx');
    process.kill(doomed.pid, 'SIGKILL');
    expect(await typing).toBe('killed');
    await press('Escape');
    await expectPinyin(scene.probe, press);
  });
});

describe('with an Fcitx that has no plain keyboard to fall back on', () => {
  const { scene, act, userGets } = desktopWith((display) => inputMethods.fcitx(display, ['pinyin']));

  test('text is pasted, and a single letter is refused', async () => {
    expect(await act('type_text', { text: 'hello world' })).toMatchObject({ route: 'clipboard' });
    expect(await scene.agent.refusal('press_key', { title: 'probe', key: 'k' })).toMatchObject({ code: 'unsupported' });
    await expect.poll(scene.probe.text).toBe('hello world');
    expect(await userGets()).toBe('你');
  });
});

test('on sway, the keys that Fcitx sends on are neither composed nor taken for the user’s', async () => {
  const desktop = await startSway({ size: '1280x800' });
  onTestFinished(desktop.stop);
  await inputMethods.fcitx(desktop);
  // Without its GTK module, Fcitx gets the keys from the compositor.
  delete desktop.env.GTK_IM_MODULE;
  const probe = await openProbe(desktop);
  const agent = await connect({ env: desktop.env });
  onTestFinished(agent.close);
  const inUse = () => desktop.run('fcitx5-remote', '-n');
  await expect.poll(inUse, { timeout: 45_000 }).toBe('pinyin\n');
  const text = 'echo Hello, <world>\n你好\nok';
  await agent.call('type_text', { title: 'probe', text, observe: 'none' });
  await expect.poll(probe.text).toBe(text);
  expect(await inUse()).toBe('pinyin\n');
});
