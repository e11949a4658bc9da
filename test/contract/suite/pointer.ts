import { expect, test } from 'vitest';
import type { Ability, Stage } from '../rig.js';

export function pointerTests(stage: Stage, lacks: (ability: Ability) => boolean) {
  const act = (tool: string, args: object) => stage.agent.call(tool, { ...args, observe: 'none' });

  test('a move arrives at its pixel', async () => {
    const at = await stage.padOf(stage.probe);
    await act('mouse_move', at(31, 47));
    await expect.poll(() => stage.probe.received('motion').at(-1)).toMatchObject({ x: 31, y: 47 });
    expect(await stage.agent.call('cursor_position')).toMatchObject(at(31, 47));
  });

  test.for(['left', 'right', 'middle'])('a %s click arrives at its pixel', async (button) => {
    const at = await stage.padOf(stage.probe);
    await act('click', { ...at(201, 33), button });
    const press = { button, x: 201, y: 33, modifiers: [] };
    await expect
      .poll(() => stage.probe.received('button'))
      .toMatchObject([
        { ...press, down: true },
        { ...press, down: false },
      ]);
  });

  test('a double click counts as one', async () => {
    const at = await stage.padOf(stage.probe);
    await act('click', { ...at(400, 100), count: 2 });
    await expect.poll(() => stage.probe.received('multiclick')).toMatchObject([{ count: 2 }]);
  });

  test('modifiers are held for the click alone', async () => {
    const at = await stage.padOf(stage.probe);
    await act('click', { ...at(20, 20), modifiers: ['ctrl', 'shift'] });
    await act('click', at(90, 20));
    await expect
      .poll(() => stage.probe.received('button').flatMap((event) => (event.down ? [event.modifiers] : [])))
      .toEqual([['Control', 'Shift'], []]);
  });

  test('a point of a shot hits that spot', async () => {
    const at = await stage.padOf(stage.probe);
    if (lacks('capture')) {
      const refusal = await stage.agent.refusal('screenshot_region', { ...at(100, 20), w: 200, h: 100 });
      return expect(refusal).toMatchObject({ code: 'unsupported' });
    }
    const { id, scale } = await stage.capture('screenshot_region', { ...at(100, 20), w: 200, h: 100 });
    await act('click', { shot: id, x: 60 * scale, y: 40 * scale });
    await expect.poll(() => stage.probe.received('button')[0]).toMatchObject({ x: 160, y: 60 });
  });

  test.for(['up', 'down', 'left', 'right'])('the wheel turns %s by the notch', async (direction) => {
    const at = await stage.padOf(stage.probe);
    await act('scroll', { ...at(50, 50), direction, amount: 3 });
    await expect
      .poll(() => stage.probe.received('scroll').map((event) => event.direction))
      .toEqual([direction, direction, direction]);
  });

  test('a drag passes through the points between', async () => {
    const at = await stage.padOf(stage.probe);
    const to = at(500, 120);
    await act('drag', { ...at(40, 30), toX: to.x, toY: to.y });
    await expect
      .poll(() => stage.probe.received('button'))
      .toMatchObject([
        { down: true, x: 40, y: 30 },
        { down: false, x: 500, y: 120 },
      ]);
    expect(stage.probe.received('motion').filter(({ x }) => x > 40 && x < 500).length).toBeGreaterThan(1);
  });

  test('a point on no screen is refused', async () => {
    expect(await stage.agent.refusal('click', { x: 30_000, y: 30_000 })).toMatchObject({ code: 'invalid_argument' });
    expect(await stage.agent.refusal('click', { x: -99_999, y: 99_999 })).toMatchObject({ code: 'invalid_argument' });
    expect(stage.probe.received('button')).toEqual([]);
  });
}
