import { messageOf } from '../../base/errors.js';
import { timeLimits } from '../../base/time-limits.js';
import { sleep } from '../../base/wait.js';
import { contains } from '../../desktop/geometry.js';
import type { Match } from '../../ocr/lines.js';
import type { Delivery } from '../../safety/hands.js';
import type { DesktopCall, Subject } from '../call.js';
import { picture, type Pictured } from '../capture/picture.js';
import { storeShot, type Capture } from '../capture/shots.js';
import { captureArea } from '../capture/views.js';
import { publishOne } from '../elements/control.js';
import type { Element } from '../elements/ids.js';
import { ChangeWatch, type Changes } from './changes.js';

export const observeLevels = ['none', 'changes', 'screenshot'] as const;
export type Observe = (typeof observeLevels)[number];

/** `confirmed`: read back and as asked. `changed`: something was seen. `none`: nothing was. `unknown`: not looked at. */
export type Effect = 'confirmed' | 'changed' | 'none' | 'unknown';

export interface Outcome extends Delivery, Pictured {
  effect: Effect;
  /** What was acted on, as it was just before. */
  target?: Element | Match;
  changes?: Changes;
  observedMs?: number;
  /** With `observe: "screenshot"`. */
  shot?: Capture;
  warnings?: string[];
}

const lookMs = 10;

type Done = Delivery & Partial<Pick<Outcome, 'effect' | 'target' | 'warnings'>>;

export async function shownTarget(call: DesktopCall, { node, match }: Subject): Promise<Outcome['target']> {
  return match ?? (node && publishOne(call, node));
}

/** Runs an action and reports what came of it. One that reads its result back returns `effect: 'confirmed'` itself. */
export async function observing<Result extends Done>(
  call: DesktopCall,
  observe: Observe,
  subject: Subject,
  act: () => Promise<Result>,
): Promise<Omit<Result, 'effect'> & Outcome> {
  const { where } = subject;
  for (const onlooker of call.onlookers) await onlooker.acting?.(call, subject, observe !== 'none');
  const action = async (): Promise<Result> => {
    const done = await act();
    return { target: await shownTarget(call, subject), ...done };
  };
  if (observe === 'none') {
    const done = await action();
    return { ...done, effect: done.effect ?? 'unknown' };
  }
  const { windows } = call.eyes;
  const window = where && 'hwnd' in where ? where : await (where ? windows.at(where) : windows.active());
  const watch = await ChangeWatch.start(call, window);
  try {
    const done = await action();
    try {
      const { seen, observedMs } = await settle(
        call,
        watch,
        done.effect === 'confirmed'
          ? timeLimits.calm
          : watch.answers
            ? timeLimits.firstChangeWhenIdle
            : timeLimits.firstChange,
      );
      const changes = await watch.summary();
      const effect = done.effect ?? (seen || changes.focus ? 'changed' : 'none');
      return { ...done, effect, changes, observedMs, ...(observe === 'screenshot' && (await screenshot(call))) };
    } catch (thrown) {
      // The action itself went out. An error now would invite doing it twice.
      return {
        ...done,
        effect: done.effect ?? 'unknown',
        warnings: [...(done.warnings ?? []), `Its effect was not observed: ${messageOf(thrown)}`],
      };
    }
  } finally {
    watch.close();
  }
}

async function settle(
  call: DesktopCall,
  watch: ChangeWatch,
  patienceMs: number,
): Promise<{ seen: boolean; observedMs: number }> {
  const start = performance.now();
  let end = start + patienceMs;
  let seen = false;
  for (;;) {
    const calm = performance.now() >= end;
    // A program that is still building a dialog is calm too.
    if (calm) {
      const asked = performance.now();
      await watch.catchUp();
      // One that was slow to answer was busy, and has yet to paint.
      const busy = !seen && performance.now() - asked > lookMs && asked < start + timeLimits.firstChange;
      if (busy) end = performance.now() + timeLimits.calm;
    }
    const sign = await watch.pollChanges();
    const now = performance.now();
    if (sign) {
      // A spinner would keep the pixels changing for ever.
      const limit = start + (sign === 'event' ? timeLimits.observation : timeLimits.firstChange);
      end = Math.max(seen ? end : 0, Math.min(now + timeLimits.calm, limit));
      seen = true;
    }
    if (calm && now >= end) return { seen, observedMs: Math.round(now - start) };
    await sleep(Math.max(0, Math.min(lookMs, end - now)), call.signal);
  }
}

/** Stores the screen that the active window is on. */
export async function screenshot(call: DesktopCall): Promise<Pick<Outcome, 'shot' | typeof picture>> {
  const [screens, active] = await Promise.all([call.eyes.screens.list(), call.eyes.windows.active()]);
  const middle = active && { x: active.rect.x + active.rect.w / 2, y: active.rect.y + active.rect.h / 2 };
  const screen = screens.find(({ rect }) => middle && contains(rect, middle)) ?? screens[0]!;
  const { [picture]: fitted, ...shot } = await storeShot(call, 'fullscreen', await captureArea(call, screen.rect));
  return { shot, [picture]: fitted };
}
