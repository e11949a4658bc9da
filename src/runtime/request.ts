// The one way through: read the arguments, pass the gate, find the desktop, run the tool, log it.
import type { Call, ControlCall, DesktopCall, Replay } from '../actions/call.js';
import type { Outcome } from '../actions/observe/outcome.js';
import { ActionTrace } from '../actions/trace/action-trace.js';
import { GlasshandError, hasCode } from '../base/errors.js';
import { StepRecorder } from '../flows/recorder.js';
import type { Caller } from '../safety/caller.js';
import type { DesktopSession } from '../safety/desktop-session.js';
import { createEyes } from '../safety/eyes.js';
import { Gate } from '../safety/gate.js';
import { presenceState } from '../safety/presence.js';
import { findTool } from '../tools/catalog.js';
import { withoutDefaults } from '../tools/framework/argument.js';
import { defineTool, type Tool } from '../tools/framework/tool.js';
import { AuditedCall } from './audited-call.js';
import { hintedForAsking, hintedForBackground } from './background-hints.js';
import { backgroundFor, rememberedDesktop, sessionFor } from './routing.js';
import type { Services } from './services.js';

const requestBytes = 4 * 2 ** 20;

/** What a call shares with its steps. */
export interface Scope {
  stop: AbortController;
  /** The deadline, as `performance.now()` counts. */
  endsAt: number;
}

/** A call of one tool, with arguments that have been checked. */
export class Request {
  private readonly stop: AbortController;
  private readonly args: Record<string, unknown>;
  private readonly gate: Gate;
  private readonly audit: AuditedCall;
  private readonly trace: ActionTrace | undefined;
  private readonly recorder: StepRecorder | undefined;
  /** The desktop that the call has used. */
  private session: DesktopSession | undefined;

  constructor(
    private readonly services: Services,
    private readonly caller: Caller,
    private readonly tool: Tool,
    rawArgs: unknown,
    private readonly scope: Scope,
    private readonly replay?: Replay,
  ) {
    this.stop = scope.stop;
    this.gate = new Gate(caller);
    this.audit = new AuditedCall(services.audit, this.tool);
    if (caller.settings.trace && this.tool.level === 'control') this.trace = new ActionTrace(services.typedText);
    try {
      checkSize(rawArgs);
      this.args = this.audit.args = this.tool.arguments.spec.read(rawArgs ?? {}, '');
      // A call that the gate will refuse is told that first.
      if (!this.gate.refusal(this.tool.level)) this.check();
    } catch (thrown) {
      this.audit.finish(GlasshandError.from(thrown).code);
      throw thrown;
    }
    this.recorder = StepRecorder.of(tool.name, () => withoutDefaults(tool.input, this.args));
  }

  /** Runs `work` as a call of a tool that only reads. What it prepares passes the gate by its own level. */
  static async reading<Value>(
    services: Services,
    caller: Caller,
    scope: Scope,
    work: (call: Call) => Promise<Value>,
    bound?: string,
  ): Promise<Value> {
    const run = async (_: unknown, call: Call): Promise<{ value: Value }> => ({ value: await work(call) });
    const tool = defineTool({ name: 'work', level: 'read', on: 'none', description: '', input: {}, run });
    return ((await new Request(services, caller, tool, {}, scope).run(bound)) as { value: Value }).value;
  }

  get rest(): ((shown: number) => string) | undefined {
    return this.tool.rest?.bind(undefined, this.args as never);
  }

  async run(bound?: string): Promise<object> {
    let value: Pick<Outcome, 'target' | 'warnings'>;
    try {
      value = await this.withIndexing(() => this.pass(bound));
    } catch (thrown) {
      // Whoever has stopped the call is waiting for it to end, or is at work on the screen.
      const stopped = this.stop.signal.aborted || hasCode(thrown, 'user_active', 'sensitive_focus');
      if (!stopped) this.audit.picture = await this.trace?.picture(true);
      this.audit.finish(GlasshandError.from(thrown).code, { ...this.gate.actedOn, named: this.replay?.target });
      const hinted = this.session?.kind === 'background' ? hintedForAsking(thrown, this.session.name) : thrown;
      throw this.tool.on === 'background' ? hintedForBackground(hinted, this.audit.desktop) : hinted;
    } finally {
      this.gate.leave();
    }
    this.audit.picture = await this.trace?.picture(false);
    this.replay?.traced(this.audit.picture);
    await this.recorder?.finish({ services: this.services.stateOf(this.caller).forTools, cwd: this.caller.cwd }, value);
    const named = this.replay?.target ?? this.recorder?.targetName;
    const warning = this.audit.finish('ok', { ...this.gate.actedOn, target: value.target, named });
    return {
      ...value,
      ...(this.session?.kind === 'virtual' && { desktop: 'virtual' }),
      ...(warning && { warnings: [...(value.warnings ?? []), warning] }),
    };
  }

  /** A flow's step is checked as if it had the window and the target that it has yet to find. */
  private check(): void {
    const toCome = this.replay?.gives.map((name) => [name, name === 'hwnd' ? 1 : 'e0'] as const) ?? [];
    this.tool.check?.({ ...this.args, ...Object.fromEntries(toCome) } as never);
  }

  /** Indexing gives way to work on a desktop. Asking the history leaves it running, or polling a search would starve it. */
  private withIndexing(pass: () => Promise<object>): Promise<object> {
    const { indexer } = this.services;
    if (!this.caller.settings.index) return pass();
    return this.tool.on === 'none' ? pass().finally(() => indexer.wake()) : indexer.giveWayTo(pass);
  }

  private async pass(bound: string | undefined): Promise<object> {
    const { tool, args, gate, services, caller, stop, scope, replay } = this;
    const run = async (call: Call | ControlCall): Promise<object> => {
      const found = 'eyes' in call ? await replay?.complete(call) : undefined;
      if (found) this.recorder?.completed(found);
      return tool.run({ ...args, ...found } as never, call as never);
    };
    stop.signal.throwIfAborted();
    const refusal = gate.refusal(tool.level);
    if (refusal) throw refusal;
    // Again, for a step that was armed only after its run began.
    this.check();

    const { forTools, windowOrigins } = services.stateOf(caller);
    const call: Call = {
      ...caller,
      services: forTools,
      signal: stop.signal,
      endsAt: scope.endsAt,
      bound,
      onDesktop: async (name) => this.onDesktop(call, await this.open(call, name)),
      look: (name, work) => Request.reading(services, caller, scope, async (own) => work(await own.onDesktop()), name),
      prepare: (name, stepArgs, stepReplay) => {
        const stepTool = findTool(caller.settings.tools, name, stepReplay?.standsFor);
        const step = new Request(services, caller, stepTool, stepArgs, scope, stepReplay);
        return (stepBound) => step.run(stepBound);
      },
    };
    if (tool.on === 'none') return run(call);

    if (tool.on === 'background') call.bound = await backgroundFor(services.desktops, call, tool, args);
    const session = await this.open(call, await rememberedDesktop(call, tool, args));
    const there = this.onDesktop(call, session);
    if (this.trace && typeof args.text === 'string' && !tool.input.text?.spec.quotable)
      services.typedText.add(args.text);
    for (const onlooker of there.onlookers) await onlooker.entered?.(there);
    const namesTarget = ['hwnd', 'title', 'id', 'mark', 'x'].some((name) => args[name] !== undefined);
    const onActiveWindow = ('hwnd' in tool.input || 'id' in tool.input) && !namesTarget && !replay?.gives.length;
    return windowOrigins.tracking(session, args, () =>
      tool.level === 'control'
        ? gate.control(session, stop, { onActiveWindow }, (hands) => run({ ...there, hands }))
        : run(there),
    );
  }

  private async open(call: Call, name: string | undefined): Promise<DesktopSession> {
    this.session = await sessionFor(this.services.desktops, this.gate, call, name);
    if (this.session.kind !== 'host') this.audit.desktop = this.session.name;
    this.gate.admit(this.session, this.stop);
    return this.session;
  }

  private onDesktop(call: Call, session: DesktopSession): DesktopCall {
    return {
      ...call,
      eyes: call.services.recentTrees.keeping(session.name, createEyes(session, call.settings)),
      desktopName: session.name,
      presence: () => presenceState(session, call.settings, this.gate),
      onlookers: [this.recorder, this.trace].filter((onlooker) => onlooker !== undefined),
    };
  }
}

function checkSize(rawArgs: unknown): void {
  let bytes: number;
  try {
    bytes = Buffer.byteLength(JSON.stringify(rawArgs ?? {}));
  } catch {
    throw new GlasshandError('invalid_argument', 'The arguments are not plain JSON, or are nested too deeply', {
      hint: 'Send a flat object.',
    });
  }
  if (bytes > requestBytes)
    throw new GlasshandError('too_large', 'The request is larger than 4 MB', { hint: 'Split it into several calls.' });
}
