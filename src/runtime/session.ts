import type { Call } from '../actions/call.js';
import type { Caller } from '../safety/caller.js';
import { Gate } from '../safety/gate.js';
import { callTool } from './pipeline.js';
import { Request } from './request.js';
import type { Result } from './result.js';
import type { Services } from './services.js';

/** One caller's use of the tools. Stdio, HTTP and the library each hold one. */
export class Session {
  private readonly running = new Map<AbortController, Promise<unknown>>();

  constructor(
    readonly services: Services,
    readonly caller: Caller,
  ) {}

  /** A server that can act listens for the stop key from its start. Whatever prevents that is reported by its first call. */
  listenIfArmed(): void {
    const gate = new Gate(this.caller);
    if (gate.refusal('control') || this.caller.settings.desktop === 'virtual') return;
    this.services.desktops
      .host()
      .then((host) => host && gate.watchStopKey(host))
      .catch(() => undefined);
  }

  call(
    name: string,
    args: unknown,
    signal?: AbortSignal,
    from: Pick<Caller, 'client' | 'prompt'> = {},
  ): Promise<Result> {
    const stop = new AbortController();
    const cancel = (): void => stop.abort();
    if (signal?.aborted) cancel();
    signal?.addEventListener('abort', cancel);
    const result = callTool(this.services, { ...this.caller, ...from }, name, args, stop.signal).finally(() => {
      signal?.removeEventListener('abort', cancel);
      this.running.delete(stop);
    });
    this.running.set(stop, result);
    return result;
  }

  /** For a flow that a person has started, which takes as long as it takes. Its steps pass the gate as any call does. */
  withoutDeadline<Value>(stop: AbortController, work: (call: Call) => Promise<Value>): Promise<Value> {
    return Request.reading(this.services, this.caller, { stop, endsAt: Infinity }, work);
  }

  /** Cancels what is running, and ends all that the server started. */
  async close(): Promise<void> {
    for (const stop of this.running.keys()) stop.abort();
    await Promise.allSettled(this.running.values());
    await this.services.close();
  }
}
