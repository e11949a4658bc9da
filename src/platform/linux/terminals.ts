// Whether a terminal is reading a password, by the modes of its pseudo-terminals.
import { closeSync, constants, openSync } from 'node:fs';
import { Lazy } from '../../base/lazy.js';
import { poll } from '../../base/wait.js';
import type { TerminalInput } from '../../desktop/programs.js';
import { activityOf, allPids, childrenOf, commandName, environmentOf, executableName, statusOf } from './proc.js';

/** The offset of `c_lflag` in `struct termios`, and two of its bits. */
const [localModes, canonical, echo] = [12, 0o2, 0o10];
const firstPtsMajor = 136;
/** The kernel passes input on through a worker of its own, so everyone can be asleep for a moment in between. */
const asleepMs = 30;
const startMs = 1000;

/** These turn echo off to draw the line or the screen themselves. */
const showTheirInput =
  /^((ba|da|z|k|mk|c|tc|fi|a)?sh|nu|n?vim?(\.\w+)?|view|nano|emacs.*|micro|hx|joe|less|more|pager|man|[hb]?top|mc)$/;
/** These read a password key by key, to show a star for each. */
const prompters = /^(pinentry.*|systemd-ask-pas.*|sudo|sudo-rs|doas|passwd)$/;
/** The panes of a multiplexer belong to its server, which is no descendant of the terminal. */
const multiplexers = new Map([
  ['tmux: client', 'tmux: server'],
  ['screen', 'screen'],
]);

const tcgetattr = new Lazy(async () => {
  const { default: koffi } = await import('koffi');
  return koffi.load(null).func('int tcgetattr(int, void *)') as (fd: number, termios: Buffer) => number;
});

/** `undefined` if the process runs nothing on a pseudo-terminal. */
export async function terminalInput(
  { pid, hwnd }: { pid: number; hwnd: number },
  settle: boolean,
): Promise<TerminalInput | undefined> {
  // An editor such as Emacs runs its helpers on terminals with echo off, and calls those dumb.
  const all = sessionsUnder(pid).filter((leader) => environmentOf(leader).TERM !== 'dumb');
  if (all.length === 0) return undefined;
  // One process may show many windows. Some tell each shell which is its own.
  const own = all.filter((leader) => environmentOf(leader).WINDOWID === String(hwnd));
  const leaders = own.length > 0 ? own : all;
  if (settle) await commandStarted(pid, leaders);
  return combined(await Promise.all(leaders.map((leader) => inputOf(leader, true))));
}

/** A command that is about to ask for a password runs until it has done so. */
async function commandStarted(terminal: number, leaders: number[]): Promise<void> {
  let busyAt = performance.now();
  const asleep = (): boolean => {
    if (activityOf([terminal, ...leaders, ...leaders.flatMap(foregroundOf)]).running) busyAt = performance.now();
    return performance.now() - busyAt > asleepMs;
  };
  await poll(asleep, { timeoutMs: startMs, intervalMs: 4 });
}

/** The processes that `pid` has started on terminals of their own, itself or through a helper of the same program. */
function sessionsUnder(pid: number, throughHelpers = true): number[] {
  const [tty, name] = [statusOf(pid)?.tty, executableName(pid)];
  return childrenOf(pid).flatMap((child) => {
    const status = statusOf(child);
    if (status?.session === child && status.tty !== 0 && status.tty !== tty) return [child];
    return throughHelpers && [name, `${name}-agent`].includes(executableName(child)) ? sessionsUnder(child, false) : [];
  });
}

function familyOf(pid: number): number[] {
  return [pid, ...childrenOf(pid).flatMap(familyOf)];
}

/** The process group that gets what is typed, parents first. */
function foregroundOf(leader: number): number[] {
  const foreground = statusOf(leader)?.foregroundGroup;
  return familyOf(leader).filter((pid) => statusOf(pid)?.group === foreground);
}

async function inputOf(leader: number, followMultiplexer: boolean): Promise<TerminalInput> {
  const modes = await modesOf(leader);
  if (modes === undefined) return 'unknown';
  if (modes & echo) return 'shown';
  if (modes & canonical) return 'password';

  // In raw mode the program gets each key, and alone knows what it does with it.
  const foreground = foregroundOf(leader);
  const names = foreground.map(commandName);
  const server = followMultiplexer && names.map((name) => multiplexers.get(name)).find(Boolean);
  const relays = server ? allPids().filter((pid) => commandName(pid) === server) : foreground;
  const inner = [...new Set(relays.flatMap((relay) => sessionsUnder(relay)))];
  if (inner.length > 0) {
    const input = combined(await Promise.all(inner.map((each) => inputOf(each, followMultiplexer && !server))));
    return server && input === 'password' ? 'perhaps-password' : input;
  }
  if (prompters.test(names.at(-1) ?? '')) return 'password';
  return showTheirInput.test(names.at(-1) ?? '') ? 'shown' : 'unknown';
}

/** Which of several tabs or panes has the focus is not known here. */
function combined(inputs: TerminalInput[]): TerminalInput {
  if (inputs.every((input) => input === inputs[0])) return inputs[0]!;
  return inputs.some((input) => input.endsWith('password')) ? 'perhaps-password' : 'unknown';
}

async function modesOf(leader: number): Promise<number | undefined> {
  const tty = statusOf(leader)?.tty ?? 0;
  if (((tty >> 8) & 0xfff) !== firstPtsMajor) return undefined;
  const [read, termios] = [await tcgetattr.get(), Buffer.alloc(256)];
  const device = `/dev/pts/${(tty & 0xff) | ((tty >> 12) & 0xfff00)}`;
  // A sandbox numbers its terminals by itself. The root of another user's process, such as sudo, is closed to us.
  for (const path of [`/proc/${leader}/root${device}`, device]) {
    let fd: number | undefined;
    try {
      fd = openSync(path, constants.O_RDONLY | constants.O_NOCTTY | constants.O_NONBLOCK);
      return read(fd, termios) === 0 ? termios.readUInt32LE(localModes) : undefined;
    } catch {
      continue;
    } finally {
      if (fd !== undefined) closeSync(fd);
    }
  }
}
