import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import type { Guardian } from '../../base/guardian.js';
import type { Desktop, Finding } from '../../desktop/desktop.js';
import { atspiElements } from '../atspi/index.js';
import { PausingInput } from '../linux/input-methods/pausing-input.js';
import { LinuxPrograms } from '../linux/programs.js';
import type { Display } from './backend.js';
import { Outputs } from './outputs.js';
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
  const opening = wire.offered('zwlr_screencopy_manager_v1')
    ? (await import('./wlroots/backend.js')).openWlroots(display)
    : (await import('./portal/backend.js')).openPortals(display);
  const backend = await opening.catch((thrown: unknown) => {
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
    scaleAt: (area) => display.outputs.scaleAt(area),
  });
  return {
    key,
    description: `Wayland display ${basename(socket)} (${backend.name})`,
    get alive() {
      return wire.alive && backend.alive;
    },
    ...{ screens, windows, elements, input, presence, clipboard, pins },
    programs: new LinuxPrograms(env),
    locked: () => backend.locked(),
    diagnose: () => backend.diagnose(),
    async close() {
      await Promise.all([elements.close(), backend.close(), input.close()]);
      wire.close();
    },
  };
}

/** Asks the user for nothing. Throws `unavailable` where the desktop cannot be opened. */
export async function diagnoseWayland(env: NodeJS.ProcessEnv, guardian: Guardian): Promise<Finding[]> {
  const desktop = await openWaylandDesktop(env, guardian);
  return desktop.diagnose().finally(() => desktop.close());
}
