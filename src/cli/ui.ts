import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { messageOf } from '../base/errors.js';
import { poll } from '../base/wait.js';
import { integer } from '../settings/values.js';
import { ControlPage } from '../ui/server.js';
import { print, usageError, type Invocation } from './command.js';
import { listenWhileArmed } from './stop-key.js';
import { createServices } from './wiring.js';

const browserMs = 8000;
const lookForWorkMs = 1000;

export async function run({ settings, options }: Invocation): Promise<never> {
  const page = await ControlPage.start(settings, portOf(options.port), () => listenWhileArmed(settings));
  const ended = Promise.race(['SIGINT', 'SIGTERM', 'SIGHUP'].map((signal) => once(process, signal)));
  const invite = (): void => void offer(page, !options.print && process.stdout.isTTY);
  invite();
  if (process.stdin.isTTY) createInterface({ input: process.stdin }).on('line', invite);
  // Shots whose text nobody has read yet, such as imported ones, become searchable while the page is open.
  const services = createServices(settings.folders);
  if (settings.index) setInterval(() => services.indexer.wake(), lookForWorkMs);
  await ended;
  await Promise.all([page.close(), services.close()]);
  process.exit(0);
}

/** An agent can read the terminal, so the link is printed only where no browser has taken it. */
async function offer(page: ControlPage, mayOpen: boolean): Promise<void> {
  const link = page.newLink();
  const opened = mayOpen && (await openBrowser(link)) && (await poll(() => !page.linkUnused, { timeoutMs: browserMs }));
  print(
    opened ? 'The control page is open in your browser.' : `Open this link within 10 minutes. It works once.\n${link}`,
  );
  print(
    `${process.stdin.isTTY ? 'Enter gives a new link. ' : ''}Ctrl+C ends the page, and leaves the switch as it is.`,
  );
}

async function openBrowser(link: string): Promise<boolean> {
  const onWindows = process.platform === 'win32';
  // Without a desktop, xdg-open would start a text browser.
  if (!onWindows && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) return false;
  const [command, ...args] = onWindows ? ['rundll32', 'url.dll,FileProtocolHandler', link] : ['xdg-open', link];
  const opener = spawn(command, args, { stdio: 'ignore', detached: true });
  opener.unref();
  return once(opener, 'spawn').then(
    () => true,
    () => false,
  );
}

function portOf(given: unknown): number {
  try {
    return integer(0, 65_535)(given ?? 0);
  } catch (thrown) {
    throw usageError(`--port cannot be ${JSON.stringify(given)}: ${messageOf(thrown)}`);
  }
}
