// A program whose rects and hit test are both wrong. Only what is on the screen can tell.
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { connect, type Agent } from '../support/client.js';
import { startDisplay, type Display } from '../support/display.js';
import { runFixture } from '../support/scripts.js';

let display: Display;
let agent: Agent;
let pressed: string[];

beforeAll(async () => {
  display = await startDisplay();
  agent = await connect({ env: display.env });
  pressed = runFixture(display, 'misplaced.py').printed;
  await agent.call('wait_for_element', { title: 'Misplaced', name: 'Share', timeoutMs: 50_000 });
});

beforeEach(() => void (pressed.length = 0));

afterAll(async () => {
  await agent.close();
  await display.stop();
});

const corrected = { warnings: [expect.stringContaining('reports a wrong place')] };

test('a button that is reported on top of another is pressed where its label is drawn', async () => {
  const rectOf = async (name: string) => (await agent.call('wait_for_element', { name })).element.rect;
  expect(await rectOf('Save as')).toEqual(await rectOf('Discard changes'));
  expect(await agent.call('click_text', { text: 'Save as' })).toMatchObject(corrected);
  await expect.poll(() => pressed).toEqual(['Save as']);
});

test('so is a menu item that does not light up under the pointer', async () => {
  expect(await agent.call('select_menu_item', { path: ['Reports', 'Monthly'] })).toMatchObject(corrected);
  await expect.poll(() => pressed).toEqual(['Monthly']);
});

test('an item that lights up, and an icon among labels that are in place, are pressed as reported', async () => {
  expect(await agent.call('select_menu_item', { path: ['Reports', 'Yearly'] })).not.toHaveProperty('warnings');
  expect(await agent.call('click_text', { text: 'Add' })).not.toHaveProperty('warnings');
  await expect.poll(() => pressed).toEqual(['Yearly', 'Add']);
});

test('an icon among labels that are out of place is refused', async () => {
  expect(await agent.refusal('click_text', { text: 'Settings' })).toMatchObject({
    code: 'not_actionable',
    message: expect.stringContaining('could not be confirmed'),
  });
  await agent.call('click_text', { text: 'Print' });
  await expect.poll(() => pressed).toEqual(['Print']);
});
