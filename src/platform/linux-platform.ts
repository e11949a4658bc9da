import { ignoring } from '../base/errors.js';
import type { Guardian } from '../base/guardian.js';
import type { Platform } from '../desktop/desktop.js';
import { onBattery } from './linux/power.js';
import { findSession } from './linux/session.js';

export function linuxPlatform(env: NodeJS.ProcessEnv, guardian: Guardian): Platform {
  return {
    async openHost() {
      const session = await findSession(env);
      if (!session) return undefined;
      if (session.kind === 'wayland') {
        return (await import('./wayland/desktop.js')).openWaylandDesktop(session.env, guardian);
      }
      return (await import('./x11/desktop.js')).openX11Desktop({ env: session.env, guardian });
    },

    async startPrivate(size, profile) {
      return (await import('./x11/private/index.js')).startPrivateDesktop(size, profile, env, guardian);
    },

    async notify(notification, { findDesktop }) {
      const session = findDesktop && !env.DBUS_SESSION_BUS_ADDRESS ? await findSession(env) : undefined;
      const { DBUS_SESSION_BUS_ADDRESS } = session?.env ?? env;
      await (await import('./linux/notification.js')).notify(notification, DBUS_SESSION_BUS_ADDRESS);
    },

    onBattery: () => onBattery(),

    async diagnose() {
      // Why a desktop cannot be opened is for `openHost` to say.
      const session = await findSession(env).catch(ignoring('unavailable'));
      const privateDesktops = [
        (await import('./x11/private/requirements.js')).diagnosePrivateDesktops(env),
        (await import('./x11/private/live-view.js')).diagnoseLiveView(env),
      ];
      if (!session) return privateDesktops;
      const findings =
        session.kind === 'x11'
          ? (await import('./x11/diagnose.js')).diagnoseX11(session.env)
          : (await import('./wayland/desktop.js')).diagnoseWayland(session.env, guardian);
      return [...((await findings.catch(ignoring('unavailable'))) ?? []), ...privateDesktops];
    },
  };
}
