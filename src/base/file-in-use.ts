import { errnoOf } from './errors.js';
import { timeLimits } from './time-limits.js';

/** Windows refuses to replace a file that another process has open, or to open one that is being replaced. */
export function onceFree<T>(work: () => T): T {
  for (const end = performance.now() + timeLimits.fileInUse; ;) {
    try {
      return work();
    } catch (thrown) {
      const inUse = process.platform === 'win32' && ['EPERM', 'EBUSY'].includes(errnoOf(thrown) ?? '');
      if (!inUse || performance.now() > end) throw thrown;
      // No event marks the closing of another process's handle.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
    }
  }
}
