// COSMIC has only the standard capture protocol. It does not run here, but the newest sway has both.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { cutOut } from '../../src/platform/wayland/frames.js';
import { Outputs } from '../../src/platform/wayland/outputs.js';
import { Wire } from '../../src/platform/wayland/wire/connection.js';
import { imageCopyCapture, screencopy } from '../../src/platform/wayland/wlroots/screencopy.js';
import { openProbe } from '../support/probe.js';
import { startSession, until } from '../support/wayland.js';

test.for(['normal', '90'])('the standard protocol gives screencopy’s picture, on an output turned %s', async (turn) => {
  const session = await startSession('sway', 'sid');
  onTestFinished(session.stop);
  const { env } = session;
  const config = `output * resolution 1001x800 transform ${turn}\nswaybg_command -\nxwayland disable`;
  session.start('sway', ['-c', session.write('config', config)], {
    env: { WLR_BACKENDS: 'headless', WLR_RENDERER: 'pixman', WLR_LIBINPUT_NO_DEVICES: '1' },
  });
  env.WAYLAND_DISPLAY = await until('sway', () =>
    readdirSync(env.XDG_RUNTIME_DIR).find((name) => /^wayland-\d$/.test(name)),
  );
  await openProbe(session);
  const wire = await Wire.open(join(env.XDG_RUNTIME_DIR, env.WAYLAND_DISPLAY));
  onTestFinished(() => wire.close());
  const [output] = await new Outputs(wire).list();
  const row = { x: 0, y: 120, w: 500, h: 1 };
  const standard = async () => cutOut(await imageCopyCapture(wire, output), output.rect, row).data.toString('hex');
  await expect.poll(standard).toMatch(/(ff0000){140}(00ff00){150}(0000ff){150}/);
  expect(await standard()).toBe((await screencopy(wire, output, row)).data.toString('hex'));
});
