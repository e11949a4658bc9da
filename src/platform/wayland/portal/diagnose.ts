import { existsSync } from 'node:fs';
import { ignoring } from '../../../base/errors.js';
import type { Finding } from '../../../desktop/desktop.js';
import type { Connection } from '../../linux/dbus/connection.js';
import { remoteDesktop } from './session.js';
import type { Shell } from './shell.js';

interface Parts {
  bus: Connection;
  shell: Shell;
  /** Its socket. */
  pipewire: string;
}

export async function diagnosePortals(parts: Parts): Promise<Finding[]> {
  return [await portal(parts), pipewire(parts), await parts.shell.diagnose()];
}

async function portal({ bus, shell }: Parts): Promise<Finding> {
  const check = 'remote desktop portal';
  const version = await bus.get<number>(remoteDesktop, 'version').catch(ignoring('unsupported', 'timeout'));
  if (!version) {
    const fix = `Install xdg-desktop-portal and ${shell.portalPackage}, then log in again.`;
    return { check, status: 'failed', detail: 'It is missing, so nothing can be captured and no input sent', fix };
  }
  if (version >= 2)
    return { check, status: 'ok', detail: 'It asks for consent on first use, and can remember the answer' };
  const detail = 'It cannot remember consent, so it asks once for each run of the server';
  return { check, status: 'limited', detail, fix: 'Upgrade to xdg-desktop-portal 1.18 (GNOME 45, Plasma 6).' };
}

function pipewire(parts: Parts): Finding {
  const check = 'PipeWire';
  if (existsSync(parts.pipewire)) return { check, status: 'ok', detail: 'It is running' };
  const fix = 'Install pipewire and wireplumber, and run `systemctl --user enable --now pipewire wireplumber`.';
  return { check, status: 'failed', detail: 'It is not running, so the screen cannot be shared', fix };
}
