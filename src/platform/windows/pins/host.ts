// The clipboard host on Windows holds only the pins: the system itself keeps what is on the clipboard.
import { serveShared } from '../../../base/shared-process.js';
import type { Pins } from '../../../desktop/clipboard.js';
import { Thread } from '../threads/thread.js';
import type { PinsApi } from '../threads/pins.js';

export function serve(): void {
  let count = 0;
  const thread = new Thread<PinsApi, number>('pins', undefined, (now) => {
    count = now;
    reconsider();
  });
  const { reconsider } = serveShared<Pins>({
    connected: () => ({
      show: (key, pixels, place) => thread.run('show', key, pixels, place),
      remove: (key) => thread.run('remove', key),
    }),
    needed: () => count > 0,
    idleMs: 2000,
  });
}
