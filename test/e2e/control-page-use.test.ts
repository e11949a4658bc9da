// The control page as its owner meets it: with a server that stalls or ends, a long log, and a history that changes.
import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { History } from '../../src/history/history.js';
import { AuditLog } from '../../src/safety/audit.js';
import { automation, connect, runCli } from '../support/client.js';
import { launchChromium, startUi, visit, type Ui } from '../support/control-page.js';
import { startDisplay, type Display } from '../support/display.js';
import { startForm } from '../support/forms.js';
import { solid, write } from '../support/pictures.js';
import { repeats } from '../support/repeats.js';

let display: Display;
let browser: Browser;
let ui: Ui;
let page: Page;
let problems: string[];
let home: string;
let env: Record<string, string>;

beforeAll(async () => {
  [display, browser] = await Promise.all([startDisplay({ size: '800x600' }), launchChromium()]);
  home = join(display.folder, 'home');
  env = { ...display.env, GLASSHAND_HOME: home };
  ui = await startUi(env);
  ({ page, problems } = await visit(browser, ui.link));
});

afterAll(async () => {
  await browser?.close();
  await ui?.stop();
  await display?.stop();
});

const textOf = (selector: string) => expect.poll(() => page.locator(selector).first().textContent());
const rows = () => expect.poll(() => page.locator('#feed .said').allTextContents());
const button = (name: string, within = 'body') => page.locator(within).getByRole('button', { name, exact: true });
const pictureWidth = () =>
  expect.poll(() => page.locator('#viewer-picture').evaluate((img) => (img.naturalWidth ? img.clientWidth : 0)));

describe('the feed', () => {
  test('says what was done in plain words, with arming and disarming, and opens a trace picture', async () => {
    await button('Arm').click();
    await rows().toEqual(['You armed for 1 hour']);
    const form = await startForm(display, 'gtk3');
    const agent = await connect({ env, flags: [...automation, '--trace'] });
    onTestFinished(() => (form.stop(), agent.close()));
    const [{ id }] = (await agent.call('list_ui_elements', { name: 'Save', role: 'button' })).elements;
    await agent.call('click_element_by_id', { id });
    await agent.call('type_into_element', { name: 'Name', role: 'textbox', text: 'Anna' });
    await agent.cli('disarm');
    await rows().toEqual([
      'You disarmed',
      expect.stringMatching(/^Typed 4 characters into "Name" in \S+$/),
      expect.stringMatching(/^Clicked "Save" in \S+$/),
      'You armed for 1 hour',
    ]);
    await page.getByRole('button', { name: 'Clicked "Save"' }).press('Enter');
    await pictureWidth().toBeGreaterThan(100);
    await page.keyboard.press('ArrowLeft');
    await textOf('#viewer-title').toContain('Typed 4 characters');
    await page.keyboard.press('Escape');
    await textOf(':focus').toContain('Typed 4 characters');
  });

  const log = (target: string, result: 'ok' | 'app_denied' = 'ok') =>
    new AuditLog(home).append({ tool: 'click_text', args: {}, target: `button "${target}"`, result, ms: 1 });

  test('cuts no row off, keeps still under a reader, and finds refusals in the whole log', async () => {
    await page.locator('#keyword').click();
    log('Refused long ago', 'app_denied');
    for (let row = 1; row <= 300; row++) log(`${'W'.repeat(70)} ${row}`);
    await textOf('#feed .said').toContain(' 300"');
    const cut =
      '[...document.querySelectorAll("#feed *")].filter((node) => node.scrollWidth > node.clientWidth + 1).length';
    expect(await page.evaluate(cut)).toBe(0);

    const read = page.locator('#feed li', { hasText: ' 250"' });
    await read.scrollIntoViewIfNeeded();
    const place = await read.boundingBox();
    log('Newest');
    await textOf('#feed-new').toBe('↑ 1 new');
    expect(await read.boundingBox()).toEqual(place);
    await page.locator('#feed-new').click();
    await textOf('#feed .said').toBe('Clicked "Newest"');

    await button('Show older').click();
    await rows().toContain('You armed for 1 hour');
    await page.getByText('Refused only').click();
    await rows().toEqual(['Click "Refused long ago"']);
    await page.getByText('Refused only').click();
  });
});

describe('the history', () => {
  let history: History;
  const originals: string[] = [];
  const open = (id: number) => page.locator('#gallery button', { hasText: `#${id} ·` }).click();

  beforeAll(async () => {
    history = await History.open(home);
    const png = await write(solid(320, 200, [0, 90, 200]));
    for (let id = 1; id <= 50; id++) {
      // Not the page's own save folder: a client's server may have been given another.
      const { path } = await history.add({ png, width: 320, height: 200, kind: 'window' }, join(home, 'elsewhere'));
      originals[id] = path!;
    }
    await page.getByText('50 shots').waitFor();
    return () => history.close();
  });

  test('the viewer zooms, and its buttons and arrow keys go on after Download and past the end of a page', async () => {
    await open(4);
    await pictureWidth().toBe(320);
    await button('Zoom in').click();
    await pictureWidth().toBe(480);
    await page.keyboard.press('-');
    await button('Zoom out').click();
    await pictureWidth().toBe(240);
    const [download] = await Promise.all([page.waitForEvent('download'), button('Download').click()]);
    expect(fs.readFileSync(await download.path())).toEqual(fs.readFileSync(originals[4]));
    for (let press = 0; press < 2; press++) await page.keyboard.press('ArrowRight');
    await textOf('#viewer-facts').toContain('#2 ·');
    await button('Previous').click();
    await textOf('#viewer-facts').toContain('#3 ·');
    await button('Next').dblclick();
    await textOf('#viewer-facts').toContain('#1 ·');
    expect(await button('Next').isDisabled()).toBe(true);
  });

  test('"Not read yet" gives way to the text', async () => {
    await textOf('#viewer-text').toBe('Not read yet.');
    // As OCR reads it, without the space that was on the screen.
    history.setOcr(1, { text: '发票报销单', lines: [] });
    await textOf('#viewer-text').toBe('发票报销单');
    await page.keyboard.press('Escape');
    await page.locator('#keyword').fill('发票 报销单');
    await textOf('#gallery mark').toBe('发票报销单');
    await page.locator('#keyword').fill('');
    await button('Older →').click();
  });

  test('Delete says that the original stays, offers to remove it, and no double click passes it', async () => {
    await open(2);
    await button('Delete', '#viewer').dblclick();
    await textOf('#deletion-help').toContain('Your original stays');
    await button('Delete', '#deletion').dispatchEvent('click', { detail: 2 });
    await button('Cancel').click();
    await button('Delete', '#viewer').click();
    await textOf('#original-path').toBe(originals[2]);
    expect(history.count()).toBe(50);
    await button('Delete', '#deletion').click();
    await textOf('#totals').toContain('49 shots');

    await open(1);
    await button('Delete', '#viewer').click();
    await page.getByLabel('Delete the original too').check();
    await button('Delete', '#deletion').click();
    await textOf('#totals').toContain('48 shots');
    expect([1, 2].map((id) => fs.existsSync(originals[id]))).toEqual([false, true]);
  });

  test('a page that has been emptied is not "No shots yet", and an edited original is not offered', async () => {
    await expect.poll(() => page.locator('#gallery li').count()).toBe(48);
    expect(await page.locator('#no-shots').textContent()).toBe('');
    fs.appendFileSync(originals[50], 'edited');
    await open(50);
    await button('Delete', '#viewer').click();
    await textOf('#deletion-help').toContain('No unchanged original');
    expect(await page.locator('#original').isVisible()).toBe(false);
    await button('Cancel').click();
  });

  test('"The picture is gone" is said only when it is', async () => {
    await page.route('**/picture', (route) => route.abort());
    await page.keyboard.press('ArrowRight');
    await textOf('#viewer-problem').toContain('Waiting');
    await page.unroute('**/picture');
    await pictureWidth().toBe(320);
    fs.rmSync(join(home, 'history/shots/0/48.png'));
    await page.keyboard.press('ArrowRight');
    await textOf('#viewer-problem').toBe('The picture is gone');
    await page.keyboard.press('Escape');
  });
});

describe('its server', () => {
  const armed = async () => JSON.parse((await runCli(['status', '--json'], env)).stdout).armed;

  test('stalls: a Disarm says that it has not got through, and then does', async () => {
    await button('Arm').click();
    await textOf('#switch-state').toBe('Armed');
    ui.server.kill('SIGSTOP');
    await button('Disarm').click();
    await textOf('#disarm-notice').toContain('has not got through yet');
    await textOf('#switch-state').toBe('Not connected');
    await sleep(1000 * (repeats(13) - 1));
    ui.server.kill('SIGCONT');
    await textOf('#switch-state').toBe('Disarmed');
    await textOf('#disarm-notice').toBe('');
    expect([await armed(), await page.locator('#offline').isVisible()]).toEqual([false, false]);
  });

  test('ends: the old tab says how to get back in, and a new one has the same language and theme', async () => {
    await button('Arm').click();
    await textOf('#switch-state').toBe('Armed');
    await page.locator('#theme').click();
    await page.locator('#language').click();
    await textOf('#switch-state').toBe('总闸已开');
    await rows().toContain('点击“Newest”');
    await ui.stop();
    await textOf('#switch-state').toBe('未连接');
    await page.locator('#offline code', { hasText: 'glasshand ui' }).waitFor();
    await button('关闸').click();

    ui = await startUi(env, ['--port', new URL(ui.link).port]);
    await page.locator('#locked').waitFor();
    await textOf('#disarm-notice').toContain('关闸没有生效');
    expect([await page.locator('#offline').isVisible(), problems]).toEqual([false, []]);

    // It has none of the first one's storage.
    ({ page } = await visit(browser, ui.link));
    await textOf('#switch-state').toBe('总闸已开');
    expect(await page.evaluate('getComputedStyle(document.body).colorScheme')).toBe('dark');
    await button('关闸').click();
    await textOf('#switch-state').toBe('总闸已关');
  });
});
