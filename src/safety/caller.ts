import type { Settings } from '../settings/settings.js';

/** `read` observes, `write` changes glasshand's own things, and `control` acts on the desktop. */
export type Level = 'read' | 'write' | 'control';

/** Who is calling. */
export interface Caller {
  settings: Settings;
  /** The process that the client started. The client's own windows are found among its ancestors. */
  pid: number;
  /** `MasterSwitch.lastDisarm` when the caller started. Any `disarm` since beats `--armed`. */
  lastDisarm: number;
  cwd: string;
  /** For the programs that it launches, where that is not this process's own environment. */
  env?: NodeJS.ProcessEnv;
  /** Tells apart the clients of one server. Each has its own last marks, and its own idea of where the focus is. */
  client?: string;
}

/** How many clients' state a server keeps. None says when it leaves. */
export const mostClients = 256;
