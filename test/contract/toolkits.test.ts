// The same form in each toolkit, worked through the tools. What counts is what the form says that it received.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { automation, connect, type Agent } from '../support/client.js';
import { startDisplay, type Display } from '../support/display.js';
import { isBrowser, startForm, toolkits, type Form, type Toolkit } from '../support/forms.js';
import { expectPaintedAt } from '../support/pictures.js';
import { inAcceptance } from '../support/repeats.js';

type Rect = Record<'x' | 'y' | 'w' | 'h', number>;
type Element = { id: string; role: string; name: string; value?: string; rect: Rect; states: string[] };

/** What a toolkit cannot be held to, and why. Each case that one of these changes says so in its title. */
const limits = {
  noRadioRole: { toolkits: ['gtk4.8'], reason: 'a radio button has the role of a check box' },
  noPadding: { toolkits: ['gtk4.8'], reason: "a rect leaves out the control's padding" },
  noTextObjects: { toolkits: ['firefox'], reason: "a page's text has no object, so selecting it is refused" },
  noMenuBar: { toolkits: toolkits.filter(isBrowser), reason: 'a page has no menu bar, so none may be listed' },
};
type Limit = { toolkits: string[]; reason: string };

const has = (toolkit: Toolkit, limit: Limit) => limit.toolkits.includes(toolkit);
const titled = (title: string, toolkit: Toolkit, limit: Limit) =>
  has(toolkit, limit) ? `${title} (limit: ${limit.reason})` : title;

/** A `test` that asserts the limit in place of the case, for a toolkit that has it. */
function caseWith(toolkit: Toolkit, limit: Limit, assertLimit: () => Promise<void>) {
  return (title: string, body: () => Promise<void>) =>
    test(titled(title, toolkit, limit), has(toolkit, limit) ? assertLimit : body);
}

let display: Display;
let agent: Agent;
let form: Form;
/** The form's controls as first listed. Their ids have to last. */
let controls: Element[];

beforeAll(async () => {
  display = await startDisplay({ size: '1280x1024' });
  agent = await connect({ env: display.env, flags: [...automation, '--image-size', 'full', '--image-format', 'png'] });
});

afterAll(async () => {
  await agent?.close();
  await display?.stop();
});

function using(toolkit: Toolkit, options: Parameters<typeof startForm>[2] = {}) {
  beforeAll(async () => {
    form = await startForm(display, toolkit, options);
    await agent.call('wait_for_element', {
      hwnd: form.hwnd,
      role: options.rows ? 'cell' : 'slider',
      timeoutMs: 30_000,
    });
    controls = (await list({ all: true })).filter(({ role }) => role !== 'text');
  });
  afterAll(() => form.stop());
}

async function list(query: object = {}, { hwnd } = form): Promise<Element[]> {
  return (await agent.call('list_ui_elements', { hwnd, ...query })).elements;
}

async function find(name: string, role?: string, within = form) {
  const found = await list({ name, role }, within);
  return found.find((element) => element.name === name && (role || element.role !== 'text'))!;
}

const idOf = (name: string) => controls.find((control) => control.name === name)!.id;

function click(name: string) {
  return agent.call('click_element_by_id', { id: idOf(name), observe: 'none' });
}

/** For what is in a pop-up. */
async function clickOnceShown(name: string, role: string) {
  const { element } = await agent.call('wait_for_element', { hwnd: form.hwnd, name, role });
  await agent.call('click_element_by_id', { id: element.id });
}

function fill(name: string, text: string, more = {}) {
  return agent.call('type_into_element', { id: idOf(name), text, observe: 'none', ...more });
}

const centre = ({ x, y, w, h }: Rect) => ({ x: x + (w >> 1), y: y + (h >> 1) });
const received = () => expect.poll(() => form.received());

/** `npm test` doubles the scale for the toolkits that report it most oddly. */
const scalesOf = (toolkit: Toolkit) => (inAcceptance || ['gtk4', 'qt6', 'chromium'].includes(toolkit) ? [1, 2] : [1]);

describe.each(toolkits.flatMap((toolkit) => scalesOf(toolkit).map((scale) => ({ toolkit, scale }))))(
  '$toolkit at scale $scale',
  ({ toolkit, scale }) => {
    using(toolkit, { scale });

    test(titled('has the same controls', toolkit, limits.noRadioRole), async () => {
      const radio = has(toolkit, limits.noRadioRole) ? expect.stringMatching(/radio|checkbox/) : 'radio';
      const shown = (await list()).filter(({ role }) => !['text', 'document', 'menuitem', 'scrollbar'].includes(role));
      const brief = shown.map(({ role, name, value, states }) => [
        role,
        name,
        value,
        states.filter((state) => state !== 'focused').join(),
      ]);
      expect(brief).toEqual([
        ['textbox', 'Name', '', 'editable'],
        ['textbox', 'Password', undefined, 'editable,password'],
        ['textbox', 'City', '', 'editable'],
        ['textbox', 'PIN', undefined, 'editable,password'],
        ['textbox', 'Notes', '', 'editable,multiline'],
        ['checkbox', 'I agree', undefined, ''],
        [radio, 'Small', undefined, 'checked'],
        [radio, 'Large', undefined, ''],
        ['combobox', 'Color', 'Red', ''],
        ['slider', 'Volume', '20', ''],
        ['button', 'Save', undefined, ''],
        ['button', 'Locked', undefined, 'disabled'],
        ['button', 'Remove me', undefined, ''],
      ]);
    });

    test(titled('a rect is where the control is painted', toolkit, limits.noPadding), async () => {
      const { id, rect } = await find('Save');
      const [across, down] = has(toolkit, limits.noPadding) ? [16 * scale, 4 * scale] : [0, 0];
      const padded = { x: rect.x - across, y: rect.y - down, w: rect.w + 2 * across, h: rect.h + 2 * down };
      await vi.waitFor(() => expectPaintedAt(agent, 'ff00ff', padded), { timeout: 15_000 });
      expect((await agent.call('element_from_point', centre(rect))).element).toMatchObject({ id, rect });
    });

    test('an option is clicked in its pop-up', async () => {
      await click('Color');
      await clickOnceShown('Green', 'option');
      await received().toMatchObject({ color: 'Green' });
    });

    // These do not depend on positions, so they run at one scale.
    if (scale === 1) {
      behaviours(toolkit);
      passwords();
    }

    test('a button below the fold is scrolled to and clicked', async () => {
      expect((await find('Far away')).states).toContain('offscreen');
      await click('Far away');
      await expect.poll(() => form.received().clicks.at(-1)).toBe('Far away');
      await fill('Name', 'back up');
      await received().toMatchObject({ name: 'back up' });
    });
  },
);

function behaviours(toolkit: Toolkit) {
  test('each kind of control takes a value', async () => {
    await fill('Name', 'old');
    await fill('Name', 'Zoë 你好');
    await fill('Name', ' 🙂!', { append: true });
    await fill('Notes', 'one\ntwo');
    await fill('I agree', 'true');
    await fill('Large', 'true');
    await fill('Volume', '65');
    expect(await fill('Color', 'Blue')).toMatchObject({ effect: 'confirmed', value: 'Blue' });
    await received().toMatchObject({ color: 'Blue' });
    await received().toMatchObject({ name: 'Zoë 你好 🙂!', notes: 'one\ntwo', agree: true, size: 'Large', volume: 65 });
  });

  test('each kind of control takes a click', async () => {
    for (const name of ['I agree', 'Small', 'Volume', 'Save']) await click(name);
    await received().toMatchObject({ agree: false, size: 'Small', clicks: ['Save'] });
    expect(form.received().volume).toBeLessThan(65);
    await click('City');
    await agent.call('type_text', { text: 'Oslo', observe: 'none' });
    await received().toMatchObject({ city: 'Oslo' });
  });

  test('what an action changed is told', async () => {
    // A program on a busy machine may speak up only after the reply has gone.
    const updated = async () => (await agent.call('type_text', { text: 'o' })).changes?.updated ?? [];
    await expect.poll(updated).toContainEqual(expect.objectContaining({ name: 'City' }));
  });

  test('a selection counts code points', async () => {
    await fill('Name', 'a🙂b你好cd');
    await agent.call('select_text', { id: idOf('Name'), start: 2, end: 5 });
    expect(await agent.call('get_selected_text', { hwnd: form.hwnd })).toMatchObject({ text: 'b你好' });
    await agent.call('type_text', { text: '-' });
    await received().toMatchObject({ name: 'a🙂-cd' });
  });

  test('a label is an element of its own', async () => {
    const { id } = await find('City', 'text');
    expect((await agent.call('get_element_state', { id })).element).toMatchObject({ role: 'text', name: 'City' });
  });

  test(titled('a label is not mistaken for the text around it', toolkit, limits.noTextObjects), async () => {
    const { id } = await find('City', 'text');
    expect((await agent.call('get_element_state', { id })).element).toMatchObject({ role: 'text', name: 'City' });
    if (has(toolkit, limits.noTextObjects))
      expect(await agent.refusal('select_text', { id })).toMatchObject({ code: 'not_delivered' });
  });

  test('a disabled and a removed button are refused', async () => {
    const [locked, removed] = [{ id: idOf('Locked') }, { id: idOf('Remove me') }];
    expect(await agent.refusal('click_element_by_id', locked)).toMatchObject({ code: 'not_actionable' });
    await agent.call('click_element_by_id', removed);
    await agent.call('wait_for_element', { ...removed, state: 'gone' });
    expect(await agent.refusal('click_element_by_id', removed)).toMatchObject({ code: 'stale_element' });
    await received().toMatchObject({ clicks: ['Save', 'Remove me'] });
  });

  const withMenu = caseWith(toolkit, limits.noMenuBar, async () => {
    expect(await list({ name: 'File', role: 'menuitem' })).toEqual([]);
  });
  withMenu('a menu and its dialog belong to the window', async () => {
    await click('File');
    await clickOnceShown('Export', 'menuitem');
    const { element } = await agent.call('wait_for_element', { hwnd: form.hwnd, name: 'OK', role: 'button' });
    expect((await agent.call('element_from_point', centre(element.rect))).window.title).toBe('Export');
    expect(await agent.refusal('click_element_by_id', { id: idOf('Save') })).toMatchObject({
      code: 'not_actionable',
    });
    await agent.call('click_element_by_id', { id: element.id });
    await expect.poll(() => form.received().clicks.at(-1)).toBe('OK');
  });
}

function passwords() {
  const secret = 'hunter2x';

  test('typing stops at a password field', async () => {
    await fill('Name', '');
    const error = await agent.refusal('type_text', { text: `ann\t${secret}` });
    expect(error).toMatchObject({ code: 'sensitive_focus', delivered: 4 });
    await received().toMatchObject({ name: 'ann', password: '' });
  });

  test.each(['Password', 'PIN'])('%s is neither read nor typed into', async (name) => {
    const id = idOf(name);
    await agent.call('click_element_by_id', { id });
    await display.run('xdotool', 'type', secret);
    await received().toMatchObject({ [name.toLowerCase()]: secret });
    await display.run('xdotool', 'key', 'ctrl+a');

    const { hwnd } = form;
    const typing = [
      await agent.refusal('type_text', { text: 'x', hwnd }),
      await agent.refusal('press_key', { key: 'x', hwnd }),
      await agent.refusal('press_key', { key: 'ctrl+v', hwnd }),
      await agent.refusal('press_key', { key: 'ctrl+c', hwnd }),
      await agent.refusal('type_into_element', { id, text: 'x' }),
    ];
    expect(new Set(typing.map(({ code }) => code))).toEqual(new Set(['sensitive_focus']));
    const replies = [
      await agent.attempt('list_ui_elements', { hwnd, all: true }),
      await agent.attempt('get_element_state', { id }),
      await agent.attempt('read_window_text', { hwnd }),
      await agent.attempt('get_selected_text', { hwnd }),
      await agent.attempt('select_text', { id }),
      await agent.attempt('screenshot_with_marks', { hwnd }),
      await agent.attempt('press_key', { key: 'Tab', hwnd }),
    ];
    expect(replies.map(({ text }) => text).filter((text) => /hunter|●●|••/.test(text))).toEqual([]);
    const files = readdirSync(agent.home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    expect(files.filter((file) => readFileSync(join(file.parentPath, file.name)).includes(secret))).toEqual([]);
    expect(form.received()).toMatchObject({ [name.toLowerCase()]: secret });
  });
}

describe.each(toolkits)('a long table in %s', (toolkit) => {
  using(toolkit, { rows: isBrowser(toolkit) ? 700 : 5000 });

  test('gives the rows in view', async () => {
    const names = async () => (await list()).filter(({ role }) => role === 'cell').map(({ name }) => name);
    const first = await find('Item 0', 'cell');
    // A page that has not painted yet drops the wheel.
    await agent.call('wait_for_ui_idle', { hwnd: form.hwnd });
    await agent.call('scroll', { ...centre(first.rect), direction: 'down', amount: 10 });
    // Chromium tells of new positions a while after it has painted them.
    await vi.waitFor(
      async () => {
        const cells = await names();
        const top = Number(cells[0].slice('Item '.length));
        expect(top).toBeGreaterThan(5);
        expect(cells.length).toBeGreaterThan(20);
        expect(cells).toEqual(cells.map((_, index) => `${index % 2 ? 'Price' : 'Item'} ${top + (index >> 1)}`));
      },
      { timeout: 15_000 },
    );

    await agent.call('scroll', { ...centre(first.rect), direction: 'down', amount: 100 });
    await agent.call('wait_for_ui_idle', { hwnd: form.hwnd });
    // By now GTK 4 has filled that cell with another row.
    const later = await agent.attempt('get_element_state', { id: first.id });
    expect(later.error?.code ?? later.value.element.name).toMatch(/^(stale_element|Item 0)$/);
  });
});

describe('faults', () => {
  using('gtk3');

  test('a frozen program is reported, and delays no other', async () => {
    const other = await startForm(display, 'qt5');
    await agent.call('wait_for_element', { hwnd: other.hwnd, role: 'slider' });
    process.kill(form.pid, 'SIGSTOP');
    const order: string[] = [];
    await Promise.all([
      agent.refusal('list_ui_elements', { hwnd: form.hwnd }).then(({ code }) => order.push(code)),
      find('Save', 'button', other).then(({ name }) => order.push(name)),
    ]).finally(() => process.kill(form.pid, 'SIGCONT'));
    expect(order).toEqual(['Save', 'app_unresponsive']);
    expect(await find('Save')).toBeDefined();
    other.stop();
  });

  test('accessibility is switched on for later programs, without a screen reader', async () => {
    const plain = await startDisplay({ size: '800x600' });
    const late = await connect({ env: plain.env });
    try {
      const early = await startForm(plain, 'qt6', { accessible: false, title: 'Early' });
      expect((await late.call('list_ui_elements', { hwnd: early.hwnd })).note).toContain('start it again');
      const { hwnd } = await startForm(plain, 'qt6', { accessible: false });
      await late.call('wait_for_element', { hwnd, name: 'Save', role: 'button' });
      const status = ['/org/a11y/bus', 'org.freedesktop.DBus.Properties.Get', 'string:org.a11y.Status'];
      const reader = ['--print-reply', '--dest=org.a11y.Bus', ...status, 'string:ScreenReaderEnabled'];
      expect(await plain.run('dbus-send', ...reader)).toContain('false');
    } finally {
      await late.close();
      await plain.stop();
    }
  });

  test('a program that exposes nothing gets a note', async () => {
    const clock = display.start('xclock', ['-title', 'Plain clock']);
    await agent.call('wait_for_element', { title: 'Plain clock' });
    expect(await agent.call('list_ui_elements', { title: 'Plain clock' })).toMatchObject({
      elements: [],
      note: expect.stringContaining('click_ocr_text'),
    });
    clock.kill();
  });

  test('after the accessibility bus has died, old ids are stale and new programs are read', async () => {
    const { id } = await find('Save');
    const ask = (bus: string, ...call: string[]) => display.run('dbus-send', bus, '--print-reply=literal', ...call);
    const address = (await ask('--session', '--dest=org.a11y.Bus', '/org/a11y/bus', 'org.a11y.Bus.GetAddress')).trim();
    const daemon = ['--dest=org.freedesktop.DBus', '/', 'org.freedesktop.DBus.GetConnectionUnixProcessID'];
    const pid = Number((await ask(`--bus=${address}`, ...daemon, 'string:org.freedesktop.DBus')).split(' ').at(-1));
    process.kill(pid, 'SIGKILL');

    await expect.poll(async () => (await agent.attempt('get_element_state', { id })).error?.code).toBe('stale_element');
    form.stop();
    form = await startForm(display, 'gtk3', { title: 'Another form' });
    await clickOnceShown('Save', 'button');
    await received().toMatchObject({ clicks: ['Save'] });
    expect(await agent.refusal('get_element_state', { id })).toMatchObject({ code: 'stale_element' });
  });
});
