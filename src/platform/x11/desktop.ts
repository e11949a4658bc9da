import type { Guardian } from '../../base/guardian.js';
import type { Desktop } from '../../desktop/desktop.js';
import type { Programs } from '../../desktop/programs.js';
import { atspiElements } from '../atspi/index.js';
import { PausingInput } from '../linux/input-methods/pausing-input.js';
import { LinuxPrograms } from '../linux/programs.js';
import { ScreenSaver } from '../linux/screen-saver.js';
import type { XConnection } from './protocol/connection.js';
import { openDisplay } from './display.js';
import { parseDisplay } from './protocol/handshake.js';
import { X11Input } from './input/input.js';
import { clipboardAndPins } from './clipboard/ports.js';
import { showsLocker } from './presence/lock-screen.js';
import { X11Presence } from './presence/presence.js';
import { getProperty } from './protocol/properties.js';
import { X11Screens } from './capture/screens.js';
import { X11Windows } from './windows/windows.js';

export interface X11Options {
  /** Names the display, and is what programs launched there get. */
  env: NodeJS.ProcessEnv;
  guardian: Guardian;
  key?: string;
  description?: string;
  programs?: Programs;
}

export async function openX11Desktop({ env, guardian, ...options }: X11Options): Promise<Desktop> {
  const key = options.key ?? keyOf(env);
  const display = await openDisplay(env);
  const { x, extensions, images } = display;
  const presence = new X11Presence(display);
  const screens = new X11Screens(x, extensions, images);
  const windows = new X11Windows(display, key);
  const input = new PausingInput({
    input: new X11Input(display, presence, guardian, key),
    windows,
    env,
    guardian,
    key,
  });
  const screenSaver = new ScreenSaver(env);
  const elements = atspiElements({ env, windows, screens, relative: false, announcedBus: () => announcedBus(x) });
  return {
    key,
    description: options.description ?? `X11 display ${env.DISPLAY}`,
    get alive() {
      return x.alive;
    },
    screens,
    windows,
    elements,
    input,
    presence,
    ...clipboardAndPins(display),
    programs: options.programs ?? new LinuxPrograms(env),
    locked: async () => (await Promise.all([showsLocker(display), screenSaver.isActive()])).includes(true),
    async close() {
      await Promise.all([elements.close(), screenSaver.close(), input.close()]);
      await x.close();
    },
  };
}

/** All screens of a server share its keyboard and pointer, and so its key. */
function keyOf(env: NodeJS.ProcessEnv): string {
  const { host, number } = parseDisplay(env.DISPLAY);
  return ['x11', host.replace(/[^\w.]/g, '_'), String(number)].filter(Boolean).join('-');
}

async function announcedBus(x: XConnection): Promise<string | undefined> {
  return (await getProperty(x, x.root, await x.atom('AT_SPI_BUS')))?.data.toString();
}
