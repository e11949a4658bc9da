import { dirname, join } from 'node:path';
import { ignoring } from '../../../base/errors.js';
import { userFolders } from '../../../base/folders.js';
import { Connection } from '../../linux/dbus/connection.js';
import type { Backend, Display } from '../backend.js';
import { gnomeShell } from '../gnome/shell.js';
import { dataControlOf } from '../clipboard/data-control.js';
import { clipboardAndPins } from '../clipboard/ports.js';
import { Consent } from './consent.js';
import { diagnosePortals } from './diagnose.js';
import { PortalInput } from './input.js';
import { PortalPresence } from './presence.js';
import { PortalScreens } from './screens.js';
import { unknownShell } from './unknown-shell.js';

/** GNOME, KDE, and any other desktop that has the RemoteDesktop portal. */
export async function openPortals(display: Display): Promise<Backend> {
  const { env, socket, wire } = display;
  const runtime = env.XDG_RUNTIME_DIR ?? dirname(socket);
  const bus = await Connection.toBus(env.DBUS_SESSION_BUS_ADDRESS ?? `unix:path=${runtime}/bus`);
  const shell = (await gnomeShell(display, bus)) ?? unknownShell(display, bus);
  const tokenFile = join(userFolders(env).state, 'portal-token');
  const consent = new Consent(bus, { tokenFile, locked: () => shell.screenLocked() });
  const pipewire = join(runtime, 'pipewire-0');
  const screens = new PortalScreens(display, consent, shell, pipewire);
  const ports = shell.ports(consent, screens);
  const focused = ports.windows.active.bind(ports.windows);
  const presence = new PortalPresence(shell);
  return {
    name: shell.name,
    get alive() {
      return bus.alive;
    },
    screens,
    input: new PortalInput({ ...display, consent, shell, presence, focused }),
    presence,
    ...ports,
    ...(dataControlOf(wire) && clipboardAndPins(wire, socket, focused)),
    async locked() {
      const [locked, prompt] = await Promise.all([
        shell.screenLocked(),
        shell.showsPrompt?.().catch(ignoring('unsupported')),
      ]);
      return locked || prompt === true;
    },
    diagnose: () => diagnosePortals({ bus, shell, pipewire }),
    async close() {
      bus.close();
      screens.close();
      await shell.close?.();
    },
  };
}
