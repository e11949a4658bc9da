import { GlasshandError } from '../base/errors.js';
import type { Settings } from '../settings/settings.js';

export interface Invocation {
  /** What follows the command's name, flags aside. */
  words: string[];
  /** The command's own flags, by name. */
  options: Record<string, string | boolean | (string | boolean)[] | undefined>;
  settings: Settings;
  /** The settings that were given as flags, in camel case. */
  given: Record<string, unknown>;
}

export interface Command {
  usage: string;
  about: string;
  /** How many words it takes, at least and at most. */
  words?: [number, number];
  /** Its own flags, beside the settings. `takes` names the value; a switch has none. */
  options?: Record<string, { takes?: string; repeatable?: boolean; about: string }>;
  defaults?: Partial<Settings>;
  /** `run` gives the exit code, or nothing for 0. */
  load: () => Promise<{ run: (invocation: Invocation) => Promise<number | void> | number | void }>;
}

export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

/** A mistake on the command line. It ends the process with exit code 2. */
export function usageError(message: string, hint = 'See `glasshand --help`.'): GlasshandError {
  return new GlasshandError('invalid_argument', message, { hint });
}
