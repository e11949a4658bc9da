import { accessSync, constants, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { errnoOf, GlasshandError, messageOf } from '../base/errors.js';
import { absolutePath, isFolder } from '../base/folders.js';
import { reportOfLog } from '../report/of-log.js';
import { reportPage, type Report } from '../report/page.js';
import { AuditLog } from '../safety/audit.js';
import { duration } from '../settings/values.js';
import { print, usageError, type Invocation } from './command.js';

export function run({ words: [file = ''], options, settings }: Invocation): void {
  const path = checkWritable(file);
  const report = reportOfLog(new AuditLog(settings.folders.state), sinceOf(options.since));
  writeReport(path, report);
  const steps = report.lines.length;
  print(settings.json ? JSON.stringify({ path, steps }) : `Wrote ${steps} step${steps === 1 ? '' : 's'} to ${path}`);
}

/** Gives the full path. A run should not learn only at its end that its report has no place. */
export function checkWritable(file: string): string {
  const path = absolutePath(file, process.cwd());
  if (isFolder(path)) throw usageError(`${path} is a folder`, 'Name a file, such as report.html.');
  try {
    accessSync(dirname(path), constants.W_OK);
  } catch (thrown) {
    throw usageError(
      `${path} cannot be written (${errnoOf(thrown)})`,
      'Name a file in a folder that you can write to.',
    );
  }
  return path;
}

/** Its pictures show the screen, so only its owner can read it. */
export function writeReport(path: string, report: Report): void {
  try {
    writeFileSync(path, reportPage(report), { mode: 0o600 });
  } catch (thrown) {
    throw new GlasshandError('storage_error', `${path} cannot be written (${errnoOf(thrown)})`, {
      hint: 'Make room, or name another file.',
    });
  }
}

function sinceOf(option: Invocation['options'][string]): Date {
  try {
    return new Date(option === undefined ? 0 : Math.max(0, Date.now() - duration(option)));
  } catch (thrown) {
    throw usageError(`--since: ${messageOf(thrown)}`);
  }
}
