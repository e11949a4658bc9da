// Headless GNOME Shell with PipeWire and the portals, playing the user's desktop.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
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

export async function startGnome({ size = '1920x1080' } = {}) {
  const session = await startSession('GNOME');
  const { env, start, run, write } = session;
  Object.assign(env, { GSETTINGS_BACKEND: 'keyfile', WAYLAND_DISPLAY: 'wayland-0', LP_NUM_THREADS: '2' });
  write('.config/glib-2.0/settings/keyfile', settings);
  // Of the session manager's parts, only the one that links streams.
  write('.config/wireplumber/main.lua.d/90-enable-all.lua', 'load_module("metadata")\ndefault_access.enable()\n');
  write('.config/wireplumber/bluetooth.lua.d/90-enable-all.lua', '');
  await session.startBus();
  await session.startBus(env.DBUS_SYSTEM_BUS_ADDRESS);
  await run(process.execPath, join(root, 'gnome-extension/install.mjs'));

  const log = process.env.GNOME_LOG ? ({ stdio: ['ignore', 2, 2] } as const) : {};
  const dbus = (name: string, path: string, method: string, ...args: string[]) =>
    run('gdbus', 'call', '--session', '-d', name, '-o', path, '-m', method, ...args);
  async function service(name: string, command: string, ...args: string[]) {
    const child = start(command, args, { ...log } as object);
    await run('gdbus', 'wait', '--session', '--timeout', '60', name);
    return child;
  }

  start('pipewire');
  await until('PipeWire', () => existsSync(join(env.XDG_RUNTIME_DIR, 'pipewire-0')));
  start('wireplumber', [], { ...log } as object);
  const flags = ['--wayland', '--headless', '--no-x11', '--sm-disable', '--virtual-monitor', size];
  const compositor = await service('org.gnome.Shell', 'nice', '-n5', 'gnome-shell', ...flags);
  const extensionSocket = join(env.XDG_RUNTIME_DIR, 'glasshand-shell/wayland-0');
  await until('the extension', () => existsSync(extensionSocket));
  const portalBackEnd = await service(
    'org.freedesktop.impl.portal.desktop.gnome',
    '/usr/libexec/xdg-desktop-portal-gnome',
  );
  await service('org.freedesktop.portal.Desktop', '/usr/libexec/xdg-desktop-portal');

  const person = start('/usr/bin/python3', [join(root, 'test/fixtures/gnome-user.py')], {
    stdio: ['pipe', 'pipe', process.env.GNOME_LOG ? 'inherit' : 'ignore'],
  });
  const answers = createInterface(person.stdout!)[Symbol.asyncIterator]();
  async function ask(...request: unknown[]) {
    person.stdin!.write(`${JSON.stringify(request)}\n`);
    return JSON.parse((await answers.next()).value);
  }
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
    await ask('ApplyMonitorsConfig', serial, '1', `[(0, 0, ${scale}.0, 0, true, [('Meta-0', '${mode}', {})])]`, '{}');
  }

  return { ...session, compositor, portalBackEnd, user, overview, setScale, extensionSocket, enableExtension };
}
