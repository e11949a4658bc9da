import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { GlasshandError } from '../base/errors.js';
import { absolutePath } from '../base/folders.js';
import { flowEnding } from '../flows/names.js';
import { paramsByName } from '../flows/params.js';
import { FlowRun, type StepReport } from '../flows/run.js';
import { FlowStore } from '../flows/store.js';
import { reportOfRun } from '../report/of-run.js';
import { duration } from '../report/page.js';
import type { Session } from '../runtime/session.js';
import type { Settings } from '../settings/settings.js';
import { print, usageError, type Invocation } from './command.js';
import { checkWritable, writeReport } from './report.js';
import { createSession } from './wiring.js';

export async function run({ words: [flow = ''], options, settings }: Invocation): Promise<number> {
  const request = { path: pathOf(flow, settings), params: paramsOf(options.param), from: firstStep(options.from) };
  const reportFile = typeof options.report === 'string' ? checkWritable(options.report) : undefined;
  const session = createSession({ ...settings, trace: settings.trace || reportFile !== undefined });
  const stop = new AbortController();
  const cancel = (): void =>
    stop.abort(new GlasshandError('cancelled', 'The run was interrupted', { hint: 'Look at the screen.' }));
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, cancel);

  const steps: StepReport[] = [];
  const tell = (step: StepReport): void => {
    steps.push(step);
    if (!settings.json) print(lineOf(step));
  };
  try {
    session.listenIfArmed();
    const result = await session.withoutDeadline(stop, (call) => new FlowRun(call, request).run(tell));
    if (result.desktop === 'virtual') await letFinish(session);
    print(settings.json ? JSON.stringify(result) : `Done${result.desktop ? ', on a private virtual desktop' : ''}.`);
    return 0;
  } catch (thrown) {
    const error = GlasshandError.from(thrown);
    if (settings.json) print(JSON.stringify({ error }));
    // A mistake in the file is one of usage: nothing has run.
    if (steps.length === 0) throw error;
    process.stderr.write(failureText(error));
    return 1;
  } finally {
    await session.close();
    if (reportFile && steps.length > 0)
      writeReport(reportFile, reportOfRun(basename(flow).replace(flowEnding, ''), steps));
  }
}

/** The virtual desktop ends with this process, and its program may still be writing the file that it was told to save. */
async function letFinish(session: Session): Promise<void> {
  await session.call('wait_for_ui_idle', { quietMs: 500 }).catch(() => undefined);
}

/** What has a folder or ends in `.yaml` is a file, unless only a flow of that name exists. */
function pathOf(flow: string, { folders }: Settings): string {
  const file = absolutePath(flow, process.cwd());
  const hasFolder = /[\\/]/.test(flow);
  if ((hasFolder || flowEnding.test(flow)) && existsSync(file)) return file;
  if (hasFolder) throw new GlasshandError('not_found', `There is no file ${file}`, { hint: 'Check the path.' });
  return new FlowStore(folders).pathOf(flow.normalize().replace(flowEnding, ''));
}

function paramsOf(given: Invocation['options'][string]): Map<string, string> {
  const params = [given ?? []].flat().map((pair) => {
    const [, name, value] = /^([^=]+)=(.*)$/s.exec(String(pair)) ?? [];
    if (name === undefined) throw usageError('--param takes KEY=VALUE');
    return { name, value: value! };
  });
  return paramsByName(params);
}

function firstStep(from: Invocation['options'][string] = '1'): number {
  if (!/^[1-9]\d{0,3}$/.test(String(from))) throw usageError('--from takes the number of a step, from 1');
  return Number(from);
}

function lineOf({ step, of, words, result, ms }: StepReport): string {
  const mark = typeof result === 'string' ? result : 'FAILED';
  return `${`${step}/${of}`.padStart(2 * `${of}`.length + 1)}  ${mark.padEnd(7)} ${duration(ms).padStart(7)}  ${words}`;
}

function failureText({ code, message, hint, details }: GlasshandError): string {
  const { candidates = [], shot } = details as { candidates?: unknown[]; shot?: { path?: string } };
  const lines = [
    `glasshand: ${code}: ${message}`,
    hint,
    ...candidates.slice(0, 10).map((candidate) => `  ${JSON.stringify(candidate)}`),
    ...(shot?.path ? [`The screen: ${shot.path}`] : []),
  ];
  return `${lines.join('\n')}\n`;
}
