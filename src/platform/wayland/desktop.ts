import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import type { Guardian } from '../../base/guardian.js';
import type { Desktop, Finding } from '../../desktop/desktop.js';
import { atspiElements } from '../atspi/index.js';
import { PausingInput } from '../linux/input-methods/pausing-input.js';
import { LinuxPrograms } from '../linux/programs.js';
import type { Backend, Display } from './backend.js';
import { Outputs } from './outputs.js';
import type { Placed } from './windows.js';
import { socketOf, Wire } from './wire/connection.js';

/** XWayland is never used: it would show only some of the windows, and reach only those. */
export async function openWaylandDesktop(
  env: NodeJS.ProcessEnv,
  guardian: Guardian,
): Promise<Desktop & { diagnose(): Promise<Finding[]> }> {
  const socket = socketOf(env);
  const wire = await Wire.open(socket);
  const frameTraits: Display['frameTraits'] = (pid, title) => elements.frameTraits(pid, title);
  const inputMethodPids = (): Promise<number[]> => input.inputMethodPids();
  const display = { env, socket, wire, guardian, outputs: new Outputs(wire), frameTraits, inputMethodPids };
  const backend = await openBackend(display).catch((thrown: unknown) => {
    wire.close();
    throw thrown;
  });
  const { screens, windows, presence, clipboard, pins } = backend;
  const key = `wayland-${createHash('sha256').update(socket).digest('hex').slice(0, 12)}`;
  const input = new PausingInput({ input: backend.input, windows, env, guardian, key });
  const elements = atspiElements({
    env,
    windows,
    screens,
    relative: true,
    findPopup: backend.findPopup,
    scalesOf: (window) => display.outputs.scalesOf(window as Placed),
  });
  return {
    key,
    description: `Wayland display ${basename(socket)} (${backend.name})`,
    get alive() {
      return wire.alive && backend.alive;
    },
    ...{ screens, windows, elements, input, presence, clipboard, pins },
    programs: new LinuxPrograms(env),
    // GTK 3 ignores a menu's first release for half a second. That should be the opening click's, but it can miss that one.
    deafMenuMs: 520,
    locked: () => backend.locked(),
    diagnose: () => backend.diagnose(),
    async close() {
      await Promise.all([elements.close(), backend.close(), input.close()]);
      wire.close();
    },
  };
}

/** COSMIC has only the standard capture protocol. That gives no pointer, so a portal that does is the better route. */
async function openBackend(display: Display): Promise<Backend> {
  const { wire } = display;
  if (!wire.offered('zwlr_screencopy_manager_v1')) {
    const { openPortals, offersRemoteDesktop } = await import('./portal/backend.js');
    if (!wire.offered('ext_image_copy_capture_manager_v1') || (await offersRemoteDesktop(display)))
      return openPortals(display);
  }
  return (await import('./wlroots/backend.js')).openWlroots(display);
}

/** Asks the user for nothing. Throws `unavailable` where the desktop cannot be opened. */
export async function diagnoseWayland(env: NodeJS.ProcessEnv, guardian: Guardian): Promise<Finding[]> {
  const desktop = await openWaylandDesktop(env, guardian);
  return desktop.diagnose().finally(() => desktop.close());
}
