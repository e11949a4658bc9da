import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { endGroup } from '../support/display.js';
import { startKde, type Kde } from '../support/kde.js';
import { anotherAgent, commonCases, exactPictures, openForm, type Scene } from '../support/wayland-cases.js';
import { until } from '../support/wayland.js';

function sceneOn(options: Parameters<typeof startKde>[0]) {
  const scene = {} as Scene<Kde>;
  beforeAll(async () => {
    scene.desktop = await startKde(options);
    scene.agent = await scene.desktop.connect(exactPictures);
    await scene.agent.call('mouse_move', { x: 1, y: 400, observe: 'none' });
  });
  afterAll(async () => {
    await scene.agent?.close();
    await scene.desktop?.stop();
  });
  return scene;
}

describe('KWin 5.27', () => commonCases(sceneOn({})));

describe('KWin 6 at scale 1.5', { timeout: 180_000 }, () => {
  const scene = sceneOn({ suite: 'sid', scale: 1.5 });
  const act = (tool: string, args: object) => scene.agent.call(tool, { ...args, observe: 'none' });
  const patiently = { timeoutMs: 50_000 };

  test('KWrite saves Chinese through its menu', async () => {
    const [title, text] = ['KWrite', '你好，世界！Plain <keys>'];
    const path = join(scene.desktop.folder, '问候 1.txt');
    const editor = scene.desktop.start('kwrite', [scene.desktop.write('draft.txt', '')]);
    onTestFinished(() => endGroup(editor));
    await scene.agent.call('wait_for_element', { title, role: 'textbox', ...patiently });
    await act('type_text', { title, text });
    await act('select_menu_item', { title, path: ['File', 'Save As'] });
    expect(await act('handle_file_dialog', { title, path, ...patiently })).toMatchObject({ effect: 'confirmed' });
    await expect.poll(() => readFileSync(path, 'utf8').trimEnd()).toBe(text);
  });

  test('a button is hit, and a password field is refused', async () => {
    const form = await openForm(scene, 'gtk3');
    expect((await scene.agent.call('get_screen_info')).screens).toMatchObject([{ dpr: 1.5 }]);
    await scene.agent.call('wait_for_element', { hwnd: form.hwnd, name: 'Save', ...patiently });
    await act('click_text', { hwnd: form.hwnd, text: 'Save', role: 'button' });
    await act('click_text', { hwnd: form.hwnd, text: 'Password', role: 'textbox' });
    expect(await scene.agent.refusal('type_text', { text: 'hunter2' })).toMatchObject({ code: 'sensitive_focus' });
    await expect.poll(form.received).toMatchObject({ clicks: ['Save'], password: '' });
  });

  test('the stop key disarms every server', async () => {
    onTestFinished(async () => void (await scene.agent.cli('arm')));
    const agents = [await anotherAgent(scene), await anotherAgent(scene)];
    for (const agent of agents) expect(await agent.call('get_presence_state')).toMatchObject({ armed: true });
    await scene.desktop.user.press('Control_L', 'Alt_L', 'Shift_L', 'Escape');
    for (const agent of agents)
      await expect.poll(() => agent.call('get_presence_state')).toMatchObject({ armed: false });
  });

  test('without the user’s consent, no window is changed', async () => {
    const form = await openForm(scene, 'gtk3');
    onTestFinished(() => scene.desktop.user.answer('share'));
    await scene.desktop.user.answer('cancel');
    const agent = await anotherAgent(scene);
    expect(await agent.refusal('window_control', { hwnd: form.hwnd, action: 'close' })).toMatchObject({
      message: 'The user refused to share the screen',
    });
    expect((await agent.call('list_visible_windows')).windows[0]).toMatchObject({ hwnd: form.hwnd });
  });

  test('a server leaves no script in KWin', async () => {
    const introspect = ['introspect', '--session', '-d', 'org.kde.KWin', '-o', '/Scripting'];
    const scripts = async () => (await scene.desktop.run('gdbus', ...introspect)).match(/node Script\d+/g)?.length;
    const agent = await scene.desktop.connect(exactPictures);
    await agent.call('list_visible_windows');
    const loaded = (await scripts())!;
    await agent.close();
    await until('the script to be unloaded', async () => ((await scripts()) ?? 0) < loaded, 15_000);
  });

  test('doctor says why there are no pictures', async () => {
    const { stdout } = await scene.agent.cli('doctor');
    expect(stdout).toMatch(/ok +KWin script/);
    expect(stdout).toMatch(/FAILED +screen sharing +KWin runs without OpenGL.*\n.*Mesa/);
  });
});
