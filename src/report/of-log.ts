import { refusals, type AuditEntry, type AuditLog } from '../safety/audit.js';
import { inEnglish, summaryOf } from '../safety/summary.js';
import type { Line, Report } from './page.js';
import { reasons } from './reasons.js';

/** What agents did since then, from the audit log. */
export function reportOfLog(log: AuditLog, since: Date): Report {
  const entries = log.recent(Infinity).filter(({ time }) => new Date(time) >= since);
  const lines = entries.reverse().map((entry, index) => lineOf(entry, index + 1, log));
  const hasPictures = lines.some(({ picture }) => picture);
  return {
    kind: 'Activity',
    title: 'What agents did',
    lines,
    remark:
      lines.length > 0 && !hasPictures ? 'For a picture of each action, start glasshand with --trace.' : undefined,
  };
}

function lineOf(entry: AuditEntry, number: number, { pictures }: AuditLog): Line {
  const { result, time, ms, desktop, picture } = entry;
  return {
    number,
    words: inEnglish(summaryOf(entry), result === 'ok' ? 'past' : 'order'),
    status: result === 'ok' ? 'done' : refusals.includes(result) ? 'refused' : 'failed',
    problem: result === 'ok' ? undefined : { code: result, message: reasons[result] },
    // A line is written when its call ends.
    startedAt: new Date(Date.parse(time) - ms),
    ms,
    desktop,
    picture: picture === undefined ? undefined : pictures.read(picture),
  };
}
