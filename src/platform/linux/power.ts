import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';

/** Whether one of the computer's own batteries is discharging. That of a mouse or a headset has the scope `Device`. */
export async function onBattery(supplies = '/sys/class/power_supply'): Promise<boolean> {
  for (const name of await readdir(supplies).catch(() => [])) {
    const read = (file: string): Promise<string> => readFile(join(supplies, name, file), 'utf8').catch(() => '');
    const [status, scope] = await Promise.all([read('status'), read('scope')]);
    if (status.trim() === 'Discharging' && scope.trim() !== 'Device') return true;
  }
  return false;
}
