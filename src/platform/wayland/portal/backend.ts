import { dirname, join } from 'node:path';
import { ignoring } from '../../../base/errors.js';
import { userFolders } from '../../../base/folders.js';
import { Connection } from '../../linux/dbus/connection.js';
import type { Backend, Display } from '../backend.js';
import { gnomeShell } from '../gnome/shell.js';
import { kdeShell } from '../kde/shell.js';
import { clipboardAndPins } from '../clipboard/ports.js';
import { Consent } from './consent.js';
import { diagnosePortals } from './diagnose.js';
import { PortalInput } from './input.js';
import { PortalPresence } from './presence.js';
import { PortalScreens } from './screens.js';
import { portalVersion } from './session.js';
import { unknownShell } from './unknown-shell.js';

function runtimeOf({ env, socket }: Display): string {
  return env.XDG_RUNTIME_DIR ?? dirname(socket);
}

function busAddressOf(display: Display): string {
  return display.env.DBUS_SESSION_BUS_ADDRESS ?? `unix:path=${runtimeOf(display)}/bus`;
}

export async function offersRemoteDesktop(display: Display): Promise<boolean> {
  const bus = await Connection.toBus(busAddressOf(display)).catch(ignoring('unavailable'));
  return Boolean(bus && (await portalVersion(bus).finally(() => bus.close())));
}

/** GNOME, KDE, and any other desktop that has the RemoteDesktop portal. */
export async function openPortals(display: Display): Promise<Backend> {
  const { env, socket, wire } = display;
  const address = busAddressOf(display);
  const bus = await Connection.toBus(address);
  const shell =
    (await gnomeShell(display, bus)) ?? (await kdeShell(display, bus, address)) ?? unknownShell(display, bus);
  const tokenFile = join(userFolders(env).state, 'portal-token');
  const sources = shell.cannotStream ? 'none' : shell.hidesStreamPositions ? 'all' : 'each';
  const consent = new Consent(bus, { tokenFile, sources, locked: () => shell.screenLocked() });
  const pipewire = join(runtimeOf(display), 'pipewire-0');
  const screens = new PortalScreens(display, consent, shell, pipewire);
  const { windows, clipboard, pins } = shell.ports(consent, screens);
  const focused = windows.active.bind(windows);
  const presence = new PortalPresence(shell);
  return {
    name: shell.name,
    get alive() {
      return bus.alive;
    },
    screens,
    input: new PortalInput({ ...display, consent, shell, presence, focused }),
    presence,
    windows,
    ...(clipboard && pins ? { clipboard, pins } : clipboardAndPins(wire, socket, focused)),
    async locked() {
      const [locked, prompt] = await Promise.all([
        shell.screenLocked(),
        shell.showsPrompt?.().catch(ignoring('unsupported')),
      ]);
      return locked || prompt === true;
    },
    diagnose: () => diagnosePortals({ bus, shell, pipewire, tokenFile, env }),
    async close() {
      await shell.close?.();
      bus.close();
      screens.close();
    },
  };
}
