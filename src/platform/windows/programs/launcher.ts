import { GlasshandError } from '../../../base/errors.js';
import { quote } from '../../../base/text.js';
import type { Command, Handover } from '../../../desktop/programs.js';
import { joinArguments } from './command-line.js';
import { kindOfFile } from './commands.js';
import { environmentBlock } from './environment.js';
import { failure, kernel32 } from '../native/api.js';
import * as C from '../native/constants.js';
import { encoded, sizeOf, wideBytes } from '../native/types.js';
import { HandoverWatch } from './handover.js';
import { withProcess } from './process-info.js';
import type { ThreadContext } from '../threads/thread-loop.js';

export interface Exit {
  pid: number;
  code: number;
}

interface Launch {
  job: number;
  process: number;
  watch: HandoverWatch;
}

/** A thread waits on at most 63 handles. */
const followed = 48;

export function createJob(limits: number): number {
  const job = kernel32.CreateJobObjectW(null, null);
  const info = encoded('JOBOBJECT_EXTENDED_LIMIT_INFORMATION', { BasicLimitInformation: { LimitFlags: limits } });
  if (job && kernel32.SetInformationJobObject(job, C.JobObjectExtendedLimitInformation, info, info.length)) return job;
  throw failure('Could not create a job object');
}

/** Starts programs on this thread's desktop. Each gets a job object, which tells what else came of it. */
export class Launcher {
  private readonly launches = new Map<number, Launch>();

  constructor(private readonly context: ThreadContext<Exit>) {
    context.cleanups.push(() => [...this.launches.keys()].forEach((pid) => this.forget(pid)));
  }

  launch(command: Command, cwd: string, env: NodeJS.ProcessEnv): number {
    const watch = new HandoverWatch(command, cwd);
    const { hProcess, hThread, dwProcessId: pid } = this.create(command, cwd, env);
    const { desktop, waits } = this.context;
    try {
      if (desktop && !kernel32.AssignProcessToJobObject(desktop.job, hProcess)) {
        throw failure('The program could not be tied to the background desktop');
      }
      // On the user's desktop, a program may leave the job as it could without us.
      const job = createJob(desktop ? 0 : C.JOB_OBJECT_LIMIT_BREAKAWAY_OK);
      kernel32.AssignProcessToJobObject(job, hProcess);
      kernel32.ResumeThread(hThread);
      this.launches.set(pid, { job, process: hProcess, watch });
    } catch (thrown) {
      kernel32.TerminateProcess(hProcess, 1);
      kernel32.CloseHandle(hProcess);
      throw thrown;
    } finally {
      kernel32.CloseHandle(hThread);
    }
    waits.set(hProcess, () => {
      const code = new Uint32Array(1);
      kernel32.GetExitCodeProcess(hProcess, code);
      this.context.notify({ pid, code: watch.ended(code[0]!) });
    });
    for (const old of [...this.launches.keys()].slice(0, -followed)) this.forget(old);
    return pid;
  }

  owns(launched: number, pid: number): boolean {
    const [job, inJob] = [this.launches.get(launched)?.job, new Int32Array(1)];
    if (job) withProcess(pid, (handle) => kernel32.IsProcessInJob(handle, job, inJob));
    return pid === launched || inJob[0] !== 0;
  }

  handover(launched: number): Handover {
    const watch = this.launches.get(launched)?.watch;
    return watch?.look((pid) => this.owns(launched, pid)) ?? { windows: [], pending: false };
  }

  private forget(pid: number): void {
    const { job, process } = this.launches.get(pid)!;
    this.launches.delete(pid);
    this.context.waits.delete(process);
    kernel32.CloseHandle(process);
    kernel32.CloseHandle(job);
  }

  private create({ file, args }: Command, cwd: string, env: NodeJS.ProcessEnv): ProcessInformation {
    const line = joinArguments([file, ...args]);
    if (kindOfFile(cwd) !== 'folder')
      throw refusal(`There is no folder ${quote(cwd)}`, 'Give an existing `cwd`, or none.');
    if (line.includes('\0')) throw refusal('An argument holds a NUL character', 'Leave it out.');
    const startup = { cb: sizeOf('STARTUPINFOW'), lpDesktop: this.context.desktop?.name ?? null };
    const started = { hProcess: 0, hThread: 0, dwProcessId: 0 };
    const flags =
      C.CREATE_SUSPENDED | C.CREATE_UNICODE_ENVIRONMENT | C.CREATE_NEW_CONSOLE | C.CREATE_DEFAULT_ERROR_MODE;
    const create = (more: number): number =>
      kernel32.CreateProcessW(
        file,
        wideBytes(line),
        null,
        null,
        0,
        flags | more,
        environmentBlock(env),
        cwd,
        startup,
        started,
      );
    // Out of the client's job, so that it outlives the client. Not every job allows that.
    if (create(C.CREATE_BREAKAWAY_FROM_JOB) || (kernel32.GetLastError() === C.ERROR_ACCESS_DENIED && create(0)))
      return started;
    const error = kernel32.GetLastError();
    if (error === C.ERROR_ELEVATION_REQUIRED) {
      throw new GlasshandError('unsupported', `${quote(file)} needs an administrator's consent`, {
        hint: 'Ask the user to start it.',
      });
    }
    throw refusal(
      `${quote(file)} could not be started (Windows error ${error})`,
      'Check that it runs from a terminal.',
    );
  }
}

type ProcessInformation = Record<'hProcess' | 'hThread' | 'dwProcessId', number>;

function refusal(message: string, hint: string): GlasshandError {
  return new GlasshandError('invalid_argument', message, { hint });
}
