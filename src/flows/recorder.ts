// Makes a step of a call, while it runs.
import type { Call, DesktopCall, Onlooker, Subject } from '../actions/call.js';
import { dialogsOver } from '../actions/dialogs/dialog.js';
import { controlById } from '../actions/elements/control.js';
import type { Outcome } from '../actions/observe/outcome.js';
import type { KnownWindow, RememberedStep } from '../actions/remembered/steps.js';
import { nameOf, sighted, type Sighting, type SightOptions } from '../actions/targets/saved/description.js';
import { sightElement, sightPoint } from '../actions/targets/saved/sight.js';
import { findWindow, listedOwner } from '../actions/windows/find.js';
import { messageOf } from '../base/errors.js';
import { absolutePath } from '../base/folders.js';
import type { Point } from '../desktop/geometry.js';
import { chordText, type Chord } from '../desktop/keys.js';
import { familyOf, type Window } from '../desktop/windows.js';
import type { SeenWindow } from '../safety/seen-window.js';
import { actions, passingArguments } from './flow.js';

type Arguments = Record<string, unknown>;
type Value = Partial<Outcome> & { window?: Window; answer?: string };

const toggles = ['checkbox', 'radio', 'switch'];

/** The step that a call of each tool becomes. Of two entries for a tool the later one holds. */
const recorded = new Map([
  ...[...actions.keys()]
    .filter((action) => !action.startsWith('screenshot_'))
    .map((action) => [action, action] as const),
  ...[...actions].flatMap(([action, { from = [] }]) => from.map((tool) => [tool, action] as const)),
]);

export class StepRecorder implements Onlooker {
  looking: Promise<void> | undefined;
  private readonly step: RememberedStep;
  private call: DesktopCall | undefined;

  /** `undefined` for a call that is neither an action nor a wait. `args` has those that differ from their defaults. */
  static of(tool: string, args: () => Arguments): StepRecorder | undefined {
    const given = recorded.has(tool) ? args() : undefined;
    if (!given || given.request !== undefined) return undefined;
    const atCaret = tool === 'background_type' && (given.id ?? given.name ?? given.role) === undefined;
    return new StepRecorder(tool, atCaret ? 'type_text' : recorded.get(tool)!, given);
  }

  private constructor(
    tool: string,
    action: string,
    private readonly args: Arguments,
  ) {
    this.step = { tool, action, args: {}, opens: [], closes: [] };
  }

  /** A flow's step learns its window and its target only now. */
  completed({ hwnd, id }: Arguments): void {
    Object.assign(this.args, hwnd !== undefined && { hwnd }, id !== undefined && { id });
  }

  /** For the audit log, where the caller gave a bare point. */
  get targetName(): string | undefined {
    const known = this.step.target?.known;
    return known && nameOf(known);
  }

  async entered(call: DesktopCall): Promise<void> {
    this.call = call;
    this.step.desktop = call.desktopName;
    const { id } = this.args;
    await this.carefully(async () => {
      if (this.step.action === 'launch_app') await this.begin(call);
      if (this.step.action !== 'wait_for_element' || typeof id !== 'string') return;
      // It is described first, because the wait may be for it to go.
      const recent = call.services.recentTrees.node(call.desktopName, call.services.elementIds.lookUp(id).ref);
      const node = recent ?? (await controlById(call, id)).node;
      const all = await call.eyes.windows.list();
      const window = all.find(({ hwnd }) => hwnd === node.hwnd);
      this.setWindow(
        window && listedOwner(window, all),
        call.services.steps.see(call.desktopName, all, { late: true }),
      );
      this.step.target = await sightElement(call, node, { observed: true });
    });
  }

  async acting(call: DesktopCall, subject: Subject, observed: boolean): Promise<void> {
    this.looking = this.carefully(async () => {
      const { step } = this;
      const sought = step.action === 'click' ? (this.args.text as string | undefined) : undefined;
      const options = { observed, sought, exact: step.action === 'drag' };
      const [{ all, known }, shownIn] = await Promise.all([this.begin(call), windowOf(call, subject)]);
      step.target = actions.get(step.action)!.target && (await sight(call, subject, shownIn, options));
      const window = shownIn && listedOwner(shownIn, all);
      this.setWindow(window && (await receiver(call, step.action, window, all)), known);
      if (!step.window && subject.where && !('hwnd' in subject.where)) this.keepPoint(subject.where, 'x', 'y');
    });
    // For a quick press on a bare point, it runs beside the gate's own checks.
    if (observed || !subject.where || 'hwnd' in subject.where) await this.looking;
  }

  dragging(call: DesktopCall, start: Point, to: Subject, via: Point[]): Promise<void> {
    return this.carefully(async () => {
      const { step } = this;
      step.through = via.length > 0 ? via.map(({ x, y }) => [x - start.x, y - start.y]) : undefined;
      const [all, shownIn] = await Promise.all([call.eyes.windows.list(), windowOf(call, to)]);
      const window = shownIn && listedOwner(shownIn, all);
      step.toWindow = window && call.services.steps.see(call.desktopName, all, { late: true }).get(window.hwnd);
      step.toTitle = window?.title;
      step.to =
        step.toWindow && (await sight(call, to, shownIn, { observed: this.args.observe !== 'none', exact: true }));
      if (!step.to && to.where && !('hwnd' in to.where)) this.keepPoint(to.where, 'toX', 'toY');
    });
  }

  /** Once the call has succeeded. */
  async finish({ services, cwd }: Pick<Call, 'services' | 'cwd'>, value: Value): Promise<void> {
    const { step, call } = this;
    await this.looking;
    if (call && value.changes) services.recentTrees.noteChanges(call.desktopName, value.changes);
    if (value.answer === 'declined') return;
    if (call)
      await this.carefully(() => (actions.get(step.action)!.waits ? this.waited(call) : this.acted(call, value)));
    // What opens while the user is at work is no step's doing.
    if (step.action === 'ask_user') services.steps.blameNone();
    if (!step.window) step.target = undefined;
    step.args = { ...lastingArguments(step, this.args, cwd), ...step.args };
    services.steps.add(step);
  }

  private async begin(call: DesktopCall): Promise<{ all: SeenWindow[]; known: Map<number, KnownWindow> }> {
    const all = await call.eyes.windows.list();
    const known = call.services.steps.see(call.desktopName, all, { late: true });
    call.services.steps.blame(call.desktopName, undefined);
    return { all, known };
  }

  private async acted(call: DesktopCall, { target, changes, window }: Value): Promise<void> {
    const { step } = this;
    const { steps } = call.services;
    if (step.action === 'clipboard_set') return;
    // Activating may switch to another workspace, whose windows were open all along.
    if (step.action !== 'activate_window') steps.blame(call.desktopName, step);
    if (this.args.observe === 'none') return;
    const known = steps.see(call.desktopName, await call.eyes.windows.list(), { late: false });
    const given = window && known.get(window.hwnd);
    if (step.action === 'launch_app')
      step.opens.sort((a, b) => Number(b.window === given) - Number(a.window === given));
    if (step.action === 'activate_window' && !step.window) Object.assign(step, { window: given, title: given?.title });

    const toggled =
      target && 'id' in target && toggles.includes(target.role) && changes?.updated.find(({ id }) => id === target.id);
    const isChecked = toggled && toggled.states.includes('checked');
    if (toggled && step.action === 'click' && isChecked !== target.states.includes('checked')) step.checked = isChecked;
    const dialog = changes?.opened.length === 0 && changes.added.find(({ role, name }) => role === 'dialog' && name);
    if (dialog) step.shows = { role: 'dialog', name: dialog.name };
  }

  private async waited(call: DesktopCall): Promise<void> {
    const { hwnd, title, id, state } = this.args as { hwnd?: number; title?: string; id?: string; state?: string };
    const closed = hwnd === undefined ? undefined : call.services.steps.lastKnown(call.desktopName, hwnd);
    const known = call.services.steps.see(call.desktopName, await call.eyes.windows.list(), { late: true });
    if (id !== undefined || (state === 'gone' && title !== undefined && hwnd === undefined)) return;
    if (closed && !known.has(hwnd!)) Object.assign(this.step, { window: closed, title: closed.title });
    else this.setWindow(await findWindow(call, { hwnd, title }), known);
  }

  private setWindow(window: SeenWindow | undefined, known: Map<number, KnownWindow>): void {
    this.step.window = window && known.get(window.hwnd);
    this.step.title = window?.title;
  }

  private keepPoint({ x, y }: Point, xName: string, yName: string): void {
    Object.assign(this.step.args, { [xName]: x, [yName]: y });
    this.step.doubt = 'It is in no window, so it is kept as a place on the screen.';
  }

  /** Keeping a record must never be what makes an action fail. */
  private async carefully(work: () => Promise<void>): Promise<void> {
    await work().catch((thrown: unknown) => (this.step.unknown = messageOf(thrown)));
  }
}

async function sight(
  call: DesktopCall,
  subject: Subject,
  window: SeenWindow | undefined,
  options: SightOptions,
): Promise<Sighting | undefined> {
  const { where, node } = subject;
  if (subject.describe) return sighted(subject.describe(options.sought));
  if (node) return sightElement(call, node, options);
  return where && !('hwnd' in where) ? sightPoint(call, window, where, options) : undefined;
}

async function windowOf({ eyes }: DesktopCall, { where }: Subject): Promise<SeenWindow | undefined> {
  return where && 'hwnd' in where ? where : where ? eyes.windows.at(where) : eyes.windows.active();
}

/** A call that names a window reaches the dialog that is open over it. */
async function receiver(call: DesktopCall, action: string, window: SeenWindow, all: SeenWindow[]): Promise<SeenWindow> {
  if (action === 'dismiss_dialog') return (await dialogsOver(call, window))[0]!;
  return (actions.get(action)!.keys && familyOf(window, all).find(({ kind }) => kind !== 'popup')) || window;
}

/** Without those that name the window and the target, and in the form that a caller would send. */
function lastingArguments({ action, window, target }: RememberedStep, args: Arguments, cwd: string): Arguments {
  const { target: kind, waits } = actions.get(action)!;
  const naming = [
    ...passingArguments,
    ...(window && !waits ? ['title'] : []),
    ...(kind === 'any' ? ['x', 'y', 'text', 'index', 'role', 'title', 'toX', 'toY', 'toText', 'via'] : []),
    ...(action === 'type_into_element' && target ? ['name', 'role', 'index'] : []),
    // How long one call waited says nothing of how long the user may take.
    ...(action === 'ask_user' ? ['timeoutMs'] : []),
    ...(args.observe === 'none' ? [] : ['observe']),
  ];
  const lasting = Object.fromEntries(Object.entries(args).filter(([name]) => !naming.includes(name)));
  if (action === 'press_key') lasting.key = chordText(args.key as Chord);
  if (action === 'launch_app') {
    // The flow may run from another folder.
    if (typeof args.cwd === 'string') lasting.cwd = absolutePath(args.cwd, cwd);
    else if (/^\.\.?[\\/]/.test(args.app as string)) lasting.app = absolutePath(args.app as string, cwd);
  }
  return lasting;
}
