// click_text and marks, on programs that expose all, some or none of what they show.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { afterAll, beforeAll, beforeEach, describe, expect, test, vi } from 'vitest';
import { connect, type Agent } from '../support/client.js';
import { endGroup, startDisplay, type Display } from '../support/display.js';
import { chromiumFlags, servePage, startForm, type Form } from '../support/forms.js';
import { startLedger, type Ledger } from '../support/ledger.js';

interface Mark {
  mark: number;
  name: string;
  role?: string;
  id?: string;
}

let display: Display;
let agent: Agent;

beforeAll(async () => {
  display = await startDisplay();
  agent = await connect({ env: display.env });
});
afterAll(async () => {
  await agent?.close();
  await display?.stop();
});

async function marked(title: string, source?: string) {
  const shot = await agent.call('screenshot_with_marks', { title, source });
  return { ...shot, named: (name: string): Mark => shot.marks.find((mark: Mark) => mark.name === name) };
}

describe('a GTK form', () => {
  let form: Form;
  beforeAll(async () => {
    form = await startForm(display, 'gtk3');
    return form.stop;
  });

  test('has no last marked shot at first', async () => {
    expect((await agent.refusal('click_mark', { mark: 1 })).code).toBe('not_found');
  });

  test('is clicked by element, also below the fold, and never where it is disabled', async () => {
    const { title } = form;
    expect((await agent.refusal('click_text', { title, text: 'Locked' })).code).toBe('not_actionable');
    expect((await agent.refusal('click_text', { title, text: 'Save', role: 'checkbox' })).code).toBe('not_found');
    const { mark } = (await marked(title)).named('I agree');
    await agent.call('click_mark', { mark });
    await expect.poll(() => form.received().agree).toBe(true);
    for (const text of ['Save', 'agree', 'far'])
      expect((await agent.call('click_text', { title, text })).source).toBe('elements');
    await expect.poll(() => form.received()).toMatchObject({ clicks: ['Save', 'Far away'], agree: false });
  });

  test("a removed control's mark is stale", async () => {
    const [{ id }] = (await agent.call('list_ui_elements', { title: form.title, name: 'Remove me' })).elements;
    await agent.call('scroll_element_into_view', { id });
    const shot = await marked(form.title, 'elements');
    expect(shot).toMatchObject({ kind: 'marks' });
    const { mark, ...rest } = shot.named('Remove me');
    expect(rest).toMatchObject({ role: 'button', id });
    await agent.call('click_mark', { mark });
    await agent.call('wait_for_element', { id, state: 'gone' });
    expect((await agent.refusal('click_mark', { mark })).code).toBe('stale_element');
    expect((await agent.refusal('click_mark', { mark: shot.marks.length + 1 })).code).toBe('not_found');
  });
});

describe('a Tk window', () => {
  const title = 'Ledger';
  let ledger: Ledger;
  beforeAll(async () => {
    ledger = await startLedger(display, title, 100, 100);
    return ledger.stop;
  });

  test('is marked by its text, and a mark follows the window but no other text', async () => {
    expect((await marked(title, 'elements')).marks).toEqual([]);
    const shot = await marked(title);
    expect(shot.note).toContain('OCR');
    await agent.call('window_control', { title, action: 'move', x: 600, y: 300 });
    await agent.call('click_mark', { mark: shot.named('保存').mark });
    await agent.call('click_mark', { mark: shot.named('Delete').mark + 1 });

    await ledger.change('Publish', 'Publish nothing', 250, 135);
    await ledger.change('Bookmarks', 'Bookmarks', 10, 180);
    await marked(title);
    for (const name of ['Publish', 'Bookmarks']) {
      const error = await agent.refusal('click_mark', { mark: shot.named(name).mark, shot: shot.id });
      expect(error.code).toBe('stale_element');
    }
    await agent.call('click_mark', { mark: shot.named('Save').mark, shot: shot.id });
    await expect.poll(() => ledger.pressed).toEqual(['保存', 'Delete#2', 'Save']);
  });
});

describe('a window of icons', () => {
  const title = 'Player';
  const events: string[] = [];
  beforeAll(async () => {
    const script = join(import.meta.dirname, '../fixtures/pixels/player.py');
    const player = display.start('/usr/bin/python3', [script], { stdio: ['ignore', 'pipe', 'inherit'] });
    createInterface(player.stdout!).on('line', (line) => events.push(JSON.parse(line)));
    await agent.call('wait_for_text', { title, text: 'Eject', timeoutMs: 50_000 });
    return () => endGroup(player);
  });
  beforeEach(() => void events.splice(0));

  test('has one mark for each icon, for an icon with its label, for an empty field and for a paragraph', async () => {
    const { marks, named } = await marked(title);
    const names = ['', '', 'Eject disc', 'Artist:', expect.stringMatching(/^This record was made .* to hear it again/)];
    expect(marks.map(({ name }: Mark) => name)).toEqual(names);
    expect(Object.keys(marks[0])).toEqual(['mark', 'name', 'rect']);
    await agent.call('click_mark', { mark: named('Eject disc').mark });
    await agent.call('click_mark', { mark: named('Artist:').mark });
    await agent.call('type_text', { text: 'Ann\n' });
    await expect.poll(() => events).toEqual(['eject', 'Ann']);
  });

  test("an icon's mark follows the window and outlasts a hover, but not another icon in its place", async () => {
    await marked(title);
    await agent.call('window_control', { title, action: 'move', x: 500, y: 400 });
    for (const mark of [2, 2, 1]) await agent.call('click_mark', { mark });
    await expect.poll(() => events).toEqual(['record', 'record', 'play']);
    expect((await agent.refusal('click_mark', { mark: 1 })).code).toBe('stale_element');

    const { stop } = await startLedger(display, 'Cover', 480, 380);
    expect((await agent.refusal('click_mark', { mark: 2 })).code).toBe('not_actionable');
    stop();
    expect(events).toHaveLength(3);
  });
});

describe('a canvas page', () => {
  const title = 'Canvas';
  const pressed: string[] = [];
  beforeAll(async () => {
    const html = readFileSync(join(import.meta.dirname, '../fixtures/pixels/canvas.html'), 'utf8');
    const page = await servePage(html, (name) => pressed.push(name));
    const flags = [...chromiumFlags(display), `--app=${page.url}`, '--window-size=480,260'];
    const browser = display.start('chromium', flags, { env: { ACCESSIBILITY_ENABLED: '1' } });
    await agent.call('wait_for_element', { title, name: 'Print', role: 'button', timeoutMs: 50_000 });
    const painted = async () => (await agent.call('find_ocr_text', { title, text: '取消' })).matches.length > 0;
    await vi.waitUntil(painted, 30_000);
    return () => (endGroup(browser), page.close());
  });
  beforeEach(() => void pressed.splice(0));

  test.each([
    ['Save', 'Save', 'ocr'],
    ['Save As', 'Save As', 'ocr'],
    ['提交', '提交', 'ocr'],
    ['订单', '提交订单', 'ocr'],
    ['Print', 'Print', 'elements'],
  ])('click_text %s presses %s by %s', async (text, button, source) => {
    expect(await agent.call('click_text', { title, text, observe: 'none' })).toMatchObject({ source });
    await expect.poll(() => pressed).toEqual([button]);
  });

  test('has marks on its controls and on what it paints', async () => {
    const shot = await marked(title);
    expect(shot.named('Print').role).toBe('button');
    await agent.call('click_mark', { mark: shot.named('取消').mark, observe: 'none' });
    await expect.poll(() => pressed).toEqual(['取消']);
  });
});
