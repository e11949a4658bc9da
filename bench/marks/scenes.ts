// Pictures of the survey's programs, each with the buttons and fields that its accessibility tree reports.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { poll } from '../../src/base/wait.js';
import { centerOf, contains, moved, type Rect } from '../../src/desktop/geometry.js';
import type { Window } from '../../src/desktop/windows.js';
import { documents } from '../../survey/documents.js';
import { programs, type Program } from '../../survey/programs.js';
import { startRig, type Rig } from '../../survey/rig.js';
import type { Element } from '../../survey/scene.js';

export interface Scene {
  name: string;
  program: string;
  scale: number;
  file: string;
  targets: Pick<Element, 'role' | 'name' | 'rect' | 'states'>[];
}

export const folder = join(import.meta.dirname, '../../.cache/marks');

/** The constants were chosen on `tuning`. No program is in both. */
export const sets = {
  tuning: 'gimp mousepad thunar gnumeric gnome-text-editor kcalc linguist writer',
  reported: `pcmanfm lxappearance xournal galculator xfce4-terminal geany gnome-calculator featherpad speedcrunch dolphin
    qt6ct chromium firefox calc stylepad`,
};

const targetRoles = /^(button|checkbox|radio|switch|combobox|spinbutton|textbox|tab|menuitem|link)$/;

const darkTheme = {
  env: { GTK_THEME: 'Adwaita:dark', ADW_DEBUG_COLOR_SCHEME: 'prefer-dark' },
  // KDE's programs take their colours from this file.
  files: {
    '.config/kdeglobals': ['Window', 'View', 'Button']
      .map((part) => `[Colors:${part}]\nBackgroundNormal=42,46,50\nForegroundNormal=252,252,252\n`)
      .join(''),
  },
};

/** Each program is seen at both scales and in both themes, as far as its toolkit has them. */
export async function scenesOf(set: keyof typeof sets): Promise<Scene[]> {
  mkdirSync(folder, { recursive: true });
  const scenes: Scene[] = [];
  for (const [index, name] of sets[set].split(/\s+/).entries()) {
    const program = programs.find((each) => each.name === name)!;
    for (const scale of program.toolkit === 'GTK 2' ? [1] : [1, 2]) {
      const record = join(folder, `${name}@${scale}.json`);
      if (!existsSync(record))
        writeFileSync(record, JSON.stringify(await capture(program, scale, (index + scale) % 2 === 0)));
      scenes.push(...JSON.parse(readFileSync(record, 'utf8')));
    }
  }
  return scenes;
}

/** Its main window, and its first dialog. */
async function capture(program: Program, scale: number, dark: boolean): Promise<Scene[]> {
  const env = { GDK_SCALE: `${scale}`, QT_SCALE_FACTOR: `${scale}`, ...(dark && darkTheme.env) };
  const rig = await startRig({ ...documents, ...program.files, ...(dark && darkTheme.files) }, { scale, env });
  const keep = async (view: string, isWanted: (window: Window) => boolean) => {
    const name = `${program.name}-${view}@${scale}`;
    const { hwnd, picture, targets } = await look(rig, isWanted);
    writeFileSync(join(folder, `${name}.png`), picture);
    return { hwnd, scene: { name, program: program.name, scale, file: `${name}.png`, targets } };
  };
  try {
    const [app, ...args] = program.command;
    await rig.park();
    await rig.agent.call('launch_app', { app, args, cwd: rig.home, timeoutMs: 50_000 });
    const main = await keep('window', ({ title }) => program.title.test(title));
    const dialog = program.dialogs.find(({ inWindow }) => !inWindow);
    if (!dialog) return [main.scene];
    await rig.agent.call('select_menu_item', { hwnd: main.hwnd, path: dialog.path, observe: 'none' });
    await rig.park();
    return [main.scene, (await keep('dialog', ({ hwnd }) => hwnd !== main.hwnd)).scene];
  } finally {
    await rig.stop();
  }
}

async function look({ agent }: Rig, isWanted: (window: Window) => boolean) {
  const find = async () => ((await agent.call('list_visible_windows')).windows as Window[]).find(isWanted);
  const { hwnd } = (await poll(find, { timeoutMs: 60_000, intervalMs: 200 }))!;
  await agent.attempt('wait_for_ui_idle', { hwnd, quietMs: 1500 });
  const elements: Element[] = (await agent.call('list_ui_elements', { hwnd, limit: 1000 })).elements;
  const { value: shot, picture } = await agent.attempt('screenshot_window', { hwnd });
  const targets = elements
    .filter(({ role, rect }) => targetRoles.test(role) && contains(shot.rect as Rect, centerOf(rect)))
    .map(({ role, name, states, rect }) => ({ role, name, states, rect: moved(rect, -shot.rect.x, -shot.rect.y) }));
  return { hwnd, picture: picture!, targets };
}
