import { GlasshandError } from '../../../base/errors.js';
import type { Connection } from '../../linux/dbus/connection.js';
import type { Display } from '../backend.js';
import { IdleWatch } from '../idle.js';
import { WaylandWindows } from '../windows.js';
import { screenSaverActive } from './session.js';
import { limitsWithoutShell, worksWithoutShell, type Shell } from './shell.js';

/** A desktop of which only the portals and the freedesktop.org interfaces are known. */
export function unknownShell({ wire }: Display, bus: Connection): Shell {
  const idle = new IdleWatch(wire);
  const refuse = async (): Promise<never> => {
    const message = 'This compositor tells other programs nothing of its windows or its pointer';
    throw new GlasshandError('unsupported', message, { hint: worksWithoutShell });
  };
  return {
    name: 'portals',
    portalPackage: 'your desktop’s back end for it',
    rememberChoice: 'the box that remembers the answer',
    lendsClipboard: true,
    get limits() {
      return [...idle.limits, ...limitsWithoutShell('On this compositor')];
    },
    clock: () => idle.clock(),
    onChord: refuse,
    cursor: refuse,
    ports: () => ({
      windows: new WaylandWindows({ windows: refuse, activate: refuse, change: refuse, capture: refuse }),
    }),
    screenLocked: () => screenSaverActive(bus, 'org.freedesktop.ScreenSaver'),
    diagnose: async () => [
      {
        check: 'windows',
        status: 'limited',
        detail: 'This compositor does not list its windows, so there are no window or element tools',
        fix: 'Use screenshots and OCR, or a background desktop.',
      },
    ],
  };
}
