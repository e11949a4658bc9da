import { GlasshandError } from '../../../base/errors.js';
import { SharedProcess } from '../../../base/shared-process.js';
import { within } from '../../../base/wait.js';
import type { Pins } from '../../../desktop/clipboard.js';

/** The pins of the desktop with this key, which its clipboard host holds. */
export function hostedPins(key: string): Pins {
  async function ask<T>(use: (host: SharedProcess<Pins>) => Promise<T>): Promise<T> {
    const host = await SharedProcess.reach<Pins>('clipboard-host', key, { args: ['windows'] });
    const late = (): never => {
      throw new GlasshandError('timeout', 'The process that keeps the pins does not answer', { hint: 'Try again.' });
    };
    return within(30_000, use(host), late).finally(() => host.close());
  }
  return {
    show: (...args) => ask((host) => host.call('show', ...args)),
    remove: (...args) => ask((host) => host.call('remove', ...args)),
  };
}
