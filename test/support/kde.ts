// Headless KWin with PipeWire and the portals, playing the user's desktop.
import type { Suite } from './newer-debian.js';
import { startSession } from './wayland.js';

export type Kde = Awaited<ReturnType<typeof startKde>>;

/** Without a `suite`, it is this machine's KWin. */
export async function startKde({ suite, scale = 1 }: { suite?: Suite; scale?: number } = {}) {
  const session = await startSession('KDE', suite);
  const { env, run, write, service } = session;
  Object.assign(env, { LP_NUM_THREADS: '2', QT_QUICK_BACKEND: 'software', QT_LINUX_ACCESSIBILITY_ALWAYS_ON: '1' });
  write('.config/kdeglobals', '[KDE]\nAnimationDurationFactor=0\n');
  write('.config/kwinrc', '[Windows]\nPlacement=Centered\n');
  write('.config/kcminputrc', '[Keyboard]\nKeyRepeat=nothing\n');
  if (suite) session.offer('org.freedesktop.impl.portal.PermissionStore', '/usr/libexec/xdg-permission-store');
  await session.startBus();
  await session.startBus(env.DBUS_SYSTEM_BUS_ADDRESS);
  await session.startPipeWire();

  // The installed file asks for a capability that a container may lack. A copy asks for none.
  await run('cp', '/usr/bin/kwin_wayland', session.folder);
  const kwin = [`${session.folder}/kwin_wayland`, '--virtual', '--no-lockscreen', '--socket', 'wayland-0'];
  const screen = ['--width', '1920', '--height', '1080', '--scale', String(scale)];
  // Without a graphics card, KWin's streams have no frames, so pictures come from its screenshot interface.
  const compositor = await service('org.kde.KWin', 'env', 'KWIN_SCREENSHOT_NO_PERMISSION_CHECKS=1', ...kwin, ...screen);
  env.WAYLAND_DISPLAY = 'wayland-0';
  // KWin 6 takes its flag only as a factor for the screen's size.
  if (suite && scale !== 1) await run('kscreen-doctor', `output.Virtual-0.scale.${scale}`);
  const portal = await run('dpkg-query', '--listfiles', 'xdg-desktop-portal-kde');
  await service('org.freedesktop.impl.portal.desktop.kde', /^.*\/libexec\/xdg-desktop-portal-kde$/m.exec(portal)![0]);
  await service('org.freedesktop.portal.Desktop', '/usr/libexec/xdg-desktop-portal');

  const ask = session.startPerson('kde-user.py');
  const user = {
    move: (x: number, y: number) => ask('move', x, y),
    button: (down: boolean) => ask('button', down),
    /** Keysyms, of the few that the fixture knows. */
    press: (...keys: string[]) => ask('press', ...keys),
    timesAsked: (): Promise<number> => ask('asked'),
    /** What they will answer when asked for remote control. */
    answer: (choice: 'share' | 'cancel' | 'nothing') => ask('answer', choice),
  };
  await user.answer('share');
  return { ...session, compositor, user };
}
