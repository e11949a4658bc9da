import { hasCode } from '../../../base/errors.js';
import type { Result } from '../../../base/rpc.js';
import { unresponsive } from '../windows/hwnd.js';
import { Thread, type PrivateDesktop } from './thread.js';
import type { ProgramWorkerApi } from './program-worker.js';

const keptIdle = 2;

/** The threads that call into other programs. Each program has one at a time, so a frozen one holds up no other. */
export class ProgramWorkers {
  private readonly all = new Set<Thread<ProgramWorkerApi>>();
  /** Each with the program that it last called, whose elements it still holds. */
  private idle: { thread: Thread<ProgramWorkerApi>; pid: number }[] = [];
  private readonly queues = new Map<number, Promise<unknown>>();
  private closed = false;

  constructor(private readonly desktop?: PrivateDesktop) {}

  ask<Name extends keyof ProgramWorkerApi>(
    pid: number,
    ms: number,
    method: Name,
    ...args: Parameters<ProgramWorkerApi[Name]>
  ): Result<ProgramWorkerApi, Name> {
    const attempt = async (): Result<ProgramWorkerApi, Name> => {
      const thread = this.take(pid);
      try {
        return await thread.ask({ ms, late: unresponsive }, method, ...args);
      } finally {
        this.putBack(thread, pid);
      }
    };
    // Those that queued behind a call which the program did not answer share its fate, instead of each waiting as long.
    const afterFailure = (thrown: unknown): Result<ProgramWorkerApi, Name> =>
      hasCode(thrown, 'app_unresponsive') ? Promise.reject(thrown) : attempt();
    const answer = this.queues.get(pid)?.then(attempt, afterFailure) ?? attempt();
    const leave = (): void => void (this.queues.get(pid) === answer && this.queues.delete(pid));
    this.queues.set(pid, answer);
    answer.then(leave, leave);
    return answer;
  }

  close(): void {
    this.closed = true;
    this.idle = [];
    for (const thread of this.all) thread.close();
  }

  private take(pid: number): Thread<ProgramWorkerApi> {
    const [known] = this.idle.splice(
      this.idle.findIndex((each) => each.pid === pid),
      1,
    );
    const thread = known?.thread ?? new Thread<ProgramWorkerApi>('program', this.desktop);
    this.all.add(thread);
    return thread;
  }

  private putBack(thread: Thread<ProgramWorkerApi>, pid: number): void {
    if (thread.alive && !this.closed && this.idle.length < keptIdle) return void this.idle.push({ thread, pid });
    thread.close();
    this.all.delete(thread);
  }
}
