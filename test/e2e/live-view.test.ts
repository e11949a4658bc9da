// The owner watches background desktops on the control page, and takes them over.
import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { automation, connect, type Agent } from '../support/client.js';
import { launchChromium, startUi, visit, type Ui } from '../support/control-page.js';
import { startDisplay, type Display } from '../support/display.js';
import { filesIn } from '../support/files.js';
import { chromiumFlags } from '../support/forms.js';
import { startLoginSite } from '../support/login-site.js';
import { probeScript } from '../support/probe.js';
import { acceptanceTest } from '../support/repeats.js';
import { openViewer, viewSocket } from '../support/vnc.js';

let display: Display;
let env: Record<string, string>;
let agent: Agent;
let browser: Browser;
let ui: Ui;
let page: Page;
let problems: string[];
let access: { origin: string; secret: string };

beforeAll(async () => {
  display = await startDisplay({ size: '1400x1000' });
  env = { ...display.env, GLASSHAND_HOME: join(display.folder, 'home') };
  [agent, browser, ui] = await Promise.all([
    connect({ env, flags: [...automation, '--trace'] }),
    launchChromium(display.env),
    startUi(env),
  ]);
  ({ page, problems } = await visit(browser, ui.link));
  page.setDefaultTimeout(60_000);
  await page.locator('main').waitFor();
  access = { origin: new URL(ui.link).origin, secret: await page.evaluate('sessionStorage.secret') };
});

afterAll(async () => {
  await browser?.close();
  await Promise.all([agent?.close(), ui?.stop()]);
  await display?.stop();
});

const textOf = (selector: string) => expect.poll(() => page.locator(selector).allTextContents());
const inState = (state: string) => page.locator(`#live[data-state=${state}]`).waitFor();
const button = (name: string, within = '#live') => page.locator(within).getByRole('button', { name, exact: true });

acceptanceTest(
  'the owner logs in for an agent, the profile keeps the login, and nothing keeps the password',
  async () => {
    const password = 'Tr0ub4dor&3 <Éé€密>';
    const site = await startLoginSite(password);
    onTestFinished(() => void site.close());
    const replies: string[] = [];
    const call = async (tool: string, args = {}) => {
      const { text, value } = await agent.attempt(tool, args);
      replies.push(text);
      return value;
    };
    async function openSite(profile: string, title: string) {
      const { desktop } = await call('background_start', { w: 900, h: 600, profile });
      const flags = chromiumFlags(display).filter((flag) => !flag.startsWith('--user-data-dir'));
      await call('background_launch', { app: 'chromium', args: [...flags, site.url], timeoutMs: 50_000 });
      const steps = [
        {
          tool: 'wait_for_element',
          args: { title, name: title === 'Account' ? 'Balance 4711' : 'User', timeoutMs: 50_000 },
        },
      ];
      expect((await call('run_steps', { desktop, steps })).error).toBeUndefined();
      return desktop;
    }

    onTestFinished(async () => void (await agent.attempt('background_stop')));
    const desktop = await openSite('Bank', 'Sign in');
    const idOf = async (name: string) => (await call('background_elements', { name, role: 'textbox' })).elements[0].id;
    await call('background_type', { id: await idOf('User'), text: 'ann' });
    await call('background_click', { id: await idOf('Password') });
    const { error } = await call('background_type', { text: 'guess' });
    expect(error).toMatchObject({
      code: 'sensitive_focus',
      hint: expect.stringContaining(`ask_user (desktop ${desktop})`),
    });
    const message = 'Please sign in as <b>ann</b>';
    const { request } = await call('ask_user', { message, desktop, timeoutMs: 0 });
    await textOf('.request blockquote').toEqual([message]);
    await textOf('#desktops .badge').toEqual(['Needs you']);

    await expect.poll(() => button('Take over', '.request').isEnabled()).toBe(true);
    await button('Take over', '.request').press('Enter');
    await inState('controlling');
    await page.keyboard.type(password.slice(0, 12));
    // The rest as a password manager or an input method gives it.
    await page.locator('#live-typing').focus();
    await page.keyboard.insertText(password.slice(12));
    for (const tool of ['background_screenshot', 'background_elements', 'background_ocr', 'background_stop']) {
      expect((await call(tool)).error, tool).toMatchObject({ code: 'user_active' });
    }
    // Nor can it look at the page that shows the desktop.
    expect((await call('screenshot_active_window')).error).toMatchObject({ code: 'user_active' });
    await page.keyboard.press('F8');
    await page.keyboard.press('Enter');
    await expect.poll(() => site.attempts).toEqual([{ user: 'ann', password }]);
    await textOf('#live-title').toEqual([expect.stringContaining('Account')]);
    expect(await call('ask_user', { request, timeoutMs: 0 })).toMatchObject({ answer: 'pending' });
    await page.keyboard.press('F8');
    await textOf(':focus').toEqual(['Hand back']);
    await page.keyboard.press('Enter');
    expect(await call('ask_user', { request })).toEqual({ request, answer: 'done' });
    expect((await call('background_elements', { name: 'Balance 4711' })).elements).not.toEqual([]);
    await call('background_screenshot');
    await page.keyboard.press('Escape');

    const other = await connect({ env });
    onTestFinished(other.close);
    expect(await other.refusal('background_start', { profile: 'bank' })).toMatchObject({ code: 'unavailable' });
    await call('background_stop');
    await openSite('bank', 'Account');
    await call('background_stop');
    expect(site.attempts).toHaveLength(1);
    expect(statSync(join(env.GLASSHAND_HOME, 'profiles/bank')).mode & 0o077).toBe(0);

    const forms = (['utf8', 'utf16le'] as const).map((encoding) => Buffer.from('Tr0ub4dor', encoding));
    const holds = (bytes: Buffer) => forms.some((form) => bytes.includes(form));
    expect(filesIn(env.GLASSHAND_HOME).filter((file) => holds(readFileSync(file)))).toEqual([]);
    expect(holds(Buffer.from(replies.join() + (await page.content())))).toBe(false);
    await textOf('#feed .owner .said').toEqual(['You answered: done', 'You handed back', 'You took over']);
    expect(problems).toEqual([]);
  },
  240_000,
);

describe('a desktop with a probe', () => {
  let desktop: string;
  let log: string;
  const events = (kind: string) =>
    readFileSync(log, 'utf8')
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line))
      .filter(({ event }) => event === kind);
  const text = () => events('text').at(-1)?.text ?? '';
  const held = () => ['key', 'button'].map((kind) => events(kind).reduce((sum, { down }) => sum + (down ? 1 : -1), 0));
  let red: { x: number; y: number };

  beforeAll(async () => {
    log = join(display.folder, 'probe.log');
    ({ desktop } = await agent.call('background_start', { w: 800, h: 600 }));
    const args = ['-c', 'sleep 1000 | /usr/bin/python3 "$0" --title probe > "$1"', probeScript, log];
    const { rect } = (await agent.call('background_launch', { desktop, app: 'sh', args, timeoutMs: 50_000 })).window;
    red = { x: rect.x + 75, y: rect.y + 90 };
  });

  test('each server’s desktop has a live card from its start to its stop, without a screenshot', async () => {
    const other = await connect({ env });
    const second = (await other.call('background_start', { w: 400, h: 300 })).desktop;
    await textOf('#desktops .facts').toEqual([desktop, second]);
    await textOf('#desktops .badge').toEqual(['Live', 'Live']);
    const pixel = `[...document.querySelector('#desktops .still').getContext('2d').getImageData(${red.x * 0.8}, ${red.y * 0.8}, 1, 1).data]`;
    await expect.poll(() => page.evaluate(pixel)).toEqual([255, 0, 0, 255]);

    process.kill(other.pid, 'SIGSTOP');
    await textOf('#desktops .badge')
      .toEqual(['Live', 'Its server is not answering'])
      .finally(() => process.kill(other.pid, 'SIGKILL'));
    await textOf('#desktops .facts').toEqual([desktop]);
  });

  test('a view needs the secret and the page’s own Origin', async () => {
    const status = async (given: typeof access, headers = {}, name = desktop) =>
      (await once(viewSocket(given, `desktop=${name}&input=true`, headers), 'error'))[0].message;
    expect(await status({ ...access, secret: '' })).toContain('401');
    expect(await status({ ...access, secret: new URL(ui.link).hash.slice(1) })).toContain('401');
    expect(await status(access, { origin: 'http://elsewhere.test' })).toContain('403');
    expect(await status(access, { origin: 'null' })).toContain('403');
    expect(await status(access, {}, 'bg-0')).toContain('404');
    await agent.call('background_windows');
  });

  test('input sent to a view that only watches reaches nothing', async () => {
    const viewer = await openViewer(access, desktop, false);
    viewer.type('no');
    for (const buttons of [0, 1, 0]) viewer.pointer(red.x, red.y, buttons);
    viewer.cutText('no');
    await viewer.update();
    await agent.call('background_type', { text: 'a' });
    viewer.close();
    await expect.poll(text).toBe('a');
    expect([events('key').length, events('button'), events('motion')]).toEqual([2, [], []]);
    const { results } = await agent.call('run_steps', { desktop, steps: [{ tool: 'clipboard_get' }] });
    expect(results[0].value.text).toBeUndefined();
  });

  test('taking over stops the running action, and a view that closes lets go and answers nothing', async () => {
    const { request } = await agent.call('ask_user', { message: 'Help', desktop, timeoutMs: 0 });
    const typing = agent.refusal('background_type', { text: 'b'.repeat(200), delayMs: 200 });
    await expect.poll(text).toContain('b');
    const viewer = await openViewer(access, desktop, true);
    const { code, delivered } = await typing;
    expect(code).toBe('user_active');
    // More characters than a keyboard has spare keys, and a digit for which the viewer's layout needs Shift.
    const typed = 'CÉé Привет, съешь ещё этих мягких булок 天地玄黄宇宙洪荒日月盈昃辰宿列张🙂';
    viewer.type(typed);
    viewer.key(0xffe1, true);
    viewer.type('1');
    viewer.key(0xffe1, false);
    await expect.poll(text).toBe(`a${'b'.repeat(delivered)}${typed}1`);
    await textOf('#desktops .badge').toEqual(['Taken over']);

    viewer.key(0xffe3, true);
    viewer.pointer(red.x, red.y, 1);
    await expect.poll(held).toEqual([1, 1]);
    viewer.close();
    await expect.poll(held).toEqual([0, 0]);
    await expect.poll(async () => (await agent.attempt('background_windows')).error).toBeUndefined();
    expect(await agent.call('ask_user', { request, timeoutMs: 0 })).toMatchObject({ answer: 'pending' });
    await button('Decline', '.request').click();
    expect(await agent.call('ask_user', { request })).toMatchObject({ answer: 'declined' });
  });

  test('at 375 px and in Chinese, a click lands where it was aimed, and leaving the page frees the desktop', async () => {
    await page.setViewportSize({ width: 375, height: 700 });
    await page.locator('#language').click();
    const { request } = await agent.call('ask_user', { message: '请'.repeat(500), desktop, timeoutMs: 0 });
    await button('接管', '.request').click();
    await inState('controlling');
    const outside = `[...document.querySelectorAll('body, button, #live > *')].filter((node) => node.getBoundingClientRect().right > 375).length`;
    expect([await page.evaluate(outside), await page.evaluate('document.documentElement.scrollWidth <= 375')]).toEqual([
      0,
      true,
    ]);
    const box = (await page.locator('#live .remote canvas').boundingBox())!;
    const before = events('button');
    await page.mouse.click(box.x + (red.x * box.width) / 800, box.y + (red.y * box.height) / 600);
    await expect.poll(() => events('button').length).toBe(before.length + 2);
    const [aimed, landed] = [before[0], events('button').at(-1)];
    expect(Math.hypot(aimed.x - landed.x, aimed.y - landed.y)).toBeLessThan(5);

    await page.goto('about:blank');
    await expect.poll(async () => (await agent.attempt('background_windows')).error).toBeUndefined();
    expect(await agent.call('ask_user', { request, timeoutMs: 0 })).toMatchObject({ answer: 'pending' });
  });
});

test('a request about the user’s own desktop is answered on the page, where the agent cannot press', async () => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await page.goto(access.origin);
  const { request } = await agent.call('ask_user', { message: 'Plug in the key', timeoutMs: 0 });
  const done = page.locator('.request', { hasText: 'Plug in' }).locator('.primary');
  await done.focus();
  await expect
    .poll(async () => (await agent.call('list_visible_windows')).windows[0].title)
    .toMatch(/^\(\d\) glasshand/);
  expect(await agent.refusal('press_key', { key: 'Enter' })).toMatchObject({ code: 'sensitive_focus' });
  await done.click();
  expect(await agent.call('ask_user', { request })).toEqual({ request, answer: 'done' });
  expect(problems).toEqual([]);
});
