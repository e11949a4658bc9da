// The Clipboard and Pins ports. What has to outlast this process is handed to the display's clipboard host.
import { GlasshandError } from '../../../base/errors.js';
import { SharedProcess } from '../../../base/shared-process.js';
import { within } from '../../../base/wait.js';
import type { Clipboard, Pins } from '../../../desktop/clipboard.js';
import type { ClipboardHostApi } from './host.js';

const answerMs = 30_000;

interface Display {
  kind: 'x11' | 'wayland';
  key: string;
  /** What the clipboard host needs to reach it. */
  env: NodeJS.ProcessEnv;
  sync(): Promise<unknown>;
  read: Clipboard['read'];
  origin: Clipboard['origin'];
  /** The pid that a paste would go to, where the clipboard host cannot find that out. */
  taker?(): Promise<number | undefined>;
}

export function hostedPorts(display: Display): { clipboard: Clipboard; pins: Pins } {
  /** A connection for each use, so that the clipboard host is free to leave between them. */
  async function withHost<T>(use: (host: SharedProcess<ClipboardHostApi>) => Promise<T>): Promise<T> {
    // A clipboard host for a dead display would not start, and could not say why.
    await display.sync();
    const { kind, key, env } = display;
    const host = await SharedProcess.reach<ClipboardHostApi>('clipboard-host', key, { args: [kind], env });
    return within(answerMs, use(host), silent).finally(() => host.close());
  }

  return {
    clipboard: {
      read: display.read,
      origin: display.origin,
      write: (content) => withHost((host) => host.call('write', content)),
      lend: (text, paste) =>
        withHost(async (host) => {
          await host.call('borrow', text, await display.taker?.());
          await paste().catch(async (thrown: unknown) => {
            await host.call('giveBack', false).catch(() => undefined);
            throw thrown;
          });
          return host.call('giveBack', true);
        }),
    },
    pins: {
      show: (key, pixels, place) => withHost((host) => host.call('show', key, pixels, place)),
      remove: (key) => withHost((host) => host.call('remove', key)),
    },
  };
}

function silent(): never {
  throw new GlasshandError('timeout', 'The process that keeps the clipboard and the pins does not answer', {
    hint: 'Try again.',
  });
}
