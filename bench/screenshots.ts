// A stored full screenshot beside xa11y's, with default settings. They take turns on one 1080p desktop.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { bin } from '../test/support/client.js';
import { endGroup, startDisplay } from '../test/support/display.js';
import { showSheet } from './ocr/labels.js';
import { generatePages } from './ocr/pages.js';
import { compareRow, interleaved, timed } from './support/measure.js';
import { noTelemetry, peerCommands } from './support/peers.js';
import { startRaw } from './support/raw-client.js';

export default async function screenshots() {
  const display = await startDisplay();
  const env = { ...display.env, ...noTelemetry, GLASSHAND_HOME: join(display.folder, 'home') };
  const [ours, xa11y] = await Promise.all([
    startRaw([process.execPath, bin], env),
    startRaw(peerCommands().xa11y, env),
  ]);

  /** `change` runs before each shot, and gets the number of that server's turn. */
  async function compare(scene: string, change: (turn: number) => Promise<unknown>, target?: number) {
    let shots = 0;
    const after = (shoot: () => Promise<unknown>) => async () => (await change(shots++ >> 1), timed(shoot));
    const times = await interleaved(15, {
      ours: after(() => ours.call('screenshot_fullscreen')),
      xa11y: after(() => xa11y.call('screenshot')),
    });
    compareRow(scene, times, 'ms', target);
  }

  try {
    const widgets = display.start('gtk3-widget-factory');
    await display.run('xdotool', 'search', '--sync', '--onlyvisible', '--name', 'widget-factory');
    await sleep(2000);
    await compare('gtk3-widget-factory, where only its animations move', async () => undefined, 0.5);
    const repaint = (turn: number) => display.run('xsetroot', '-solid', `gray${20 + (turn % 7)}`);
    await compare('the same on a new background, so that every row has changed', repaint, 0.5);
    endGroup(widgets);

    const [light, dark] = [join(display.folder, 'light.png'), join(display.folder, 'dark.png')];
    // ImageMagick's `display` fails after it has set the background.
    const show = (turn: number) => display.run('display', '-window', 'root', turn % 2 ? light : dark).catch(() => '');
    const [first, second] = generatePages('GFDL-1.3');
    for (const [page, file] of [
      [first, dark],
      [second, light],
    ] as const) {
      const { close } = await showSheet(display, page.sheet);
      await display.run('import', '-window', 'root', file);
      close();
    }
    await compare('another full screen of text each time', show, 0.5);
  } finally {
    await Promise.all([ours.close(), xa11y.close()]);
    await display.stop();
  }
}
