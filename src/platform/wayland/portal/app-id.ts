// The portal binds a restore token to the caller's app id, which by default is that of whatever started glasshand.
import { homedir } from 'node:os';
import { join } from 'node:path';
import { ignoring } from '../../../base/errors.js';
import { packageFile } from '../../../base/folders.js';
import type { Connection } from '../../linux/dbus/connection.js';
import { answerMs, remoteDesktop } from './session.js';

const registry = { ...remoteDesktop, interface: 'org.freedesktop.host.portal.Registry' };

/** Has to come before a connection's first session. It fails without our desktop entry, and before portal 1.20. */
export async function registerAppId(bus: Connection): Promise<boolean> {
  const call = { ...registry, member: 'Register', signature: 'sa{sv}', body: ['glasshand', {}], timeoutMs: answerMs };
  return Boolean(await bus.call(call).catch(ignoring('unsupported', 'timeout')));
}

export function appIdFix(env: NodeJS.ProcessEnv): string {
  const folder = join(env.XDG_DATA_HOME || join(homedir(), '.local/share'), 'applications');
  const command = `install -Dm644 ${JSON.stringify(packageFile('glasshand.desktop'))} -t ${JSON.stringify(folder)}`;
  return `With xdg-desktop-portal 1.20 or later, run \`${command}\`.`;
}
