import { ignoring } from '../../../base/errors.js';
import type { Finding } from '../../../desktop/desktop.js';
import type { Connection } from '../../linux/dbus/connection.js';
import { answerMs } from '../portal/session.js';
import { installStep, type Extension } from './extension.js';

const uuid = 'glasshand@glasshand';
const manager = { destination: 'org.gnome.Shell', path: '/org/gnome/Shell', interface: 'org.gnome.Shell.Extensions' };
/** Of GNOME Shell's `ExtensionState`. */
const [active, crashed, outOfDate] = [1, 3, 4];

const loss =
  'Without it there are no windows, elements, clipboard, pins, password guard or stop key, only the layout’s characters can be typed, and nothing checks where a click lands';

export async function diagnoseExtension(extension: Extension, bus: Connection): Promise<Finding> {
  const check = 'GNOME Shell extension';
  if (await extension.present()) return { check, status: 'ok', detail: 'It is running' };
  const [cause, fix] = await whyAbsent(bus);
  return { check, status: 'limited', detail: `${cause}. ${loss}`, fix };
}

async function whyAbsent(bus: Connection): Promise<[cause: string, fix: string]> {
  const property = <Value>(name: string): Promise<Value | undefined> =>
    bus.get<Value>(manager, name, answerMs).catch(ignoring('unsupported'));
  const ask = { ...manager, member: 'GetExtensionInfo', signature: 's', body: [uuid], timeoutMs: answerMs };
  const [{ state, error } = {}] =
    (await bus.call<[{ state?: number; error?: string }]>(ask).catch(ignoring('unsupported'))) ?? [];
  if (state === undefined) return ['It is not installed, or you have not logged in since', installStep()];
  if (state === active) return ['The one that runs is of another version of glasshand', installStep()];
  if (state === outOfDate)
    return [`GNOME ${await property<string>('ShellVersion')} refuses it as out of date`, installStep()];
  if (state === crashed) return [`It failed to start: ${error}`, `Upgrade glasshand. ${installStep()}`];
  if ((await property<boolean>('UserExtensionsEnabled')) === false) {
    const fix = 'Run `gsettings set org.gnome.shell disable-user-extensions false`.';
    return ['All extensions are switched off', fix];
  }
  return ['It is switched off, or the screen is locked', `Run \`gnome-extensions enable ${uuid}\`.`];
}
