// What programs report wrongly or leave out, and what the tools make of it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { connect, type Agent } from '../support/client.js';
import { endGroup, startDisplay, type Display } from '../support/display.js';
import { startFirefox } from '../support/firefox.js';
import { chromiumFlags, servePage } from '../support/forms.js';
import { runFixture } from '../support/scripts.js';

let display: Display;
let agent: Agent;
let hwnd: number;
let printed: string[];

beforeAll(async () => {
  display = await startDisplay({ size: '1280x1024' });
  agent = await connect({ env: display.env });
});

afterAll(async () => {
  await agent?.close();
  await display?.stop();
});

const find = async (name: string, role?: string) =>
  (await agent.call('wait_for_element', { hwnd, name, role, exact: true, timeoutMs: 20_000 })).element;
const click = ({ id }: { id: string }, more = {}) =>
  agent.call('click_element_by_id', { id, observe: 'none', ...more });
const refusalOf = async ({ id }: { id: string }) => (await agent.attempt('get_element_state', { id })).error?.code;
const list = (query = {}) => agent.call('list_ui_elements', { hwnd, ...query });
const names = async (query = {}) => (await list(query)).elements.map(({ name }) => name);
const lastPrinted = () => expect.poll(() => printed.at(-1));

/** Starts a program for the tests of one group. */
function using(title: string, start: () => Promise<Program> | Program) {
  let program: Program;
  beforeAll(async () => {
    program = await start();
    ({ printed } = program);
    hwnd = (await agent.call('wait_for_element', { title, timeoutMs: 50_000 })).window.hwnd;
  });
  afterAll(async () => {
    program.stop();
    await agent.call('wait_for_element', { hwnd, state: 'gone' });
  });
}
type Program = ReturnType<typeof runFixture>;

describe('GTK 3', () => {
  using('Parts', () => runFixture(display, 'reading/gtk3.py', ['12']));

  test('an icon takes its tooltip, and a field the label beside its box', async () => {
    await click(await find('Rotate left', 'button'));
    await lastPrinted().toBe('rotate');
    expect(await names({ role: 'textbox' })).toEqual(['Postcode']);
  });

  test('a row that can be opened says so', async () => {
    expect((await find('Music')).states).toContain('collapsed');
    expect((await find('Readme')).states).not.toContain('collapsed');
  });

  test('a long list, a scrollback and an area without elements are each told of', async () => {
    const [customers, shell] = [await find('Customers'), await find('Shell')];
    const { elements, note } = await list({ name: 'Customer 500' });
    expect(elements).toEqual([]);
    expect(note).toMatch(new RegExp(`\\(${customers.id}\\), only \\d+ of 2000 rows`));
    expect(note).toContain(`(${shell.id}), only the text in view`);
    expect(note).toContain('exposes no elements');
    expect(note).not.toContain('Folders');
    const gone = { hwnd, name: 'Customer 500', state: 'gone', timeoutMs: 200 };
    expect(await agent.refusal('wait_for_element', gone)).toMatchObject({ code: 'timeout' });
  });

  test('the text and the marks of a window take in what is only painted', async () => {
    expect(await agent.call('read_window_text', { hwnd })).toMatchObject({
      text: expect.stringContaining('Painted receipt'),
      note: expect.stringMatching(/of 2000 rows.*by OCR/),
    });
    const { marks } = await agent.call('screenshot_with_marks', { hwnd });
    expect(marks.map(({ name }) => name)).toContain('Painted receipt');
  });

  test('within and exact narrow a reading', async () => {
    const within = (await find('Folders')).id;
    expect(await agent.call('read_window_text', { within })).toEqual({
      source: 'elements',
      text: 'Name\nMusic\nReadme',
    });
    expect((await agent.call('read_window_text', { within, source: 'ocr' })).text).toMatch(/^Name\n.*Music\nReadme$/);
    expect(await names({ within, role: 'cell' })).toEqual(['Music', 'Readme']);
    expect(await names({ name: 'Customer', exact: true })).toEqual([]);
    expect(await names({ name: 'customer 1', exact: true })).toEqual(['Customer 1']);
    expect(await agent.refusal('list_ui_elements', { title: 'Note 3', within })).toMatchObject({ code: 'not_found' });
  });

  test('an open expander lists its content, and is pressed by its title', async () => {
    await click(await find('Verify', 'checkbox'));
    await click(await find('Advanced', 'button'));
    await expect.poll(() => printed.slice(-2)).toEqual(['Verify', 'Advanced']);
    await expect.poll(async () => (await find('Advanced', 'button')).states).toContain('collapsed');
  });

  test('each of many like windows has its own controls, also after one has moved', async () => {
    await agent.call('window_control', { title: 'Note 7', action: 'move', x: 900, y: 900, observe: 'none' });
    for (const number of [3, 7, 11]) {
      const { elements } = await agent.call('list_ui_elements', { title: `Note ${number}` });
      expect(elements.map(({ name }) => name)).toEqual([`Keep ${number}`]);
    }
    await agent.call('click_text', { title: 'Note 7', text: 'Keep 7', observe: 'none' });
    await lastPrinted().toBe('Keep 7');
  });
});

describe('GTK 2', () => {
  using('Old', () => runFixture(display, 'reading/gtk2.py', [], { GTK_MODULES: 'gail:atk-bridge' }));

  test('its menus are listed and chosen from, and no hidden widget is asked where it is', async () => {
    await find('Reports', 'menuitem');
    expect(await names({ role: 'button' })).toEqual(['On First']);
    await agent.call('select_menu_item', { hwnd, path: ['Reports', 'Monthly'] });
    await agent.call('select_menu_item', { hwnd, path: ['Reports', 'Older', 'Last year'] });
    await expect.poll(() => printed).toEqual(['Monthly', 'Last year']);
  });

  test('the items of a menu that has been closed are not listed with the next one', async () => {
    await click(await find('Reports', 'menuitem'));
    await find('Monthly');
    expect(await names({ role: 'menuitem' })).not.toContain('Last year');
  });
});

describe.each(['5', '6'])('Qt %s', (major) => {
  using(`Settings ${major}`, () =>
    runFixture(display, 'reading/qt.py', [major], { QT_LINUX_ACCESSIBILITY_ALWAYS_ON: '1' }),
  );

  test('a row of a tree keeps its id from one read to the next, and when rows open above it', async () => {
    const video = await find('Video');
    await click(await find('Audio'), { count: 2 });
    const filters = await find('Filters');
    expect(await find('Video')).toMatchObject({ id: video.id, states: ['collapsed'] });
    await click(video, { count: 2 });
    await lastPrinted().toBe('Video');
    const ids = async () => (await list({ name: 'Filters' })).elements.map(({ id }) => id);
    await expect.poll(ids).toEqual([filters.id, expect.not.stringMatching(`^${filters.id}$`)]);
  });

  test('a row that is filled with other data is stale', async () => {
    const order = await find('Order A');
    await click(await find('Next page'));
    expect((await find('Order C')).id).not.toBe(order.id);
    expect(await refusalOf(order)).toBe('stale_element');
  });

  test('a context menu, which is no part of the tree, is read and chosen from', async () => {
    await click(await find('Order D'), { button: 'right' });
    await click(await find('Send', 'menuitem'));
    await click(await find('By post', 'menuitem'));
    await lastPrinted().toBe('By post');
  });

  test('a dock on a tab that is not chosen is not read', async () => {
    expect(await names({ name: 'Clear' })).toEqual(['Clear History']);
  });

  test('a dialog inside the window blocks what is behind it', async () => {
    const next = await find('Next page');
    await click(await find('Ask'));
    const keep = await find('Keep it');
    expect((await agent.refusal('click_element_by_id', { id: next.id })).message).toMatch(/blocked.*Discard the order/);
    await click(keep);
    await agent.call('wait_for_element', { id: keep.id, state: 'gone' });
    await click(next);
  });
});

describe.each(['chromium', 'firefox'])('a page in %s', (browser) => {
  using('Invoices', async () => {
    const reports: string[] = [];
    const html = readFileSync(join(import.meta.dirname, '../fixtures/reading/page.html'), 'utf8');
    const { url, close } = await servePage(html, (body) => reports.push(body));
    const flags = [...chromiumFlags(display), '--window-size=900,800', `--app=${url}`];
    const child =
      browser === 'firefox'
        ? startFirefox(display, url, 1, { toolbars: true, size: [900, 800] })
        : display.start('chromium', flags, { env: { ACCESSIBILITY_ENABLED: '1' } });
    return { printed: reports, stop: () => (endGroup(child), close()) };
  });

  test('a field with an active descendant takes text', async () => {
    await agent.call('type_into_element', { id: (await find('Fruit', 'combobox')).id, text: 'Ap', observe: 'none' });
    await lastPrinted().toBe('Ap');
  });

  test('a list that renders only some rows is told of, and its ids end when the rows are reused', async () => {
    const invoice = await find('Remove invoice 2', 'button');
    const { elements, note } = await list({ name: 'Cancel', role: 'button' });
    expect(note).toContain('near the view');
    await click(await find('Jump', 'button'));
    for (const row of [invoice, elements[0]]) await expect.poll(() => refusalOf(row)).toBe('stale_element');
    await click(await find('Remove invoice 102', 'button'));
    await lastPrinted().toBe('Remove invoice 102');
  });

  test('a button that only changes its label keeps its id', async () => {
    const play = await find('Play', 'button');
    await click(play);
    expect((await find('Pause', 'button')).id).toBe(play.id);
  });

  test('a modal dialog blocks the page, although nothing covers it', async () => {
    const stop = await find('Stop', 'button');
    await click(await find('Ask', 'button'));
    const close = await find('Not now', 'button');
    expect((await agent.refusal('click_element_by_id', { id: stop.id })).message).toMatch(/blocked.*Sure/);
    await click(close);
    await agent.call('wait_for_element', { id: close.id, state: 'gone' });
  });

  test('a button in a sandboxed frame is pressed after the page has scrolled', async () => {
    const { rect } = await find('Pay now', 'button');
    await click(await find('Lower', 'button'));
    await expect.poll(async () => (await find('Pay now', 'button')).rect.y).toBe(rect.y - 100);
    await click(await find('Pay now', 'button'));
    await lastPrinted().toBe('paid');
  });

  if (browser !== 'firefox') return;
  test("Firefox's menu bar is not read while it hides itself", async () => {
    expect(await names({ role: 'menuitem' })).toEqual([]);
  });

  test("a button in Firefox's own panel is pressed", async () => {
    await click(await find('Firefox', 'button'));
    await click(await find('Zoom In', 'button'));
    await find('110%', 'button');
  });
});
