import { win32 } from 'node:path';
import { GlasshandError } from '../../../base/errors.js';
import { quote } from '../../../base/text.js';
import { classOf, pidOf, titleOf, topLevelWindows } from '../windows/hwnd.js';
import { advapi32, failure, kernel32, user32 } from '../native/api.js';
import * as C from '../native/constants.js';
import { bytesAt, sizeOf, wideText } from '../native/types.js';

/** `undefined` if the process is gone, or not ours to ask about. */
export function withProcess<T>(pid: number, use: (handle: number) => T): T | undefined {
  const handle = kernel32.OpenProcess(C.PROCESS_QUERY_LIMITED_INFORMATION, 0, pid);
  if (!handle) return undefined;
  try {
    return use(handle);
  } finally {
    kernel32.CloseHandle(handle);
  }
}

export function withToken<T>(process: number, access: number, use: (token: number) => T): T | undefined {
  const token = [0];
  if (!advapi32.OpenProcessToken(process, access, token)) return undefined;
  try {
    return use(token[0]!);
  } finally {
    kernel32.CloseHandle(token[0]);
  }
}

export function programName(file: string): string {
  return win32.basename(file).replace(/\.(exe|com)$/i, '');
}

export function imageOf(pid: number): string | undefined {
  return withProcess(pid, (handle) => {
    const buffer = Buffer.alloc(2048);
    return kernel32.QueryFullProcessImageNameW(handle, 0, buffer, Uint32Array.of(1024)) ? wideText(buffer) : undefined;
  });
}

export function appOf(pid: number): string {
  // The list of all processes is slower, but names those of other users too.
  return programName(imageOf(pid) ?? allProcesses().get(pid)?.file ?? '');
}

function allProcesses(): Map<number, { parent: number; file: string }> {
  const all = new Map<number, { parent: number; file: string }>();
  const snapshot = kernel32.CreateToolhelp32Snapshot(C.TH32CS_SNAPPROCESS, 0);
  if (snapshot === C.INVALID_HANDLE_VALUE) throw failure('The processes cannot be listed');
  const entry = { dwSize: sizeOf('PROCESSENTRY32W'), th32ProcessID: 0, th32ParentProcessID: 0, szExeFile: '' };
  for (let more = kernel32.Process32FirstW(snapshot, entry); more; more = kernel32.Process32NextW(snapshot, entry)) {
    all.set(entry.th32ProcessID, { parent: entry.th32ParentProcessID, file: entry.szExeFile });
  }
  kernel32.CloseHandle(snapshot);
  return all;
}

function startOf(pid: number): bigint | undefined {
  return withProcess(pid, (handle) => {
    const times = Array.from({ length: 4 }, () => Buffer.alloc(8));
    return kernel32.GetProcessTimes(handle, ...times) ? times[0]!.readBigUInt64LE() : undefined;
  });
}

export function ancestorsOf(pid: number): number[] {
  const all = allProcesses();
  const line = [pid];
  for (;;) {
    const child = line.at(-1)!;
    const parent = all.get(child)?.parent;
    if (!parent || !all.has(parent) || line.includes(parent)) break;
    // Windows keeps a dead parent's id, which a younger process may have by now.
    if ((startOf(parent) ?? 0n) > (startOf(child) ?? 0n)) break;
    line.push(parent);
  }
  // The terminal counts as its shell's parent, since the user's chat is in it.
  const terminals = new Map(hostedShells().map(({ shell, terminal }) => [shell, pidOf(terminal)]));
  return [...new Set(line.slice(1).flatMap((each) => [each, terminals.get(each) ?? each]))];
}

/** Windows Terminal also shows shells that it did not start. `shell` is a process, and `terminal` a window. */
export function hostedShells(): { shell: number; terminal: number }[] {
  const consoles = topLevelWindows().filter((hwnd) => classOf(hwnd) === 'PseudoConsoleWindow');
  const pairs = consoles.map((hwnd) => ({ shell: pidOf(hwnd), terminal: user32.GetWindow(hwnd, C.GW_OWNER) }));
  return pairs.filter(({ terminal }) => terminal !== 0);
}

/** The last part of the token's integrity SID. */
function integrityOf(pid: number): number | undefined {
  return withProcess(pid, (handle) =>
    withToken(handle, C.TOKEN_QUERY, (token) => {
      const label = Buffer.alloc(128);
      if (!advapi32.GetTokenInformation(token, C.TokenIntegrityLevel, label, 128, new Uint32Array(1))) return undefined;
      const sid = label.readBigUInt64LE();
      const length = advapi32.GetLengthSid(sid);
      return bytesAt(sid, length).readUInt32LE(length - 4);
    }),
  );
}

export function isElevated(): boolean {
  return (integrityOf(process.pid) ?? 0) >= C.SECURITY_MANDATORY_HIGH_RID;
}

/** Whether Windows shields the window from this process. One that we may not even ask about counts as elevated. */
export function outranksUs(hwnd: number): boolean {
  const pid = pidOf(hwnd);
  if (!pid || pid === process.pid) return false;
  const theirs = integrityOf(pid) ?? (pidOf(hwnd) ? C.SECURITY_MANDATORY_HIGH_RID : 0);
  return theirs > (integrityOf(process.pid) ?? Infinity);
}

/** Windows drops what is sent to such a window, and reports success. */
export function refuseElevated(hwnd: number): void {
  if (!outranksUs(hwnd)) return;
  throw new GlasshandError('unsupported', `${quote(titleOf(hwnd))} runs as administrator, and Windows shields it`, {
    hint: 'Ask the user to do this step or to switch to another window, or to start the MCP client as administrator.',
  });
}
