import { setFlagsFromString } from 'node:v8';
import { Lazy } from '../base/lazy.js';
import { within } from '../base/wait.js';
import { serveOnStdio } from '../mcp/stdio.js';
import { callerOf } from './caller.js';
import type { Invocation } from './command.js';

/** After this the guardians finish what is left, so that the server is gone within 2 s of its client. */
const closingMs = 1500;
/** A client's handshake comes first. After this, or at its first call, the tools are loaded. */
const handshakeMs = 150;

export async function run({ settings }: Invocation): Promise<never> {
  // Left to grow, the young generation adds 30 MB after one large element tree, and the server lives all day.
  setFlagsFromString('--semi-space-growth-factor=1');
  const caller = callerOf(settings);
  const session = new Lazy(async () => {
    const made = (await import('./wiring.js')).createSession(settings, caller);
    made.listenIfArmed();
    return made;
  });
  const loading = setTimeout(() => void session.get(), handshakeMs);
  // One stray failure in the background must not take the agent's hands away in the middle of a task.
  process.on('unhandledRejection', (thrown) => process.stderr.write(`${(thrown as Error | undefined)?.stack}\n`));
  const signalled = new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, resolve);
  });
  if (settings.http === undefined)
    await Promise.race([
      serveOnStdio({ settings, call: async (...call) => (await session.get()).call(...call) }),
      signalled,
    ]);
  else await (await import('./serve-http.js')).start(await session.get(), settings.http).then(() => signalled);
  clearTimeout(loading);
  await within(
    closingMs,
    session.take().then((made) => made?.close()),
    () => undefined,
  );
  process.exit(0);
}
