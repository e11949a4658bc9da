// Whole jobs on Windows, through MCP.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { windowsPath } from '../../scripts/wine/rig.mjs';
import type { Agent } from '../support/client.js';
import { acceptanceTest } from '../support/repeats.js';
import { fieldsOf, fixture, startWindows, underWine, type WindowsDesktop } from '../support/windows.js';

let desktop: WindowsDesktop;
let agent: Agent;

beforeAll(async () => {
  desktop = await startWindows();
  agent = await desktop.connect();
});
afterAll(async () => {
  await agent?.close();
  await desktop?.stop();
});

const titles = async (tool = 'list_visible_windows') =>
  (await agent.call(tool)).windows.map(({ title }: { title: string }) => title);

describe('Notepad', () => {
  const text = 'Hello 你好 café 🙂';
  let hwnd: number;

  test('is launched by name, typed into, and saves through its file dialog', async () => {
    const file = desktop.file('grüße 你好.txt');
    ({ hwnd } = (await agent.call('launch_app', { app: 'notepad', timeoutMs: 40_000 })).window);
    // Windows 11's Notepad brings back the user's last tabs, and Ctrl+S would save into one of their files.
    await agent.call('press_key', { key: 'ctrl+n', hwnd });
    await expect.poll(titles).toContain('Untitled - Notepad');
    await agent.call('type_text', { text, hwnd });
    await agent.call('press_key', { key: 'ctrl+s', hwnd });
    // Wine's Notepad would save in the system's code page.
    await agent.call('type_into_element', {
      hwnd,
      role: 'combobox',
      name: 'Encoding',
      timeoutMs: 40_000,
      text: underWine ? 'Unicode (UTF-8)' : 'UTF-8',
    });
    await agent.call('handle_file_dialog', { path: file.there });
    await expect.poll(() => existsSync(file.here) && readFileSync(file.here, 'utf8').replace(/^\ufeff/, '')).toBe(text);
  });

  acceptanceTest('is captured, annotated, read by OCR and found in the history', { timeout: 240_000 }, async () => {
    await agent.call('type_text', { text: '\nQuarterly invoice', hwnd });
    const find = async () => (await agent.call('find_ocr_text', { text: 'Quarterly', hwnd })).matches;
    await expect.poll(find, { timeout: 60_000 }).toHaveLength(1);
    const shot = await agent.call('screenshot_window', { hwnd });
    const annotations = [
      { type: 'rect', x: 5, y: 5, w: 200, h: 80 },
      { type: 'text', x: 20, y: 150, text: 'Checked twice', fontPx: 28, color: '#000000' },
    ];
    const annotated = await agent.call('annotate_image', { id: shot.id, annotations });
    expect(annotated).toMatchObject({ sourceId: shot.id, kind: 'annotated' });
    expect((await agent.call('get_shot_ocr_text', { id: annotated.id })).text).toMatch(/Checked ?twice/);
    expect((await agent.call('search_shots', { keyword: 'invoice' })).shots).toContainEqual(
      expect.objectContaining({ id: annotated.id }),
    );
  });

  test('has a menu item selected: by OCR under Wine, whose menus expose nothing', { timeout: 240_000 }, async () => {
    const { note } = await agent.call('list_ui_elements', { hwnd });
    if (underWine) expect(note).toContain('exposes no elements');
    await agent.call('select_menu_item', { hwnd, path: ['Edit', 'Select all'] });
    await expect.poll(async () => (await agent.call('get_selected_text', { hwnd })).text).toMatch(/^Hello/);
  });

  test('asks before it closes, and that is not dismissed', async () => {
    await agent.call('type_text', { text: 'Not saved', hwnd });
    await agent.attempt('window_control', { hwnd, action: 'close' });
    if (underWine) {
      await agent.call('wait_for_element', { hwnd, name: 'Cancel', role: 'button', timeoutMs: 40_000 });
      expect(await agent.refusal('dismiss_dialog', { hwnd })).toMatchObject({ code: 'unsafe_dialog' });
    }
    await agent.attempt('press_key', { key: 'alt+n', hwnd });
    await expect
      .poll(async () => (await agent.call('list_visible_windows')).windows)
      .not.toContainEqual(expect.objectContaining({ hwnd }));
  });
});

describe('a form', () => {
  let form: Awaited<ReturnType<WindowsDesktop['openForm']>>;
  const title = 'Form';
  const find = async (name: string, role?: string) =>
    (await agent.call('list_ui_elements', { title, name, role })).elements.at(-1);
  const click = (text: string) => agent.call('click_text', { title, text });
  const fill = (name: string, role: string, text: string) =>
    agent.call('type_into_element', { title, name, role, text });

  beforeAll(async () => void (form = await desktop.openForm(title)));
  beforeEach(async () => {
    await agent.call('activate_window', { title });
    await form.reset();
  });

  test('lists its controls, those that only MSAA describes included', async () => {
    const { elements } = await agent.call('list_ui_elements', { title });
    const lines = elements.map(({ role, name }: Record<string, string>) => `${role} ${name}`);
    const wanted =
      'textbox User,checkbox Remember me,combobox Colour,option Row 0,slider Volume,button Unlock,textbox PIN';
    expect(lines).toEqual(expect.arrayContaining(wanted.split(',')));
    expect(lines).not.toContain('option Row 29');
    expect((await find('Disabled')).states).toContain('disabled');
  });

  test('has each kind of control set', async () => {
    await fill('User', 'textbox', 'Zoë 李');
    await fill('Notes', 'textbox', 'one\ntwo');
    await fill('Remember me', 'checkbox', 'true');
    await fill('Colour', 'combobox', 'Blue');
    await fill('Volume', 'slider', '40');
    await agent.call('click_element_by_id', { id: (await find('Row 25')).id });
    await click('Unlock');
    const filled = { user: 'Zoë 李', notes: 'one\ntwo', remember: 1, colour: 2, volume: 40, row: 25, unlock: 1 };
    await expect.poll(form.fields).toMatchObject(filled);
  });

  test('has a search box typed into, which MSAA calls a combobox', async () => {
    expect(await fill('Search', 'combobox', 'tea 茶')).toMatchObject({ effect: 'confirmed' });
    await expect.poll(form.fields).toEqual({ search: 'tea 茶' });
  });

  test('selects by code points, across line breaks', async () => {
    await fill('Notes', 'textbox', '🙂 one\ntwo three');
    await agent.call('select_text', { id: (await find('Notes', 'textbox')).id, start: 6, end: 9 });
    expect(await agent.call('get_selected_text', { title })).toMatchObject({ text: 'two' });
    await agent.call('type_text', { title, text: '2' });
    await expect.poll(form.fields).toMatchObject({ notes: '🙂 one\n2 three' });
  });

  test('is sent nothing that a field without Unicode would garble', async () => {
    await fill('Legacy', 'textbox', 'café');
    const refused = { code: 'unsupported', delivered: 0 };
    expect(await agent.refusal('type_text', { title, text: ' ā 你' })).toMatchObject(refused);
    expect(await agent.refusal('press_key', { title, key: 'ā' })).toMatchObject(refused);
    await agent.call('type_text', { title, text: '!' });
    await expect.poll(form.fields).toMatchObject({ legacy: 'café!' });
  });

  test('has an information box dismissed', async () => {
    await click('Inform');
    await expect.poll(titles).toContain('Notice');
    expect(await agent.call('dismiss_dialog', { title })).toMatchObject({
      button: 'OK',
      text: expect.stringContaining('finished'),
    });
    await expect.poll(form.fields).toMatchObject({ answer: 1 });
  });

  test('does not have a question answered', async () => {
    await click('Ask');
    await expect.poll(titles).toContain('Question');
    expect(await agent.refusal('dismiss_dialog', { title })).toMatchObject({
      code: 'unsafe_dialog',
      buttons: ['Yes', 'No'],
    });
    expect(form.fields()).not.toHaveProperty('answer');
    await agent.call('click_text', { title: 'Question', text: 'No' });
    await expect.poll(form.fields).toMatchObject({ answer: 7 });
  });

  test.for(['Old dialog', 'New dialog'])('gets a path from its %s', async (button) => {
    const file = desktop.file(`${button} ü.txt`);
    if (button === 'Old dialog') writeFileSync(file.here, '');
    await click(button);
    await agent.call('handle_file_dialog', { path: file.there, timeoutMs: 40_000 });
    await expect.poll(form.fields).toMatchObject({ path: file.there });
  });

  test('takes no typing in its password field', async () => {
    const error = await agent.refusal('type_text', { title, text: 'ann\thunter2' });
    expect(error).toMatchObject({ code: 'sensitive_focus', delivered: 4 });
    await expect.poll(form.fields).toEqual({ user: 'ann' });
  });

  test('neither shows nor takes the text of a field that MSAA calls protected', async () => {
    const pin = await find('PIN');
    expect(pin.states).toContain('password');
    expect(JSON.stringify([pin, await agent.call('read_window_text', { title, source: 'elements' })])).not.toContain(
      '4711',
    );
    await agent.call('click_element_by_id', { id: pin.id });
    expect(await agent.refusal('type_text', { title, text: '1234' })).toMatchObject({ code: 'sensitive_focus' });
    expect(form.fields()).not.toHaveProperty('pin');
  });

  test('gets long text by a paste, and the picture on the clipboard stays', async () => {
    const shot = await agent.call('screenshot_region', { x: 0, y: 0, w: 33, h: 21 });
    await agent.call('copy_shot_to_clipboard', { id: shot.id });
    const before = await agent.attempt('clipboard_get');
    const text = 'A line of text, 一行字.\n'.repeat(60);
    expect(await fill('Notes', 'textbox', text)).toMatchObject({ route: 'clipboard' });
    await expect.poll(form.fields).toMatchObject({ notes: text });
    const after = await agent.attempt('clipboard_get');
    expect(before.picture).toBeDefined();
    expect([after.value.formats.sort(), after.picture]).toEqual([before.value.formats.sort(), before.picture]);
  });

  test('keeps what it copied as a secret', async () => {
    await form.command('secret');
    expect((await agent.attempt('clipboard_get')).text).not.toContain('hunter2');
    for (const key of ['ctrl+v', 'shift+Insert'])
      expect((await agent.refusal('press_key', { title, key })).code).toBe('app_denied');
    await agent.call('clipboard_set', { text: 'plain' });
    expect(await agent.call('clipboard_get')).toMatchObject({ text: 'plain' });
  });

  test('is known as the program that copied, and can be denied', async () => {
    await fill('User', 'textbox', 'IBAN 4711');
    for (const key of ['Home', 'shift+End', 'ctrl+c']) await agent.call('press_key', { key });
    expect((await agent.call('clipboard_get')).text).toBe('IBAN 4711');
    const { app } = (await agent.call('list_visible_windows')).windows.find((window) => window.title === title);
    const guarded = await desktop.connect(['--deny-app', app]);
    const { text } = await guarded.attempt('clipboard_get').finally(guarded.close);
    expect(text).toContain('comes from a password manager or a program on the --deny-app list');
    expect(text).not.toContain('4711');
  });

  test('keeps the focus while a shot is pinned, dragged, zoomed and closed', async () => {
    const { id } = await agent.call('screenshot_region', { x: 520, y: 100, w: 200, h: 100 });
    const pin = await agent.call('pin_shot', { id, x: 30, y: 500 });
    expect(pin.rect).toEqual({ x: 30, y: 500, w: 200, h: 100 });
    const windowAt = async (x: number, y: number) => (await agent.call('diagnose_coordinates', { x, y })).window;
    await agent.call('drag', { x: 50, y: 520, toX: 90, toY: 530 });
    await expect.poll(() => windowAt(100, 550)).toMatchObject({ hwnd: pin.hwnd, rect: { x: 70, y: 510 } });
    expect((await agent.call('list_visible_windows')).windows[0]).toMatchObject({ title, active: true });
    await agent.call('scroll', { x: 100, y: 550, direction: 'up', amount: 1 });
    await expect.poll(() => windowAt(100, 550)).toMatchObject({ rect: { w: 220, h: 110 } });
    await agent.call('click', { x: 100, y: 550, count: 2 });
    await expect.poll(async () => (await windowAt(100, 550))?.hwnd).not.toBe(pin.hwnd);
  });

  test('is resized out of being maximized', async () => {
    await agent.call('window_control', { title, action: 'maximize' });
    await agent.attempt('window_control', { title, action: 'resize', w: 480, h: 440 });
    await expect.poll(async () => (await agent.call('list_visible_windows')).windows[0].rect.w).toBeLessThan(1000);
  });

  test('holds up no other call while it is frozen', async () => {
    const frozen = await desktop.openForm('Frozen');
    void frozen.command('freeze 600000').catch(() => undefined);
    await expect.poll(frozen.fields).toMatchObject({ frozen: 1 });
    const stuck = agent.refusal('list_ui_elements', { title: 'Frozen' });
    expect(await find('Inform')).toBeDefined();
    expect(await stuck).toMatchObject({ code: 'app_unresponsive' });
    await frozen.close();
  });
});

describe('a background desktop', () => {
  let fields: () => Record<string, unknown>;

  beforeAll(async () => {
    const log = desktop.file('background.log');
    fields = () =>
      fieldsOf(
        readFileSync(log.here, 'utf8')
          .split('\n')
          .slice(0, -1)
          .map((line) => JSON.parse(line)),
      );
    await agent.call('background_start');
    await agent.call('background_launch', {
      app: windowsPath(fixture('form')),
      args: ['Far away', log.there],
      timeoutMs: 40_000,
    });
  });

  test("has windows that are not on the user's", async () => {
    expect(await titles('background_windows')).toEqual(['Far away']);
    expect(await titles()).not.toContain('Far away');
  });

  test('takes text, keys and clicks, and the pointer stays', async () => {
    const pointer = await agent.call('cursor_position');
    await agent.call('background_type', { text: 'Hello 你好 🙂!' });
    await agent.call('background_press_key', { key: 'Backspace' });
    await agent.call('background_click', { text: 'Remember me' });
    const { elements } = await agent.call('background_elements', { name: 'Notes', role: 'textbox' });
    for (const text of ['replaced', 'one']) await agent.call('background_type', { id: elements[0].id, text });
    await agent.call('background_type', { text: '\ntwo' });
    await expect.poll(fields).toMatchObject({ user: 'Hello 你好 🙂', remember: 1, notes: 'one\ntwo' });
    expect(await agent.call('cursor_position')).toEqual(pointer);
  });

  test('sends nothing that a field without Unicode would garble', async () => {
    const { elements } = await agent.call('background_elements', { name: 'Legacy', role: 'textbox' });
    await agent.call('background_type', { id: elements[0].id, text: 'café' });
    expect(await agent.refusal('background_type', { text: ' 你' })).toMatchObject({
      code: 'unsupported',
      delivered: 0,
    });
    await agent.call('background_type', { text: '!' });
    await expect.poll(fields).toMatchObject({ legacy: 'café!' });
  });

  test('says what it cannot deliver', async () => {
    const [{ rect }] = (await agent.call('background_windows')).windows;
    const unsupported = { code: 'unsupported', hint: expect.any(String) };
    expect(await agent.refusal('background_press_key', { key: 'ctrl+v' })).toMatchObject(unsupported);
    expect(await agent.refusal('background_click', { x: rect.x + 200, y: rect.y + 12 })).toMatchObject(unsupported);
    // Wine's PrintWindow draws nothing, and a blank picture must not pass for the desktop.
    if (underWine) expect(await agent.refusal('background_screenshot')).toMatchObject(unsupported);
    else expect(await agent.call('background_screenshot')).toHaveProperty('id');
  });

  test('ends its programs when it stops', async () => {
    const [{ pid }] = (await agent.call('background_windows')).windows;
    expect(await desktop.isRunning(pid)).toBe(true);
    await agent.call('background_stop');
    await expect.poll(() => desktop.isRunning(pid)).toBe(false);
  });
});

describe('the gate', () => {
  async function dragging() {
    const probe = await desktop.openProbe({ title: 'Held' });
    const doomed = await desktop.connect();
    await doomed.call('activate_window', { title: 'Held' });
    const drag = doomed.attempt('drag', {
      x: 100,
      y: 150,
      toX: 500,
      toY: 150,
      modifiers: ['shift'],
      durationMs: 30_000,
    });
    await expect.poll(probe.held).toEqual(['shift', 'left']);
    return { probe, doomed, drag };
  }

  test('a killed server leaves nothing held down', async () => {
    const { probe, doomed, drag } = await dragging();
    drag.catch(() => undefined);
    process.kill(doomed.pid, 'SIGKILL');
    await expect.poll(probe.held).toEqual([]);
    await probe.close();
  });

  test('the stop key disarms', async () => {
    const probe = await desktop.openProbe({ title: 'Stopped' });
    await agent.call('click', { x: 100, y: 150 });
    await desktop.user.pressKey('ctrl+alt+shift+Escape');
    await expect.poll(async () => (await agent.call('get_presence_state')).armed).toBe(false);
    expect(await agent.refusal('type_text', { text: 'x' })).toMatchObject({ code: 'not_armed' });
    expect(probe.text()).toBe('');
  });
});
