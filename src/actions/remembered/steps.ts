import { RecentMap } from '../../base/recent-map.js';
import { isListed } from '../../desktop/windows.js';
import type { SeenWindow } from '../../safety/seen-window.js';
import type { Description, Pair, Sighting } from '../targets/saved/description.js';

const mostSteps = 500;
/** Of pixels and typed text. Past it the oldest steps go, as they do past their count. */
const mostBytes = 64 * 2 ** 20;

/** One object for each window, for as long as it is open. Its number alone would not do: those are given out again. */
export interface KnownWindow {
  readonly app: string;
  readonly pid: number;
  readonly isDialog: boolean;
  /** As last seen. */
  title: string;
}

export interface RememberedStep {
  /** The tool that was called. */
  tool: string;
  /** The tool that does it in a flow, and its arguments without those that name a window or a target. */
  action: string;
  args: Record<string, unknown>;
  desktop?: string;
  window?: KnownWindow;
  /** The window's title at the time. */
  title?: string;
  target?: Sighting;
  /** A drag's end, and the points on its way, counted from its start. */
  to?: Sighting;
  toWindow?: KnownWindow;
  toTitle?: string;
  through?: Pair[];
  /** Why its target could not be kept. */
  unknown?: string;
  /** Why it may not run again. */
  doubt?: string;

  /** `late` ones were first seen when the next step began. */
  opens: { window: KnownWindow; title: string; late: boolean }[];
  closes: KnownWindow[];
  checked?: boolean;
  shows?: Description;
}

/** How far a flow's run has come. A later call goes on with it. */
export interface RunState {
  /** The next step, from 1. */
  step: number;
  params: Map<string, string>;
  /** By the flow's names. `opened` ones were opened by this run. */
  windows: Map<string, { key: string; opened: boolean }>;
  /** The keys of the windows that were open when the run began. */
  openBefore?: Set<string>;
  /** How long earlier calls have waited for the next step, or for the effect of the last. */
  waitedMs: number;
  /** The last step has been done, and its effect is still to come. */
  unchecked: boolean;
  failed: boolean;
  /** The open request of an `ask_user` step. */
  request?: unknown;
}

/** What one client has done. It is in memory only. */
export class StepMemory {
  /** By the flow's path and the desktop. */
  readonly stoppedRuns = new RecentMap<string, RunState>(20);
  private readonly steps = new Map<number, RememberedStep>();
  private readonly desktops = new RecentMap<string, { open: Map<number, KnownWindow>; cause?: RememberedStep }>(10);
  private lastNumber = 0;
  private looking: Promise<unknown> | undefined;

  /** By number, oldest first. */
  async all(): Promise<[number, RememberedStep][]> {
    await this.looking;
    return [...this.steps];
  }

  add(step: RememberedStep): void {
    this.steps.set(++this.lastNumber, step);
    let bytes = [...this.steps.values()].reduce((sum, each) => sum + bytesOf(each), 0);
    for (const [number, oldest] of this.steps) {
      if (this.steps.size <= mostSteps && bytes <= mostBytes) break;
      bytes -= bytesOf(oldest);
      this.steps.delete(number);
    }
    const sightings = [step.target, step.to];
    // In a burst of actions the screen has moved on before the answer comes, so only one look runs at a time.
    if (this.looking) for (const sighting of sightings) delete sighting?.afterwards;
    else if (sightings.some((sighting) => sighting?.afterwards))
      this.looking = Promise.allSettled(sightings.map(async (sighting) => sighting?.afterwards?.())).finally(
        () => (this.looking = undefined),
      );
  }

  /** Windows that open or close from now on are put down to `step`, or to none. */
  blame(desktop: string, step: RememberedStep | undefined): void {
    const known = this.desktops.get(desktop);
    if (known) known.cause = step;
  }

  blameNone(): void {
    for (const known of this.desktops.values()) known.cause = undefined;
  }

  /** As of the last look, whether or not it is still open. */
  lastKnown(desktop: string, hwnd: number): KnownWindow | undefined {
    return this.desktops.get(desktop)?.open.get(hwnd);
  }

  /** Takes note of the windows that are open, and gives them by their numbers. */
  see(desktop: string, windows: SeenWindow[], { late }: { late: boolean }): Map<number, KnownWindow> {
    const { open: before, cause } = this.desktops.get(desktop) ?? { open: new Map<number, KnownWindow>() };
    const open = new Map<number, KnownWindow>();
    for (const { hwnd, app, pid, title, kind } of windows.filter((each) => isListed(each) && !each.denied)) {
      const old = before.get(hwnd);
      const window =
        old?.pid === pid ? Object.assign(old, { title }) : { app, pid, title, isDialog: kind === 'dialog' };
      open.set(hwnd, window);
      const isRelated = cause?.action === 'launch_app' || pid === cause?.window?.pid || kind === 'dialog';
      if (window !== old && isRelated) cause?.opens.push({ window, title, late });
    }
    for (const [hwnd, window] of before) {
      if (!cause || open.get(hwnd) === window) continue;
      // What came and went by itself, as a progress bar does, may not come at all the next time.
      if (cause.opens.some((each) => each.window === window))
        cause.opens = cause.opens.filter((each) => each.window !== window);
      else if (window === cause.window && (window.isDialog || !late)) cause.closes.push(window);
    }
    this.desktops.set(desktop, { open, cause });
    return open;
  }
}

function bytesOf({ target, to, args: { text } }: RememberedStep): number {
  return (target?.bytes ?? 0) + (to?.bytes ?? 0) + (typeof text === 'string' ? 2 * text.length : 0);
}
