import fs from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { History } from '../../src/history/history.js';
import { connect, type Agent } from '../support/client.js';
import { launchChromium, startUi, visit, type Ui } from '../support/control-page.js';
import { startDisplay, type Display } from '../support/display.js';
import { solid, write } from '../support/pictures.js';
import { seedHistory } from '../support/seed-history.js';

const markup = '<img src=x onerror="document.title=1"><b>&amp;';
const servers: Ui[] = [];
let display: Display;
let agent: Agent;
let browser: Browser;
let env: Record<string, string>;

beforeAll(async () => {
  display = await startDisplay({ size: '1400x1000' });
  env = { ...display.env, GLASSHAND_HOME: join(display.folder, 'home') };
  await seedHistory(env.GLASSHAND_HOME, 10_000, 2);
  const history = await History.open(env.GLASSHAND_HOME);
  const picture = { png: await write(solid(320, 200, [0, 90, 200])), width: 320, height: 200 };
  const place = { desktop: 'bg-0badcafe', rect: { x: 0, y: 0, w: 320, h: 200 }, windows: [] };
  for (const title of ['earlier', markup]) {
    const { shot } = await history.add({ ...picture, kind: 'window', title, place }, undefined);
    history.setOcr(shot.id, { text: `发票 ${title}`, lines: [] });
  }
  history.close();
  agent = await connect({ env, flags: ['--mode', 'automation', '--presence-idle', '0', '--no-index'] });
  browser = await launchChromium(display.env);
});

afterAll(async () => {
  await browser?.close();
  await agent?.close();
  for (const { stop } of servers) await stop();
  await display?.stop();
});

async function startServer(home = env.GLASSHAND_HOME) {
  servers.push(await startUi({ ...env, GLASSHAND_HOME: home }));
  return servers.at(-1)!;
}

const armed = async () => JSON.parse((await agent.cli('status', '--json')).stdout).armed;
const textOf = (page: Page, selector: string) => expect.poll(() => page.locator(selector).first().textContent());
const focused = (page: Page) => expect.poll(() => page.evaluate('document.activeElement.textContent'));

describe('in Chromium', () => {
  let page: Page;
  let link: string;
  let problems: string[];

  beforeAll(async () => {
    ({ link } = await startServer());
    ({ page, problems } = await visit(browser, link));
    await page.locator('main').waitFor();
  });

  async function tabTo(selector: string) {
    for (let presses = 0; !(await page.locator(`${selector}:focus`).count()); presses++) {
      expect(presses).toBeLessThan(40);
      await page.keyboard.press('Tab');
    }
  }

  test('the link leaves the address bar and works once, and the tab survives a reload', async () => {
    expect(page.url()).toBe(link.split('#')[0]);
    const second = await visit(browser, link);
    await second.page.getByText('This page is locked').waitFor();
    await second.page.close();
    await page.reload();
    await textOf(page, '#totals').toContain('10,002 shots');
  });

  test('the keyboard arms and disarms, and the feed shows what was refused and done', async () => {
    expect(await agent.refusal('type_text', { text: 'hunter2' })).toMatchObject({ code: 'not_armed' });
    await textOf(page, '#feed li').toMatch(/Type 7 characters.*type_text.*Refused · Not armed/);
    await tabTo('[name=minutes]');
    await page.keyboard.press('ArrowLeft');
    await expect.poll(() => page.locator('#arm').isEnabled()).toBe(true);
    await tabTo('#arm');
    await page.keyboard.press('Enter');
    await textOf(page, '#switch-left').toMatch(/^14:\d\d left$/);
    expect(await armed()).toBe(true);

    await agent.refusal('click_text', { text: markup, title: 'No such window' });
    await textOf(page, '#feed li.failed').toContain(markup);
    await agent.call('delete_shot', { id: 5000 });
    await textOf(page, '#feed li').toMatch(/Deleted shot 5000.*delete_shot/);

    await page.keyboard.press('Shift+Tab');
    await page.keyboard.press('Space');
    await textOf(page, '#switch-state').toBe('Disarmed');
    expect(await armed()).toBe(false);
    await tabTo('#refused-only');
    await page.keyboard.press('Space');
    await expect.poll(() => page.locator('#feed code').allTextContents()).toEqual(['type_text']);
  });

  test('the keyboard searches 10,000 shots, turns pages, and opens and deletes one', async () => {
    await page.keyboard.press('/');
    await page.keyboard.insertText('麒麟');
    await textOf(page, '#gallery mark').toBe('麒麟');
    expect(await page.locator('#gallery li').count()).toBe(1);
    await page.keyboard.press('Escape');
    await expect.poll(() => page.locator('#gallery li').count()).toBe(48);

    await tabTo('#older');
    await page.keyboard.press('Enter');
    await focused(page).toContain('#9954');
    await page.keyboard.press('ArrowRight');
    await page.keyboard.press('Enter');
    await textOf(page, '#viewer-facts').toContain('#9953');
    await page.keyboard.press('ArrowRight');
    await textOf(page, '#viewer-facts').toContain('#9952');
    await tabTo('#viewer-delete');
    await page.keyboard.press('Enter');
    expect(await agent.call('count_shots')).toEqual({ count: 10_001 });
    await focused(page).toBe('Cancel');
    await tabTo('#deletion-confirm');
    await page.keyboard.press('Enter');
    await textOf(page, '#totals').toContain('10,000 shots');
    expect(await agent.refusal('get_shot', { id: 9952 })).toMatchObject({ code: 'not_found' });
  });

  test("a shot shows its picture, and the screen's text stays text", async () => {
    await page.locator('#newer').click();
    await textOf(page, '#gallery strong').toBe(markup);
    await page.locator('#gallery button').first().click();
    await textOf(page, '#viewer-text').toBe(`发票 ${markup}`);
    const widths =
      '[...document.querySelectorAll("#gallery li:first-child img, #viewer img")].map((img) => img.naturalWidth)';
    await expect.poll(() => page.evaluate(widths)).toEqual([320, 320]);
    await page.keyboard.press('Escape');
    expect([await page.locator('b, img[src=x]').count(), problems]).toEqual([0, []]);
  });

  test('Arm is off for a moment after the tab comes to the front', async () => {
    const comeToFront = 'document.dispatchEvent(new Event("visibilitychange", { bubbles: true }))';
    expect(await page.evaluate(`${comeToFront}; document.querySelector('#arm').disabled`)).toBe(true);
    await expect.poll(() => page.locator('#arm').isEnabled()).toBe(true);
  });

  test('an armed agent can send no input to it, in either language', async () => {
    await agent.cli('arm', '--for', '10m');
    for (const state of ['Armed', '总闸已开']) {
      await textOf(page, '#switch-state').toBe(state);
      const title = await page.title();
      const shown = async () => (await agent.call('list_visible_windows')).windows[0];
      await expect.poll(async () => (await shown()).title).toContain(title);
      const { hwnd, rect } = await shown();
      const refusal = { code: 'sensitive_focus', message: expect.stringContaining('control page') };
      expect(await agent.refusal('click', { x: rect.x + 300, y: rect.y + 300 })).toMatchObject(refusal);
      expect(await agent.refusal('press_key', { key: 'Enter', hwnd })).toMatchObject(refusal);
      await page.locator('#language').click();
    }
    await textOf(page, '#switch-state').toBe('Armed');
    await agent.cli('disarm');
    await page.close();
  });
});

test('Arm is off for a moment after the page loads, as it does when a closed tab is reopened', async () => {
  const page = await browser.newPage();
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(3_600_000);
  await page.goto((await startServer()).link);
  await textOf(page, '#switch-state').toBe('Disarmed');
  expect(await page.locator('#arm').isEnabled()).toBe(false);
  await page.clock.runFor(1000);
  expect(await page.locator('#arm').isEnabled()).toBe(true);
  await page.close();
});

test("follows the browser's language and colours, keeps the switch when the history fails, and says when it is cut off", async () => {
  const home = fs.mkdtempSync(join(display.folder, 'home-'));
  fs.writeFileSync(join(home, 'history'), 'not a folder');
  const { link, server } = await startServer(home);
  const { page } = await visit(browser, link, { locale: 'zh-CN', colorScheme: 'dark' });
  await textOf(page, '#no-shots').toContain('The history could not be opened');
  await page.getByRole('button', { name: '开闸' }).click();
  await textOf(page, '#switch-state').toBe('总闸已开');
  const scheme = () => page.evaluate('getComputedStyle(document.body).colorScheme');
  expect(await scheme()).toBe('dark');
  await page.locator('#theme').click();
  expect(await scheme()).toBe('light');
  server.kill();
  await page.locator('#offline').getByText('glasshand disarm').waitFor();
  await page.close();
});

test('the server wants the secret, its own Host and its own Origin', async () => {
  const { port, hash } = new URL((await startServer()).link);
  const send = (method: string, path: string, token = '', headers = {}) =>
    new Promise<{ status?: number; body: string }>((resolve, reject) => {
      const options = {
        host: '127.0.0.1',
        port,
        method,
        path,
        headers: { authorization: `Bearer ${token}`, ...headers },
      };
      request(options, async (reply) => resolve({ status: reply.statusCode, body: (await reply.toArray()).join('') }))
        .on('error', reject)
        .end();
    });
  const status = async (...args: Parameters<typeof send>) => (await send(...args)).status;
  const [token, arm] = [hash.slice(1), '/api/arm?minutes=5'];

  expect([await status('POST', arm), await status('POST', arm, token), await status('POST', '/api/session')]).toEqual([
    401, 401, 401,
  ]);
  const { secret } = JSON.parse((await send('POST', '/api/session', token)).body);
  expect(await status('POST', '/api/session', token)).toBe(401);
  expect(await status('GET', '/api/shots/10001/picture')).toBe(401);
  expect(await status('POST', arm, secret, { origin: 'http://127.0.0.1:1' })).toBe(403);
  expect(await status('POST', arm, secret, { host: `elsewhere.test:${port}` })).toBe(403);
  expect(await status('GET', arm, secret)).toBe(404);
  expect(await status('GET', '/../package.json', secret)).toBe(404);
  expect(await status('POST', '/api/arm?minutes=1e9', secret)).toBe(400);
  expect(await armed()).toBe(false);
  expect(await status('GET', '/api/shots/10001/picture', secret)).toBe(200);
  expect(JSON.parse((await send('GET', '/api/state', secret)).body)).toMatchObject({
    switch: { armed: false },
    feed: { version: expect.any(String), entries: expect.any(Array) },
    history: { desktops: [{ id: 10_002, desktop: 'bg-0badcafe' }] },
  });
});
