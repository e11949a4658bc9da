import { appendFileSync, readFileSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { onceFree } from '../base/file-in-use.js';
import { privateFolder } from '../base/folders.js';
import type { Answer } from './caller.js';

export interface OwnerEntry {
  /** ISO 8601. */
  time: string;
  /** `stopped` is the stop key. `left` ends a take-over whose view was closed. */
  event: 'armed' | 'disarmed' | 'stopped' | 'took_over' | 'handed_back' | 'left' | Answer;
  /** Of `armed`. */
  minutes?: number;
  desktop?: string;
  /** Of the request that was answered. */
  message?: string;
}

const fileBytes = 200_000;

/** What the owner did, for the control page. It is apart from the audit log, whose every line is a tool call. */
export class OwnerLog {
  readonly file: string;
  private readonly older: string;

  constructor(private readonly stateFolder: string) {
    this.file = join(stateFolder, 'owner.jsonl');
    this.older = join(stateFolder, 'owner.1.jsonl');
  }

  append(entry: Omit<OwnerEntry, 'time'>): void {
    try {
      privateFolder(this.stateFolder);
      if ((statSync(this.file, { throwIfNoEntry: false })?.size ?? 0) > fileBytes)
        onceFree(() => renameSync(this.file, this.older));
      appendFileSync(this.file, `${JSON.stringify({ time: new Date().toISOString(), ...entry })}\n`, { mode: 0o600 });
    } catch {
      // Disarming and handing back have to work on a full disk too.
    }
  }

  /** Newest first. */
  all(): OwnerEntry[] {
    return [this.older, this.file].flatMap(entriesOf).reverse();
  }
}

function entriesOf(file: string): OwnerEntry[] {
  if (!statSync(file, { throwIfNoEntry: false })) return [];
  return readFileSync(file, 'utf8')
    .split('\n')
    .flatMap((line) => {
      try {
        return [JSON.parse(line) as OwnerEntry];
      } catch {
        return [];
      }
    });
}
