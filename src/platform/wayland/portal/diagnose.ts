import { existsSync } from 'node:fs';
import type { Finding } from '../../../desktop/desktop.js';
import type { Connection } from '../../linux/dbus/connection.js';
import { appIdFix, registerAppId } from './app-id.js';
import { portalVersion } from './session.js';
import type { Shell } from './shell.js';

interface Parts {
  bus: Connection;
  shell: Shell;
  /** Its socket. */
  pipewire: string;
  tokenFile: string;
  env: NodeJS.ProcessEnv;
}

export async function diagnosePortals(parts: Parts): Promise<Finding[]> {
  return [await portal(parts), pipewire(parts), ...(await parts.shell.diagnose())];
}

async function portal({ bus, shell, tokenFile, env }: Parts): Promise<Finding> {
  const check = 'remote desktop portal';
  const limited = (detail: string, fix: string): Finding => ({ check, status: 'limited', detail, fix });
  const version = await portalVersion(bus);
  if (!version) {
    const fix = `Install xdg-desktop-portal and ${shell.portalPackage}, then log in again.`;
    return { check, status: 'failed', detail: 'It is missing, so nothing can be captured and no input sent', fix };
  }
  if (version < 2) {
    const detail = 'It cannot remember consent, so it asks once for each run of the server';
    return limited(detail, 'Upgrade to xdg-desktop-portal 1.18 (GNOME 45, Plasma 6).');
  }
  if (!existsSync(tokenFile)) {
    const detail = 'No consent is remembered, so it asks for each run of the server';
    return limited(detail, `When it asks, leave ${shell.rememberChoice} ticked.`);
  }
  if (await registerAppId(bus)) return { check, status: 'ok', detail: 'It remembers your consent to glasshand' };
  const detail = 'It remembers your consent under the program that started glasshand, so another client is asked again';
  return limited(detail, appIdFix(env));
}

function pipewire(parts: Parts): Finding {
  const check = 'PipeWire';
  const { cannotStream } = parts.shell;
  if (cannotStream) {
    const fix = 'Install the Mesa drivers for your graphics card, or give the virtual machine 3D acceleration.';
    return { check: 'screen sharing', status: 'failed', detail: `${cannotStream}. Input and elements work`, fix };
  }
  if (existsSync(parts.pipewire)) return { check, status: 'ok', detail: 'It is running' };
  const fix = 'Install pipewire and wireplumber, and run `systemctl --user enable --now pipewire wireplumber`.';
  return { check, status: 'failed', detail: 'It is not running, so the screen cannot be shared', fix };
}
