import { setImmediate as turn } from 'node:timers/promises';
import { parentPort, receiveMessageOnPort } from 'node:worker_threads';
import { respond, type Methods, type Request } from '../../../base/rpc.js';
import { failure, user32 } from '../native/api.js';
import * as C from '../native/constants.js';
import { sizeOf } from '../native/types.js';
import { ThreadState, type PrivateDesktop, type ThreadData } from './thread.js';

/** What a thread's methods can use of it. They run between messages, and Node's timers do not run here. */
export interface ThreadContext<Notice = never> {
  desktop: PrivateDesktop | undefined;
  notify(notice: Notice): void;
  /** Handles to wait for, at most 62, each with what to do once it is signalled. */
  waits: Map<number, () => void>;
  /** What to do when the thread ends. */
  cleanups: (() => void)[];
}

/** The worker's end of a `Thread`. */
export async function serveThread<Api extends Methods<Api>>(
  { desktop, wake, state }: ThreadData,
  makeApi: (context: ThreadContext<unknown>) => Api,
): Promise<void> {
  const port = parentPort!;
  // This has to precede the thread's first window or hook, COM's hidden ones included.
  if (desktop && !user32.SetThreadDesktop(desktop.handle)) throw failure('Could not enter the background desktop');
  // UI Automation and GetDpiForMonitor follow the process. The thread is set too, in case the process had chosen already.
  user32.SetProcessDpiAwarenessContext(C.DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2);
  user32.SetThreadDpiAwarenessContext(C.DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2);
  const context: ThreadContext<unknown> = {
    desktop,
    notify: (notice) => port.postMessage({ notice }),
    waits: new Map(),
    cleanups: [],
  };
  const api = makeApi(context);
  if (Atomics.compareExchange(state, 0, ThreadState.starting, ThreadState.running) !== ThreadState.starting) return;
  port.postMessage('started');
  try {
    while (Atomics.load(state, 0) === ThreadState.running) {
      sleep(wake, context.waits);
      pumpMessages();
      for (let next; Atomics.load(state, 0) === ThreadState.running && (next = receiveMessageOnPort(port));) {
        port.postMessage(await respond(api, next.message as Request));
      }
      // Lets Node finalise what the garbage collector has freed.
      await turn();
    }
    for (const cleanup of context.cleanups) cleanup();
  } finally {
    Atomics.store(state, 0, ThreadState.stopped);
    Atomics.notify(state, 0);
  }
}

function sleep(wake: number, waits: ThreadContext['waits']): void {
  const handles = [wake, ...waits.keys()];
  const woken = user32.MsgWaitForMultipleObjectsEx(
    handles.length,
    handles,
    C.INFINITE,
    C.QS_ALLINPUT,
    C.MWMO_INPUTAVAILABLE,
  );
  if (woken === C.WAIT_FAILED) throw failure('Could not wait for messages');
  const signalled = waits.get(handles[woken]!);
  waits.delete(handles[woken]!);
  signalled?.();
}

/** Hooks and window procedures are called from in here. */
function pumpMessages(): void {
  const message = Buffer.alloc(sizeOf('MSG'));
  while (user32.PeekMessageW(message, 0, 0, 0, C.PM_REMOVE)) user32.DispatchMessageW(message);
}
