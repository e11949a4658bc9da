// A take-over on Windows, where the view is made from the agent's own ports.
import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { windowsPath } from '../../scripts/wine/rig.mjs';
import { bin } from '../support/client.js';
import { redeem, startUi } from '../support/control-page.js';
import { openViewer } from '../support/vnc.js';
import { fieldsOf, fixture, startWindows, underWine } from '../support/windows.js';

test('the owner types on a background desktop, and hands it back', { timeout: 300_000 }, async () => {
  const windows = await startWindows();
  onTestFinished(windows.stop);
  const agent = await windows.connect();
  onTestFinished(agent.close);
  const ui = await startUi({ ...windows.env, GLASSHAND_HOME: agent.home }, [], windows.node(bin));
  onTestFinished(ui.stop);
  const page = await redeem(ui.link);

  const log = windows.file('form.log');
  const lines = () => readFileSync(log.here, 'utf8').split('\n').slice(0, -1);
  const fields = () => fieldsOf(lines().map((line) => JSON.parse(line)));
  const { desktop } = await agent.call('background_start', { profile: 'work' });
  const form = { app: windowsPath(fixture('form')), args: ['Log in', log.there], timeoutMs: 50_000 };
  await agent.call('background_launch', form);
  const [{ rect }] = (await agent.call('background_elements', { name: 'Remember me' })).elements;
  const { request } = await agent.call('ask_user', { message: 'Log in', desktop, timeoutMs: 0 });
  await expect
    .poll(() => page.ask('desktops'))
    .toMatchObject({ desktops: [{ name: desktop, profile: 'work' }], requests: [{ id: request }] });

  const watcher = await openViewer(page, desktop, false);
  watcher.type('no');
  // Wine's PrintWindow draws nothing, and the view has to say so.
  expect((await watcher.update())[0]).toHaveProperty(underWine ? 'name' : 'pixels');
  watcher.close();

  const viewer = await openViewer(page, desktop, true);
  expect(await agent.refusal('background_windows')).toMatchObject({ code: 'user_active' });
  viewer.type('Ann 密x');
  for (const down of [true, false]) viewer.key(0xff08, down);
  for (const buttons of [0, 1, 0]) viewer.pointer(rect.x + 8, rect.y + 8, buttons);
  await expect.poll(fields).toMatchObject({ user: 'Ann 密', remember: 1 });
  await page.ask(`hand-back?desktop=${desktop}&answer=done`, 'POST');
  expect(await agent.call('ask_user', { request })).toMatchObject({ answer: 'done' });
  await agent.call('background_stop');
});
