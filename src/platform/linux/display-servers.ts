// The X servers and Wayland compositors on this machine, and whose they are.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { connect } from 'node:net';
import { basename, join } from 'node:path';
import { within } from '../../base/wait.js';
import { allPids, argumentsOf, environmentOf, executableName, openFiles, ownerOf, parseVariables } from './proc.js';

/** Begins the name of a private desktop's folder. Its X server's command line shows it, which is how others know it. */
export const privateFolderPrefix = 'glasshand-desktop-';

const xSockets = '/tmp/.X11-unix';

export interface OwnProcess {
  args: string[];
  env: Record<string, string>;
}

export function ownProcesses(): OwnProcess[] {
  const own = allPids().filter((pid) => pid !== process.pid && ownerOf(pid) === process.getuid!());
  return own.map((pid) => {
    const [args, env] = [argumentsOf(pid), environmentOf(pid)];
    if (!(env.DISPLAY || isXServer(args)) || sharesXSockets(pid)) return { args, env };
    delete env.DISPLAY;
    return { args: [], env };
  });
}

/** In a container with a /tmp of its own, `:0` is another display than ours. */
function sharesXSockets(pid: number): boolean {
  try {
    const [ours, theirs] = ['', `/proc/${pid}/root`].map((root) =>
      statSync(root + xSockets, { throwIfNoEntry: false }),
    );
    return ours?.dev === theirs?.dev && ours?.ino === theirs?.ino;
  } catch {
    // It does not let us look.
    return true;
  }
}

function isXServer([program = '']: string[]): boolean {
  return basename(program).startsWith('X');
}

/** The 1 of `:1.0`. `undefined` for a display on another machine. */
export function localDisplay(display: string | undefined): number | undefined {
  const number = /^(?:unix)?:(\d+)(?:\.\d+)?$/.exec(display ?? '')?.[1];
  return number === undefined ? undefined : Number(number);
}

export function xSocket(display: number): string {
  return join(xSockets, `X${display}`);
}

export function xDisplays(): number[] {
  const names = namesIn(xSockets).filter((name) => /^X\d+$/.test(name));
  return names.map((name) => Number(name.slice(1))).sort((a, b) => a - b);
}

export function waylandSockets(runtime: string): string[] {
  const names = namesIn(runtime).filter((name) => /^wayland-\d+$/.test(name));
  return names.sort().map((name) => join(runtime, name));
}

/** The command line of a display's server, if it is one of `processes` and was told its number. */
export function xServerArguments(display: number, processes: OwnProcess[]): string[] {
  return processes.find(({ args }) => isXServer(args) && args.includes(`:${display}`))?.args ?? [];
}

export function isPrivate(display: number, processes: OwnProcess[]): boolean {
  return xServerArguments(display, processes).some((arg) => arg.includes(`/${privateFolderPrefix}`));
}

export function isXWayland(display: number, processes: OwnProcess[]): boolean {
  const [server] = xServerArguments(display, processes);
  if (server) return basename(server) === 'Xwayland';
  // A compositor that starts XWayland on demand holds the display's lock in the meantime. wlroots ends the pid with a NUL.
  return isCompositor(parseInt(textOf(`/tmp/.X${display}-lock`)));
}

/** Each holds the lock of its Wayland socket. The names are for those that keep their open files from being seen. */
function isCompositor(pid: number): boolean {
  const known =
    /^(Xwayland|gnome-shell|mutter|kwin_wayland.*|sway|weston|Hyprland|labwc|wayfire|river|niri|cosmic-comp)$/;
  return known.test(executableName(pid)) || openFiles(pid).some((file) => /\/wayland-\d+\.lock$/.test(file));
}

/** A display manager runs the X server as root, so the socket alone does not say whose desktop it is. */
export function isOwnDisplay(display: number, processes: OwnProcess[]): boolean {
  const uid = process.getuid!();
  const logins = namesIn('/run/systemd/sessions')
    .filter((name) => !name.endsWith('.ref'))
    .map((name) => parseVariables(textOf(`/run/systemd/sessions/${name}`).split('\n')))
    .filter((login) => localDisplay(login.DISPLAY) === display && login.STATE !== 'closing');
  if (logins.length > 0) return logins.some((login) => Number(login.UID) === uid);
  const owner = fileStatus(xSocket(display))?.uid;
  return owner === uid || (owner === 0 && processes.some(({ env }) => localDisplay(env.DISPLAY) === display));
}

export function fileStatus(path: string): { uid: number; mtimeMs: number } | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

export async function isListening(path: string): Promise<boolean> {
  const socket = connect(path);
  const answer = new Promise<boolean>((resolve) => {
    socket.once('connect', () => resolve(true)).on('error', () => resolve(false));
  });
  return within(1000, answer, () => false).finally(() => socket.destroy());
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

function textOf(file: string): string {
  try {
    return readFileSync(file, 'utf8');
  } catch {
    return '';
  }
}
