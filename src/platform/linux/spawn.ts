import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { closeSync } from 'node:fs';
import type { Socket } from 'node:net';
import { constants } from 'node:os';
import { text } from 'node:stream/consumers';
import { GlasshandError, messageOf } from '../../base/errors.js';
import { quote } from '../../base/text.js';
import { within } from '../../base/wait.js';
import type { Command, Launched } from '../../desktop/programs.js';

export type Started = Pick<Launched, 'pid' | 'exited'>;
type OnChild = (child: ChildProcess) => void;

const keptBytes = 2000;
/** A child of the program may keep its stderr open after the program has ended. */
const lastWordsMs = 500;

/** Starts a program as the leader of a new session. It is not tied to this process, and outlives it. */
export async function spawnDetached(
  { file, args }: Command,
  cwd: string,
  env: NodeJS.ProcessEnv,
  onChild?: OnChild,
): Promise<Started> {
  const stderr = await startTail(onChild).catch(() => undefined);
  try {
    const child = spawn(file, args, { cwd, env, detached: true, stdio: ['ignore', 'ignore', stderr?.fd ?? 'ignore'] });
    onChild?.(child);
    child.unref();
    const code = new Promise<number>((resolve) =>
      child.once('exit', (code, signal) => resolve(code ?? 128 + constants.signals[signal!])),
    );
    await once(child, 'spawn');
    const exited = code.then(async (code) => ({
      code,
      stderr: stderr && (await within(lastWordsMs, stderr.end, () => undefined)),
    }));
    return { pid: child.pid!, exited };
  } catch (thrown) {
    throw new GlasshandError('invalid_argument', `${quote(file)} could not be started: ${messageOf(thrown)}`, {
      hint: 'Check that it runs from a terminal with these arguments.',
    });
  } finally {
    if (stderr) closeSync(stderr.fd);
  }
}

/**
 * Gives a descriptor to write to, and the end of what was written once all have closed it. A `tail` does the reading:
 * a pipe to this process would give the program SIGPIPE after this process has ended, and a file would grow for ever.
 */
async function startTail(onChild?: OnChild): Promise<{ fd: number; end: Promise<string> }> {
  const [reading, fd] = await openPipe();
  try {
    const options = { cwd: '/', env: { PATH: process.env.PATH }, detached: true };
    const tail = spawn('tail', ['-c', String(keptBytes)], { ...options, stdio: [reading, 'pipe', 'ignore'] });
    onChild?.(tail);
    await once(tail, 'spawn');
    tail.unref();
    return { fd, end: text((tail.stdout as Socket).unref()).catch(() => '') };
  } catch (thrown) {
    closeSync(fd);
    throw thrown;
  } finally {
    closeSync(reading);
  }
}

/** Node's own pipes are sockets, with which a script's `>/dev/stderr` fails. */
async function openPipe(): Promise<[reading: number, writing: number]> {
  const { default: koffi } = await import('koffi');
  const [ends, closeOnExec] = [new Int32Array(2), 0o2000000];
  if (koffi.load(null).func('int pipe2(int *, int)')(ends, closeOnExec) !== 0) throw new Error('pipe2 failed');
  return [ends[0]!, ends[1]!];
}
