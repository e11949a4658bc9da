import { GlasshandError } from '../../../base/errors.js';
import { busDaemon, type Connection } from '../../linux/dbus/connection.js';
import { ownerOf } from '../../linux/dbus/owner.js';
import { ibusName } from '../../linux/input-methods/ibus.js';
import { childrenOf } from '../../linux/proc.js';
import type { Display } from '../backend.js';
import { DialogCheck } from '../dialogs.js';
import { monotonicMs } from '../idle.js';
import { answerMs, backEndCaughtUp, screenSaverActive } from '../portal/session.js';
import { limitsWithoutShell, type Shell } from '../portal/shell.js';
import type { Described } from '../windows.js';
import { diagnoseExtension } from './diagnose.js';
import { Extension, installStep } from './extension.js';
import { extensionPorts } from './ports.js';
import { withTruePids } from './service-clients.js';

const idleMonitor = {
  destination: 'org.gnome.Mutter.IdleMonitor',
  path: '/org/gnome/Mutter/IdleMonitor/Core',
  interface: 'org.gnome.Mutter.IdleMonitor',
};

const stopKeyLimit =
  'The stop key is a GNOME shortcut. It is not heard on the lock screen, and may not be while a dialog or menu of the shell’s own is open.';

/** `undefined` on another desktop. */
export async function gnomeShell({ socket, wire, frameTraits }: Display, bus: Connection): Promise<Shell | undefined> {
  const hasOwner = { ...busDaemon, member: 'NameHasOwner', signature: 's', body: [idleMonitor.destination] };
  if (!(await bus.call<[boolean]>(hasOwner))[0]) return undefined;
  const extension = new Extension(socket);
  await extension.present();
  const dialogs = new DialogCheck(frameTraits);
  const correct = async (windows: Described[]): Promise<Described[]> =>
    dialogs.correct(await withTruePids(windows, bus, wire.pid));
  let stopKeyRefusal: string | undefined;

  return {
    name: 'GNOME',
    portalPackage: 'xdg-desktop-portal-gnome',
    rememberChoice: '“Remember This Selection”',
    lendsClipboard: false,
    dividesMotionByScale: true,
    get limits() {
      if (extension.connected) return [stopKeyRefusal ?? stopKeyLimit];
      return limitsWithoutShell('Without glasshand’s GNOME Shell extension');
    },
    get commit() {
      return extension.connected ? (hwnd: number, text: string) => extension.call('commit', hwnd, text) : undefined;
    },
    commitHint: `Ask the user to install glasshand’s GNOME Shell extension. ${installStep()}`,
    async clock() {
      // Taken first, so that a slow answer cannot make our own input look later than it was.
      const before = monotonicMs();
      const [idleMs] = await bus.call<[bigint]>({ ...idleMonitor, member: 'GetIdletime', timeoutMs: answerMs });
      return { now: monotonicMs(), lastInput: before - Number(idleMs) };
    },
    onChord: (chord, listener) =>
      extension.onChord(chord, listener).catch((thrown: unknown) => {
        if (extension.connected) stopKeyRefusal = `The stop key does not work: ${GlasshandError.from(thrown).message}.`;
        throw thrown;
      }),
    ports: (consent, screens) => extensionPorts(extension, consent, screens, correct),
    cursor: () => extension.call('pointer').then(([x, y]) => ({ x, y })),
    // gnome-shell answers for the screen saver itself.
    screenLocked: () => screenSaverActive(bus, 'org.gnome.ScreenSaver', 'org.gnome.Shell'),
    showsPrompt: async () => (await extension.call('windows')).some(({ prompt }) => prompt),
    keyboard: () => extension.call('keyboard'),
    bypassInputMethod: (on) => extension.call('bypassInputMethod', on),
    async keyRelays() {
      const [shell, ibus] = await Promise.all([ownerOf(bus, idleMonitor.destination), ownerOf(bus, ibusName)]);
      return shell && ibus ? [shell, ibus, ...childrenOf(ibus)] : [];
    },
    watchDevices: () => extension.call('watchDevices'),
    usedDevices: async () => (extension.connected ? extension.call('devices') : []),
    inputForwarded: () => backEndCaughtUp(bus, 'gnome'),
    diagnose: async () => [await diagnoseExtension(extension, bus)],
    close: () => extension.close(),
  };
}
