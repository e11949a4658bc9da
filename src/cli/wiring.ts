import { Services } from '../runtime/services.js';
import type { Folders } from '../base/folders.js';
import { callerOf } from './caller.js';
import type { Settings } from '../settings/settings.js';
import { Session } from '../runtime/session.js';

export function createServices(folders: Folders): Services {
  return new Services(folders, async (guardian) =>
    (await import('../platform/index.js')).loadPlatform(process.env, guardian),
  );
}

export function createSession(settings: Settings, caller = callerOf(settings)): Session {
  return new Session(createServices(settings.folders), caller);
}
