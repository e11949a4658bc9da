// What no tool shows under Wine: the UI Automation client, PrintWindow, and whether anything leaks.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { build } from 'esbuild';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { windowsPath } from '../../scripts/wine/rig.mjs';
import type { UiNode } from '../../src/desktop/elements.js';
import type { TopLevel } from '../../src/desktop/windows.js';
import { browser, sample } from '../fixtures/windows/trees.js';
import { acceptanceTest } from '../support/repeats.js';
import { openStage, writeStage } from '../support/stage.js';
import { automationLibrary, fixture, startWindows, type WindowsDesktop } from '../support/windows.js';

const fixtures = join(import.meta.dirname, '../fixtures/windows');
const script = join(import.meta.dirname, '../../.cache/windows-ports.mjs');

let desktop: WindowsDesktop;
let library: string;

beforeAll(async () => {
  const entryPoints = [join(fixtures, 'ports.ts')];
  await build({ entryPoints, outfile: script, bundle: true, format: 'esm', platform: 'node', packages: 'external' });
  library = automationLibrary();
  desktop = await startWindows();
}, 300_000);
afterAll(() => desktop?.stop());

function openPorts() {
  const child = desktop.startNode(script, [windowsPath(library)], { stdio: ['pipe', 'pipe', 'inherit'] });
  const replies = createInterface(child.stdout!)[Symbol.asyncIterator]();
  async function call(path: string, ...args: unknown[]) {
    child.stdin!.write(`${JSON.stringify([path, ...args])}\n`);
    const { value, error } = JSON.parse((await replies.next()).value);
    if (error) throw error;
    return value;
  }
  const window = (title: string): Promise<TopLevel> =>
    vi.waitUntil(
      async () => (await call('desktop.windows.list')).find((each: TopLevel) => each.title === title),
      30_000,
    );
  return { child, call, window };
}

describe('with UI Automation', () => {
  let ports: ReturnType<typeof openPorts>;
  let tree: TopLevel;
  let nodes: UiNode[];
  let stage: ReturnType<typeof writeStage>;
  const ask = (method: string, ...args: unknown[]) => ports.call(`desktop.elements.${method}`, ...args);
  const node = (name: string) => nodes.find((each) => each.name === name)!;
  const activate = async ({ hwnd }: TopLevel) => {
    await ports.call('desktop.windows.activate', hwnd);
    await vi.waitUntil(async () => (await ports.call('desktop.windows.active'))?.hwnd === hwnd, 30_000);
  };

  beforeAll(async () => {
    ports = openPorts();
    const rect = { x: 300, y: 300, w: 100, h: 50 };
    // Hidden for now, or the window manager might give it the focus at any moment.
    const page = { name: 'Browser', rect: Object.values(rect), hidden: true };
    stage = writeStage(desktop, [sample(), { ...browser(), rect, tree: page }]);
    expect(await ports.call('library.install', stage.path)).toBe(0);
    await activate((tree = await ports.window('Tree')));
    ({ nodes } = await ask('read', [tree], { offscreen: true }));
  });
  afterAll(() => void ports.child.kill());

  test('a tree is read, without its title bar or what is hidden', () => {
    expect(nodes.map(({ role, name, value, states }) => [role, name, value ?? [], states].flat().join('|'))).toEqual([
      'window|Tree',
      'textbox|Name|Zoë|focused|editable',
      'textbox|Password|editable|password',
      'textbox|PIN|editable|password',
      'textbox|Notes|🙂 one\ntwo 🙂 three|editable|multiline',
      'checkbox|Agree|checked',
      'button|Send|disabled',
      'slider|Volume|3',
      'combobox|Choice|First',
      'list|Rows',
      'option|First|selected',
      'option|Half',
      'option|Far|offscreen',
      'cell|B3|42',
    ]);
    expect(node('B3').cell).toEqual({ row: 2, column: 1 });
    expect(node('Half')).toMatchObject({
      parent: node('Rows').ref,
      rect: { x: 110, y: 270, w: 100, h: 20 },
      visible: { x: 110, y: 270, w: 100, h: 10 },
    });
  });

  test("it takes one request, and one more for a drop-down's choice", async () => {
    const before = await ports.call('library.count_trips');
    expect((await ask('read', [tree], { offscreen: false })).nodes).toEqual(nodes.filter(({ name }) => name !== 'Far'));
    expect(await ports.call('library.count_trips')).toBe(before + 2);
  });

  test('a record has the styles and the tree, and no password', async () => {
    const record = await ask('record', tree);
    expect(record).toMatchObject({ className: 'tree', tree: { name: 'Tree' } });
    expect(record.tree.children[2]).toMatchObject({ name: 'Password', password: true });
    expect(JSON.stringify(record)).not.toContain('hunter');
  });

  test('an element is the same by its ref, its point and the focus', async () => {
    expect(await ask('get', node('Half').ref)).toEqual(node('Half'));
    expect(await ask('at', tree, { x: 120, y: 275 })).toEqual(node('Half'));
    expect(await ask('focused', tree)).toMatchObject({ ref: node('Name').ref });
  });

  test.for(['Password', 'PIN'])('%s is known for a password, and never read', async (name) => {
    const { ref } = node(name);
    expect(await ask('focus', ref)).toBe(true);
    expect((await ask('focused', tree)).states).toContain('password');
    expect([await ask('text', ref), await ask('selection', ref)]).toEqual(['', undefined]);
    expect(await ports.call('library.count_secrets_read')).toBe(0);
  });

  test.for([
    [0, 1, '🙂'],
    [2, 9, 'one\ntwo'],
    [6, 11, 'two 🙂'],
    [17, 17, ''],
  ] as const)('code points %i to %i are selected', async ([start, end, text]) => {
    expect(await ask('selectText', node('Notes').ref, { start, end })).toBe(true);
    expect(await ask('selection', node('Notes').ref)).toEqual({ start, end, text });
  });

  test('a slider is set, within its range', async () => {
    const { ref } = node('Volume');
    expect([await ask('setNumber', ref, 7.5), await ask('setNumber', ref, 21)]).toEqual([true, false]);
    expect(await ask('range', ref)).toEqual({ value: 7.5, min: 0, max: 20, step: 0.5 });
  });

  test('an item is scrolled into view', async () => {
    expect([await ask('scrollTo', node('Far').ref), await ask('scrollTo', node('Send').ref)]).toEqual([true, false]);
    expect(await ask('get', node('Far').ref)).toMatchObject({ states: [], rect: node('First').rect });
  });

  test('an event names its element', async () => {
    await ports.call('keep', 'watch', 'desktop.elements.watch', tree);
    await ask('focus', node('Agree').ref);
    await expect.poll(() => ports.call('watch.take')).toContainEqual({ kind: 'focused', ref: node('Agree').ref });
    await ports.call('watch.close');
  });

  acceptanceTest('a thousand calls leak no reference, and closing gives back the rest', async () => {
    const calls = [
      ['desktop.elements.read', [tree], { offscreen: true }],
      ['desktop.elements.at', tree, { x: 120, y: 275 }],
      ['desktop.elements.focused', tree],
      ['desktop.elements.selectText', node('Notes').ref, { start: 2, end: 9 }],
      ...['get', 'text', 'selection', 'range', 'scrollTo'].map((method) => [
        `desktop.elements.${method}`,
        node('Notes').ref,
      ]),
    ];
    await ports.call('repeat', calls.length, ...calls);
    const before = await ports.call('library.count_references');
    await ports.call('repeat', 1000, ...calls);
    expect(await ports.call('library.count_references')).toBe(before);
    await ports.call('desktop.close');
    // The class factory's own, and COM's to it.
    await expect.poll(() => ports.call('library.count_references')).toBe(2);
    await ports.call('keep', 'desktop', 'platform.openHost');
  });

  test('a ref outlasts the thread that found it, but not its element', async () => {
    const { ref } = node('Send');
    expect(await ask('get', ref)).toEqual(node('Send'));
    await ports.call('library.slow_node', 8);
    await expect(ask('get', ref)).rejects.toMatchObject({ code: 'app_unresponsive' });
    await ports.call('library.remove_node', 8);
    expect(await ask('get', ref)).toBeUndefined();
    await expect(ask('text', ref)).rejects.toMatchObject({ code: 'stale_element' });
  });

  test("a row's ref does not pass to the row that takes its place", async () => {
    expect(await ask('get', node('Half').ref)).toBeDefined();
    await ports.call('library.rename_node', 13);
    expect(await ask('get', node('Half').ref)).toBeUndefined();
  });

  test('a letter is its key unless an input method would convert it', async () => {
    const chinese = 0x08040804;
    const keysIn = async (mode: number) => {
      expect(await ports.call('library.set_conversion_mode', mode)).toBe(1);
      return ports.call('keysFor', { character: 'j' }, chinese, false, tree.hwnd);
    };
    const [closed, english, native] = [await keysIn(-1), await keysIn(0), await keysIn(1)];
    expect({ closed, english, native }).toEqual({ closed: [{ code: 0x4a }], english: [{ code: 0x4a }], native: 'j' });
  });

  test('a record is replayed as the same elements', async () => {
    const looksOf = async (window: TopLevel) =>
      (await ask('read', [window], { offscreen: true })).nodes.map(({ role, name, value, rect, states }: UiNode) => ({
        role,
        name,
        value,
        rect,
        states,
      }));
    const replay = await openStage(desktop, await ask('record', tree));
    onTestFinished(replay.close);
    const isCopy = ({ title, hwnd }: TopLevel) => title === 'Tree' && hwnd !== tree.hwnd;
    const copy = await vi.waitUntil(async () => (await ports.call('desktop.windows.list')).find(isCopy), 30_000);
    const original = await looksOf(tree);
    expect(original.length).toBeGreaterThan(10);
    expect(await looksOf(copy)).toEqual(original);
  });

  test('a covered or minimized window is printed as it is now, and focus stays', async () => {
    const capture = () => ports.call('desktop.windows.capture', tree.hwnd);
    await ports.call('library.show_node', stage.indexOf('Browser'));
    const covered = await ports.window('Browser');
    const cover = await desktop.openProbe({ title: 'Cover' });
    const front = await ports.window('Cover');
    await activate(front);
    await expect.poll(capture).toEqual({ rect: tree.rect, pixels: { width: 400, height: 300, data: '123456' } });

    await expect(ports.call('desktop.windows.capture', covered.hwnd)).rejects.toMatchObject({ code: 'unsupported' });

    await ports.call('library.paint', 0);
    await ports.call('library.paint_title_bar', 40);
    await expect.poll(() => capture().catch((error) => error)).toMatchObject({ code: 'unsupported' });

    await ports.call('desktop.windows.change', tree.hwnd, { action: 'minimize' });
    await expect.poll(() => ports.window('Tree')).toMatchObject({ minimized: true });
    await ports.call('library.paint', 0x0000ff);
    await activate(front);
    expect((await capture()).pixels).toEqual({ width: 400, height: 300, data: 'ff0000' });
    await expect.poll(() => ports.window('Tree')).toMatchObject({ minimized: true, active: false });
    await cover.close();
  });
});

describe('without it', () => {
  let ports: ReturnType<typeof openPorts>;
  beforeAll(() => void (ports = openPorts()));
  afterAll(() => void ports.child.kill());

  acceptanceTest('a thousand calls leak no GDI object, handle or MSAA reference', { timeout: 240_000 }, async () => {
    const form = await desktop.openForm();
    const window = await ports.window('Form');
    await ports.call('desktop.windows.activate', window.hwnd);
    await expect.poll(() => ports.call('desktop.windows.active')).toMatchObject({ hwnd: window.hwnd });
    const { nodes } = await ports.call('desktop.elements.read', [window], { offscreen: false });
    const calls = [
      ['desktop.screens.capture', { x: 0, y: 0, w: 64, h: 64 }],
      ['desktop.windows.capture', window.hwnd],
      ['desktop.windows.list'],
      ['desktop.locked'],
      ['desktop.input.begin'],
      ['desktop.input.move', { x: 600, y: 400 }],
      ['desktop.input.end'],
      ['desktop.clipboard.write', { text: 'leak?' }],
      ['desktop.clipboard.read'],
      ['desktop.elements.text', nodes.find(({ name }: UiNode) => name === 'Unlock').ref],
    ];
    const counts = async () => {
      await form.command('references');
      const [gdi, handles] = [await ports.call('library.count_gdi_objects'), await ports.call('library.count_handles')];
      return { gdi, handles, references: form.fields().references as number };
    };
    await ports.call('repeat', 2 * calls.length, ...calls);
    const before = await counts();
    await ports.call('repeat', 1000, ...calls);
    const after = await counts();
    // Each call was made a hundred times. COM keeps a few connections open for as long as it likes.
    expect(after.gdi).toBe(before.gdi);
    expect(after.handles - before.handles).toBeLessThan(25);
    expect(after.references - before.references).toBeLessThan(25);
    await ports.call('library.leak');
    expect(await ports.call('library.count_gdi_objects')).toBeGreaterThan(after.gdi);
    await form.close();
  });

  test('a row that grows while it is read overruns nothing', async () => {
    const form = await desktop.openForm('Growing');
    onTestFinished(form.close);
    const window = await ports.window('Growing');
    await form.command('grow');
    const { nodes } = await ports.call('desktop.elements.read', [window], { offscreen: false });
    const [first, second] = nodes.filter(({ role }: UiNode) => role === 'option');
    expect([first.name, second.name]).toEqual([expect.stringMatching(/^x{100}/), 'Row 1']);
  });

  test('a program is found by its path, with or without .exe, and never in the working folder', async () => {
    const form = windowsPath(fixture('form'));
    const resolve = (app: string) =>
      ports.call('desktop.programs.resolve', app, ['x'], form.replace(/\\form.exe$/, ''));
    for (const app of [form, '.\\form'])
      expect(await resolve(app)).toEqual({ file: form, args: ['x'], names: ['form'] });
    await expect(resolve('form')).rejects.toMatchObject({ code: 'not_found' });
    const batch = desktop.file('script.bat');
    writeFileSync(batch.here, '');
    await expect(resolve(batch.there)).rejects.toMatchObject({ code: 'invalid_argument' });
  });

  test('a program is found by the name that it registered', async () => {
    const key = 'HKCU\\Software\\Microsoft\\Windows\\CurrentVersion\\App Paths\\glasshand-test.exe';
    const file = windowsPath(fixture('form'));
    await desktop.exitCodeOf('reg', 'add', key, '/ve', '/d', file, '/f');
    onTestFinished(() => desktop.exitCodeOf('reg', 'delete', key, '/f'));
    expect(await ports.call('desktop.programs.resolve', 'glasshand-test', [], 'C:\\')).toMatchObject({ file });
  });

  test('a program is found by its name in the Start menu', async () => {
    const appData = desktop.file('roaming');
    mkdirSync(join(appData.here, 'Microsoft/Windows/Start Menu/Programs/Tools'), { recursive: true });
    const [link, form] = [
      `${appData.there}\\Microsoft\\Windows\\Start Menu\\Programs\\Tools\\My Form.lnk`,
      windowsPath(fixture('form')),
    ];
    expect(await desktop.exitCodeOf(fixture('form'), '--shortcut', link, form, '"two words" three')).toBe(0);
    await ports.call('setVariable', 'APPDATA', appData.there);
    expect(await ports.call('desktop.programs.resolve', 'my form', ['x'], 'C:\\')).toEqual({
      file: form,
      args: ['two words', 'three', 'x'],
      names: ['my form', 'form'],
    });
    await expect(ports.call('desktop.programs.resolve', 'my for', [], 'C:\\')).rejects.toMatchObject({
      candidates: ['My Form'],
    });
  });

  test("a shell folder is listed, as the Store apps' is", async () => {
    const folder = desktop.file('listed');
    mkdirSync(join(folder.here, '计算器'), { recursive: true });
    expect(await ports.call('entriesOf', folder.there)).toEqual([{ name: '计算器', id: '计算器' }]);
  });

  test('a launch passes its arguments exactly, knows its own processes, and sees them end', async () => {
    const title = 'a "quoted" \\ title & 名字\\';
    const command = { file: windowsPath(fixture('form')), args: [title], names: ['form'] };
    await ports.call('keep', 'launched', 'desktop.programs.launch', command, 'C:\\');
    const { hwnd, pid } = await ports.window(title);
    const [parent] = await ports.call('desktop.programs.ancestors', pid);
    expect([await ports.call('launched.owns', pid), await ports.call('launched.owns', parent)]).toEqual([true, false]);
    await ports.call('desktop.windows.change', hwnd, { action: 'close' });
    expect(await ports.call('exitCode')).toBe(0);
  });

  test('the process ends by itself once it has nothing to do', async () => {
    await ports.call('desktop.windows.list');
    ports.child.stdin!.end();
    await expect.poll(() => ports.child.exitCode).toBe(0);
  });
});
