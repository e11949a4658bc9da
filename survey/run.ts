// Surveys the programs that are named, or all of them: `npm run survey -- gimp calc`. docs/survey.md has the method.
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { programs } from './programs.js';
import { findingsText, meetsTarget, tableText, writeResults, type Result } from './report.js';
import { survey } from './walk.js';

const { values: flags, positionals: names } = parseArgs({
  allowPositionals: true,
  options: {
    all: { type: 'boolean', default: false },
    write: { type: 'boolean', default: false },
    jobs: { type: 'string', default: String(Math.min(availableParallelism(), 4)) },
  },
});

function refuse(message: string): never {
  console.error(message);
  process.exit(2);
}

const known = programs.map(({ name }) => name);
const unknown = names.find((name) => !known.includes(name));
if (unknown) refuse(`There is no program "${unknown}" in the survey. There are: ${known.join(', ')}.`);
if (flags.write && names.length > 0) refuse('--write needs the whole survey, so name no program.');
if (!/^[1-9]\d*$/.test(flags.jobs)) refuse(`--jobs takes a number from 1 up, not "${flags.jobs}".`);

const root = join(import.meta.dirname, '..');
const folder = join(root, '.cache/survey');
// The copy reads each command now, which unpacks the programs of Debian 13 before any other is waiting.
const wanted = programs
  .filter(({ name }) => names.length === 0 || names.includes(name))
  .map((program) => ({ ...program }));
const began = performance.now();
const results: Result[] = [];
const queue = wanted.entries();

async function work(): Promise<void> {
  for (const [at, program] of queue) {
    results[at] = { program, findings: await survey(program, { folder, all: flags.all }) };
    console.log(findingsText(results[at]));
  }
}

await Promise.all(Array.from({ length: Number(flags.jobs) }, work));
const minutes = ((performance.now() - began) / 60_000).toFixed(1);
const text = `${tableText(results)} The run took ${minutes} minutes on ${cpus().length} × ${cpus()[0].model}.`;
console.log(`\n${text}\nEach view's picture and reading are in ${folder}.`);
if (flags.write) writeResults(join(root, 'docs/survey.md'), text);
process.exitCode = meetsTarget(results) ? 0 : 1;
