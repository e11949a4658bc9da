import type { StepReport } from '../flows/run.js';
import { refusals } from '../safety/audit.js';
import type { Line, Report } from './page.js';

/** One run of a flow, of at least one step. */
export function reportOfRun(name: string, steps: StepReport[]): Report {
  const lines = steps.map(lineOf);
  const { step, of, result } = steps.at(-1)!;
  const ok = typeof result === 'string';
  return {
    kind: 'Flow',
    title: name,
    verdict: { ok, words: ok ? 'Completed' : `Stopped at step ${step} of ${of}` },
    lines,
    remark:
      step + 1 < of ? `Steps ${step + 1} to ${of} did not run.` : step < of ? `Step ${of} did not run.` : undefined,
  };
}

function lineOf({ step, of: _, result, ...others }: StepReport): Line {
  if (typeof result === 'string') return { ...others, number: step, status: result === 'ok' ? 'done' : result };
  return { ...others, number: step, status: refusals.includes(result.code) ? 'refused' : 'failed', problem: result };
}
