import { dirname, join } from 'node:path';
import { ignoring } from '../../../base/errors.js';
import { userFolders } from '../../../base/folders.js';
import { busDaemon, Connection } from '../../linux/dbus/connection.js';
import type { Backend, Display } from '../backend.js';
import { DialogCheck } from '../dialogs.js';
import { shellPorts } from '../gnome/ports.js';
import { Shell } from '../gnome/shell.js';
import { dataControlOf } from '../clipboard/data-control.js';
import { clipboardAndPins } from '../clipboard/ports.js';
import { Consent } from './consent.js';
import { diagnosePortals } from './diagnose.js';
import { PortalInput } from './input.js';
import { idleMonitor, PortalPresence } from './presence.js';
import { PortalScreens } from './screens.js';
import { answerMs } from './session.js';

/** GNOME, KDE, and any other desktop that has the RemoteDesktop portal. */
export async function openPortals(display: Display): Promise<Backend> {
  const { env, socket, wire } = display;
  const runtime = env.XDG_RUNTIME_DIR ?? dirname(socket);
  const bus = await Connection.toBus(env.DBUS_SESSION_BUS_ADDRESS ?? `unix:path=${runtime}/bus`);
  const runs = async (name: string): Promise<boolean> =>
    (await bus.call<[boolean]>({ ...busDaemon, member: 'NameHasOwner', signature: 's', body: [name] }))[0];
  const isGnome = await runs(idleMonitor.destination);
  const shell = new Shell(socket, isGnome);
  await shell.present();

  async function screenLocked(): Promise<boolean> {
    // gnome-shell answers for the screen saver itself.
    const [destination, name] = isGnome
      ? ['org.gnome.Shell', 'org.gnome.ScreenSaver']
      : ['org.freedesktop.ScreenSaver', 'org.freedesktop.ScreenSaver'];
    const target = { destination, path: `/${name.replaceAll('.', '/')}`, interface: name };
    return (
      (
        await bus
          .call<[boolean]>({ ...target, member: 'GetActive', timeoutMs: answerMs })
          .catch(ignoring('unsupported'))
      )?.[0] ?? false
    );
  }

  const consent = new Consent(bus, { tokenFile: join(userFolders(env).state, 'portal-token'), locked: screenLocked });
  const pipewire = join(runtime, 'pipewire-0');
  const screens = new PortalScreens(display, consent, shell, pipewire);
  const ports = shellPorts(shell, consent, screens, new DialogCheck(display.frameTraits));
  const focused = ports.windows.active.bind(ports.windows);
  const presence = new PortalPresence(wire, bus, shell, isGnome);
  return {
    name: isGnome ? 'GNOME' : 'portals',
    get alive() {
      return bus.alive;
    },
    screens,
    input: new PortalInput({ ...display, isGnome, consent, shell, presence, focused }),
    presence,
    ...ports,
    ...(dataControlOf(wire) && clipboardAndPins(wire, socket, focused)),
    async locked() {
      const [locked, windows] = await Promise.all([
        screenLocked(),
        shell.call('windows').catch(ignoring('unsupported')),
      ]);
      return locked || (windows?.some(({ prompt }) => prompt) ?? false);
    },
    diagnose: () => diagnosePortals({ bus, shell, isGnome, pipewire }),
    async close() {
      bus.close();
      screens.close();
      await shell.close();
    },
  };
}
