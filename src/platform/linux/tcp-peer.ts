import { readFile } from 'node:fs/promises';
import type { Socket } from 'node:net';
import { allPids, openFiles, statusOf } from './proc.js';

/** The process that was found last, which most often has the next connection too. */
let lastPeer = 0;

/**
 * The session (as of `setsid`) of the process at the other end of a loopback connection. Unlike its pid, that stays the
 * same when a script or a forwarder starts a process for each request. `undefined` for another user's process.
 */
export async function peerSession({ localPort = 0, remotePort = 0 }: Socket): Promise<number | undefined> {
  const [ours, theirs] = [localPort, remotePort].map((port) => `:${port.toString(16).toUpperCase().padStart(4, '0')}`);
  const tables = await Promise.all(
    ['tcp', 'tcp6'].map((name) => readFile(`/proc/net/${name}`, 'utf8').catch(() => '')),
  );
  const rows = tables.flatMap((table) => table.split('\n')).map((row) => row.trim().split(/\s+/));
  const inode = rows.find(([, from, to]) => from?.endsWith(theirs!) && to?.endsWith(ours!))?.[9];
  const holds = (pid: number): boolean => openFiles(pid).includes(`socket:[${inode}]`);
  const pid = inode && (holds(lastPeer) ? lastPeer : allPids().reverse().find(holds));
  return pid ? statusOf((lastPeer = pid))?.session : undefined;
}
