// A newer Debian from `.cache/`, in which a rig's programs run as a user that is not root, with no network.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { rootOf } from '../../scripts/desktops/roots.mjs';

export type Suite = 'trixie' | 'sid';

export const checkout = join(import.meta.dirname, '../..');

/** Gives the words to put before a command. Pids, and all folders but the system's, are the same inside as outside. */
export async function enterDebian(suite: Suite) {
  const root: string = rootOf(suite);
  const node = process.execPath;
  const system = /^(usr|etc|var|s?bin|lib\w*|dev|sys|run|boot|lost\+found)$/;
  const folders = readdirSync('/', { withFileTypes: true }).filter((entry) => entry.isDirectory());
  const shared = folders.filter(({ name }) => !system.test(name)).map(({ name }) => `/${name}`);
  const args = [
    ['--unshare-user', '--unshare-net', '--uid', '65534', '--gid', '65534', '--cap-add', 'CAP_SYS_ADMIN'],
    ['usr', 'etc', 'var'].flatMap((folder) => ['--ro-bind', join(root, folder), `/${folder}`]),
    ['bin', 'sbin', 'lib', 'lib64'].flatMap((folder) => ['--symlink', `usr/${folder}`, `/${folder}`]),
    ['--dev-bind', '/dev', '/dev', '--ro-bind', '/sys', '/sys', '--tmpfs', '/run', '--tmpfs', '/var/tmp'],
    // Otherwise glasshand would make this user's folder in the shared /tmp, where it belongs to another.
    ['--perms', '0700', '--dir', '/run/user/65534'],
    ['--tmpfs', '/usr/local', '--ro-bind', node, '/usr/local/bin/node'],
    ['--ro-bind-try', join(dirname(node), '../lib/node_modules/npm'), '/usr/local/npm'],
    ['npm', 'npx'].flatMap((name) => ['--symlink', `../npm/bin/${name}-cli.js`, `/usr/local/bin/${name}`]),
    shared.flatMap((folder) => ['--bind', folder, folder]),
    // XWayland's sockets must not pass for displays of this machine.
    ['--perms', '1777', '--tmpfs', '/tmp/.X11-unix'],
  ].flat();
  // This shell keeps the namespaces open until its input closes.
  const shell = 'echo $$; while read -r words; do env -i $words >&2 & done';
  const holder = spawn('bwrap', [...args, 'sh', '-c', shell], {
    stdio: ['pipe', 'pipe', process.env.DESKTOP_LOG ? 'inherit' : 'ignore'],
  });
  const lines = createInterface(holder.stdout);
  const [pid] = await Promise.race([once(lines, 'line'), once(lines, 'close')]);
  if (!pid) throw new Error(`bwrap could not enter ${root}. DESKTOP_LOG=1 shows why.`);
  const namespaces = ['--user', '--mount', '--net', '--preserve-credentials'];
  return {
    prefix: ['nsenter', `--target=${pid}`, ...namespaces, 'env', `--chdir=${checkout}`],
    /** Starts a program that may mount. This machine sees none of its mounts, and they end with the rig. */
    startMounting(file: string, env: Record<string, string>) {
      holder.stdin.write(`${[...Object.entries(env).map((pair) => pair.join('=')), file].join(' ')}\n`);
    },
    leave: () => holder.stdin.end(),
  };
}
