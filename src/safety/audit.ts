import { appendFileSync, existsSync, readFileSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { ErrorCode } from '../base/errors.js';
import { onceFree } from '../base/file-in-use.js';
import { privateFolder } from '../base/folders.js';
import { shorten } from '../base/text.js';
import { TracePictures } from './trace.js';

export interface AuditEntry {
  /** ISO 8601. */
  time: string;
  pid: number;
  tool: string;
  /** Absent where they could not be read. Typed text is `{ length }`. */
  args?: Record<string, unknown>;
  /** `ok`, or the error's code. Messages are left out, because they can quote the screen. */
  result: 'ok' | ErrorCode;
  /** The program that was acted on. */
  app?: string;
  /** The element or text that was acted on, such as `button "Save"`. */
  target?: string;
  desktop?: string;
  ms: number;
  /** With `--trace`: the name of its picture among the `TracePictures`. */
  picture?: string;
}

/** The results with which the gate, and not the program, has stopped a call. */
// prettier-ignore
export const refusals: readonly string[] = [
  'mode_forbids', 'not_armed', 'sensitive_focus', 'user_active', 'app_denied', 'focus_changed', 'unsafe_dialog',
] satisfies ErrorCode[];

/** The log is this file and the one before it, so it never holds much more than twice this. */
const fileBytes = 2_000_000;

/** Every call that would change something, refused or not: one JSON object a line. */
export class AuditLog {
  readonly file: string;
  readonly pictures: TracePictures;
  private readonly older: string;

  constructor(private readonly stateFolder: string) {
    this.file = join(stateFolder, 'audit.jsonl');
    this.pictures = new TracePictures(stateFolder);
    this.older = join(stateFolder, 'audit.1.jsonl');
  }

  /** Any `text` is taken for typed text, unless `quoteText` says that it only names something on the screen. */
  append(entry: Omit<AuditEntry, 'time' | 'pid'>, { quoteText = false } = {}): void {
    const size = statSync(this.file, { throwIfNoEntry: false })?.size;
    if (size === undefined) privateFolder(this.stateFolder);
    else if (size > fileBytes) onceFree(() => renameSync(this.file, this.older));
    const line = JSON.stringify({ time: new Date().toISOString(), pid: process.pid, ...entry }, (key, value) =>
      redact(value, key === 'text' && !quoteText),
    );
    appendFileSync(this.file, `${line}\n`, { mode: 0o600 });
  }

  /** Newest first. */
  recent(count: number, wanted: (entry: AuditEntry) => boolean = () => true): AuditEntry[] {
    const entries: AuditEntry[] = [];
    for (const file of [this.file, this.older]) {
      if (entries.length >= count || !existsSync(file)) continue;
      const lines = readFileSync(file, 'utf8').split('\n');
      while (lines.length > 0 && entries.length < count) {
        try {
          const entry = JSON.parse(lines.pop()!) as AuditEntry;
          if (wanted(entry)) entries.push(entry);
        } catch {
          // The empty last line, or one that a full disk cut short.
        }
      }
    }
    return entries;
  }
}

function redact(value: unknown, typed: boolean): unknown {
  if (typeof value === 'string') return typed ? { length: [...value].length } : shorten(value, 200);
  return Array.isArray(value) && value.length > 20 ? { length: value.length } : value;
}
