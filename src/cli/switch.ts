import { messageOf } from '../base/errors.js';
import type { Folders } from '../base/folders.js';
import { chordText } from '../desktop/keys.js';
import { MasterSwitch } from '../safety/master-switch.js';
import type { Settings } from '../settings/settings.js';
import { duration } from '../settings/values.js';
import { print, usageError, type Invocation } from './command.js';

export async function arm(invocation: Invocation): Promise<void> {
  let ms: number | undefined;
  try {
    ms = invocation.options.for === undefined ? undefined : duration(invocation.options.for);
  } catch (thrown) {
    throw usageError(`--for cannot be "${String(invocation.options.for)}": ${messageOf(thrown)}`);
  }
  new MasterSwitch(invocation.settings.folders.state).arm(ms && Math.min(ms, 1e13));
  report(invocation.settings, await (await import('./stop-key.js')).listenWhileArmed(invocation.settings));
}

export function switchOff(folders: Folders): void {
  new MasterSwitch(folders.state).disarm();
}

export function status({ settings }: Invocation): void {
  report(settings, undefined);
}

/** `keyHeard` is `undefined` where nobody has tried. */
function report(settings: Settings, keyHeard: boolean | undefined): void {
  const masterSwitch = new MasterSwitch(settings.folders.state);
  const [state, { stoppedBy }] = [masterSwitch.state(), masterSwitch];
  if (settings.json) return print(JSON.stringify(state));
  if (!state.until)
    return print(`Disarmed${stoppedBy ? ` by ${stoppedBy}` : ''}. To let agents click and type, run: glasshand arm`);
  const stop =
    keyHeard === false
      ? 'The stop key is not heard here. To stop at once, run: glasshand disarm'
      : `To stop at once, press ${chordText(settings.stopKey)}.`;
  print(`Armed until ${new Date(state.until).toLocaleString()}. ${stop}`);
}
