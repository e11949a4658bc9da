// Makes a flow of remembered steps.
import type { KnownWindow, RememberedStep } from '../actions/remembered/steps.js';
import type { Described, Description } from '../actions/targets/saved/description.js';
import { GlasshandError } from '../base/errors.js';
import { quote, shorten } from '../base/text.js';
import { actions, type Effects, type Flow, type Step, type WindowDescription } from './flow.js';
import { escaped, Templates } from './params.js';
import { plainTitle } from './windows.js';

export interface Composed {
  flow: Flow;
  /** Why a step may not run again. */
  doubts: Map<Step, string>;
  warnings: string[];
}

interface Sighted extends Omit<RememberedStep, 'target' | 'to'> {
  target?: Described;
  to?: Described;
}

const mostTitles = 4;
/** For a window that took longer to open than an action is watched. */
const slowWindowMs = 30_000;
/** These check by themselves that their window has closed. */
const closing = ['window_control', 'handle_file_dialog', 'dismiss_dialog'];

export async function composeFlow(
  remembered: [number, RememberedStep][],
  params: Map<string, string>,
): Promise<Composed> {
  const sighted: Sighted[] = [];
  for (const [number, step] of remembered) {
    if (step.unknown !== undefined) {
      throw new GlasshandError('not_found', `What step ${number} acted on could not be kept: ${step.unknown}`, {
        hint: `Leave it out with skip: [${number}].`,
        candidates: [],
      });
    }
    sighted.push({ ...step, target: await step.target?.described(), to: await step.to?.described() });
  }

  // A value is sought as whole words first, so that "Al" leaves "Save All" alone.
  const trial = new Templates(params);
  new Composer(sighted, trial).compose();
  const templates = new Templates(params, new Set([...params.keys()].filter((name) => !trial.used.has(name))));
  const { flow, doubts } = new Composer(sighted, templates).compose();
  for (const [name, value] of params) {
    if (templates.used.has(name)) continue;
    throw new GlasshandError(
      'invalid_argument',
      `${quote(shorten(value, 60))}, the value of ${name}, is in none of these steps`,
      {
        hint: 'Give each value exactly as it was typed, named or passed, and no two the same. Nothing was saved.',
      },
    );
  }
  const warnings = [
    ...[...doubts].map(([step, doubt]) => `Step ${flow.steps.indexOf(step) + 1} of the flow: ${doubt}`),
    ...[...templates.embedded].map(
      (name) => `The value of ${name} also stands inside a longer word, and stays as it is there.`,
    ),
  ];
  if (new Set(sighted.flatMap(({ desktop }) => desktop ?? [])).size > 1)
    warnings.push('These steps were done on several desktops, and a flow runs on one.');
  return { flow, doubts, warnings };
}

class Composer {
  private readonly names = new Map<KnownWindow, string>();
  private readonly windows = new Map<string, WindowDescription>();

  constructor(
    private readonly steps: Sighted[],
    private readonly templates: Templates,
  ) {}

  compose(): Pick<Composed, 'flow' | 'doubts'> {
    const doubts = new Map<Step, string>();
    const steps = this.steps.map((sighted, index) => {
      const step = this.step(sighted, index);
      const doubt = sighted.doubt ?? sighted.target?.doubt ?? sighted.to?.doubt;
      if (doubt) doubts.set(step, doubt);
      return step;
    });
    return { flow: { params: this.templates.params, windows: this.windows, steps }, doubts };
  }

  private step(sighted: Sighted, index: number): Step {
    const { action, window, target, toWindow, to, through } = sighted;
    const { timeoutMs, ...args } = sighted.args as { timeoutMs?: number; title?: string };
    // A wait for a part of a title asks no more than that, unless the flow knows the window anyway.
    const byTitle = actions.get(action)!.waits && args.title !== undefined && !(window && this.names.has(window));
    const windowName = window && !byTitle ? this.nameOf(window) : undefined;
    const later = this.steps.slice(index + 1);
    const opens = sighted.opens.filter(
      (each) => !each.late || later.some((step) => step.window === each.window || step.toWindow === each.window),
    );
    const expect: Effects = {
      opens: opens.length > 0 ? opens.map((each) => this.nameOf(each.window)) : undefined,
      closes:
        sighted.closes.length > 0 && !closing.includes(action)
          ? sighted.closes.map((each) => this.nameOf(each))
          : undefined,
      checked: sighted.checked,
      shows: sighted.shows && windowName ? this.description({ description: sighted.shows }) : undefined,
    };
    // The caller has said how long such a window may take in the step that waited for it.
    const forWindow =
      opens.some(({ late }) => late) && Math.max(slowWindowMs, timeoutMs ?? 0, Number(later[0]?.args.timeoutMs ?? 0));
    return {
      do: action,
      window: windowName,
      target: target && this.description(target),
      toWindow: to && toWindow !== window ? this.nameOf(toWindow!) : undefined,
      to: to && this.description(to),
      through,
      args: Object.fromEntries(Object.entries(args).map(([name, value]) => [name, this.argument(action, name, value)])),
      expect: Object.values(expect).some((effect) => effect !== undefined) ? expect : undefined,
      timeoutMs: forWindow || timeoutMs,
    };
  }

  private argument(action: string, name: string, value: unknown): unknown {
    if (Array.isArray(value)) return value.map((item) => this.argument(action, name, item));
    if (typeof value !== 'string') return value;
    const { templates } = this;
    if (name === 'title') return templates.title(value);
    if (name === 'name' || action === 'wait_for_text' || action === 'select_menu_item')
      return ['name', 'text', 'path'].includes(name) ? templates.shown(value) : value;
    return ['text', 'path', 'args', 'cwd', 'message'].includes(name) ? templates.given(value) : escaped(value);
  }

  private description({ description, rowKeys }: Described): Description {
    const { templates } = this;
    const key = rowKeys?.find((text) => [...templates.params.values()].includes(text));
    const texts = Object.entries({ ...description, ...(key !== undefined && { row: [key] }) }).map(([name, value]) => {
      if (['role', 'picture', 'at', 'of'].includes(name) || value === undefined) return [name, value];
      return [
        name,
        Array.isArray(value) ? value.map((text) => templates.shown(text as string)) : templates.shown(value),
      ];
    });
    return Object.fromEntries(texts) as Description;
  }

  /** Enters the window in the flow's list, under a name made of its program's, or for a dialog, of its title. */
  private nameOf(window: KnownWindow): string {
    const known = this.names.get(window);
    if (known) return known;
    const seen = this.steps.flatMap((step) => [
      ...(step.window === window ? [step.title] : []),
      ...(step.toWindow === window ? [step.toTitle] : []),
    ]);
    const first = this.steps.flatMap(({ opens }) => opens).find((each) => each.window === window)?.title;
    const titles = [...new Set([first, ...seen].flatMap((title) => (title === undefined ? [] : plainTitle(title))))];
    const title = titles.slice(0, mostTitles).map((each) => this.templates.title(each));
    const isTelling = window.isDialog && !title[0]?.includes('${');
    const stem = slug(isTelling ? (titles[0] ?? '') : '') || slug(window.app.replace(/\.bin$|[\d.]+$/, '')) || 'window';
    let name = stem;
    for (let count = 2; this.windows.has(name); count++) name = `${stem}-${count}`;
    this.names.set(window, name);
    this.windows.set(name, { app: escaped(window.app) || undefined, title });
    return name;
  }
}

function slug(text: string): string {
  return (text.toLowerCase().match(/[\p{L}\p{N}]{1,20}/gu) ?? []).slice(0, 3).join('-');
}
