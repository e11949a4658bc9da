import { kernel32 } from './native/api.js';

export async function onBattery(): Promise<boolean> {
  // SYSTEM_POWER_STATUS starts with ACLineStatus: 0 offline, 1 online, 255 unknown.
  const status = Buffer.alloc(12);
  return Boolean(kernel32.GetSystemPowerStatus(status)) && status[0] === 0;
}
