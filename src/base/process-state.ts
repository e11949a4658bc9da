import { readFileSync } from 'node:fs';
import { errnoOf } from './errors.js';

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (thrown) {
    return errnoOf(thrown) !== 'ESRCH';
  }
}

/** Whether a signal, such as Ctrl+Z's, or a debugger has stopped it. Only Linux tells. */
export function isSuspended(pid: number): boolean {
  try {
    return /^State:\s+[Tt]/m.test(readFileSync(`/proc/${pid}/status`, 'utf8'));
  } catch {
    return false;
  }
}
