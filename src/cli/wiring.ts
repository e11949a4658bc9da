import { Services } from '../runtime/services.js';
import type { Folders } from '../base/folders.js';
import type { Settings } from '../settings/settings.js';
import { Session } from '../runtime/session.js';

export function createServices(folders: Folders): Services {
  return new Services(folders, async (guardian) =>
    (await import('../platform/index.js')).loadPlatform(process.env, guardian),
  );
}

/** A server for this process. `startedAt` decides whether a `disarm` came after `--armed`. */
export function createSession(settings: Settings, startedAt = performance.timeOrigin): Session {
  return new Session(createServices(settings.folders), { settings, pid: process.pid, startedAt, cwd: process.cwd() });
}
