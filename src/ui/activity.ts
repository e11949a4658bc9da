import { statSync } from 'node:fs';
import { AuditLog, refusals, type AuditEntry } from '../safety/audit.js';
import { OwnerLog } from '../safety/owner-log.js';
import { inEnglish, summaryOf } from '../safety/summary.js';
import { inChinese } from './chinese.js';
import type { Activity, CallRow } from './wire.js';

/** What agents and their owner did, as one list. */
export class ActivityLog {
  readonly calls;
  private readonly owner;

  constructor(stateFolder: string) {
    this.calls = new AuditLog(stateFolder);
    this.owner = new OwnerLog(stateFolder);
  }

  get version(): string {
    const stats = [this.calls, this.owner].map(({ file }) => statSync(file, { throwIfNoEntry: false }));
    return stats.map((each) => `${each?.size ?? 0}-${each?.mtimeMs ?? 0}`).join('-');
  }

  recent(count: number, refusedOnly: boolean): Activity {
    const wanted = (entry: AuditEntry): boolean =>
      typeof entry?.tool === 'string' && (!refusedOnly || refusals.includes(entry.result));
    const calls = this.calls.recent(count + 1, wanted).map(rowOf);
    const events = (refusedOnly ? [] : this.owner.all()).map((entry) => ({ ...entry, key: entry.time + entry.event }));
    const rows = [...calls, ...events].sort((a, b) => Date.parse(b.time) - Date.parse(a.time));
    // Refusals can share a millisecond. Counted from the oldest, a row keeps its key as others are added.
    const seen = new Map<string, number>();
    for (const row of rows.toReversed()) {
      seen.set(row.key, (seen.get(row.key) ?? 0) + 1);
      row.key += ` ${seen.get(row.key)}`;
    }
    return { rows: rows.slice(0, count), more: rows.length > count };
  }
}

function rowOf(entry: AuditEntry): CallRow {
  const { time, pid, tool, result, desktop, picture } = entry;
  const outcome = result === 'ok' ? 'done' : refusals.includes(result) ? 'refused' : 'failed';
  const summary = summaryOf(entry);
  // What did not happen is not told in the past tense.
  const english = inEnglish(summary, outcome === 'done' ? 'past' : 'order');
  // The escapes keep a reply's lines apart. A row has an edge of its own.
  const said = { en: english.replace(/\\(["\\])/g, '$1'), zh: inChinese(summary) };
  return { key: `${time} ${pid} ${tool}`, time, tool, said, outcome, result, desktop, picture };
}
