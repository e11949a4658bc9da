// What has to hold on sway and on GNOME alike, beyond the suite that all back ends share.
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { automation, type Agent } from './client.js';
import { startForm, type Toolkit } from './forms.js';
import type { Gnome } from './gnome.js';
import { greeting, mousepadJob } from './jobs.js';
import type { Kde } from './kde.js';
import { pixelsOf } from './pictures.js';
import { openProbe } from './probe.js';
import { inAcceptance } from './repeats.js';
import type { Sway } from './sway.js';

export const exactPictures = [...automation, '--image-size', 'full', '--image-format', 'png'];

/** Filled in before the first test runs. */
export interface Scene<Desktop extends Sway | Gnome | Kde = Sway | Gnome | Kde> {
  desktop: Desktop;
  agent: Agent;
}

/** Another server, for the length of one test. */
export async function anotherAgent({ desktop }: Scene, flags = exactPictures, env: Record<string, string> = {}) {
  const agent = await desktop.connect(flags, env);
  onTestFinished(() => agent.close());
  return agent;
}

export async function windowTitled(agent: Agent, title: string) {
  const { windows } = await agent.call('list_visible_windows');
  return windows.find((window: { title: string }) => window.title === title);
}

/** A probe with the focus, for the length of one test. `pad` is a point of its red square. */
export async function focusedProbe({ desktop, agent }: Scene, title = 'probe') {
  const probe = await openProbe(desktop, { title });
  onTestFinished(() => probe.close());
  await expect.poll(() => windowTitled(agent, title)).toBeDefined();
  const { window } = await agent.call('activate_window', { title, observe: 'none' });
  await expect.poll(() => probe.received('focus').at(-1)).toMatchObject({ focused: true });
  // Headless sway draws the cursor into its pictures.
  await agent.call('mouse_move', { x: 1, y: 400, observe: 'none' });
  return { ...probe, window, pad: { x: window.rect.x + 40, y: window.rect.y + 100 } };
}

export async function openForm({ desktop, agent }: Scene, toolkit: Toolkit) {
  const form = await startForm(desktop as never, toolkit, {
    hwndOf: async (title) => (await windowTitled(agent, title))?.hwnd,
  });
  onTestFinished(form.stop);
  await agent.call('activate_window', { hwnd: form.hwnd, observe: 'none' });
  return form;
}

export async function colourAt(agent: Agent, { x, y }: { x: number; y: number }) {
  const { picture, text } = await agent.attempt('screenshot_region', { x, y, w: 1, h: 1 });
  if (!picture) throw new Error(text);
  return (await pixelsOf(picture)).at(0, 0);
}

/** The form's Save button is where its element says, and a click by its id presses it. */
export async function pressesSave({ agent }: Scene, form: Awaited<ReturnType<typeof openForm>>) {
  const find = async () =>
    (await agent.call('wait_for_element', { hwnd: form.hwnd, name: 'Save', timeoutMs: 45_000 })).element;
  const colours = async () => {
    const { x, y, w, h } = (await find()).rect;
    return [await colourAt(agent, { x: x + 6, y: y + 6 }), await colourAt(agent, { x: x + w - 7, y: y + h - 7 })];
  };
  await expect.poll(colours, { timeout: 45_000 }).toEqual(['ff00ff', 'ff00ff']);
  await agent.call('click_element_by_id', { id: (await find()).id, observe: 'none' });
  await expect.poll(() => form.received().clicks).toEqual(['Save']);
}

export async function doesMousepadJob({ desktop, agent }: Scene, name: string) {
  expect((await mousepadJob(agent.call, join(desktop.folder, name))).trimEnd()).toBe(greeting);
}

export function commonCases(scene: Scene) {
  test.for(inAcceptance ? (['gtk3', 'gtk4', 'gtk4.8', 'qt5'] as const) : (['gtk4', 'qt5'] as const))(
    'the button, drop-down, menu and dialog of %s are hit',
    async (toolkit) => {
      const act = (tool: string, args: object) => scene.agent.call(tool, { hwnd: form.hwnd, ...args, observe: 'none' });
      const form = await openForm(scene, toolkit);
      await pressesSave(scene, form);
      await act('type_into_element', { name: 'Color', role: 'combobox', text: 'Blue' });
      await act('select_menu_item', { path: ['File', 'Export'] });
      await scene.agent.call('wait_for_element', { hwnd: form.hwnd, name: 'OK', timeoutMs: 45_000 });
      await act('dismiss_dialog', {});
      await expect.poll(form.received).toMatchObject({ color: 'Blue', clicks: ['Save', 'OK'] });
    },
  );

  test('the Mousepad job saves its Chinese and emoji exactly', () => doesMousepadJob(scene, 'greeting.txt'));

  test('long text arrives whole', async () => {
    const probe = await focusedProbe(scene);
    const text = Array.from({ length: 1000 }, (_, index) => `${index} ${String.fromCodePoint(0x4e00 + index)}🙂`).join(
      ' ',
    );
    await scene.agent.call('type_text', { text, title: probe.title, observe: 'none' });
    await expect.poll(probe.text).toBe(text);
  });

  /** Resolves once the button and Shift are down, with how the drag will have ended. */
  async function startEndlessDrag(agent: Agent, probe: Awaited<ReturnType<typeof focusedProbe>>) {
    // Consent is given first, so that it cannot take the focus from the probe.
    await agent.call('screenshot_region', { ...probe.pad, w: 1, h: 1 });
    await agent.call('activate_window', { title: probe.title, observe: 'none' });
    const drag = { ...probe.pad, toX: probe.pad.x + 300, toY: probe.pad.y, modifiers: ['shift'], durationMs: 30_000 };
    const ended = agent.refusal('drag', { ...drag, observe: 'none' }).catch(() => 'killed');
    await expect.poll(probe.held).toEqual(['shift', 'left']);
    return { ended };
  }

  test('after kill -9 nothing stays down, and the clipboard is still there', async () => {
    const [probe, doomed] = [await focusedProbe(scene), await anotherAgent(scene)];
    await doomed.call('clipboard_set', { text: 'outlives 剪贴板' });
    const { ended } = await startEndlessDrag(doomed, probe);
    process.kill(doomed.pid, 'SIGKILL');
    await ended;
    await expect.poll(probe.held).toEqual([]);
    await scene.agent.call('press_key', { key: 'ctrl+v', title: probe.title, observe: 'none' });
    await expect.poll(probe.text).toBe('outlives 剪贴板');
  });

  test('disarm halts a running action', async () => {
    const [probe, agent] = [await focusedProbe(scene), await anotherAgent(scene)];
    const { ended } = await startEndlessDrag(agent, probe);
    await agent.cli('disarm');
    expect(await ended).toMatchObject({ code: 'not_armed' });
    await expect.poll(probe.held).toEqual([]);
  });

  test('a pin shows its picture without taking focus, follows a drag, and closes on a double click', async () => {
    const { agent } = scene;
    const probe = await focusedProbe(scene);
    await expect.poll(() => colourAt(agent, probe.pad)).toBe('ff0000');
    const { id } = await agent.call('screenshot_region', { ...probe.pad, w: 40, h: 40 });
    expect(await agent.call('pin_shot', { id, x: 20, y: 60, scale: 2 })).toMatchObject({
      rect: { x: 20, y: 60, w: 80, h: 80 },
    });
    await expect.poll(() => colourAt(agent, { x: 97, y: 137 })).toBe('ff0000');
    await agent.call('drag', { x: 60, y: 100, toX: 160, toY: 300, observe: 'none' });
    await expect.poll(() => colourAt(agent, { x: 197, y: 337 })).toBe('ff0000');
    await expect.poll(() => colourAt(agent, { x: 117, y: 257 })).not.toBe('ff0000');
    await expect.poll(() => colourAt(agent, { x: 122, y: 262 })).toBe('ff0000');
    expect(await windowTitled(agent, probe.title)).toMatchObject({ active: true });
    await expect
      .poll(() => agent.call('diagnose_coordinates', { x: 160, y: 300 }))
      .toMatchObject({
        window: { title: 'glasshand pin' },
      });
    await agent.call('click', { x: 160, y: 300, count: 2, observe: 'none' });
    await expect.poll(() => colourAt(agent, { x: 122, y: 262 })).not.toBe('ff0000');
    expect(await agent.refusal('pin_shot', { id, unpin: true })).toMatchObject({ code: 'not_found' });
  });

  test('the stop key disarms, and its limits are told', async () => {
    const { agent, desktop } = scene;
    onTestFinished(async () => void (await agent.cli('arm')));
    const { armed, limits } = await agent.call('get_presence_state');
    expect(armed).toBe(true);
    expect(limits.join()).toMatch(/The stop key is a/);
    await desktop.user.press('Control_L', 'Alt_L', 'Shift_L', 'Escape');
    await expect.poll(() => agent.call('get_presence_state')).toMatchObject({ armed: false, blockedBy: 'not_armed' });
    const { stdout } = await agent.cli('doctor');
    for (const limit of limits) expect(stdout).toContain(limit);
  });
}
