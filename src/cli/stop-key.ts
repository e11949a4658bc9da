// Whoever arms also listens for the stop key, so that it works before any server has started or been called.
import { ignoring } from '../base/errors.js';
import { serveShared, SharedProcess } from '../base/shared-process.js';
import { version } from '../base/version.js';
import { within } from '../base/wait.js';
import type { Desktop } from '../desktop/desktop.js';
import { chordText } from '../desktop/keys.js';
import type { Services } from '../runtime/services.js';
import { MasterSwitch } from '../safety/master-switch.js';
import type { Settings } from '../settings/settings.js';

interface ListenerApi {
  /** False where there is no desktop, or it does not report the key. */
  listen(settings: Settings): Promise<boolean>;
}

const startMs = 10_000;
const switchPollMs = 2000;

/** Starts the process that listens for as long as glasshand stays armed. Says whether the key is heard. */
export async function listenWhileArmed(settings: Settings): Promise<boolean> {
  if (settings.desktop === 'virtual') return false;
  const { DISPLAY, WAYLAND_DISPLAY } = process.env;
  const key = JSON.stringify([version, settings.folders.state, chordText(settings.stopKey), DISPLAY, WAYLAND_DISPLAY]);
  const listener = await SharedProcess.reach<ListenerApi>('stop-key', key).catch(() => undefined);
  if (!listener) return false;
  const heard = listener.call('listen', settings).catch(() => false);
  return within(startMs, heard, () => false).finally(() => listener.close());
}

export function serveStopKey(createServices: (settings: Settings) => Services): void {
  let services: Services | undefined;
  let listening: { desktop: Desktop; masterSwitch: MasterSwitch } | undefined;
  const { reconsider } = serveShared<ListenerApi>({
    connected: () => ({
      async listen(settings) {
        if (listening?.desktop.alive) return true;
        const masterSwitch = new MasterSwitch(settings.folders.state);
        const desktop = (await (services ??= createServices(settings)).desktops.host())?.desktop;
        const watching = desktop?.presence.onChord(settings.stopKey, () => masterSwitch.stop());
        listening = await watching?.then(() => ({ desktop: desktop!, masterSwitch }), ignoring('unsupported'));
        return listening !== undefined;
      },
    }),
    idleMs: switchPollMs,
    needed() {
      const needed = !!listening?.desktop.alive && listening.masterSwitch.state().armed;
      if (needed) reconsider();
      return needed;
    },
    finish: () => services?.close(),
  });
}
