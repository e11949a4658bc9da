import { poll, sleep } from '../../../base/wait.js';
import type { Rect } from '../../../desktop/geometry.js';
import { onDamage } from './damage.js';
import type { Display } from '../display.js';
import { unresponsive } from '../windows/ping.js';
import { EventCode, Op } from '../protocol/core.js';
import { relativeTo, subtract } from './region.js';
import type { XWindow } from '../windows/window-reader.js';

export const repaintMs = 3000;
/** Nothing says that a repaint is complete. It counts as such after a pause, which is longer the less was painted. */
const quietMs = { all: 40, some: 150, nothing: 1500 };
/** A program that animates never pauses. */
const busyMs = 500;

/** Knows when a window's pixels are its own. Until its program has painted a part, that part shows what covered it. */
export class Repaints {
  /** When each window that may not have repainted yet was last uncovered. */
  private readonly exposed = new Map<number, number>();

  constructor(private readonly display: Display) {
    display.x.onEvent(({ code, bytes }) => {
      if (code === EventCode.Expose) this.exposed.set(bytes.readUInt32LE(4), performance.now());
      if (code === EventCode.DestroyNotify) this.exposed.delete(bytes.readUInt32LE(8));
    });
  }

  isPending({ client }: XWindow): boolean {
    return this.exposed.has(client.id);
  }

  /** Waits for the repaint of what was uncovered earlier. */
  async awaitPending(window: XWindow): Promise<void> {
    const since = this.exposed.get(window.client.id);
    if (since === undefined) return;
    await this.awaitAnswer(window);
    // Toolkits answer at once, and paint with their next frame. A pause counts only if the program then gets to run.
    const pauses = window.answersPings || performance.now() - since < quietMs.some ? 2 : 0;
    for (let pause = 0; pause < pauses; pause++) {
      await sleep(quietMs.all);
      await this.awaitAnswer(window);
    }
    if (this.exposed.get(window.client.id) === since) this.exposed.delete(window.client.id);
  }

  /** Calls `expose`, which has the server ask for `parts`, and waits until they are painted. */
  async cause(window: XWindow, parts: Rect[], expose: () => void): Promise<void> {
    const { x, extensions, windows } = this.display;
    let unpainted = parts.map((part) => relativeTo(window.client.rect, part));
    let backgroundAtMost = unpainted;
    let programsTurn = Infinity;
    let drawnAt: number | undefined;
    const stop = onDamage(x, extensions, window.client.id, (area, sequence) => {
      unpainted = subtract(unpainted, [area]);
      if (sequence < programsTurn) return;
      backgroundAtMost = subtract(backgroundAtMost, [area]);
      drawnAt = performance.now();
    });
    // The server fills in backgrounds by itself. The grab keeps the program's drawing from being mixed up with that.
    x.send(Op.GrabServer, 0);
    try {
      expose();
    } finally {
      programsTurn = x.send(Op.UngrabServer, 0);
    }
    try {
      await this.awaitAnswer(window);
      const start = performance.now();
      const painted = async (): Promise<boolean> => {
        await windows.find(window.top.hwnd);
        const now = performance.now();
        if (unpainted.length > 0) return false;
        if (drawnAt === undefined) return parts.length === 0 || (window.answersPings && now - start > quietMs.nothing);
        return now - start > busyMs || now - drawnAt > quietMs[backgroundAtMost.length === 0 ? 'all' : 'some'];
      };
      if (!(await poll(painted, { timeoutMs: repaintMs, intervalMs: 10 }))) throw frozen(window);
      this.exposed.delete(window.client.id);
    } finally {
      stop();
    }
  }

  private async awaitAnswer(window: XWindow): Promise<void> {
    if (window.answersPings && !(await this.display.ping(window, repaintMs))) throw frozen(window);
  }
}

function frozen(window: XWindow): Error {
  const hint = 'Wait for the program to recover. screenshot_region shows what is on the screen there.';
  return unresponsive(window, 'does not repaint, so its own pixels cannot be had', hint);
}
