// Headless GNOME Shell with PipeWire and the portals, playing the user's desktop.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Suite } from './newer-debian.js';
import { startSession, until } from './wayland.js';

export type Gnome = Awaited<ReturnType<typeof startGnome>>;

const root = join(import.meta.dirname, '../..');

const settings = `
[org/gnome/shell]
welcome-dialog-last-shown-version='999'
[org/gnome/desktop/interface]
enable-animations=false
enable-hot-corners=false
toolkit-accessibility=true
[org/gnome/desktop/background]
picture-options='none'
primary-color='#204a87'
[org/gnome/desktop/session]
idle-delay=uint32 0
[org/gnome/desktop/search-providers]
disable-external=true
[org/gnome/desktop/peripherals/keyboard]
repeat=false
[org/gnome/mutter]
center-new-windows=true
auto-maximize=false
`;

interface Options {
  /** In physical pixels. */
  size?: string;
  /** Without one, it is this machine's GNOME. */
  suite?: Suite;
  /** In the logical layout, which is the default from GNOME 50 and what fractional scaling uses before. */
  scale?: number;
}

export async function startGnome({ size = '1920x1080', suite, scale = 1 }: Options = {}) {
  const session = await startSession('GNOME', suite);
  const { env, run, write, service } = session;
  Object.assign(env, { GSETTINGS_BACKEND: 'keyfile', WAYLAND_DISPLAY: 'wayland-0', LP_NUM_THREADS: '2' });
  const logicalLayout = scale === 1 ? '' : "experimental-features=['scale-monitor-framebuffer']\n";
  write('.config/glib-2.0/settings/keyfile', settings + logicalLayout);
  if (suite) {
    delete env.GTK_USE_PORTAL;
    session.offer('org.freedesktop.impl.portal.PermissionStore', '/usr/libexec/xdg-permission-store');
    session.offer('org.freedesktop.impl.portal.desktop.gtk', '/usr/libexec/xdg-desktop-portal-gtk');
    session.offer('org.gnome.Nautilus', '/usr/bin/nautilus --gapplication-service');
  }
  await session.startBus();
  await session.startBus(env.DBUS_SYSTEM_BUS_ADDRESS);
  if (session.debian) {
    session.debian.startMounting('/usr/libexec/xdg-document-portal', env);
    await run('gdbus', 'wait', '--session', '--timeout', '60', 'org.freedesktop.portal.Documents');
  }
  await run(session.node, join(root, 'gnome-extension/install.mjs'));

  const dbus = (name: string, path: string, method: string, ...args: string[]) =>
    run('gdbus', 'call', '--session', '-d', name, '-o', path, '-m', method, ...args);

  await session.startPipeWire();
  const flags = ['--wayland', '--headless', '--virtual-monitor', size];
  if (!suite) flags.push('--no-x11', '--sm-disable');
  const compositor = session.start('nice', ['-n5', 'gnome-shell', ...flags], { stdio: ['ignore', 'ignore', 'pipe'] });
  let started = false;
  createInterface(compositor.stderr!).on('line', (line) => {
    const x11 = /Using public X11 display (:\d+)/.exec(line)?.[1];
    if (x11) env.DISPLAY = x11;
    started ||= line.includes('GNOME Shell started');
    if (process.env.DESKTOP_LOG) console.error(line);
  });
  await until('the shell to say that it has started', () => started);
  const cookie = readdirSync(env.XDG_RUNTIME_DIR).find((name) => name.startsWith('.mutter-Xwaylandauth'));
  if (cookie) env.XAUTHORITY = join(env.XDG_RUNTIME_DIR, cookie);
  const extensionSocket = join(env.XDG_RUNTIME_DIR, 'glasshand-shell/wayland-0');
  await until('the extension', () => existsSync(extensionSocket));
  const portalBackEnd = await service(
    'org.freedesktop.impl.portal.desktop.gnome',
    '/usr/libexec/xdg-desktop-portal-gnome',
  );
  await service('org.freedesktop.portal.Desktop', '/usr/libexec/xdg-desktop-portal');

  const ask = session.startPerson('gnome-user.py');
  const overview = (method: string, ...value: string[]) =>
    dbus(
      'org.gnome.Shell',
      '/org/gnome/Shell',
      `org.freedesktop.DBus.Properties.${method}`,
      'org.gnome.Shell',
      'OverviewActive',
      ...value,
    );
  await until('the shell to have started', async () => (await overview('Get')).includes('true'));
  await until('the overview to close', async () =>
    (await overview('Set', '<false>'), await overview('Get')).includes('false'),
  );

  const user = {
    move: (x: number, y: number) => ask('move', x, y),
    button: (down: boolean) => ask('button', down),
    /** Keysyms, such as `Control_L`, `s`. */
    press: (...keys: string[]) => ask('press', ...keys),
    /** What they will answer when asked to share the screen. */
    answer: (choice: 'share' | 'view only' | 'cancel' | 'nothing') => ask('answer', choice),
    stopSharing: () => ask('stop_sharing'),
    timesAsked: (): Promise<number> => ask('asked'),
  };
  await user.answer('share');

  async function enableExtension(enabled: boolean) {
    await run('gsettings', 'set', 'org.gnome.shell', 'disable-user-extensions', String(!enabled));
    await until('the extension', () => existsSync(extensionSocket) === enabled);
  }

  async function setScale(scale: number) {
    const name = 'org.gnome.Mutter.DisplayConfig';
    const ask = (method: string, ...args: string[]) =>
      dbus(name, '/org/gnome/Mutter/DisplayConfig', `${name}.${method}`, ...args);
    const [, serial, mode] = /uint32 (\d+).*?'(\d+x\d+@[\d.]+)'/.exec(await ask('GetCurrentState'))!;
    await ask(
      'ApplyMonitorsConfig',
      serial,
      '1',
      `[(0, 0, ${scale.toFixed(2)}, 0, true, [('Meta-0', '${mode}', {})])]`,
      '{}',
    );
  }

  if (scale !== 1) await setScale(scale);
  return { ...session, compositor, portalBackEnd, user, overview, setScale, extensionSocket, enableExtension };
}
