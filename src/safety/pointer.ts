// The guard on the pointer: every move, press and turn of the wheel checks what lies at its point.
import { GlasshandError } from '../base/errors.js';
import { timeLimits } from '../base/time-limits.js';
import { sleep } from '../base/wait.js';
import type { UiNode } from '../desktop/elements.js';
import { pathThrough, type Point } from '../desktop/geometry.js';
import type { Button, Direction } from '../desktop/input.js';
import type { Modifier } from '../desktop/keys.js';
import { screenAt } from '../desktop/screens.js';
import type { InputTransaction } from './input-transaction.js';
import { checkClickPastesNoSecret } from './pasting.js';
import type { SeenWindow } from './seen-window.js';
import { checkTarget } from './window-checks.js';

export interface Aim {
  point: Point;
  /** The element that is aimed at, if one is. */
  node?: UiNode;
  /** Runs under the input lock just before anything is sent, with the window that is there. It throws to call the press off. */
  verify?: (window: SeenWindow | undefined) => Promise<void> | void;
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
    const { input } = transaction.desktop;
    const verify = async (window: SeenWindow | undefined): Promise<void> => {
      await aim.verify?.(window);
      if (window) await checkClickPastesNoSecret(transaction, { ...aim, window, button });
      transaction.chosen = window;
    };
    return this.pointAt({ ...aim, verify }, modifiers, async () => {
      for (let clicks = 0; clicks < count; clicks++) {
        await input.button(button, true);
        await transaction.pause(holdMs);
        await input.button(button, false);
      }
      transaction.session.focusMayMoveAt = performance.now();
    });
  }

  drag(from: Aim, to: Aim, { button = 'left', modifiers = [], durationMs = 300, via = [] }: Stroke): Promise<void> {
    const { transaction } = this;
    const { input } = transaction.desktop;
    const verify = async (window: SeenWindow | undefined): Promise<void> => {
      await from.verify?.(window);
      const there = await this.windowAt(to.point);
      await to.verify?.(there);
      const screens = await transaction.eyes.screens.list();
      for (const point of via) screenAt(screens, point);
      transaction.chosen = window;
    };
    return this.pointAt({ ...from, verify }, modifiers, async () => {
      await input.button(button, true);
      // Programs tell a drag from a click by motion over time, so even a quick one takes several steps.
      const steps = pathThrough([from.point, ...via, to.point], Math.max(8, Math.round(durationMs / dragStepMs)));
      const start = performance.now();
      for (const [delivered, point] of steps.entries()) {
        try {
          const due = start + (durationMs * (delivered + 1)) / steps.length;
          await sleep(Math.max(2, due - performance.now()), transaction.signal);
          await transaction.proceed();
        } catch (thrown) {
          throw GlasshandError.from(thrown).with({ delivered });
        }
        await input.move(point);
      }
      // The program under the pointer has to accept the drop before the button comes up, and no event tells us of that.
      await input.settle();
      await sleep(5 * dragStepMs, transaction.signal);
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

  /** Refuses a point on no screen, or in a window that may not be controlled. */
  private async windowAt(point: Point): Promise<SeenWindow | undefined> {
    const { screens, windows } = this.transaction.eyes;
    const [all, window] = await Promise.all([screens.list(), windows.at(point)]);
    screenAt(all, point);
    await checkTarget(this.transaction, window);
    return window;
  }

  /** Moves the pointer there, and runs `action` with the modifiers down. */
  private async pointAt({ point, verify }: Aim, modifiers: Modifier[], action?: () => Promise<void>): Promise<void> {
    const { input } = this.transaction.desktop;
    const window = await this.windowAt(point);
    const aimedAt = performance.now();
    await verify?.(window);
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
