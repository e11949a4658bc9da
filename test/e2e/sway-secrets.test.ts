import { afterAll, beforeAll } from 'vitest';
import { connect } from '../support/client.js';
import { startSway, type Sway } from '../support/sway.js';
import { exactPictures, type Scene } from '../support/wayland-cases.js';
import { secretCases } from '../support/wayland-secrets.js';

const scene = {} as Scene<Sway>;

beforeAll(async () => {
  scene.desktop = await startSway({ size: '1280x800' });
  scene.agent = await connect({ env: scene.desktop.env, flags: exactPictures });
});
afterAll(async () => {
  await scene.agent?.close();
  await scene.desktop?.stop();
});

secretCases(scene, () => scene.desktop.swaymsg('move container to workspace 2'));
