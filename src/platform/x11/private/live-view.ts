import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { pipeline, type Duplex, type Writable } from 'node:stream';
import { GlasshandError } from '../../../base/errors.js';
import { within } from '../../../base/wait.js';
import type { Finding } from '../../../desktop/desktop.js';
import type { LiveView, VncServer } from '../../../desktop/live-view.js';
import { which } from '../../linux/commands.js';
import { installCommand } from '../../linux/packages.js';

const options = [
  // It speaks on its standard input alone. It reads no settings, runs no commands and takes none through the display.
  '-norc -inetd -q -nopw -rfbport 0 -noipv6 -safer -nocmds',
  '-viewonly -repeat -nosel -nobell -nodpms -nofbpm',
  // Its guesses at moved windows and scrolling show what is not there, and need a record of all input.
  '-nowireframe -noscrollcopyrect -noxrecord',
  // It would otherwise look at a still screen less and less often, and show the next change late.
  '-wait 33 -nonap -sb 0 -defer 0 -setdefer -2',
].join(' ');

const leavingMs = 2000;

/** Runs an x11vnc for each viewer, on a socket pair. So there is no port or socket for anyone else. */
export class X11LiveView implements LiveView {
  /** `env` is the desktop's. */
  constructor(private readonly env: NodeJS.ProcessEnv) {}

  require(): void {
    const { detail, fix } = diagnoseLiveView(this.env);
    if (fix) throw new GlasshandError('unavailable', detail, { hint: `Run \`${fix}\`.`, fix });
  }

  async open(viewer: Writable): Promise<VncServer> {
    // x11vnc also writes to its standard input, from which Node cannot read.
    const script = `exec x11vnc ${options} <&3 >&3`;
    const vnc = spawn('/bin/sh', ['-c', script], {
      env: this.env,
      cwd: '/',
      stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
    });
    await once(vnc, 'spawn');
    const exited = once(vnc, 'exit');
    const socket = vnc.stdio[3] as Duplex;
    pipeline(socket, viewer, () => viewer.destroy());
    return {
      send: (message) => void socket.write(message),
      locate: (point) => point,
      async close() {
        // It ends with its connection, and then removes its shared memory.
        socket.destroy();
        await within(leavingMs, exited, () => vnc.kill('SIGKILL'));
      },
    };
  }
}

export function diagnoseLiveView(env: NodeJS.ProcessEnv): Finding {
  const check = 'live view';
  if (which('x11vnc', env)) return { check, status: 'ok', detail: 'x11vnc is installed' };
  const detail = 'Watching or taking over a background desktop needs x11vnc, which is not installed';
  return { check, status: 'limited', detail, fix: installCommand(['x11vnc'], env) };
}
