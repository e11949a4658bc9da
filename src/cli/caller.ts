import type { Caller } from '../safety/caller.js';
import { MasterSwitch } from '../safety/master-switch.js';
import type { Settings } from '../settings/settings.js';

/** This process, as of now. */
export function callerOf(settings: Settings): Caller {
  const { lastDisarm } = new MasterSwitch(settings.folders.state);
  return { settings, pid: process.pid, lastDisarm, cwd: process.cwd() };
}
