// A newer Debian from `.cache/`, in which a rig's programs run as a user that is not root, with no network.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { rootOf } from '../../scripts/desktops/roots.mjs';

export type Suite = 'trixie' | 'sid';

export const checkout = join(import.meta.dirname, '../..');

/** Gives the words to put before a command. The checkout, `/tmp` and the pids are the same inside as outside. */
export async function enterDebian(suite: Suite) {
  const root: string = rootOf(suite);
  const node = process.execPath;
  const shared = ['/proc', '/tmp', tmpdir(), checkout, realpathSync(join(checkout, 'node_modules'))];
  const args = [
    ['--unshare-user', '--unshare-net', '--uid', '65534', '--gid', '65534'],
    ['usr', 'etc', 'var'].flatMap((folder) => ['--ro-bind', join(root, folder), `/${folder}`]),
    ['bin', 'sbin', 'lib', 'lib64'].flatMap((folder) => ['--symlink', `usr/${folder}`, `/${folder}`]),
    ['--dev-bind', '/dev', '/dev', '--ro-bind', '/sys', '/sys', '--tmpfs', '/run', '--tmpfs', '/var/tmp'],
    ['--tmpfs', '/usr/local', '--ro-bind', node, '/usr/local/bin/node'],
    ['--ro-bind-try', join(dirname(node), '../lib/node_modules/npm'), '/usr/local/npm'],
    ['npm', 'npx'].flatMap((name) => ['--symlink', `../npm/bin/${name}-cli.js`, `/usr/local/bin/${name}`]),
    shared.flatMap((folder) => ['--bind', folder, folder]),
    // XWayland's sockets must not pass for displays of this machine.
    ['--perms', '1777', '--tmpfs', '/tmp/.X11-unix'],
  ].flat();
  // This shell keeps the namespaces open until its input closes.
  const holder = spawn('bwrap', [...args, 'sh', '-c', 'echo $$; read _'], { stdio: ['pipe', 'pipe', 'inherit'] });
  const lines = createInterface(holder.stdout);
  const [pid] = await Promise.race([once(lines, 'line'), once(lines, 'close')]);
  if (!pid) throw new Error(`bwrap could not enter ${root}`);
  const namespaces = ['--user', '--mount', '--net', '--preserve-credentials'];
  return {
    prefix: ['nsenter', `--target=${pid}`, ...namespaces, 'env', `--chdir=${checkout}`],
    leave: () => holder.stdin.end(),
  };
}
