// The element tools against one form in each toolkit.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { connect, type Agent } from '../support/client.js';
import { startDisplay, type Display } from '../support/display.js';
import { isBrowser, startForm, toolkits, type Form } from '../support/forms.js';
import { inAcceptance } from '../support/repeats.js';

let display: Display;
let agent: Agent;

beforeAll(async () => {
  display = await startDisplay();
  agent = await connect({ env: display.env });
});

afterAll(async () => {
  await agent.close();
  await display.stop();
});

/** `npm test` takes one version of GTK 4 and of Qt. */
const chosen = toolkits.filter((toolkit) => inAcceptance || !['gtk4.8', 'qt5'].includes(toolkit));

describe.each(chosen)('%s', (toolkit) => {
  let form: Form;
  const quietly = { observe: 'none' };
  const idOf = async (name: string) => (await agent.call('wait_for_element', { hwnd: form.hwnd, name })).element.id;
  const set = (name: string, text: string, more = {}) =>
    agent.call('type_into_element', { hwnd: form.hwnd, name, text, ...quietly, ...more });

  beforeAll(async () => {
    form = await startForm(display, toolkit);
    await agent.call('wait_for_element', { hwnd: form.hwnd, name: 'Save', timeoutMs: 50_000 });
  });
  afterAll(() => form.stop());

  test('every kind of field takes its value', async () => {
    await set('Name', 'to be replaced');
    await set('Name', 'Zoë');
    expect(await set('Name', ' 李', { append: true })).toMatchObject({ effect: 'confirmed', value: 'Zoë 李' });
    await set('Notes', 'one\n\ttwo');
    await set('I agree', 'true');
    await set('I agree', 'true');
    await set('Large', 'true');
    expect(await set('Color', 'blue')).toMatchObject({ value: 'Blue' });
    await set('Volume', '70');
    await expect
      .poll(form.received)
      .toMatchObject({ name: 'Zoë 李', notes: 'one\n\ttwo', agree: true, size: 'Large', color: 'Blue', volume: 70 });
  });

  test('a selection is made, read, and typed over', async () => {
    await set('City', 'a🙂 rose is a rose');
    const id = await idOf('City');
    expect(await agent.refusal('select_text', { id, text: 'rose' })).toMatchObject({ code: 'ambiguous' });
    await agent.call('select_text', { id, start: 3, end: 10, ...quietly });
    expect(await agent.call('get_selected_text')).toEqual({ text: 'rose is' });
    await agent.call('select_text', { text: 'rose', index: 1, ...quietly });
    expect(await agent.call('type_text', { text: 'tulip' })).toMatchObject({ effect: 'confirmed' });
    await expect.poll(() => form.received().city).toBe('a🙂 rose is a tulip');
  });

  test('typing stops at the password field', async () => {
    await set('Name', '');
    expect(await agent.refusal('type_text', { text: 'user\tsecret' })).toMatchObject({
      code: 'sensitive_focus',
      delivered: 5,
    });
    await expect.poll(form.received).toMatchObject({ name: 'user', password: '' });
  });

  test('no other route leads into the password field', async () => {
    const [id, save] = [await idOf('Password'), await idOf('Save')];
    await agent.call('clipboard_set', { text: 'secret' });
    const refused = async (tool: string, args: Record<string, unknown>) =>
      expect(await agent.refusal(tool, args), tool).toMatchObject({ code: 'sensitive_focus' });
    await refused('type_into_element', { id, text: 'secret' });
    await refused('select_text', { id });
    await agent.call('click_element_by_id', { id, ...quietly });
    await agent.call('wait_for_element', { id, state: 'focused' });
    await refused('press_key', { key: 'ctrl+v' });
    await refused('click_element_by_id', { id, button: 'middle' });
    await agent.call('click_element_by_id', { id, button: 'right', ...quietly });
    const { x, y } = await agent.call('cursor_position');
    const inMenu = { x: x + 40, y: y + 60 };
    const menuIsOpen = async () => (await agent.call('element_from_point', inMenu)).window.hwnd !== form.hwnd;
    await expect.poll(menuIsOpen).toBe(true);
    await refused('click', inMenu);
    await refused('press_key', { key: 'Enter' });
    expect((await agent.refusal('click_element_by_id', { id: save })).message).toContain('blocked by an open menu');
    if (toolkit === 'gtk3' || isBrowser(toolkit)) await refused('select_menu_item', { path: ['Paste'] });
    else await agent.call('press_key', { key: 'Escape', ...quietly });
    await expect.poll(menuIsOpen).toBe(false);
    await set('City', 'still here');
    await expect.poll(form.received).toMatchObject({ city: 'still here', password: '' });
  });

  test('a disabled control and a stale id click nothing; one below the fold is scrolled to', async () => {
    expect(await agent.refusal('click_element_by_id', { id: await idOf('Locked') })).toMatchObject({
      code: 'not_actionable',
      message: 'button "Locked" is disabled',
    });
    const id = await idOf('Remove me');
    await agent.call('click_element_by_id', { id, ...quietly });
    await agent.call('wait_for_element', { id, state: 'gone' });
    expect(await agent.refusal('click_element_by_id', { id })).toMatchObject({ code: 'stale_element' });
    await agent.call('click_element_by_id', { id: await idOf('Far away'), ...quietly });
    await expect.poll(() => form.received().clicks).toEqual(['Remove me', 'Far away']);
  });

  if (isBrowser(toolkit)) return;

  test('a menu opens a dialog, which blocks its window until it is dismissed', async () => {
    const id = await idOf('Far away');
    await agent.call('select_menu_item', { hwnd: form.hwnd, path: ['file', 'Export…'], ...quietly });
    await agent.call('wait_for_element', { hwnd: form.hwnd, name: 'OK', role: 'button' });
    expect((await agent.refusal('click_element_by_id', { id })).message).toContain('blocked by the dialog "Export"');
    expect(await agent.call('dismiss_dialog', { hwnd: form.hwnd })).toMatchObject({
      button: 'OK',
      text: 'Export finished.',
      changes: { closed: [{ title: 'Export' }] },
    });
    await expect.poll(() => form.received().clicks.at(-1)).toBe('OK');
    expect(form.received().clicks.filter((label) => label === 'Far away')).toHaveLength(1);
  });
});
