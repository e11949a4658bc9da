// Runs a flow's steps in order, and keeps what a later call needs to go on.
import type { Call, DesktopCall } from '../actions/call.js';
import { picture } from '../actions/capture/picture.js';
import { screenshot } from '../actions/observe/outcome.js';
import type { RunState } from '../actions/remembered/steps.js';
import { ActionTrace } from '../actions/trace/action-trace.js';
import { TypedText } from '../actions/trace/typed-text.js';
import { errorPicture, GlasshandError } from '../base/errors.js';
import { timeLimits } from '../base/time-limits.js';
import { within } from '../base/wait.js';
import { refusals } from '../safety/audit.js';
import { OutOfTime } from './patience.js';
import { readFlow, type ReadFlow, type ReadStep } from './read.js';
import { sayStep } from './say.js';
import { StepRun, type RunContext } from './step-run.js';
import { FlowWindows } from './windows.js';
import { mistakeAt } from './yaml-field.js';

export interface RunRequest {
  path: string;
  params: Map<string, string>;
  /** From 1. */
  from: number;
  desktop?: string;
}

export interface RunResult {
  completed: boolean;
  /** How many this call has done. */
  steps: number;
  /** Where the call's time ran out. */
  nextStep?: number;
  /** Optional steps whose target was not there, and boxes that were ticked already. */
  skipped?: number[];
  note?: string;
  /** `virtual` where it ran on a private desktop for want of the user's. */
  desktop?: string;
}

/** It holds no typed text. */
export interface StepReport {
  /** From 1. */
  step: number;
  of: number;
  words: string;
  result: 'ok' | 'skipped' | Pick<GlasshandError, 'code' | 'message'>;
  startedAt: Date;
  ms: number;
  /** With `--trace`, a JPEG. */
  picture?: Buffer;
}

export class FlowRun {
  readonly flow: ReadFlow;
  private readonly context: RunContext;
  private readonly key: string;

  /** Throws any mistake in the file or the request. */
  constructor(
    private readonly call: Call,
    private readonly request: RunRequest,
  ) {
    const { path, params, from, desktop } = request;
    const bound = desktop === undefined ? call.bound : call.services.backgrounds.find(desktop);
    this.key = `${path} ${bound}`;
    const stopped = from > 1 ? call.services.steps.stoppedRuns.get(this.key) : undefined;
    // The rest of a run has the values of its beginning, unless others are given.
    const state = resumed(stopped, from, new Map([...(stopped?.params ?? []), ...params]));
    this.flow = readFlow(path, state.params);
    const windows = new FlowWindows(this.flow.windows, state);
    if (stopped?.failed) windows.loosen();
    this.context = { call, bound, windows, state, since: performance.now() };

    const count = this.flow.steps.length;
    if (from > count + (stopped ? 1 : 0)) {
      throw new GlasshandError('invalid_argument', `from is ${from}, and the flow has ${count} steps`, {
        hint: `Send a number from 1 to ${count}.`,
      });
    }
    for (const step of this.flow.steps) this.check(step);
  }

  async run(report?: (step: StepReport) => void): Promise<RunResult> {
    const { state, call } = this.context;
    const { steps } = this.flow;
    const skipped: number[] = [];
    const typed = typedBy(steps);
    const result = (): Pick<RunResult, 'steps' | 'skipped' | 'desktop'> => ({
      steps: state.step - this.request.from,
      ...(skipped.length > 0 && { skipped }),
      desktop: this.context.desktop,
    });
    call.services.steps.stoppedRuns.set(this.key, state);
    for (let number = state.step - (state.unchecked ? 1 : 0); number <= steps.length; number++) {
      const step = steps[number - 1]!;
      const run = new StepRun(this.context, step);
      const [startedAt, start] = [new Date(), performance.now()];
      const tell = (result: StepReport['result'], jpeg = run.picture): void => {
        if (!report) return;
        const words = typed.hiddenIn(this.say(step, result === 'ok' ? 'past' : 'order'));
        report({
          step: number,
          of: steps.length,
          words,
          result,
          startedAt,
          ms: performance.now() - start,
          picture: jpeg,
        });
      };
      try {
        const wasNeeded = await this.perform(run, number);
        if (!wasNeeded) skipped.push(number);
        tell(wasNeeded ? 'ok' : 'skipped');
      } catch (thrown) {
        if (thrown instanceof OutOfTime) {
          state.waitedMs += run.waitedMs;
          const note = `This call's time has run out. Call run_flow again with from ${state.step}.`;
          return { completed: false, ...result(), nextStep: state.step, note };
        }
        const cause = GlasshandError.from(thrown);
        const error = await this.failure(cause, step, number);
        if (report) tell({ code: cause.code, message: toldOf(cause, typed) }, await this.tracedNow());
        throw error;
      }
    }
    call.services.steps.stoppedRuns.delete(this.key);
    return { completed: true, ...result() };
  }

  private async perform(run: StepRun, number: number): Promise<boolean> {
    const { state, call } = this.context;
    call.signal.throwIfAborted();
    if (!state.unchecked) {
      if (!run.fits && number > this.request.from) throw new OutOfTime();
      const wasNeeded = await run.perform();
      Object.assign(state, { step: number + 1, waitedMs: 0, unchecked: wasNeeded });
      if (!wasNeeded) return false;
    }
    await run.checkEffects();
    Object.assign(state, { waitedMs: 0, unchecked: false });
    return true;
  }

  private check(step: ReadStep): void {
    try {
      new StepRun(this.context, step).check();
    } catch (thrown) {
      const { code, message, hint } = GlasshandError.from(thrown);
      const [, key = ''] = /^(?:There is no argument ")?(\w+)/.exec(message) ?? [];
      const line = step.lines.get(key) ?? step.line;
      throw mistakeAt(this.flow.path, line, message, code).with({ hint: `${hint} Nothing has run.` });
    }
  }

  private async failure(
    { code, message, details }: GlasshandError,
    step: ReadStep,
    number: number,
  ): Promise<GlasshandError> {
    const { state } = this.context;
    const wasDone = state.unchecked;
    Object.assign(state, { failed: true, unchecked: false, waitedMs: 0, request: undefined });
    const next =
      wasDone || details.delivered
        ? `Once it is as it should be, go on from step ${number + 1}.`
        : refusals.includes(code) || code === 'cancelled'
          ? `Then go on from step ${number}.`
          : `Go on from step ${number}, or do it by hand and go on from step ${number + 1}.`;
    const shown = await this.lookAtScreen(screenshot);
    return new GlasshandError(code, `Step ${number}, line ${step.line} (${this.say(step, 'order')}): ${message}`, {
      ...details,
      hint: `${details.hint} ${next}`,
      step: number,
      line: step.line,
      shot: shown?.shot,
      [errorPicture]: shown?.[picture],
    });
  }

  /** The screen as a failure has left it, without typed text. */
  private async tracedNow(): Promise<Buffer | undefined> {
    if (!this.call.settings.trace) return undefined;
    const trace = new ActionTrace(this.call.services.typedText);
    return this.lookAtScreen(async (call) => {
      trace.entered(call);
      return trace.picture(true);
    });
  }

  /** The failure is told with or without its picture. Whoever has stopped the call is waiting for its end. */
  private async lookAtScreen<T>(look: (call: DesktopCall) => Promise<T>): Promise<T | undefined> {
    if (this.call.signal.aborted) return undefined;
    const limitMs = Math.min(timeLimits.failurePicture, (this.call.endsAt - performance.now()) / 2);
    return within(
      limitMs,
      this.call.look(this.context.bound, look).catch(() => undefined),
      () => undefined,
    );
  }

  private say(step: ReadStep, mood: 'past' | 'order'): string {
    return sayStep(step, this.flow.windows.get(step.window ?? '')?.app, mood);
  }
}

function typedBy(steps: ReadStep[]): TypedText {
  const typed = new TypedText();
  for (const { do: tool, args } of steps) if (/^(type_|clipboard_set)/.test(tool)) typed.add(String(args.text));
  return typed;
}

/** What a field holds in place of the text is much like that text. */
function toldOf({ code, message }: GlasshandError, typed: TypedText): string {
  return code === 'not_delivered' ? 'The program did not take what was sent' : typed.hiddenIn(message);
}

/** What a stopped run had waited, asked or left unchecked counts only if it goes on at that very step. */
function resumed(stopped: RunState | undefined, from: number, params: Map<string, string>): RunState {
  const { windows = new Map<string, never>(), openBefore } = stopped ?? {};
  const fresh = { step: from, params, windows, openBefore, waitedMs: 0, unchecked: false, failed: false };
  return stopped?.step === from ? { ...stopped, params, failed: false } : fresh;
}
