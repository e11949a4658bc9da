import { rmSync } from 'node:fs';
import { hasCode } from '../base/errors.js';
import { suspendedAfterMs, type GuardianApi } from '../base/guardian.js';
import { isSuspended } from '../base/process-state.js';
import { serveSide } from '../base/side-process.js';
import { within } from '../base/wait.js';

/** The function for each kind of undo. Its code loads only when it is needed. */
const undoers: Record<string, () => Promise<(undo: never) => Promise<void> | void>> = {
  file: async () => (path: string) => rmSync(path, { force: true }),
  'x11-input': async () => (await import('../platform/x11/input/pending-undo.js')).undoInput,
  'input-method': async () => (await import('../platform/linux/input-methods/find.js')).resumeInputMethod,
  'wlroots-input': async () => (await import('../platform/wayland/wlroots/input.js')).releaseHeld,
  'kde-input': async () => (await import('../platform/wayland/kde/held-input.js')).releaseHeld,
  'sway-stop-key': async () => (await import('../platform/wayland/wlroots/sway.js')).unbindStopKeys,
  'windows-input': async () => (await import('../platform/windows/input/send-input.js')).releaseHeld,
  'windows-clipboard': async () => (await import('../platform/windows/clipboard/store.js')).restore,
};

/** These belong to the server's whole life, not to one action. */
const keptWhileSuspended = ['sway-stop-key', 'file'];
/** Where the system does not tell that the server is suspended, a silence this long does. */
const longSilenceMs = 5000;
/** A desktop that has gone refuses a connection at once. A stalled one lets the attempt run into its deadline. */
const stalledMs = 4000;
const attemptMs = 30_000;

const pending = new Map<string, { kind: string; undo: unknown }>();
const underWay = new Set<Promise<void>>();
let suspensions = 0;
let silence: NodeJS.Timeout | undefined;

serveSide<GuardianApi>(
  {
    register(kind, key, undo) {
      if (undo === undefined) pending.delete(`${kind} ${key}`);
      else pending.set(`${kind} ${key}`, { kind, undo });
    },
    handOver: start,
    heartbeat(sending) {
      clearInterval(silence);
      const heard = performance.now();
      if (sending) silence = setInterval(() => undoIfSuspended(performance.now() - heard), suspendedAfterMs + 50);
      return suspensions;
    },
  },
  async () => {
    clearInterval(silence);
    for (const { kind, undo } of pending.values()) start(kind, undo);
    await Promise.all(underWay);
  },
);

function undoIfSuspended(silentMs: number): void {
  if (silentMs < longSilenceMs && !isSuspended(process.ppid)) return;
  clearInterval(silence);
  suspensions++;
  for (const [name, { kind, undo }] of pending) {
    if (!keptWhileSuspended.includes(kind) && pending.delete(name)) start(kind, undo);
  }
}

function start(kind: string, undo: unknown): void {
  const work = carryOut(kind, undo).finally(() => underWay.delete(work));
  underWay.add(work);
}

async function carryOut(kind: string, undo: unknown): Promise<void> {
  const attempt = async (): Promise<void> => (await undoers[kind]?.())?.(undo as never);
  for (;;) {
    const began = performance.now();
    try {
      return await within(attemptMs, attempt(), () => undefined);
    } catch (thrown) {
      if (!hasCode(thrown, 'unavailable', 'timeout') || performance.now() - began < stalledMs) return;
    }
  }
}
