import { picture, type Pictured } from '../actions/capture/picture.js';
import { GlasshandError } from '../base/errors.js';
import { abortable, within } from '../base/wait.js';
import type { Caller } from '../safety/caller.js';
import { findTool } from '../tools/catalog.js';
import { Request } from './request.js';
import type { Result } from './result.js';
import type { Services } from './services.js';

/** With the time to clean up, this keeps every answer within 55 s. */
const deadlineMs = 53_000;
const cleanUpMs = 1000;

/** Runs one call, within its deadline. Whatever goes wrong, it throws a `GlasshandError`. */
export async function callTool(
  services: Services,
  caller: Caller,
  name: string,
  rawArgs: unknown,
  cancelled?: AbortSignal,
): Promise<Result> {
  const stop = new AbortController();
  const cancel = (): void =>
    stop.abort(
      new GlasshandError('cancelled', 'The call was cancelled', { hint: 'Look at the screen before you go on.' }),
    );
  const endsAt = performance.now() + deadlineMs;
  const timer = setTimeout(() => {
    stop.abort(
      new GlasshandError('timeout', 'The call ran out of time', {
        hint: 'Look at the screen, and do the rest in smaller calls.',
      }),
    );
  }, deadlineMs);
  if (cancelled?.aborted) cancel();
  cancelled?.addEventListener('abort', cancel);
  try {
    const request = new Request(services, caller, findTool(caller.settings.tools, name), rawArgs, { stop, endsAt });
    const running = request.run();
    // An action that is stopped lets go of its keys, and then says how far it got.
    const { [picture]: shown, ...value }: Pictured = await abortable(running, stop.signal).catch((thrown: Error) =>
      within(cleanUpMs, running, () => Promise.reject(thrown)),
    );
    return { value, picture: shown, rest: request.rest };
  } catch (thrown) {
    throw GlasshandError.from(thrown);
  } finally {
    clearTimeout(timer);
    cancelled?.removeEventListener('abort', cancel);
  }
}
