import { GlasshandError } from '../../../base/errors.js';
import { sleep, within } from '../../../base/wait.js';
import type { Pace } from '../../../desktop/input.js';
import type { Display } from '../display.js';
import type { Keyboard } from './keyboard.js';
import type { Stroke } from './keymap.js';
import { keysymOf } from '../../linux/keysyms.js';
import { untilAsleep } from '../../linux/quiescence.js';
import { unresponsive } from '../windows/ping.js';
import type { XWindow } from '../windows/window-reader.js';

/** How long a burst should keep the program busy. Two are under way at most, so that it never waits for us. */
const burstMs = 28;
const burstSize = { first: 12, least: 2, most: 48 };
const answerMs = 5000;
/** A program that answers no ping gives no sign of how far it is. These pauses suit xterm and its like. */
const blindMs = { burst: 10, keymap: 60 };

/** Waits until the program has looked up the keys that it was sent. Says whether it did within `ms`. */
export async function caughtUp(display: Display, window: XWindow | undefined, ms: number): Promise<boolean> {
  if (window?.answersPings) return display.ping(window, ms);
  await display.x.sync();
  await sleep(blindMs.keymap);
  if (window?.top.pid) await untilAsleep([window.top.pid], () => display.x.sync());
  return true;
}

export function notReading(window: XWindow): Error {
  return unresponsive(window, 'does not take its input', 'Wait for it to recover, then look at what has arrived.');
}

/** Types in bursts, as quickly as the focused program takes them in. */
export async function typeText(display: Display, keyboard: Keyboard, text: string, pace: Pace): Promise<void> {
  const keysyms = Array.from(text, (character) => keysymOf({ character }));
  const [{ active }] = await Promise.all([display.windows.current(), keyboard.prepare({ unlock: true })]);
  const underWay: Promise<boolean>[] = [];
  let size = burstSize.first;

  /** A stop takes hold even while the program is slow. */
  async function awaitBursts(leaving: number): Promise<void> {
    while (underWay.length > leaving) {
      const taken = await within(burstMs * 2, underWay[0]!, () => undefined);
      if (taken === false) throw notReading(active!);
      if (taken) void underWay.shift();
      else await pace.proceed();
    }
  }

  /** The gate's own checks can take long, above all when the program is closing. */
  async function checkFocus(): Promise<void> {
    if ((await display.windows.current()).active?.top.hwnd === active?.top.hwnd) return;
    await pace.proceed();
    throw new GlasshandError('focus_changed', 'Focus has left the window', { hint: 'Look at what has arrived.' });
  }

  function* lacking(from: number): Iterable<number> {
    for (let at = from; at < keysyms.length; at++) if (!keyboard.inLayout(keysyms[at]!)) yield keysyms[at]!;
  }

  for (let next = 0; next < keysyms.length;) {
    const started = performance.now();
    if (!keyboard.strokeOf(keysyms[next]!)) {
      await awaitBursts(0);
      await keyboard.lend(lacking(next));
    }
    await pace.proceed();
    await checkFocus();
    const burst: Stroke[] = [];
    for (const keysym of keysyms.slice(next, next + size)) {
      const stroke = keyboard.strokeOf(keysym);
      if (!stroke) break;
      burst.push(stroke);
    }
    keyboard.tap(burst);
    next += burst.length;
    pace.sent(burst.length);
    underWay.push(active?.answersPings ? display.ping(active, answerMs) : sleep(blindMs.burst).then(() => true));
    await awaitBursts(1);
    const fitting = Math.round((burst.length * burstMs) / (performance.now() - started));
    size = Math.max(burstSize.least, Math.min(fitting, Math.ceil(size * 1.5), burstSize.most));
  }
  await awaitBursts(0);
}
