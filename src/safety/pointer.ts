// The guard on the pointer: every move, press and turn of the wheel checks what lies at its point.
import { GlasshandError } from '../base/errors.js';
import { timeLimits } from '../base/time-limits.js';
import { sleep, within } from '../base/wait.js';
import type { UiNode } from '../desktop/elements.js';
import { contains, pathThrough, sameRect, type Point } from '../desktop/geometry.js';
import type { Button, Direction } from '../desktop/input.js';
import type { Modifier } from '../desktop/keys.js';
import { screenAt } from '../desktop/screens.js';
import { isListed, type TopLevel } from '../desktop/windows.js';
import type { InputTransaction } from './input-transaction.js';
import { checkButton, checkDrop } from './paste-guard.js';
import type { SeenWindow } from './seen-window.js';
import { checkTarget } from './window-checks.js';

export interface Aim {
  point: Point;
  /** The element that is aimed at, if one is. */
  node?: UiNode;
  /** The text that is aimed at, where that was read from pixels. */
  label?: string;
  /** Runs under the input lock just before anything is sent, with the window that is there. It throws to call the press off. */
  verify?: (window: SeenWindow | undefined) => Promise<void> | void;
  /** Work that runs beside the checks, and has to end before the pointer moves. */
  after?: Promise<unknown>;
}

export interface Press {
  button?: Button;
  count?: number;
  modifiers?: Modifier[];
  /** How long the button stays down each time. */
  holdMs?: number;
}

export interface Stroke extends Pick<Press, 'button' | 'modifiers'> {
  durationMs?: number;
  /** The points that it passes through. */
  via?: Point[];
}

const dragStepMs = 10;

/** Used within `InputTransaction.hold`. */
export class Pointer {
  constructor(private readonly transaction: InputTransaction) {}

  move(aim: Aim): Promise<void> {
    return this.pointAt(aim, []);
  }

  click(aim: Aim, { button = 'left', count = 1, modifiers = [], holdMs = 0 }: Press): Promise<void> {
    const { transaction } = this;
    const { session } = transaction;
    const { input, deafMenuMs = 0 } = transaction.desktop;
    const verify = async (window: SeenWindow | undefined): Promise<void> => {
      const deafMs = session.menuMayOpenAt + deafMenuMs - performance.now();
      if (window?.kind === 'popup' && deafMs > 0) await sleep(deafMs, transaction.signal);
      await aim.verify?.(window);
      if (window) await checkButton(transaction, { ...aim, window }, button);
      transaction.chosen = window;
    };
    return this.pointAt({ ...aim, verify }, modifiers, async () => {
      for (let clicks = 0; clicks < count; clicks++) {
        await input.button(button, true);
        await transaction.pause(holdMs);
        await input.button(button, false);
      }
      session.focusMayMoveAt = performance.now();
      if (transaction.chosen?.kind !== 'popup') session.menuMayOpenAt = performance.now();
    });
  }

  drag(from: Aim, to: Aim, { button = 'left', modifiers = [], durationMs = 300, via = [] }: Stroke): Promise<void> {
    const { transaction } = this;
    const { input } = transaction.desktop;
    let source: SeenWindow | undefined;
    const verify = async (window: SeenWindow | undefined): Promise<void> => {
      await from.verify?.(window);
      const there = await this.windowAt(to.point);
      await to.verify?.(there);
      if (there) await checkDrop(transaction, { ...to, window: there });
      const screens = await transaction.eyes.screens.list();
      for (const point of via) screenAt(screens, point);
      if (window) await checkButton(transaction, { ...from, window }, button);
      transaction.chosen = source = window;
    };
    return this.pointAt({ ...from, verify }, modifiers, async () => {
      await input.button(button, true);
      // Programs tell a drag from a click by motion over time, so even a quick one takes several steps.
      const steps = pathThrough([from.point, ...via, to.point], Math.max(8, Math.round(durationMs / dragStepMs)));
      const passed = [from.point];
      let midway: TopLevel[] = [];
      const start = performance.now();
      try {
        for (const point of steps) {
          const due = start + (durationMs * passed.length) / steps.length;
          await sleep(Math.max(2, due - performance.now()), transaction.signal);
          await transaction.proceed();
          await input.move(point);
          if (passed.push(point) === steps.length >> 1) midway = await transaction.desktop.windows.list();
        }
        // The program under the pointer has to accept the drop before the button comes up, and no event tells us of that.
        await input.settle();
        await sleep(5 * dragStepMs, transaction.signal);
      } catch (thrown) {
        // However the drag was stopped, its button comes up, and that is a drop.
        const checking = this.checkRelease(passed.at(-1)!, button, midway).then(
          () => true,
          () => false,
        );
        if (!(await within(timeLimits.stoppedDrop, checking, () => false)))
          await this.callOff(source, from.point, modifiers);
        throw GlasshandError.from(thrown).with({ delivered: passed.length - 1 });
      }
      await this.checkRelease(to.point, button, midway).catch(async (thrown: unknown) => {
        await this.callOff(source, from.point, modifiers);
        const { code, message, details } = GlasshandError.from(thrown);
        throw new GlasshandError(code, `${message}. The drop was called off`, { ...details, delivered: steps.length });
      });
      await input.button(button, false);
      transaction.session.focusMayMoveAt = performance.now();
    });
  }

  scroll(aim: Aim, direction: Direction, notches: number): Promise<void> {
    const { transaction } = this;
    return this.pointAt(aim, [], async () => {
      for (let delivered = 0; delivered < notches; delivered++) {
        await transaction.proceed().catch((thrown) => Promise.reject(GlasshandError.from(thrown).with({ delivered })));
        await transaction.desktop.input.scroll(direction);
      }
    });
  }

  /** Whatever has come to lie at the point gets the drop, and a menu that the press opened takes the release as a choice. */
  private async checkRelease(point: Point, button: Button, midway: TopLevel[]): Promise<void> {
    const { transaction } = this;
    const top = await this.windowAt(point);
    // The picture of what is being dragged is a pop-up too, and the drop goes to the window below it.
    const isBelow = (window: SeenWindow): boolean =>
      isListed(window) && !window.minimized && contains(window.frame ?? window.rect, point);
    const window = top?.kind === 'popup' ? (await transaction.eyes.windows.list()).find(isBelow) : top;
    if (window !== top) await checkTarget(transaction, window);
    if (window) await checkDrop(transaction, { window, point });
    if (top?.kind !== 'popup') return;
    const followsPointer = midway.some(({ hwnd, rect }) => hwnd === top.hwnd && !sameRect(rect, top.rect));
    if (!followsPointer) await checkButton(transaction, { window: top, point }, button);
  }

  /** Goes back to where the drag began, so that the release drops nothing. If that is covered now, Escape cancels it. */
  private async callOff(source: SeenWindow | undefined, start: Point, modifiers: Modifier[]): Promise<void> {
    const { input, windows } = this.transaction.desktop;
    const retreat = async (): Promise<void> => {
      // With Ctrl, a drop on the source would make a copy.
      for (const modifier of modifiers.toReversed()) await input.key(modifier, false);
      const there = await windows.at(start);
      if (there?.hwnd !== source?.hwnd && there?.pid !== source?.pid)
        for (const down of [true, false]) await input.key('Escape', down);
      await input.move(start);
      await input.settle();
      await sleep(2 * dragStepMs);
    };
    // What stopped the drag is the error to report.
    await retreat().catch(() => undefined);
  }

  /** Refuses a point on no screen, or in a window that may not be controlled. */
  private async windowAt(point: Point): Promise<SeenWindow | undefined> {
    const { screens, windows } = this.transaction.eyes;
    const [all, window] = await Promise.all([screens.list(), windows.at(point)]);
    screenAt(all, point);
    await checkTarget(this.transaction, window);
    return window;
  }

  /** Moves the pointer there, and runs `action` with the modifiers down. */
  private async pointAt(
    { point, verify, after }: Aim,
    modifiers: Modifier[],
    action?: () => Promise<void>,
  ): Promise<void> {
    const { input } = this.transaction.desktop;
    const window = await this.windowAt(point);
    const aimedAt = performance.now();
    await verify?.(window);
    await after;
    if (performance.now() - aimedAt > timeLimits.freshAim && (await this.windowAt(point))?.hwnd !== window?.hwnd) {
      throw new GlasshandError('not_actionable', `Another window has come to lie at ${point.x},${point.y}`, {
        hint: 'Nothing was sent. Look at the screen, and try again.',
      });
    }
    await this.transaction.proceed();
    await input.move(point);
    for (const modifier of modifiers) await input.key(modifier, true);
    await action?.();
    for (const modifier of modifiers.toReversed()) await input.key(modifier, false);
  }
}
