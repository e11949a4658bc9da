import { setFlagsFromString } from 'node:v8';
import { within } from '../base/wait.js';
import { serveOnStdio } from '../mcp/stdio.js';
import type { Invocation } from './command.js';
import { createSession } from './wiring.js';

/** After this the guardians finish what is left, so that the server is gone within 2 s of its client. */
const closingMs = 1500;

export async function run({ settings }: Invocation): Promise<never> {
  // Left to grow, the young generation adds 30 MB after one large element tree, and the server lives all day.
  setFlagsFromString('--semi-space-growth-factor=1');
  const session = createSession(settings);
  // One stray failure in the background must not take the agent's hands away in the middle of a task.
  process.on('unhandledRejection', (thrown) => process.stderr.write(`${(thrown as Error | undefined)?.stack}\n`));
  session.listenIfArmed();
  const signalled = new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, resolve);
  });
  if (settings.http === undefined) await Promise.race([serveOnStdio(session), signalled]);
  else await (await import('./serve-http.js')).start(session, settings.http).then(() => signalled);
  await within(closingMs, session.close(), () => undefined);
  process.exit(0);
}
