import type { Settings } from '../settings/settings.js';

/** `read` observes, `write` changes glasshand's own things, and `control` acts on the desktop. */
export type Level = 'read' | 'write' | 'control';

/** Who is calling. */
export interface Caller {
  settings: Settings;
  /** The process that the client started. The client's own windows are found among its ancestors. */
  pid: number;
  /** Milliseconds since 1970. A `disarm` after this beats `--armed`. */
  startedAt: number;
  cwd: string;
}
