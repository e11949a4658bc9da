import type { GuardianApi } from '../base/guardian.js';
import { serveSide } from '../base/side-process.js';
import { within } from '../base/wait.js';

/** The function for each kind of undo. Its code loads only when the server has died with such an undo pending. */
const undoers: Record<string, () => Promise<(undo: never) => Promise<void> | void>> = {
  'x11-input': async () => (await import('../platform/x11/input/pending-undo.js')).undoInput,
  'wlroots-input': async () => (await import('../platform/wayland/wlroots/input.js')).releaseHeld,
  'sway-stop-key': async () => (await import('../platform/wayland/wlroots/sway.js')).unbindStopKeys,
  'windows-input': async () => (await import('../platform/windows/input/send-input.js')).releaseHeld,
  'windows-clipboard': async () => (await import('../platform/windows/clipboard/store.js')).restore,
};

const pending = new Map<string, { kind: string; undo: unknown }>();

serveSide<GuardianApi>(
  {
    register(kind, key, undo) {
      if (undo === undefined) pending.delete(`${kind} ${key}`);
      else pending.set(`${kind} ${key}`, { kind, undo });
    },
  },
  async () => {
    const undoing = [...pending.values()].map(async ({ kind, undo }) => (await undoers[kind]?.())?.(undo as never));
    await within(5000, Promise.allSettled(undoing), () => undefined);
  },
);
