import type { ChildProcess } from 'node:child_process';
import koffi from 'koffi';
import { poll } from '../../../base/wait.js';
import { allPids, parentOf } from '../../linux/proc.js';

const setChildSubreaper = 36;
const withoutWaiting = 1;
const graceMs = 700;

/**
 * Makes this process the parent of every orphan among its descendants, so none can leave its family, however it
 * daemonises. Only its own children are ever signalled: until it reaps one, no other process can have that pid.
 */
export class Subreaper {
  private readonly libc = koffi.load(null);
  private readonly waitpid = this.libc.func('int waitpid(int pid, void *status, int options)');
  private readonly spawned = new Set<number>();

  constructor() {
    this.libc.func('int prctl(int option, long a, long b, long c, long d)')(setChildSubreaper, 1, 0, 0, 0);
    process.on('SIGCHLD', () => this.reap());
  }

  /** Node reaps the children that it started, and would never report one that was reaped for it. */
  leaveToNode(child: ChildProcess): void {
    if (child.pid !== undefined) this.spawned.add(child.pid);
    child.once('exit', () => this.spawned.delete(child.pid!));
  }

  /** Asks all but the `spared` to end, and waits for them. */
  async askToEnd(spared: ReadonlySet<number | undefined>, timeoutMs: number): Promise<void> {
    await poll(this.signalling('SIGTERM', spared), { timeoutMs, intervalMs: 10 });
  }

  async endAll(): Promise<void> {
    await this.askToEnd(new Set(), graceMs);
    await poll(this.signalling('SIGKILL', new Set()), { timeoutMs: 10_000, intervalMs: 5 });
  }

  /** Each call signals a generation, as each one's death hands us the next. It says whether none is left. */
  private signalling(signal: NodeJS.Signals, spared: ReadonlySet<number | undefined>): () => boolean {
    const asked = new Set<number>();
    return () => {
      this.reap();
      const left = children().filter((pid) => !spared.has(pid));
      for (const pid of left.filter((child) => signal === 'SIGKILL' || !asked.has(child))) {
        asked.add(pid);
        try {
          process.kill(pid, signal);
        } catch {
          // It has become another user's, as through sudo.
        }
      }
      return left.length === 0;
    };
  }

  private reap(): void {
    for (const pid of children()) if (!this.spawned.has(pid)) this.waitpid(pid, null, withoutWaiting);
  }
}

function children(): number[] {
  return allPids().filter((pid) => parentOf(pid) === process.pid);
}
