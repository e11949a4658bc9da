import { afterAll, beforeAll, expect, test } from 'vitest';
import { connect, type Agent } from '../support/client.js';
import { startGnome, type Gnome } from '../support/gnome.js';
import { read } from '../support/pictures.js';
import { anotherAgent, exactPictures, focusedProbe, type Scene } from '../support/wayland-cases.js';
import { secretCases } from '../support/wayland-secrets.js';

const scene = {} as Scene<Gnome>;

beforeAll(async () => {
  scene.desktop = await startGnome({ size: '1280x800' });
  scene.agent = await connect({ env: scene.desktop.env, flags: exactPictures });
});
afterAll(async () => {
  await scene.agent?.close();
  await scene.desktop?.stop();
});

test("the overview does not show a denied program's window", async () => {
  await focusedProbe(scene);
  const guarded = await anotherAgent(scene, [...exactPictures, '--deny-app', 'probe']);
  const isBlack = async (agent: Agent) =>
    (await read((await agent.attempt('screenshot_fullscreen')).picture!)).data.every((byte) => byte === 0);
  expect(await isBlack(guarded)).toBe(false);
  // The end of the consent dialog closes the overview again.
  const inOverview = () => scene.desktop.overview('Set', '<true>').then(() => isBlack(guarded));
  await expect.poll(inOverview).toBe(true);
  expect(await isBlack(scene.agent)).toBe(false);
  await scene.desktop.overview('Set', '<false>');
  await expect.poll(async () => (await scene.agent.call('list_visible_windows')).windows[0].active).toBe(true);
});

secretCases(scene, async () => {
  await scene.desktop.user.press('Super_L', 'Shift_L', 'Next');
  await scene.desktop.user.press('Super_L', 'Home');
});
