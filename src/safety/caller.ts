import type { Settings } from '../settings/settings.js';

/** `read` observes, `write` changes glasshand's own things, and `control` acts on the desktop. */
export type Level = 'read' | 'write' | 'control';

/** What the owner says to a request. */
export type Answer = 'done' | 'declined';

/** A client's own way of putting a request to its user. */
export interface Prompt {
  /** The client shows it only once the call has returned. */
  afterCall?: boolean;
  /** `closed` takes it down again. Rejects if the client could not show it. */
  show(
    request: { id: string; text: string; closed: AbortSignal },
    answered: (answer: Answer) => Promise<void>,
  ): Promise<void>;
}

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
  prompt?: Prompt;
}

/** How many clients' state a server keeps. None says when it leaves. */
export const mostClients = 256;
