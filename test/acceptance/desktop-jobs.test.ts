// Whole jobs in programs that were not written for glasshand, by names alone, and judged by the files that they leave.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { expect } from 'vitest';
import { job } from '../support/job.js';

job('GIMP: one curved stroke, exported', async ({ call, display, home }) => {
  await display.run('convert', '-size', '400x300', 'xc:white', `PNG24:${home('blank.png')}`);
  await call('launch_app', { app: 'gimp', args: [home('blank.png')], timeoutMs: 50_000 });
  const title = 'blank';
  await call('wait_for_element', { title, name: 'Tools', role: 'menuitem', timeoutMs: 50_000 });
  await call('select_menu_item', { title, path: ['Tools', 'Paint Tools', 'Pencil'] });

  // The picture is centred in the area between the two longest scroll bars.
  const bars = (await call('list_ui_elements', { title, role: 'scrollbar' })).elements.map(({ rect }) => rect);
  const [across, down] = ['w', 'h'].map((side) => bars.toSorted((a, b) => b[side] - a[side])[0]);
  const rect = { x: across.x, y: down.y, w: across.w, h: down.h };
  const arc = Array.from({ length: 25 }, (_, step) => ({
    x: rect.x + rect.w / 2 - 120 * Math.cos((step * Math.PI) / 24),
    y: rect.y + rect.h / 2 + 50 - 120 * Math.sin((step * Math.PI) / 24),
  }));
  await call('drag', { ...arc[0], via: arc.slice(1, -1), toX: arc.at(-1).x, toY: arc.at(-1).y, durationMs: 1000 });

  await call('select_menu_item', { title, path: ['File', 'Export As'] });
  await call('handle_file_dialog', { title: 'Export Image', path: home('arc.png') });
  await call('wait_for_element', { title: 'Export Image as PNG', name: 'Export', role: 'button', timeoutMs: 30_000 });
  await call('click_text', { title: 'Export Image as PNG', text: 'Export', role: 'button' });

  const shades = ['80,200', '115,115', '200,80', '285,115', '320,200', '200,200'].map(
    (at) => `%[fx:round(p{${at}}.r)]`,
  );
  const shadesInFile = () =>
    display.run('convert', home('arc.png'), '-format', shades.join(''), 'info:').catch(() => '');
  // Black along the arc, and white on the straight line between its ends.
  await expect.poll(shadesInFile).toBe('000001');
});

for (const app of ['thunar', 'dolphin']) {
  job(`${app}: three files are selected, and dragged to a folder`, async ({ call, home }) => {
    mkdirSync(home('papers/Archive'), { recursive: true });
    for (const name of ['alpha', 'beta', 'gamma', 'delta']) writeFileSync(home(`papers/${name}.txt`), name);
    await call('launch_app', { app, args: [home('papers')], timeoutMs: 50_000 });
    await call('wait_for_text', { title: 'papers', text: 'gamma.txt', timeoutMs: 50_000 });
    for (const name of ['alpha', 'beta', 'gamma'])
      await call('click_text', { text: `${name}.txt`, modifiers: ['ctrl'] });
    await call('drag', { text: 'beta.txt', toText: 'Archive' });
    if (app === 'dolphin') await call('select_menu_item', { path: ['Move Here'] });
    await expect.poll(() => readdirSync(home('papers/Archive'))).toEqual(['alpha.txt', 'beta.txt', 'gamma.txt']);
    await expect.poll(() => readdirSync(home('papers'))).toEqual(['Archive', 'delta.txt']);
  });
}

job("VLC: a setting deep in its preferences' tree is changed and saved", async ({ call, home }) => {
  // VLC refuses to run as root, which is all that its launcher calls geteuid for.
  const launcher = readFileSync('/usr/bin/vlc', 'latin1').replace('geteuid', 'getppid');
  writeFileSync(home('vlc'), launcher, { encoding: 'latin1', mode: 0o755 });
  await call('launch_app', { app: home('vlc'), args: ['--no-qt-privacy-ask'], timeoutMs: 50_000 });
  await call('select_menu_item', { title: 'VLC', path: ['Tools', 'Preferences'] });
  await call('type_into_element', { title: 'Preferences', name: 'All', role: 'radio', text: 'true' });
  const { element } = await call('wait_for_element', { name: 'Subtitles / OSD', exact: true });
  expect(element.states).toEqual(expect.arrayContaining(['collapsed', 'offscreen']));
  await call('click_element_by_id', { id: element.id, count: 2 });
  await call('click_text', { text: 'Text renderer' });
  await call('type_into_element', { name: 'Font size in pixels', text: '37' });
  await call('type_into_element', { name: 'Force bold', text: 'true' });
  await call('click_text', { text: 'Save' });

  const file = home('.config/vlc/vlcrc');
  const saved = () => existsSync(file) && readFileSync(file, 'utf8').match(/^freetype-(fontsize|bold)=.*/gm);
  await expect.poll(saved).toEqual(['freetype-fontsize=37', 'freetype-bold=1']);
});

for (const [app, source] of [
  ['xterm', 'ocr'],
  ['xfce4-terminal', 'elements'],
]) {
  job(`${app}: a command is awaited and read`, async ({ call, home }) => {
    await call('launch_app', { app, args: ['-e', 'sh'], cwd: home(''), timeoutMs: 50_000 });
    await call('type_text', { text: 'sleep 2; echo "total $((6 * 7)) crates" | tee count.txt\n' });
    expect(await call('wait_for_text', { text: 'total 42', timeoutMs: 30_000 })).toMatchObject({ source });
    await expect.poll(() => readFileSync(home('count.txt'), 'utf8')).toBe('total 42 crates\n');
    expect((await call('read_window_text')).text).toMatch(/^total 42 crates$/m);
  });
}
