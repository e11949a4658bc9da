import { Worker } from 'node:worker_threads';
import { GlasshandError } from '../../../base/errors.js';
import { packageFile } from '../../../base/folders.js';
import { Caller, type Methods, type Request, type Response, type Result } from '../../../base/rpc.js';
import { within } from '../../../base/wait.js';
import type { Pixels } from '../../../desktop/screens.js';
import { kernel32 } from '../native/api.js';

export type ThreadRole = 'main' | 'hooks' | 'program' | 'clipboard' | 'pins';

/** A Win32 desktop of our own making. */
export interface PrivateDesktop {
  name: string;
  handle: number;
  /** The job object that holds its programs. */
  job: number;
}

export interface ThreadData {
  role: ThreadRole;
  desktop?: PrivateDesktop;
  /** An event that wakes the thread, which sleeps in Win32 and not in Node's event loop. */
  wake: number;
  /** One number, a `ThreadState`. */
  state: Int32Array;
}

export const ThreadState = { starting: 0, running: 1, stopping: 2, stopped: 3 };

/**
 * A worker with a Win32 message loop. Desktops, hooks, windows and COM objects all belong to a thread, and a call
 * into another program can block it, so none of that happens on the thread that serves the client.
 */
export class Thread<Api extends Methods<Api>, Notice = never> extends Caller<Api> {
  /** Resolves when it is ready for calls, or has failed to start. */
  readonly started: Promise<void>;
  private readonly worker: Worker;
  private readonly wake = kernel32.CreateEventW(null, 0, 0, null);
  private readonly state = new Int32Array(new SharedArrayBuffer(4));
  private fault: Error | undefined;

  constructor(role: ThreadRole, desktop?: PrivateDesktop, onNotice?: (notice: Notice) => void) {
    super(role);
    const workerData: ThreadData = { role, desktop, wake: this.wake, state: this.state };
    // It prints nothing. Piped to ours, each thread would add listeners to the protocol's stream.
    this.worker = new Worker(packageFile('dist', 'windows-thread.js'), { workerData, stdout: true, stderr: true });
    this.started = new Promise((resolve) => {
      this.worker.on('message', (message: Response | { notice: Notice } | 'started') => {
        if (message === 'started') resolve();
        else if ('notice' in message) onNotice?.(message.notice);
        else this.receive(message);
      });
      this.worker.on('error', (error) => (this.fault = error));
      this.worker.once('exit', () => {
        this.lost();
        process.off('exit', this.beforeExit).setMaxListeners(process.getMaxListeners() - 1);
        kernel32.CloseHandle(this.wake);
        resolve();
      });
    });
    this.worker.unref();
    process.setMaxListeners(process.getMaxListeners() + 1).on('exit', this.beforeExit);
  }

  /** A call with a deadline. A thread that misses it is stuck in Windows, and is given up. */
  async ask<Name extends keyof Api & string>(
    deadline: { ms: number; late: () => GlasshandError },
    method: Name,
    ...args: Parameters<Api[Name]>
  ): Result<Api, Name> {
    const answer = this.call(method, ...args);
    answer.catch(() => undefined);
    await within(30_000, this.started, () => undefined);
    if (this.fault) {
      throw new GlasshandError('unavailable', `A thread for Windows failed: ${this.fault.message}`, {
        hint: 'Run `glasshand doctor`.',
      });
    }
    return within(deadline.ms, answer, () => {
      this.close();
      throw deadline.late();
    });
  }

  /** A call that waits on no other program. */
  run<Name extends keyof Api & string>(method: Name, ...args: Parameters<Api[Name]>): Result<Api, Name> {
    const late = (): GlasshandError =>
      new GlasshandError('unavailable', `Windows did not finish ${method}`, { hint: 'Try again.' });
    return this.ask({ ms: 15_000, late }, method, ...args);
  }

  close(): void {
    if (!this.alive) return;
    this.lost();
    this.worker.unref();
    if (Atomics.compareExchange(this.state, 0, ThreadState.starting, ThreadState.stopped) === ThreadState.running) {
      Atomics.compareExchange(this.state, 0, ThreadState.running, ThreadState.stopping);
      kernel32.SetEvent(this.wake);
    }
  }

  protected send(request: Request): void {
    this.worker.postMessage(request);
    kernel32.SetEvent(this.wake);
  }

  protected holdOpen(hold: boolean): void {
    this.worker[hold ? 'ref' : 'unref']();
  }

  /** Node waits for every worker before it exits, and would wait forever for one that a frozen program holds. */
  private readonly beforeExit = (code: number): void => {
    this.close();
    const stuck = Atomics.wait(this.state, 0, ThreadState.stopping, 2000) === 'timed-out';
    if (stuck) kernel32.TerminateProcess(kernel32.GetCurrentProcess(), code);
  };
}

/** A Buffer arrives from another thread as a plain array of bytes. */
export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

export function arrived(pixels: Pixels): Pixels {
  return { ...pixels, data: asBuffer(pixels.data) };
}
