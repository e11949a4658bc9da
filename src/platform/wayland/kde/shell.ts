import { dirname } from 'node:path';
import { GlasshandError, ignoring } from '../../../base/errors.js';
import type { Finding } from '../../../desktop/desktop.js';
import { boundsOf, sameRect } from '../../../desktop/geometry.js';
import type { Connection } from '../../linux/dbus/connection.js';
import { ownerOf } from '../../linux/dbus/owner.js';
import type { Display } from '../backend.js';
import { DialogCheck } from '../dialogs.js';
import { IdleWatch } from '../idle.js';
import { captureInView } from '../in-view.js';
import { listPins } from '../pins/pin-list.js';
import { keyboardFromOutside } from '../portal/keyboard.js';
import { answerMs, backEndCaughtUp, screenSaverActive } from '../portal/session.js';
import type { Shell } from '../portal/shell.js';
import { WaylandWindows, type Described } from '../windows.js';
import { heldInput } from './held-input.js';
import { IdleTally } from './input-tally.js';
import { Screenshots } from './screenshots.js';
import { kwin, KWinScript } from './script.js';
import { watchShortcut } from './stop-key.js';

const main = { destination: kwin, path: '/KWin', interface: kwin };
const compositing = { destination: kwin, path: '/Compositor', interface: 'org.kde.kwin.Compositing' };
const effects = { destination: kwin, path: '/Effects', interface: 'org.kde.kwin.Effects' };
const layouts = { destination: kwin, path: '/Layouts', interface: 'org.kde.KeyboardLayouts' };
/** The effects that show all windows at once, and take all input meanwhile. */
const overviews = ['overview', 'windowview', 'desktopgrid'];

const stopKeyLimit =
  'The stop key is a KDE global shortcut, which stays in System Settings. The focused program does not get it, and it is not heard on the lock screen.';
const yieldingLimit = 'On KDE the user’s input is not seen while glasshand holds a key down.';

/** `undefined` on another desktop. */
export async function kdeShell(display: Display, bus: Connection, busAddress: string): Promise<Shell | undefined> {
  if (!(await ownerOf(bus, kwin))) return undefined;
  const script = new KWinScript(bus, dirname(display.socket));
  const screenshots = new Screenshots(busAddress);
  const dialogs = new DialogCheck(display.frameTraits);
  const idle = new IdleWatch(display.wire);
  const renderer = await bus.get<string>(compositing, 'compositingType').catch(ignoring('unsupported', 'timeout'));
  const about = await bus.call<[string]>({ ...main, member: 'supportInformation', timeoutMs: answerMs });
  const [, major, minor] = /version: (\d+)\.(\d+)/.exec(about[0]) ?? [];
  let stopKeyRefusal: string | undefined;

  async function windows(): Promise<Described[]> {
    const [listed, active] = await Promise.all([
      script.call('windows').then((all) => dialogs.correct(withPins(all, display.socket))),
      bus.get<string[]>(effects, 'activeEffects', answerMs).catch(ignoring('unsupported')),
    ]);
    if (!active?.some((name) => overviews.includes(name))) return listed;
    const rect = boundsOf((await display.outputs.screens()).map((screen) => screen.rect));
    const overview: Described = {
      ...{ hwnd: 0x7f000000, title: 'Overview', appId: 'kwin', pid: 0, rect, kind: 'shell', showsPreviews: true },
      ...{ active: true, minimized: false, shown: true, xwayland: false },
    };
    return [overview, ...listed.map((window) => ({ ...window, active: false }))];
  }

  return {
    name: 'KDE',
    portalPackage: 'xdg-desktop-portal-kde',
    rememberChoice: '“Allow restoring on future sessions”',
    lendsClipboard: true,
    // Its portal passes a step on as one unit of the axis.
    stepsPerNotch: 15,
    cannotStream: renderer === 'qpainter' ? 'KWin runs without OpenGL, so it cannot share the screen' : undefined,
    hidesStreamPositions: Number(major) * 100 + Number(minor) < 606,
    get limits() {
      return [...idle.limits, yieldingLimit, stopKeyRefusal ?? stopKeyLimit];
    },
    clock: () => idle.clock(),
    held: heldInput(display.guardian, busAddress),
    tally: new IdleTally(idle, display.wire),
    onChord: (chord, listener) =>
      watchShortcut(bus, chord, listener).catch((thrown: unknown) => {
        stopKeyRefusal = `The stop key does not work: ${GlasshandError.from(thrown).message}.`;
        throw thrown;
      }),
    cursor: () => script.call('cursor'),
    screenshot: ({ name, rect }, part) => screenshots.screen(name, rect, part),
    ports: (consent, screens) => ({
      windows: new WaylandWindows({
        windows,
        elsewhere: () => script.call('elsewhere'),
        // KWin would do these unasked, but nothing is done to the desktop without the user's consent.
        activate: ({ hwnd }) => consent.get().then(() => script.call('activate', hwnd)),
        change: ({ hwnd }, change) => consent.get().then(() => script.call('change', hwnd, change)),
        async capture(window, all) {
          await consent.get();
          // A minimized window is not asked to draw, so its picture would be an old one.
          const now = (await script.call('windows')).find(({ hwnd, shown }) => shown && hwnd === window.hwnd);
          const pixels = now && (await screenshots.window(now.uuid));
          return pixels ? { rect: now.rect, pixels } : captureInView(window, all, screens);
        },
      }),
    }),
    screenLocked: () => screenSaverActive(bus, 'org.freedesktop.ScreenSaver'),
    async keyboard() {
      // KWin offers this only while there are several layouts.
      const [group] =
        (await bus.call<[number]>({ ...layouts, member: 'getLayout' }).catch(ignoring('unsupported'))) ?? [];
      return { ...keyboardFromOutside(display.env), group };
    },
    inputForwarded: () => backEndCaughtUp(bus, 'kde'),
    diagnose: async () => [await diagnoseScript(script)],
    close: () => script.unload(),
  };
}

/** KWin lists a pin as a program's window without a title. */
function withPins(windows: Described[], socket: string): Described[] {
  const pins = listPins(socket);
  return windows.map((window) => pins.find(({ rect }) => window.title === '' && sameRect(rect, window.rect)) ?? window);
}

async function diagnoseScript(script: KWinScript): Promise<Finding> {
  const check = 'KWin script';
  try {
    await script.call('windows');
    return { check, status: 'ok', detail: 'It is loaded while glasshand runs, and tells where windows are' };
  } catch (thrown) {
    const fix = 'glasshand needs KWin 5.27 or later. `journalctl --user -g kwin_scripting` shows a script’s errors.';
    return { check, status: 'failed', detail: GlasshandError.from(thrown).message, fix };
  }
}
