// What every pointing tool takes and reports, and what an action tells of the menu or dialog that it opened.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { connect, type Agent } from '../support/client.js';
import { startDisplay, type Display } from '../support/display.js';
import { runFixture } from '../support/scripts.js';

let display: Display;
let agent: Agent;
let events: string[];

beforeAll(async () => {
  display = await startDisplay();
  agent = await connect({ env: display.env });
  events = runFixture(display, 'pointing.py').printed;
  await agent.call('wait_for_text', { title: 'Pointing', text: 'Source', timeoutMs: 50_000 });
});

beforeEach(() => void (events.length = 0));

afterAll(async () => {
  await agent.close();
  await display.stop();
});

const element = async (name: string) => (await agent.call('wait_for_element', { name, exact: true })).element;
const heard = (event: string) => events.map((line) => JSON.parse(line)).filter((each) => each.event === event);

test('every way to click takes modifiers, and tells what it pressed', async () => {
  const { id } = await element('Press me');
  const { marks } = await agent.call('screenshot_with_marks');
  const { mark } = marks.find(({ name }) => name === 'Press me');
  for (const [tool, args, target] of [
    ['click_element_by_id', { id }, { id }],
    ['click_text', { text: 'Press me' }, { id, role: 'button' }],
    ['click_mark', { mark }, { id }],
    ['click_ocr_text', { text: 'Press me' }, { text: 'Press me' }],
  ]) {
    events.length = 0;
    expect(await agent.call(tool, { ...args, modifiers: ['ctrl'] })).toMatchObject({ target });
    await expect.poll(() => heard('release')).toMatchObject([{ control: true }]);
  }
  const log = readFileSync(join(agent.home, 'audit.jsonl'), 'utf8').trim().split('\n').map(JSON.parse);
  expect(log.slice(-4)).toMatchObject([
    { target: 'button "Press me"' },
    { args: { text: 'Press me' }, target: 'button "Press me"' },
    { target: 'button "Press me"' },
    { target: 'text "Press me"' },
  ]);
});

test('holdMs keeps a button and a key down', async () => {
  const { rect } = await element('Press me');
  await agent.call('click', { x: rect.x + 9, y: rect.y + 9, holdMs: 200 });
  await agent.call('press_key', { key: 'F6', holdMs: 200 });
  await expect.poll(() => heard('key up')).toHaveLength(1);
  expect(heard('release')[0].time - heard('press')[0].time).toBeGreaterThanOrEqual(199);
  expect(heard('key up')[0].time - heard('key down')[0].time).toBeGreaterThanOrEqual(199);
});

test('a drag goes from one element to another', async () => {
  const [source, bin] = [await element('Source'), await element('Bin')];
  expect(await agent.call('drag', { id: source.id, toId: bin.id })).toMatchObject({ target: { id: source.id } });
  await expect.poll(() => heard('drop')).toMatchObject([{ text: 'cargo' }]);
  for (const args of [{ id: source.id, x: 1, y: 1, toId: bin.id }, { id: source.id, toX: 5 }, { toId: bin.id }])
    expect(await agent.refusal('drag', args)).toMatchObject({ code: 'invalid_argument' });
});

test('a drag passes through every point of via in one stroke, and only if all are on a screen', async () => {
  const { x, y } = (await element('Sketch')).rect;
  const via = [
    [90, 10],
    [90, 90],
    [11, 87],
  ].map(([across, down]) => ({ x: x + across, y: y + down }));
  const stroke = { x: x + 10, y: y + 10, toX: x + 50, toY: y + 50 };
  expect(await agent.refusal('drag', { ...stroke, via: [{ x: -500, y: 5 }] })).toMatchObject({
    code: 'invalid_argument',
  });
  await agent.call('drag', { ...stroke, via });
  await expect.poll(() => heard('stroke')).toHaveLength(1);
  expect(heard('stroke')[0].points).toEqual(
    expect.arrayContaining([
      [90, 10],
      [90, 90],
      [11, 87],
      [50, 50],
    ]),
  );
});

test('a drag, a hover and the wheel take a text too', async () => {
  await agent.call('drag', { text: 'Source', toText: 'Bin' });
  await expect.poll(() => heard('drop')).toMatchObject([{ text: 'cargo' }]);
  for (const [tool, name, more] of [
    ['mouse_move', 'Source', {}],
    ['scroll', 'Bin', { direction: 'down' }],
  ]) {
    await agent.call(tool, { text: name, ...more });
    expect((await agent.call('diagnose_coordinates')).element).toMatchObject({ name });
  }
  expect(await agent.refusal('mouse_move')).toMatchObject({ code: 'invalid_argument' });
});

test('an item whose middle is blank is clicked where it is drawn', async () => {
  await agent.call('click_text', { text: 'Tile' });
  await expect.poll(() => heard('item')).toHaveLength(1);
});

test('a name is not met by a longer number', async () => {
  expect(await agent.refusal('wait_for_element', { name: 'Invoice 3', timeoutMs: 0 })).toMatchObject({
    code: 'timeout',
  });
  expect(await agent.refusal('click_text', { text: '50', role: 'button' })).toMatchObject({ code: 'not_found' });
  expect(await agent.call('wait_for_text', { text: 'invoice 3.50' })).toMatchObject({ source: 'elements' });
  expect(await agent.refusal('wait_for_text', { text: 'Bin', state: 'gone', timeoutMs: 0 })).toMatchObject({
    code: 'timeout',
  });
});

test('a menu that opens is reported with its items', async () => {
  const { changes } = await agent.call('click_text', { text: 'Document' });
  expect(changes.added).toMatchObject([{ role: 'menuitem', name: 'Print' }, { name: 'Export...' }]);
  await agent.call('press_key', { key: 'Escape' });
});

test('a large dialog that opens is reported with what is chosen in it, and as cut', async () => {
  const { changes, target } = await agent.call('select_menu_item', { path: ['Document', 'Export'] });
  expect(target).toMatchObject({ role: 'menuitem', name: 'Export...' });
  expect(changes).toMatchObject({ truncated: true, note: expect.stringContaining('list_ui_elements') });
  expect(changes.added.filter(({ states }) => states.includes('checked'))).toMatchObject([{ name: 'Selection' }]);
  await agent.call('click_text', { text: 'Cancel' });
});
