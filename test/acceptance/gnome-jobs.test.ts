import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { endGroup } from '../support/display.js';
import { installFlatpak } from '../support/flatpak.js';
import { startGnome, type Gnome } from '../support/gnome.js';
import { anotherAgent, exactPictures, openForm, pressesSave, type Scene } from '../support/wayland-cases.js';

const fixture = (name: string) => join(import.meta.dirname, '../fixtures', name);
const patiently = { timeoutMs: 50_000 };

describe.for([
  ['GNOME 48 at scale 1.5', { suite: 'trixie', size: '1920x1200', scale: 1.5 }],
  ['the newest GNOME at scale 2', { suite: 'sid', size: '2560x1600', scale: 2 }],
] as const)('%s', { timeout: 180_000 }, ([, options]) => {
  const scene = {} as Scene<Gnome>;
  let inFlatpak: Awaited<ReturnType<typeof installFlatpak>>;
  const act = (tool: string, args: object) => scene.agent.call(tool, { ...args, observe: 'none' });

  beforeAll(async () => {
    scene.desktop = await startGnome(options);
    scene.agent = await scene.desktop.connect(exactPictures, { GLASSHAND_HOME: join(scene.desktop.folder, 'state') });
    inFlatpak = await installFlatpak(scene.desktop);
    await act('mouse_move', { x: 1, y: 400 });
  });
  afterAll(async () => {
    await scene.agent?.close();
    await scene.desktop?.stop();
  });

  function start(command: string, args: string[], env = {}) {
    const child = scene.desktop.start(command, args, { stdio: ['ignore', 'pipe', 'ignore'], env });
    onTestFinished(() => endGroup(child));
    const lines: unknown[] = [];
    createInterface(child.stdout!).on('line', (line) => lines.push(JSON.parse(line)));
    return () => lines.at(-1);
  }

  test.for(['installed', 'as a Flatpak'])('Text Editor, %s, saves Chinese through its menu', async (how) => {
    const [title, text] = ['Text Editor', '你好，世界！Plain <keys> 😀'];
    const path = join(scene.desktop.folder, '文 档', `问候 ${how}.txt`);
    mkdirSync(join(path, '..'), { recursive: true });
    if (how === 'installed') start('gnome-text-editor', ['--standalone']);
    else start('flatpak', inFlatpak('gnome-text-editor', '--standalone'));
    await act('type_into_element', { title, role: 'textbox', text, ...patiently });
    await act('select_menu_item', { title, path: ['Main Menu', 'Save As'] });
    expect(await act('handle_file_dialog', { title, path, ...patiently })).toMatchObject({ effect: 'confirmed' });
    await expect.poll(() => readFileSync(path, 'utf8')).toBe(`${text}\n`);
  });

  test('a Flatpak’s password field is refused, by name and once it has the focus', async () => {
    const received = start('flatpak', inFlatpak('python3', fixture('forms/gtk.py'), '4', 'Boxed', '0'));
    const field = (name: string) => ({ title: 'Boxed', name, role: 'textbox', ...patiently });
    await act('type_into_element', { ...field('Name'), text: 'Ann' });
    const refused = { code: 'sensitive_focus' };
    expect(await scene.agent.refusal('type_into_element', { ...field('Password'), text: 'x' })).toMatchObject(refused);
    await act('click_text', { title: 'Boxed', text: 'Password', role: 'textbox' });
    expect(await scene.agent.refusal('type_text', { text: 'hunter2' })).toMatchObject(refused);
    await expect.poll(received).toMatchObject({ name: 'Ann', password: '' });
  });

  describe('the Nautilus chooser', () => {
    const at = (name: string) => join(scene.desktop.folder, 'files', name);
    const ask = (method: string) =>
      start('python3', [fixture('chooser.py'), method, at('inner')], { GDK_DEBUG: 'portals' });
    const request = (args: object) => ({ title: 'Asker', ...args, ...patiently });
    beforeAll(() => ['a.txt', 'a.txt.bak', 'inner/b.txt'].forEach((name) => scene.desktop.write(`files/${name}`, '')));

    test('opens the very file, among names that start alike', async () => {
      const chosen = ask('open_multiple');
      await act('handle_file_dialog', request({ path: at('a.txt') }));
      await expect.poll(chosen).toEqual([at('a.txt')]);
    });

    test('chooses a folder, and not the one that it came up from', async () => {
      const chosen = ask('select_folder');
      await act('handle_file_dialog', request({ path: at('') }));
      await expect.poll(chosen).toEqual([at('')]);
    });

    test('replaces a file only when told to', async () => {
      const [chosen, path] = [ask('save'), at('a.txt')];
      expect(await scene.agent.refusal('handle_file_dialog', request({ path }))).toMatchObject({
        code: 'unsafe_dialog',
      });
      await act('handle_file_dialog', request({ path, overwrite: true }));
      await expect.poll(chosen).toEqual([path]);
    });

    test('is cancelled', async () => {
      const chosen = ask('open');
      await act('handle_file_dialog', request({ action: 'cancel' }));
      await expect.poll(chosen).toEqual([]);
    });
  });

  test.for(['wayland', 'x11'])('an element of a program on %s is where it is painted', async (backend) => {
    const { env } = scene.desktop;
    env.GDK_BACKEND = backend;
    onTestFinished(() => void (env.GDK_BACKEND = 'wayland'));
    await pressesSave(scene, await openForm(scene, 'gtk3'));
  });

  test('consent is remembered under glasshand’s own name', async () => {
    const { user, folder } = scene.desktop;
    const asked = await user.timesAsked();
    const next = await anotherAgent(scene, exactPictures, { GLASSHAND_HOME: join(folder, 'state') });
    await next.call('screenshot_region', { x: 0, y: 0, w: 9, h: 9 });
    expect((await next.cli('doctor')).stdout).toContain('It remembers your consent to glasshand');
    expect(await user.timesAsked()).toBe(asked);
  });

  test('doctor says that extensions are switched off', async () => {
    await scene.desktop.enableExtension(false);
    expect((await scene.agent.cli('doctor')).stdout).toMatch(/switched off[^]*disable-user-extensions false/);
  });
});
