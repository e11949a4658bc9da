// One step of a flow: wait for its window and its target, call its tool through the gate, and check its effect.
import type { Call, ControlCall, DesktopCall, Replay } from '../actions/call.js';
import { controlNow, publishOne } from '../actions/elements/control.js';
import type { RunState } from '../actions/remembered/steps.js';
import { checkEnabled } from '../actions/targets/obstacles.js';
import { inWords, nameOf, type Description } from '../actions/targets/saved/description.js';
import { findElement } from '../actions/targets/saved/find-element.js';
import { SavedTarget } from '../actions/targets/saved/find.js';
import { GlasshandError, hasCode, type ErrorCode } from '../base/errors.js';
import { timeLimits } from '../base/time-limits.js';
import type { UiNode } from '../desktop/elements.js';
import { intersection } from '../desktop/geometry.js';
import { familyOf, isListed, type Window } from '../desktop/windows.js';
import { describeWindow, type SeenWindow } from '../safety/seen-window.js';
import { actions, limits, type Step } from './flow.js';
import { OutOfTime, Patience, whileTimeLasts } from './patience.js';
import type { FlowWindows } from './windows.js';

export interface RunContext {
  call: Call;
  /** The background desktop that it runs on. */
  bound: string | undefined;
  windows: FlowWindows;
  state: RunState;
  /** When this call began. No older read of a window is used. */
  since: number;
  /** What the steps' values say of their desktop. */
  desktop?: string;
}

type Arguments = Record<string, unknown>;

/** The longest that one call of a tool waits. */
const longestWaitMs = 50_000;
const notYet: ErrorCode[] = ['not_found', 'stale_element', 'not_actionable', 'app_unresponsive'];

export class StepRun {
  /** With `--trace`, the JPEG of the action. */
  picture: Buffer | undefined;
  private readonly action;
  private readonly limitMs: number;
  private patience: Patience;
  /** Whether it was the window or the target that the step failed for. */
  private seeking = false;
  private node: UiNode | undefined;
  private launched: number | undefined;
  /** What `complete` has thrown. On its way through the gate an error may be reworded, and lose its class. */
  private interruption: unknown;

  constructor(
    private readonly context: RunContext,
    private readonly step: Step,
  ) {
    this.action = actions.get(step.do)!;
    const usual = step.do === 'ask_user' ? limits.timeoutMs : step.optional ? timeLimits.optionalStep : timeLimits.step;
    this.limitMs = step.timeoutMs ?? usual;
    this.patience = this.newPatience(this.action.waits ? timeLimits.flowAnswer : this.reserveMs());
  }

  /** Whether the call has the time left to begin it. */
  get fits(): boolean {
    return this.limitMs === 0 || this.patience.leftMs > 0;
  }

  get waitedMs(): number {
    return this.patience.waitedMs;
  }

  /** Throws what is wrong with its arguments. */
  check(): void {
    this.prepare(this.step.args);
  }

  /** `false` where it was not needed: it is optional and its target is not there, or its box is ticked already. */
  async perform(): Promise<boolean> {
    const { step, action } = this;
    try {
      if (step.do === 'ask_user') await this.ask();
      else if (step.args.state === 'gone' && step.window) await this.awaitGone();
      else if (action.waits)
        await this.patience.until(() => whileTimeLasts(this.context.call, this.callTool()), ['timeout']);
      else if (action.finds) await this.patience.until(() => this.callTool(), ['not_found'], 400);
      else await this.callTool();
      return true;
    } catch (thrown) {
      const sentNothing = this.seeking || action.waits || action.finds || step.do === 'handle_file_dialog';
      const isAbsent = hasCode(thrown, 'not_found', 'timeout') && !(thrown instanceof OutOfTime) && sentNothing;
      if (thrown instanceof AlreadySo || (step.optional && isAbsent && !this.context.call.signal.aborted)) return false;
      throw thrown;
    }
  }

  /** Waits for what came of the step when it was saved. */
  async checkEffects(): Promise<void> {
    const { opens = [], closes = [], checked, shows } = this.step.expect ?? {};
    if (!this.step.expect) return;
    const { windows } = this.context;
    const look = async (call: DesktopCall): Promise<void> => {
      for (const name of closes) if (await windows.isOpen(call, name)) throw still(`The window ${name} is still open`);
      for (const [index, name] of opens.entries())
        await windows.findOpened(call, name, index === 0 ? this.launched : undefined);
      if (shows) await findElement(call, await windows.find(call, this.step.window!), shows);
      const now = checked !== undefined && this.node && (await controlNow(call, this.node));
      if (now && now.node.states.includes('checked') !== checked)
        throw still(`The ${inWords(this.step.target!)} is ${checked ? 'not' : 'still'} checked`);
    };
    this.patience = this.newPatience(timeLimits.flowAnswer);
    await this.patience
      .until(() => this.look(look), notYet)
      .catch((thrown: unknown) => {
        if (!hasCode(thrown, 'not_found')) throw thrown;
        throw new GlasshandError(
          'timeout',
          `It was done, but did not have its effect. ${thrown.message}`,
          thrown.details,
        );
      });
  }

  private async callTool(args = this.step.args): Promise<Arguments> {
    const running = this.prepare(args)(this.context.bound).catch((thrown: unknown) => {
      throw this.interruption instanceof OutOfTime || this.interruption instanceof AlreadySo
        ? this.interruption
        : thrown;
    });
    const value = (await running) as Arguments & { window?: Window; note?: string; desktop?: string };
    this.context.desktop ??= value.desktop;
    // With a note, the window may be a splash screen.
    if (this.step.do === 'launch_app' && !value.note) this.launched = value.window?.hwnd;
    return value;
  }

  private prepare(args: Arguments): (bound?: string) => Promise<object> {
    const { step, action } = this;
    const replay: Replay = {
      standsFor: action.from ?? [],
      gives: [
        ...(step.window && !step.target ? ['hwnd'] : []),
        ...(step.target ? ['id'] : []),
        ...(step.to ? ['toId'] : []),
      ],
      target: step.target && nameOf(step.target),
      complete: (call) =>
        this.complete(call).catch((thrown: unknown) => {
          throw (this.interruption = thrown);
        }),
      traced: (picture) => (this.picture = picture),
    };
    return this.context.call.prepare(step.do, args, replay);
  }

  /** Runs inside the gate, so after a wait for the user it looks again. */
  private async complete(call: DesktopCall): Promise<Arguments> {
    const { windows } = this.context;
    if (this.step.window || this.step.expect) await windows.begin(call);
    this.seeking = true;
    const found = await this.patience.until(() => this.locate(call), notYet);
    this.seeking = false;
    if (this.step.expect?.opens) await windows.prune(call);
    const { checked } = this.step.expect ?? {};
    if (checked !== undefined && this.step.do === 'click' && this.node?.states.includes('checked') === checked)
      throw new AlreadySo();
    return { ...found, timeoutMs: Math.round(Math.min(this.patience.leftMs, longestWaitMs)) };
  }

  private async locate(call: DesktopCall): Promise<Arguments> {
    const { step, action, context } = this;
    const window = step.window === undefined ? undefined : await context.windows.find(call, step.window);
    const since = Math.max(context.since, performance.now() - timeLimits.freshRead);
    const find = async (there: SeenWindow, description: Description): Promise<SavedTarget> =>
      SavedTarget.find(call, there, description, { timeoutMs: this.patience.leftMs, since });
    if (window && action.keys) await checkNoDialog(call, window);
    if (window && step.target && action.target === 'element') {
      const { node } = await findElement(call, window, step.target, since);
      if (step.do === 'type_into_element') checkEnabled(node);
      this.node = node;
      return { id: (await publishOne(call, node)).id };
    }
    if (window && (action.target === 'any' || step.do.startsWith('click'))) await uncover(call as ControlCall, window);
    const saved = window && step.target && (await find(window, step.target));
    const toWindow = step.toWindow === undefined ? window : await context.windows.find(call, step.toWindow);
    const [across, down] = (step.through && saved?.scale) ?? [1, 1];
    this.node = saved?.node;
    return {
      hwnd: saved ? undefined : window?.hwnd,
      ...(saved && { saved }),
      ...(step.to && { toSaved: await find(toWindow!, step.to) }),
      ...(step.through && {
        through: step.through.map(([x, y]) => ({ x: Math.round(x * across), y: Math.round(y * down) })),
      }),
    };
  }

  /** What was in a window that has closed, or that never opened, is gone too. */
  private async awaitGone(): Promise<void> {
    const { step, context } = this;
    const look = async (call: DesktopCall): Promise<void> => {
      if (!(await context.windows.isOpen(call, step.window!))) return;
      if (!step.target) return void (await this.callTool());
      const window = await context.windows.find(call, step.window!);
      const isThere = await findElement(call, window, step.target).catch((thrown: unknown) => {
        if (!hasCode(thrown, 'not_found', 'ambiguous')) throw thrown;
        return thrown.code === 'ambiguous' || thrown.details.partlyRead;
      });
      if (isThere)
        throw new GlasshandError('timeout', `The ${inWords(step.target)} has not gone`, { hint: 'See the picture.' });
    };
    await this.patience.until(() => this.look(look), ['timeout', ...notYet]);
  }

  private async ask(): Promise<void> {
    const { state } = this.context;
    const waitForAnswer = async (): Promise<void> => {
      const timeoutMs = Math.round(Math.min(this.patience.leftMs, longestWaitMs));
      const { request, answer } = await this.callTool({
        ...(state.request ? { request: state.request } : this.step.args),
        timeoutMs,
      });
      state.request = answer === 'pending' ? request : undefined;
      if (answer === 'pending') throw new GlasshandError('timeout', 'The user has not answered', { hint: 'Ask them.' });
      if (answer === 'declined')
        throw new GlasshandError('cancelled', 'The user has declined', { hint: 'Ask them why.' });
    };
    await this.patience.until(waitForAnswer, ['timeout']);
  }

  private look(work: (call: DesktopCall) => Promise<void>): Promise<void> {
    const { call, bound } = this.context;
    return whileTimeLasts(call, call.look(bound, work));
  }

  private newPatience(reserveMs: number): Patience {
    const { call, state } = this.context;
    return new Patience(call, this.limitMs - state.waitedMs, call.endsAt - reserveMs);
  }

  /** What the action itself may take, once its target has been found. */
  private reserveMs(): number {
    const { text = '', delayMs = 0, holdMs = 0, durationMs = 0, repeat = 1 } = this.step.args as Record<string, string>;
    const askedMs = text.length * Number(delayMs) + Number(holdMs) * Number(repeat) + Number(durationMs);
    return Math.min(timeLimits.flowAction + (askedMs || 0), longestWaitMs);
  }
}

/** Pressing would undo what the step is for. */
class AlreadySo extends GlasshandError {
  constructor() {
    super('not_actionable', 'It is in that state already', { hint: 'Go on.' });
  }
}

function still(message: string): GlasshandError {
  return new GlasshandError('not_found', message, { hint: 'See the picture.' });
}

/** Keys would go to that dialog, and Enter would answer a question that nobody has read. */
async function checkNoDialog({ eyes }: DesktopCall, window: SeenWindow): Promise<void> {
  const [top] = familyOf(window, await eyes.windows.list()).filter(isListed);
  if (!top || top.hwnd === window.hwnd) return;
  throw new GlasshandError('not_actionable', `The dialog ${describeWindow(top)} is open over the step's window`, {
    hint: 'Answer that dialog. If it comes up now and then, add an optional step for it.',
  });
}

/** Brings the window to the front, if it is not in view or another lies over it. Its own dialogs belong there. */
async function uncover({ eyes, hands }: ControlCall, window: SeenWindow): Promise<void> {
  const all = await eyes.windows.list();
  const family = familyOf(window, all);
  const above = all.slice(
    0,
    Math.max(
      0,
      all.findIndex(({ hwnd }) => hwnd === window.hwnd),
    ),
  );
  const covers = (other: SeenWindow): boolean =>
    isListed(other) &&
    !other.minimized &&
    other.owner !== window.hwnd &&
    !!intersection(other.frame ?? other.rect, window.rect);
  const isCovered = !family.some(({ active }) => active) && above.some(covers);
  if (window.minimized || window.otherWorkspace || isCovered) await hands.activate(window);
}
