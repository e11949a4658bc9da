import { existsSync } from 'node:fs';
import { messageOf } from '../base/errors.js';
import { absolutePath } from '../base/folders.js';
import { nearest, quote, shorten } from '../base/text.js';
import { History, type Shot } from '../history/history.js';
import { exportShots, importPictures, type Progress, type Skipped } from '../history/transfer.js';
import { integer } from '../settings/values.js';
import { print, usageError, type Invocation } from './command.js';

/** What a subcommand found or did: for `--json`, and in words. */
interface Answer {
  value: object;
  text: string;
}

interface Subcommand {
  /** What the word after it is, if it takes one. */
  takes?: string;
  run(history: History, word: string, invocation: Invocation): Answer | Promise<Answer>;
}

const subcommands: Record<string, Subcommand> = {
  list: {
    run(history, _, invocation) {
      const [shots, count] = [history.recent(limitOf(invocation) ?? 20), history.count()];
      const total = `${plural(count, 'shot')}, ${size(history.bytes())}`;
      return { value: { shots, count }, text: [...shots.map(line), total].join('\n') };
    },
  },
  search: {
    takes: 'KEYWORD',
    run(history, keyword, invocation) {
      if (keyword.length > 1000) throw usageError('A keyword has at most 1,000 characters');
      const [shots, pendingOcr] = [history.search(keyword, limitOf(invocation) ?? 20), history.pendingOcr()];
      if (pendingOcr) tell(waiting(pendingOcr));
      const lines = shots.map((shot) => `${line(shot)}\n${' '.repeat(8)}${quote(shot.snippet)}`);
      return { value: { shots, pendingOcr }, text: lines.join('\n') || 'No shot matches.' };
    },
  },
  import: {
    takes: 'FOLDER',
    async run(history, folder, { settings }) {
      const path = absolutePath(folder, process.cwd());
      if (!existsSync(path)) throw usageError(`There is no folder ${path}`, 'Name one that holds screenshots.');
      const report = await importPictures(history, path, progress('Importing'));
      tellSkipped(report.skipped);
      if (report.imported) tell(waiting(history.pendingOcr()));
      if (settings.retain) tell('--retain is set, and applies to imported shots too, by the dates of their files.');
      const text = `Imported ${report.imported}; ${report.known} imported before, ${report.skipped.length} skipped.`;
      return { value: report, text };
    },
  },
  export: {
    takes: 'FOLDER',
    async run(history, folder, invocation) {
      const { matching } = invocation.options;
      const limit = limitOf(invocation) ?? history.count();
      const found = typeof matching === 'string' ? history.search(matching, limit) : history.recent(limit);
      const report = await exportShots(history, found, absolutePath(folder, process.cwd()), progress('Exporting'));
      tellSkipped(report.skipped);
      return { value: report, text: `Exported ${report.exported}; ${report.skipped.length} skipped.` };
    },
  },
  prune: {
    async run(history, _, { settings }) {
      if (!settings.retain) throw usageError('Say how much to keep', 'For example: --retain 30d, or --retain 5GB.');
      const pruned = await history.prune(settings.retain);
      try {
        history.compact();
      } catch (thrown) {
        tell(messageOf(thrown));
      }
      const text = `Deleted ${plural(pruned.deleted, 'shot')} and freed ${size(pruned.freedBytes)}. Originals were not touched.`;
      return { value: pruned, text };
    },
  },
};

export async function run(invocation: Invocation): Promise<void> {
  const [name = 'list', word] = invocation.words;
  const subcommand = Object.hasOwn(subcommands, name) ? subcommands[name] : undefined;
  if (!subcommand) {
    const meant = nearest(name, Object.keys(subcommands));
    throw usageError(`There is no command history ${name}`, meant && `Did you mean ${meant}?`);
  }
  if (subcommand.takes ? !word : word !== undefined) {
    throw usageError(`Usage: glasshand history ${name} ${subcommand.takes ?? ''}`.trimEnd());
  }
  const history = await History.open(invocation.settings.folders.historyHome);
  try {
    const { value, text } = await subcommand.run(history, word ?? '', invocation);
    print(invocation.settings.json ? JSON.stringify(value) : text);
  } finally {
    history.takeNotices().forEach(tell);
    history.close();
  }
}

function limitOf({ options: { limit } }: Invocation): number | undefined {
  try {
    return limit === undefined ? undefined : integer(1, 1_000_000)(limit);
  } catch (thrown) {
    throw usageError(`--limit cannot be "${String(limit)}": ${messageOf(thrown)}`);
  }
}

function line({ id, createdAt, kind, width, height, fileName, title }: Shot): string {
  const time = new Date(createdAt).toLocaleString('sv').slice(0, 16);
  const facts = [String(id).padStart(6), time, kind.padEnd(10), `${width}x${height}`.padEnd(9), quote(fileName)];
  return [...facts, ...(title ? [quote(shorten(title, 60))] : [])].join('  ');
}

function plural(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

function size(bytes: number): string {
  const power = Math.min(4, Math.floor(Math.log10(bytes || 1) / 3));
  return `${(bytes / 1000 ** power).toFixed(power ? 1 : 0)} ${['B', 'kB', 'MB', 'GB', 'TB'][power]}`;
}

function waiting(count: number): string {
  return `The text of ${plural(count, 'shot')} is not searchable yet. A running server, or \`glasshand ui\`, reads it in the background.`;
}

/** Stdout is kept for the answer. */
function tell(text: string): void {
  process.stderr.write(`${text}\n`);
}

function tellSkipped(skipped: Skipped[]): void {
  for (const { file, reason } of skipped) tell(`Skipped ${quote(file)}: ${reason.replace(/\p{Cc}/gu, ' ')}`);
}

/** One line that a terminal rewrites; for a log, a line at each tenth. */
function progress(doing: string): Progress {
  return (done, total) => {
    const text = `${doing} ${done}/${total}`;
    if (process.stderr.isTTY) process.stderr.write(`\r${text}${done === total ? '\n' : ''}`);
    else if (done > 0 && (done === total || done % Math.ceil(total / 10) === 0)) tell(text);
  };
}
