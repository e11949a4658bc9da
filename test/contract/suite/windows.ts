import { expect, test } from 'vitest';
import { square } from '../../support/probe.js';
import type { Ability, Point, Stage } from '../rig.js';

const middles = [0, 1, 2, 3].map((index) => index * square + square / 2);

function padColours(shot: { colourAt(point: Point): string }, at: (x: number, y: number) => Point) {
  return middles.map((x) => shot.colourAt(at(x, square / 2)));
}

export function screenTests(stage: Stage, lacks: (ability: Ability) => boolean) {
  if (lacks('capture')) {
    return test.for(['screenshot_fullscreen', 'screenshot_active_window'])('%s says why it cannot', async (tool) => {
      expect(await stage.agent.refusal(tool)).toMatchObject({ code: 'unsupported', hint: expect.any(String) });
    });
  }

  test('there is one primary screen, and a capture has its size', async () => {
    const { screens } = await stage.agent.call('get_screen_info');
    expect(screens.filter(({ primary }: { primary: boolean }) => primary)).toHaveLength(1);
    const [{ rect, dpr }] = screens;
    expect(await stage.capture('screenshot_fullscreen', { screen: 0 })).toMatchObject({
      rect,
      width: Math.round(rect.w * dpr),
      height: Math.round(rect.h * dpr),
    });
  });

  test('every kind of capture has true colours in true places', async () => {
    const at = await stage.padOf(stage.probe);
    for (const [tool, args] of [
      ['screenshot_fullscreen', { screen: -1 }],
      ['screenshot_region', { ...at(0, 0), w: 4 * square - 1, h: square - 1 }],
      ['screenshot_active_window', {}],
    ] as const) {
      const colours = async () => padColours(await stage.capture(tool, args), at);
      await expect.poll(colours).toEqual(['ff0000', '00ff00', '0000ff', '123456']);
    }
  });
}

export function windowTests(stage: Stage, lacks: (ability: Ability) => boolean) {
  const control = (action: string, more = {}) => ({ title: stage.probe.title, action, ...more, observe: 'none' });
  const change = (action: string, more = {}) => stage.agent.call('window_control', control(action, more));
  const state = () => stage.windowOf(stage.probe);

  async function isUnsupported(tool: string, args: Record<string, unknown>) {
    expect(await stage.agent.refusal(tool, args)).toMatchObject({ code: 'unsupported', hint: expect.any(String) });
  }

  /** Has the probe change its colour while it is out of view, and looks for the new one. */
  async function capturesCurrentPixels(at: (x: number, y: number) => Point, colour: string) {
    await stage.probe.command(`colour ${colour}`);
    const colours = async () => padColours(await stage.capture('screenshot_window', { title: stage.probe.title }), at);
    await expect.poll(colours).toEqual(['ff0000', '00ff00', '0000ff', colour]);
    expect(await stage.windowOf(stage.other)).toMatchObject({ active: true });
  }

  test('the list is topmost first, and follows activation', async () => {
    for (const target of [stage.other, stage.probe]) {
      await stage.focus(target);
      const { windows } = await stage.agent.call('list_visible_windows');
      expect(windows[0]).toMatchObject({ title: target.title, active: true, minimized: false });
      expect(windows[0].hwnd).toSatisfy(Number.isSafeInteger);
      expect(windows[0].pid).toBeGreaterThan(0);
      expect(windows[0].app).not.toBe('');
      expect(windows.filter(({ active }: { active: boolean }) => active)).toHaveLength(1);
    }
  });

  test('a new title is listed', async () => {
    const { hwnd } = await state();
    await stage.probe.command('title Renamed');
    await expect.poll(() => stage.windowOf({ title: 'Renamed' })).toMatchObject({ hwnd });
    await stage.probe.command(`title ${stage.probe.title}`);
    await expect.poll(state).toMatchObject({ hwnd });
  });

  test('a window moves and resizes to the pixel', async () => {
    if (lacks('place')) return isUnsupported('window_control', control('move', { x: 60, y: 90 }));
    expect(await change('move', { x: 60, y: 90 })).toMatchObject({ effect: 'confirmed' });
    expect(await change('resize', { w: 640, h: 420 })).toMatchObject({ effect: 'confirmed' });
    expect((await state()).rect).toEqual({ x: 60, y: 90, w: 640, h: 420 });
  });

  test('the first click on an inactive window reaches it', async () => {
    if (!lacks('place')) await change('move', { title: stage.other.title, x: 400, y: 300 });
    const at = await stage.padOf(stage.probe);
    await stage.focus(stage.other);
    await stage.agent.call('click', { ...at(12, 14), observe: 'none' });
    await expect.poll(() => stage.probe.received('button')[0]).toMatchObject({ down: true, x: 12, y: 14 });
    await expect.poll(state).toMatchObject({ active: true });
  });

  test('a covered window gives its own current pixels, and focus stays', async () => {
    const at = await stage.padOf(stage.probe);
    if (!lacks('place')) await change('move', { title: stage.other.title, ...at(170, 10) });
    await stage.focus(stage.other);
    if (lacks('covered capture')) return isUnsupported('screenshot_window', { title: stage.probe.title });
    await capturesCurrentPixels(at, '654321');
  });

  test('a minimized window is listed on request, captured, and restored', async () => {
    if (lacks('minimize')) return isUnsupported('window_control', control('minimize'));
    const [at, { hwnd, rect }] = [await stage.padOf(stage.probe), await state()];
    expect(await change('minimize')).toMatchObject({ effect: 'confirmed' });
    await stage.focus(stage.other);
    expect((await stage.agent.call('list_visible_windows')).windows).not.toContainEqual(
      expect.objectContaining({ hwnd }),
    );
    if (lacks('minimized capture')) await isUnsupported('screenshot_window', { hwnd });
    else await capturesCurrentPixels(at, '336699');
    expect(await state()).toMatchObject({ minimized: true });
    await stage.focus(stage.probe);
    await expect.poll(state).toMatchObject({ minimized: false, active: true, rect });
  });

  test('a window maximizes and comes back', async () => {
    if (lacks('maximize')) return isUnsupported('window_control', control('maximize'));
    const { rect } = await state();
    expect(await change('maximize')).toMatchObject({ effect: 'confirmed' });
    await expect.poll(async () => (await state()).rect.w).toBeGreaterThan(1200);
    // A program that answers the first change only after the second may keep the large size.
    if (!lacks('capture')) await stage.agent.call('wait_for_ui_idle', { title: stage.probe.title, quietMs: 500 });
    await stage.probe.command('clear');
    await change('restore');
    await expect.poll(state).toMatchObject({ rect });
  });

  test('a closed window has gone', async () => {
    const doomed = await stage.rig.openProbe({ title: 'Doomed', colour: '000000' });
    await expect.poll(() => stage.windowOf(doomed)).toBeDefined();
    const { hwnd } = await stage.windowOf(doomed);
    expect(await change('close', { title: doomed.title })).toMatchObject({ effect: 'confirmed' });
    await doomed.exited;
    for (const tool of ['screenshot_window', 'activate_window']) {
      expect(await stage.agent.refusal(tool, { hwnd })).toMatchObject({ code: 'not_found' });
    }
  });
}
