// The survey's results as text.
import { readFileSync, writeFileSync } from 'node:fs';
import type { Findings } from './findings.js';
import type { Program } from './programs.js';

export interface Result {
  program: Program;
  findings: Findings;
}

const columns: Record<string, (findings: Findings) => number> = {
  views: ({ views }) => views,
  controls: ({ controls }) => controls,
  'label seen': ({ labelled }) => labelled,
  misplaced: (findings) => findings.count('misplaced'),
  tried: ({ tried }) => tried,
  reached: ({ reached }) => reached,
  refused: (findings) => findings.count('refused'),
  'wrong press': (findings) => findings.count('wrong press'),
  omitted: (findings) => findings.count('omitted'),
  noted: ({ noted }) => noted,
  crash: (findings) => findings.count('crash'),
};
const leastReached = 0.98;

function total(results: Result[], column: string): number {
  return results.reduce((sum, { findings }) => sum + columns[column](findings), 0);
}

const shareReached = (results: Result[]): number => total(results, 'reached') / total(results, 'tried');

export function meetsTarget(results: Result[]): boolean {
  const faults = ['crash', 'wrong press', 'omitted'].map((column) => total(results, column));
  return faults.every((count) => count === 0) && shareReached(results) >= leastReached;
}

export function findingsText({ program, findings }: Result): string {
  const details = new Map<string, string[]>();
  for (const { kind, view, detail } of findings.all) {
    const heading = `${kind} in ${view}`;
    details.set(heading, [...(details.get(heading) ?? []), detail]);
  }
  const lines = [...details].map(([heading, each]) => `  ${heading}: ${each.join('; ')}`);
  return [`${program.name} (${findings.seconds.toFixed(0)} s)`, ...lines].join('\n');
}

/** A Markdown table by program, and the share of controls that were reached. */
export function tableText(results: Result[]): string {
  const names = Object.keys(columns);
  const head = ['program', 'toolkit', ...names];
  const body = [
    ...results.map((result) => [
      result.program.name,
      result.program.toolkit,
      ...names.map((name) => total([result], name)),
    ]),
    ['all', '', ...names.map((name) => total(results, name))],
  ].map((row) => row.map(String));
  const widths = head.map((name, at) => Math.max(name.length, ...body.map((row) => row[at].length)));
  const rule = widths.map((width, at) => '-'.repeat(width - 1) + (at < 2 ? '-' : ':'));
  const padded = (cell: string, at: number): string => (at < 2 ? cell.padEnd(widths[at]) : cell.padStart(widths[at]));
  const rows = [head, rule, ...body].map((row) => `| ${row.map(padded).join(' | ')} |`);
  const percent = (Math.floor(shareReached(results) * 1000) / 10).toFixed(1);
  return `${rows.join('\n')}\n\n${percent}% of the controls that were tried were reached by name.`;
}

/** Replaces what stands between the two `<!-- results -->` marks. */
export function writeResults(file: string, text: string): void {
  const mark = '<!-- results -->';
  const [before, , after] = readFileSync(file, 'utf8').split(mark);
  writeFileSync(file, [before, `\n${text}\n`, after].join(mark));
}
