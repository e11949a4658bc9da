// What /proc says of a process. One that has ended, or is closed to this user, gives empty answers.
import { readdirSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import { basename } from 'node:path';

export interface ProcessStatus {
  parent: number;
  /** The pid of its session's leader. */
  session: number;
  group: number;
  /** The device number of its controlling terminal, or 0. */
  tty: number;
  /** The process group that reads from that terminal. */
  foregroundGroup: number;
  /** In clock ticks since boot. */
  started: number;
  zombie: boolean;
  /** Of its main thread: `R` running, `S` asleep, `T` stopped, and so on. */
  state: string;
}

const interpreters =
  /^(python|pypy|perl|ruby|node|nodejs|gjs|lua|wish|tclsh|java|mono|dotnet|electron|(ba|da|z)?sh)([-\d.]*|-console)$/;
/** Options of those interpreters that take the next argument, which is therefore not the script. */
const takesValue = new Set(['-cp', '-classpath', '--class-path', '--module-path', '-W', '-X', '-r', '--require']);

function orNothing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function procFile(pid: number, name: string): string {
  return orNothing(() => readFileSync(`/proc/${pid}/${name}`, 'utf8')) ?? '';
}

export function allPids(): number[] {
  return readdirSync('/proc').map(Number).filter(Number.isInteger);
}

export function ownerOf(pid: number): number | undefined {
  return orNothing(() => statSync(`/proc/${pid}`).uid);
}

export function argumentsOf(pid: number): string[] {
  return procFile(pid, 'cmdline').split('\0').filter(Boolean);
}

/** The environment that it was started with. */
export function environmentOf(pid: number): Record<string, string> {
  return parseVariables(procFile(pid, 'environ').split('\0'));
}

export function parseVariables(assignments: string[]): Record<string, string> {
  const pairs = assignments.map((line) => /^([^=]+)=(.*)$/s.exec(line)).filter((match) => match !== null);
  return Object.fromEntries(pairs.map((match) => [match[1]!, match[2]!]));
}

/** What its descriptors lead to: paths, and names such as `socket:[1234]`. */
export function openFiles(pid: number): string[] {
  const descriptors = orNothing(() => readdirSync(`/proc/${pid}/fd`)) ?? [];
  return descriptors.flatMap((fd) => orNothing(() => readlinkSync(`/proc/${pid}/fd/${fd}`)) ?? []);
}

/** The base name of its executable. */
export function executableName(pid: number): string {
  const file = orNothing(() => readlinkSync(`/proc/${pid}/exe`))?.replace(/ \(deleted\)$/, '');
  // Programs that guard secrets close `exe` even to their own user.
  return basename(file ?? argumentsOf(pid)[0] ?? procFile(pid, 'comm').trim());
}

/** Which Flatpak sandbox it is in. A sandbox's D-Bus proxy has the same. */
export function flatpakInstanceOf(pid: number): string | undefined {
  return /^instance-id=(.+)$/m.exec(procFile(pid, 'root/.flatpak-info'))?.[1];
}

/** The name that it gave itself, cut to 15 bytes. */
export function commandName(pid: number): string {
  return procFile(pid, 'comm').trim();
}

/** Its other names: the one it was started by, the one it gave itself, and the script that an interpreter runs. */
export function aliasesOf(pid: number): string[] {
  const name = executableName(pid);
  const [startedAs = '', ...args] = argumentsOf(pid);
  // Chromium rewrites its command line into one string.
  const names = [basename(startedAs.split(' -')[0]!), procFile(pid, 'comm').trim(), ...scriptNames(name, args)];
  return [...new Set(names)].filter((alias) => alias && alias !== name);
}

/** If `program` is an interpreter, the base name of what `args` make it run, with and without its extension. */
export function scriptNames(program: string, args: string[]): string[] {
  if (!interpreters.test(program)) return [];
  const at = args.findIndex((arg, index) => !arg.startsWith('-') && !takesValue.has(args[index - 1] ?? ''));
  if (at < 0 || args[at - 1] === '-c' || args[at - 1] === '-e') return [];
  const script = basename(args[at]!);
  return [...new Set([script, script.replace(/\.\w{1,4}$/, '')])];
}

export function statusOf(pid: number): ProcessStatus | undefined {
  const stat = procFile(pid, 'stat');
  if (!stat) return undefined;
  // The name before these fields may itself hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return {
    zombie: fields[0] === 'Z',
    state: fields[0]!,
    parent: Number(fields[1]),
    group: Number(fields[2]),
    session: Number(fields[3]),
    tty: Number(fields[4]),
    foregroundGroup: Number(fields[5]),
    started: Number(fields[19]),
  };
}

function threadsOf(pid: number): string[] {
  return orNothing(() => readdirSync(`/proc/${pid}/task`)) ?? [];
}

/** Whether any thread of these is running or about to, and the CPU time that they have had. */
export function activityOf(pids: number[]): { running: boolean; usedNs: number } {
  const ofThreads = (name: string): string[] =>
    pids.flatMap((pid) => threadsOf(pid).map((thread) => procFile(pid, `task/${thread}/${name}`)));
  return {
    running: ofThreads('stat').some((stat) => /\) [RD] [^)]*$/.test(stat)),
    usedNs: ofThreads('schedstat').reduce((sum, times) => sum + (parseInt(times) || 0), 0),
  };
}

export function childrenOf(pid: number): number[] {
  return threadsOf(pid).flatMap((thread) => procFile(pid, `task/${thread}/children`).match(/\d+/g)?.map(Number) ?? []);
}

export function parentOf(pid: number): number | undefined {
  return statusOf(pid)?.parent || undefined;
}

/** Its parent, then that one's parent, and so on. */
export function ancestorsOf(pid: number): number[] {
  const found: number[] = [];
  for (let next = parentOf(pid); next && !found.includes(next); next = parentOf(next)) found.push(next);
  return found;
}

/** Its children, their children, and so on. Zombies are among them. */
export function descendantsOf(pid: number): number[] {
  const parents = allPids().map((child) => ({ child, parent: parentOf(child) }));
  const family = new Set([pid]);
  for (const member of family) for (const { child, parent } of parents) if (parent === member) family.add(child);
  return [...family].slice(1);
}
