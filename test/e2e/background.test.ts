import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { automation, connect, type Agent } from '../support/client.js';
import { clipboardPeer, clipboardText } from '../support/clipboard.js';
import { endGroup, startDisplay, type Display } from '../support/display.js';
import { chromiumFlags, type Received } from '../support/forms.js';
import { chromiumJob, greeting, mousepadJob, onDesktop, order } from '../support/jobs.js';
import { openProbe } from '../support/probe.js';
import { acceptanceTest } from '../support/repeats.js';

const timeoutMs = 45_000;

/** The user's desktop. */
let display: Display;
let agent: Agent;

beforeAll(async () => {
  display = await startDisplay({ size: '1280x800' });
  // On the user's desktop, any input in the last minute would stop it.
  const flags = ['--mode', 'automation', '--armed', '--presence-idle', '60000', '--presence-wait', '0'];
  agent = await connect({ env: display.env, flags });
});
afterEach(async () => {
  const { candidates } = await agent.refusal('background_stop', { desktop: 'none' });
  await Promise.all(candidates.map((desktop: string) => agent.call('background_stop', { desktop })));
});
afterAll(async () => {
  await agent.close();
  await display.stop();
});

const start = async (by = agent) => (await by.call('background_start', { w: 1280, h: 800 })).desktop as string;

/** The titles of the user's windows. */
async function usersWindows() {
  const ids = (await display.run('xprop', '-root', '_NET_CLIENT_LIST')).match(/0x\w+/g) ?? [];
  return (await Promise.all(ids.map((id) => display.run('xdotool', 'getwindowname', id).catch(() => '')))).join('');
}

/** With no profile named, Chromium hands its work to the one that runs already. */
const sharedProfileFlags = () => chromiumFlags(display).filter((flag) => !flag.startsWith('--user-data-dir'));

async function serverWith(...flags: string[]) {
  const other = await connect({ env: display.env, flags });
  onTestFinished(other.close);
  return other;
}

/** Opens the GTK form on a background desktop, and gives the way to see what it has received. */
async function launchForm(desktop: string, by = agent) {
  const log = join(display.folder, `${desktop}.log`);
  const args = [
    '-c',
    'exec /usr/bin/python3 "$0" 3 Form 0 > "$1"',
    join(import.meta.dirname, '../fixtures/forms/gtk.py'),
    log,
  ];
  await by.call('background_launch', { desktop, app: 'sh', args, timeoutMs });
  await onDesktop(by.call, desktop)('wait_for_element', { name: 'Save', timeoutMs });
  return (): Received => JSON.parse(readFileSync(log, 'utf8').split('\n').at(-2)!);
}

async function idOf(name: string, desktop?: string, role = 'textbox') {
  return (await agent.call('background_elements', { desktop, name, role })).elements[0].id as string;
}

acceptanceTest('the agent does whole jobs while the user types on, undisturbed', { timeout: 240_000 }, async () => {
  const copier = clipboardPeer(display);
  onTestFinished(copier.stop);
  const [editor] = await Promise.all([openProbe(display), copier.copy({ 'text/plain': "the user's own" })]);
  onTestFinished(editor.close);
  await expect.poll(() => editor.received('focus').at(-1)?.focused).toBe(true);
  await display.run('xdotool', 'getactivewindow', 'mousemove', '--window', '%1', '50', '50');
  await expect.poll(() => editor.received('motion')).not.toEqual([]);
  // A key of xdotool's would repeat if the machine stalled before its release.
  await display.run('xset', 'r', 'off');
  // Once the editor has reported this key, it has reported all that came before.
  await display.run('xdotool', 'key', 'F8');
  await expect.poll(() => editor.received('key').at(-1)).toMatchObject({ key: 'F8', down: false });
  const spy = display.start('xprop', ['-root', '-spy', '_NET_CLIENT_LIST', '_NET_ACTIVE_WINDOW'], { stdio: 'pipe' });
  onTestFinished(() => endGroup(spy));
  let spied = '';
  spy.stdout!.on('data', (chunk) => (spied += chunk));
  await expect.poll(() => spied).toContain('_NET_ACTIVE_WINDOW');
  const [windows, pointer] = [spied, await display.run('xdotool', 'getmouselocation')];
  await editor.reset();

  let typed = '';
  let working = true;
  const typing = (async () => {
    for (let count = 0; working; count++) {
      await display.run('xdotool', 'type', '--delay', '30', `word ${count} `);
      typed += `word ${count} `;
    }
  })();
  try {
    await expect.poll(editor.text).not.toBe('');
    expect(await agent.refusal('press_key', { key: 'x' })).toMatchObject({ code: 'user_active' });
    const call = onDesktop(agent.call, await start());
    expect(await mousepadJob(call, join(display.folder, 'greeting.txt'))).toBe(greeting);
    expect(await chromiumJob(call, sharedProfileFlags())).toEqual(order);
    await call('clipboard_set', { text: "the agent's" });
  } finally {
    working = false;
    await typing;
  }

  await expect.poll(editor.text).toBe(typed);
  expect([...editor.received('focus'), ...editor.received('motion'), ...editor.received('button')]).toEqual([]);
  expect([spied, await display.run('xdotool', 'getmouselocation')]).toEqual([windows, pointer]);
  expect(copier.seen('served')).toEqual([]);
  expect(await clipboardText(display)).toBe("the user's own");
});

describe("a single-instance program that is open on the user's desktop", () => {
  async function openForUser(app: string, args: string[], title: string) {
    const child = display.start(app, args, { env: { TMPDIR: display.folder } });
    onTestFinished(async () => {
      endGroup(child);
      await vi.waitUntil(async () => !(await usersWindows()).includes(title), { timeout: timeoutMs });
    });
    await expect.poll(usersWindows, { timeout: timeoutMs, interval: 100 }).toContain(title);
  }

  async function expectInBackground(app: string, args: string[], title: string) {
    const desktop = await start();
    const { window } = await agent.call('background_launch', { app, args, timeoutMs });
    expect(window).toBeDefined();
    await onDesktop(agent.call, desktop)('wait_for_element', { title, timeoutMs });
  }

  function file(name: string, text = '') {
    writeFileSync(join(display.folder, name), text);
    return join(display.folder, name);
  }

  test('Mousepad opens in the background all the same', async () => {
    await openForUser('mousepad', [], 'Mousepad');
    await expectInBackground('mousepad', [file('second.txt')], 'second.txt');
    expect(await usersWindows()).not.toContain('second.txt');
  });

  test("Chromium does too, and with the user's own profile is said to have escaped", async () => {
    await openForUser('chromium', [...sharedProfileFlags(), 'about:blank'], 'Chromium');
    await expectInBackground(
      'chromium',
      [...sharedProfileFlags(), file('page.html', '<title>Second</title>')],
      'Second',
    );
    expect(await usersWindows()).not.toContain('Second');

    await agent.call('background_stop');
    await start();
    const args = [...sharedProfileFlags(), `--user-data-dir=${display.folder}/.config/chromium`];
    const escaped = await agent.call('background_launch', { app: 'chromium', args, timeoutMs });
    expect(escaped).toEqual({ pid: expect.any(Number), note: expect.stringContaining('escaped') });
  });

  acceptanceTest('LibreOffice does too', { timeout: 180_000 }, async () => {
    await openForUser('soffice', ['--calc', '--nologo', '--norestore'], 'LibreOffice Calc');
    await expectInBackground('LibreOffice Calc', [], 'Untitled 1');
    expect(await usersWindows()).not.toContain('Untitled 2');
  });
});

test('each background tool acts there, by id, text, mark or point', async () => {
  const received = await launchForm(await start());
  const { windows } = await agent.call('background_windows');
  expect(windows).toMatchObject([{ title: 'Form', active: true }]);

  await agent.call('background_type', { id: await idOf('Name'), text: 'Zoë' });
  await agent.call('background_press_key', { key: 'Backspace' });
  await agent.call('background_type', { text: 'e 李' });
  await expect.poll(() => received().name).toBe('Zoe 李');

  const { marks } = await agent.call('background_screenshot', { marks: true });
  const save = marks.find(({ name }: { name: string }) => name === 'Save');
  const { text, matches } = await agent.call('background_ocr', { title: 'Form', text: 'I agree' });
  expect(text).toContain('Password');
  await agent.call('background_click', matches[0].center);
  for (const target of [{ id: save.id }, { text: 'Save' }, { mark: save.mark }])
    await agent.call('background_click', target);
  await expect.poll(received).toMatchObject({ agree: true, clicks: ['Save', 'Save', 'Save'] });

  const { rect } = (await agent.call('background_elements', { role: 'slider' })).elements[0];
  await agent.call('background_scroll', { direction: 'up', x: rect.x + rect.w / 2, y: rect.y + rect.h / 2 });
  await expect.poll(() => received().volume).not.toBe(20);
  expect(await agent.call('background_screenshot')).toMatchObject({ kind: 'fullscreen', width: 1280, height: 800 });
  expect(await agent.call('background_screenshot', { title: 'Form' })).toMatchObject({
    kind: 'window',
    rect: windows[0].rect,
  });

  for (const both of [{ id: save.id, x: 1, y: 1 }, { text: 'Save', mark: 1 }, { title: 'Form' }]) {
    expect(await agent.refusal('background_click', both)).toMatchObject({ code: 'invalid_argument' });
  }
  expect(await agent.refusal('background_type', { text: 'x', submit: true })).toMatchObject({
    code: 'invalid_argument',
  });
});

test('four desktops work at once without crosstalk, and the ninth is refused', async () => {
  const desktops = await Promise.all([start(), start(), start(), start()]);
  const forms = await Promise.all(desktops.map((desktop) => launchForm(desktop)));
  const ids = await Promise.all(desktops.map((desktop) => idOf('Name', desktop)));
  const texts = desktops.map((desktop) => `${desktop} 桌面 `.repeat(3));
  await Promise.all(
    desktops.map((desktop, at) => agent.call('background_type', { desktop, id: ids[at], text: texts[at] })),
  );
  await expect.poll(() => forms.map((received) => received().name)).toEqual(texts);

  expect(await agent.refusal('background_windows')).toMatchObject({
    code: 'ambiguous',
    candidates: expect.arrayContaining(desktops),
  });
  expect(await agent.refusal('background_click', { desktop: desktops[0], id: ids[1] })).toMatchObject({
    code: 'invalid_argument',
  });
  const more = await Promise.all(
    Array.from({ length: 5 }, () => agent.attempt('background_start', { w: 200, h: 200 })),
  );
  expect(more.flatMap(({ error }) => error?.code ?? [])).toEqual(['too_large']);

  await agent.call('background_stop', { desktop: desktops[0] });
  expect(await agent.refusal('get_element_state', { id: ids[0] })).toMatchObject({ code: 'stale_element' });
  expect((await agent.call('get_element_state', { id: ids[1] })).element.value).toBe(texts[1]);
});

test("a background window's number does not reach the user's desktop", async () => {
  const desktop = await start();
  const { hwnd } = (await agent.call('background_launch', { desktop, app: 'xcalc', timeoutMs })).window;
  const error = await agent.refusal('window_control', { hwnd, action: 'close' });
  expect(error).toMatchObject({ code: 'invalid_argument', hint: expect.stringContaining(desktop) });
  expect((await agent.refusal('screenshot_window', { hwnd, title: 'Calculator' })).code).toBe('not_found');
  expect((await onDesktop(agent.call, desktop)('window_control', { hwnd, action: 'close' })).effect).toBe('confirmed');
});

describe('the gate applies', () => {
  test.each([
    ['mode_forbids', []],
    ['not_armed', ['--mode', 'automation']],
  ])('%s', async (code, flags) => {
    expect(await (await serverWith(...flags)).refusal('background_start')).toMatchObject({ code });
  });

  test('the app lists', async () => {
    const limited = await serverWith(...automation, '--deny-app', 'touch', '--deny-app', 'mousepad');
    await start(limited);
    const trace = join(display.folder, 'trace');
    expect(await limited.refusal('background_launch', { app: 'touch', args: [trace] })).toMatchObject({
      code: 'app_denied',
    });
    expect(existsSync(trace)).toBe(false);
    await limited.call('background_launch', { app: 'sh', args: ['-c', 'exec mousepad'], timeoutMs });
    expect(await limited.refusal('background_type', { text: 'x' })).toMatchObject({ code: 'app_denied' });
  });

  // It comes last, since the stop key disarms every server on that display.
  test("a password field, and the stop key on the user's keyboard", async () => {
    const own = await serverWith(...automation);
    const received = await launchForm(await start(own), own);
    const field = async (name: string) =>
      (await own.call('background_elements', { name, role: 'textbox' })).elements[0].id;
    await own.call('background_click', { id: await field('Password') });
    expect(await own.refusal('background_type', { text: 'hunter2' })).toMatchObject({ code: 'sensitive_focus' });

    await own.call('background_click', { id: await field('Name') });
    // In steps, none of which is long enough to be pasted.
    const steps = Array(50).fill({ tool: 'background_type', args: { text: 'a'.repeat(2000) } });
    const typing = own.refusal('run_steps', { steps });
    await expect.poll(() => received().name).not.toBe('');
    await display.run('xdotool', 'key', 'ctrl+alt+shift+Escape');
    expect(await typing).toMatchObject({ code: 'not_armed' });
    expect(await own.refusal('background_press_key', { key: 'a' })).toMatchObject({ code: 'not_armed' });
    expect(received().password).toBe('');
    await own.call('background_stop');
  });
});
