import type { Connection } from '../../linux/dbus/connection.js';
import { ownerOf } from '../../linux/dbus/owner.js';
import type { Described } from '../windows.js';

/** The programs that Mutter's ServiceChannel is for, with their names on the bus by app id. */
const busNames = new Map([
  ['org.gnome.Nautilus', 'org.gnome.Nautilus'],
  ['xdg-desktop-portal-gnome', 'org.freedesktop.impl.portal.desktop.gnome'],
]);

/** Mutter makes the Wayland socket of the file chooser and the portal itself, so it gives their windows its own pid. */
export async function withTruePids(windows: Described[], bus: Connection, shellPid: number): Promise<Described[]> {
  async function pidOf(window: Described): Promise<number> {
    if (window.pid !== shellPid) return window.pid;
    const name = busNames.get(window.appId);
    if (name) return (await ownerOf(bus, name)) ?? shellPid;
    const owner = window.kind === 'popup' && windows.find(({ hwnd }) => hwnd === window.owner);
    return owner ? pidOf(owner) : shellPid;
  }
  return Promise.all(windows.map(async (window) => ({ ...window, pid: await pidOf(window) })));
}
