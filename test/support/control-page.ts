// `glasshand ui`, and a Chromium that plays its owner's.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { chromium, type Browser, type BrowserContextOptions } from 'playwright-core';
import { bin } from './client.js';

export type Ui = Awaited<ReturnType<typeof startUi>>;

/** With a display's environment it has a real window, which the gate can meet. */
export function launchChromium(displayEnv?: Record<string, string>) {
  const executablePath = execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
  const env = { PATH: process.env.PATH!, ...displayEnv, DBUS_SESSION_BUS_ADDRESS: 'disabled:' };
  return chromium.launch({ executablePath, headless: !displayEnv, env, args: ['--disable-gpu'] });
}

export async function startUi(env: Record<string, string>, flags: string[] = [], command = [process.execPath, bin]) {
  const args = [...command.slice(1), 'ui', '--no-index', ...flags];
  const server = spawn(command[0], args, { env: { PATH: process.env.PATH, ...env } });
  const exited = once(server, 'exit');
  const stop = async () => void (server.kill('SIGKILL'), await exited);
  for await (const line of createInterface(server.stdout))
    if (line.startsWith('http')) return { server, link: line, stop };
  throw new Error('glasshand ui printed no link');
}

/** `problems` fills with script errors and with whatever the page's security policy blocks. */
export async function visit(browser: Browser, link: string, options: BrowserContextOptions = {}) {
  const page = await browser.newPage({ locale: 'en-GB', ...options });
  const problems: string[] = [];
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (message) => /Content Security|Trusted/.test(message.text()) && problems.push(message.text()));
  await page.goto(link);
  return { page, problems };
}

/** Uses the link as the page would, for a test that needs no browser. */
export async function redeem(link: string) {
  const { origin, hash } = new URL(link);
  const send = async (method: string, path: string, token: string) =>
    (await fetch(`${origin}/api/${path}`, { method, headers: { authorization: `Bearer ${token}` } })).json();
  const { secret } = await send('POST', 'session', hash.slice(1));
  return { origin, secret: secret as string, ask: (path: string, method = 'GET') => send(method, path, secret) };
}
