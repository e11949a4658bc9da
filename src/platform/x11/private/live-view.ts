import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Socket } from 'node:net';
import { GlasshandError } from '../../../base/errors.js';
import type { Finding } from '../../../desktop/desktop.js';
import type { LiveView } from '../../../desktop/live-view.js';
import { which } from '../../linux/commands.js';
import { installCommand } from '../../linux/packages.js';

const common = [
  // It speaks on its standard input alone. It reads no settings, runs no commands and takes none through the display.
  '-norc -inetd -q -nopw -rfbport 0 -noipv6 -safer -nocmds',
  '-nosel -nobell -nodpms -nofbpm',
  // Its guesses at moved windows and scrolling show what is not there, and need a record of all input.
  '-nowireframe -noscrollcopyrect -noxrecord',
  // It would otherwise look at a still screen less and less often, and show the next change late.
  '-nonap -sb 0 -defer 0 -setdefer -2',
];
const watching = ['-viewonly -repeat -wait 50'];
const controlling = [
  '-wait 40 -wait_ui 8',
  // Each character arrives as the viewer's keyboard gave it, whatever its layout and CapsLock.
  '-xkb -add_keysyms -skip_lockkeys',
  '-clear_keys',
];

const leavingMs = 2000;

/** Runs an x11vnc for each viewer, on the viewer's own connection. So there is no port or socket for anyone else. */
export class X11LiveView implements LiveView {
  /** `env` is the desktop's. */
  constructor(private readonly env: NodeJS.ProcessEnv) {}

  require(): void {
    const { detail, fix } = diagnoseLiveView(this.env);
    if (fix) throw new GlasshandError('unavailable', detail, { hint: `Run \`${fix}\`.`, fix });
  }

  async serve(viewer: Socket, { input, signal }: { input: boolean; signal?: AbortSignal }): Promise<void> {
    signal?.throwIfAborted();
    const args = [...common, ...(input ? controlling : watching)].join(' ').split(' ');
    const vnc = spawn('x11vnc', args, { env: this.env, cwd: '/', stdio: [viewer, viewer, 'ignore'] });
    viewer.destroy();
    let insisting: NodeJS.Timeout | undefined;
    const stop = (): void => {
      vnc.kill();
      insisting = setTimeout(() => vnc.kill('SIGKILL'), leavingMs);
    };
    signal?.addEventListener('abort', stop);
    await once(vnc, 'exit').finally(() => {
      signal?.removeEventListener('abort', stop);
      clearTimeout(insisting);
    });
  }
}

export function diagnoseLiveView(env: NodeJS.ProcessEnv): Finding {
  const check = 'live view';
  if (which('x11vnc', env)) return { check, status: 'ok', detail: 'x11vnc is installed' };
  const detail = 'Watching or taking over a background desktop needs x11vnc, which is not installed';
  return { check, status: 'limited', detail, fix: installCommand(['x11vnc'], env) };
}
