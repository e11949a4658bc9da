import { XConnection } from '../protocol/connection.js';
import { Extensions } from '../protocol/extensions.js';
import { Xkb } from './xkb.js';
import { Fake, injector, type Inject } from './xtest.js';

/** What has to be undone for the keyboard and pointer to be as they were. */
export interface PendingUndo {
  /** In the order in which they went down. */
  keys: number[];
  buttons: number[];
  /** Modifiers to lock again, such as CapsLock. */
  locks: number;
  /** The XkbSetMap that takes back what spare keys were lent. */
  keymap?: Buffer;
}

export function release({ keys, buttons }: PendingUndo, inject: Inject): void {
  // A drag ends under the modifiers that it began with.
  for (const button of buttons) inject(Fake.buttonUp, button);
  for (const key of keys.toReversed()) inject(Fake.keyUp, key);
}

export async function restore({ locks, keymap }: PendingUndo, xkb: Xkb): Promise<void> {
  if (locks !== 0) xkb.setLocks(locks, true);
  if (keymap) await xkb.setMap(keymap);
}

/** Carries out a pending undo over a connection of its own. The guardian calls this for a server that could not. */
export async function undoInput({ env, ...undo }: PendingUndo & { env: NodeJS.ProcessEnv }): Promise<void> {
  const x = await XConnection.open(env);
  try {
    const extensions = await Extensions.greet(x);
    release(undo, injector(x, extensions));
    await restore(undo, new Xkb(x, extensions));
    await x.sync();
  } finally {
    await x.close();
  }
}
