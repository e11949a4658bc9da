// `glasshand selftest`: the main job on this system's own programs, and a report from which a fault can be replayed.
import { mkdtempSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { release, tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { ignoring, messageOf } from '../../base/errors.js';
import { version } from '../../base/version.js';
import type { Desktop, Finding } from '../../desktop/desktop.js';
import { chordText } from '../../desktop/keys.js';
import type { Settings } from '../../settings/settings.js';
import { print, usageError, type Invocation } from '../command.js';
import { createSession } from '../wiring.js';
import { jobs, type Job } from './jobs.js';
import { failureOf, Trial, type Step, type Workbench } from './trial.js';

const marks = { held: 'held   ', failed: 'FAILED ', skipped: 'skipped' };
const ownSettings: Partial<Settings> = { mode: 'automation', armed: true, save: false, index: false, tools: ['all'] };

interface Found {
  findings?: Finding[];
  records: object[];
}

export async function run({ settings, options }: Invocation): Promise<number> {
  const file = resolve(typeof options.out === 'string' ? options.out : 'glasshand-selftest.json');
  if (!options.yes && !(await userAgrees(settings))) {
    process.stderr.write('Nothing was done.\n');
    return 1;
  }
  try {
    writeFileSync(file, '', { flag: 'a', mode: 0o600 });
  } catch (thrown) {
    throw usageError(`The report cannot be written: ${messageOf(thrown)}`, 'Name another file with --out.');
  }
  const steps: Step[] = [];
  const found: Found = { records: [] };
  const note = (step: Step): void => {
    steps.push(step);
    const what = [step.step, step.detail].filter(Boolean).join('. ');
    if (!settings.json) print(`${marks[step.status]}  ${step.program}: ${what}`);
  };
  await tryAll(settings, note, found).catch((thrown: unknown) =>
    note({ program: 'selftest', step: 'runs to its end', ...failureOf(thrown) }),
  );
  const ok = steps.some(({ status }) => status === 'held') && steps.every(({ status }) => status !== 'failed');
  const system = { glasshand: version, node: process.version, os: `${process.platform} ${release()} ${process.arch}` };
  // An error may quote the title of some other program's window.
  const told = steps.map((step) => ({ ...step, detail: step.detail?.replace(/"(?:[^"\\]|\\.)*"/g, '"…"') }));
  writeFileSync(file, JSON.stringify({ format: 1, ok, ...system, steps: told, ...found }, null, 1));
  const advice = 'It has the text of those windows, such as the names of your folders. Read it before you send it.';
  print(settings.json ? JSON.stringify({ ok, steps, report: file }) : `\nThe report is ${file}\n${advice}`);
  return ok ? 0 : 1;
}

async function userAgrees({ stopKey }: Settings): Promise<boolean> {
  process.stderr.write(
    'This opens a text editor, a calculator, a file manager and a browser, and uses your mouse and keyboard for about\n' +
      `two minutes. It changes only temporary files. To stop it, press ${chordText(stopKey)}.\nGo on? [y/N] `,
  );
  const lines = createInterface(process.stdin);
  try {
    for await (const line of lines) return /^y(es)?$/i.test(line.trim());
    return false;
  } finally {
    process.stdin.destroy();
  }
}

/** Adds to `found` as it goes, so that a run that breaks off still leaves a report. */
async function tryAll(settings: Settings, note: Workbench['note'], found: Found): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'selftest-'));
  // The switch stays the user's own, so that `disarm` and the stop key work.
  const folders = { ...settings.folders, historyHome: folder };
  const session = createSession({ ...settings, ...ownSettings, folders });
  try {
    found.findings = await (await session.services.platform.get()).diagnose();
    const { desktop } = await session.services.desktops.main(settings.desktop);
    Object.assign(found, { desktop: desktop.description, screens: await desktop.screens.list() });
    const bench: Workbench = { session, desktop, folder, stem: basename(folder), note, records: found.records };
    for (const job of jobs) {
      const program = bench.stopped ? undefined : await installed(desktop, job, folder);
      if (program) {
        const trial = new Trial(program, bench);
        await job.run(trial);
        await trial.closeWindows();
      } else {
        const step = bench.stopped ? 'the test was stopped' : `none of these is installed: ${job.programs.join(', ')}`;
        note({ program: job.kind, step, status: 'skipped' });
      }
    }
  } finally {
    await session.close();
    // A browser may hold its profile open for a while after its window has closed.
    await rm(folder, { recursive: true, force: true, maxRetries: 5 }).catch(() => undefined);
  }
}

async function installed({ programs }: Desktop, job: Job, cwd: string): Promise<string | undefined> {
  for (const name of job.programs) if (await programs.resolve(name, [], cwd).catch(ignoring('not_found'))) return name;
}
