// What keeps a private desktop's programs away from the user's desktop, and from the copies of them that run there.
import { existsSync, lstatSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { privateFolder } from '../../../base/folders.js';
import { prepareChromium, prepareFirefox, tidyChromium } from '../../../desktop/browser-profiles.js';
import type { Command } from '../../../desktop/programs.js';
import { programFamily, withOptions } from '../../linux/program-families.js';

type Env = NodeJS.ProcessEnv;

/** Variables that lead to the user's session, or describe its screens. */
const ofUsersSession =
  /^(WAYLAND_|DBUS_(SESSION|STARTER)_|AT_SPI_|XDG_(SESSION|SEAT|VTNR|CURRENT|ACTIVATION|MENU)|DESKTOP_|GNOME_|KDE_|KONSOLE_|VSCODE_|CHROME_|HYPRLAND_|IBUS_|GDK_(DPI_)?SCALE|QT_.*SCALE|QT_QPA_|MOZ_ENABLE_WAYLAND|ELECTRON_OZONE|(SWAY|I3)SOCK$|SESSION_MANAGER$|WINDOWID$|XMODIFIERS$|.*_IM_MODULE$)/;

/** Programs keep their profiles and their locks in these, so each gets a fresh one. `shared` stays the user's. */
const homes = [
  { variable: 'XDG_CONFIG_HOME', usual: '.config', own: 'config', shared: ['user-dirs.dirs', 'fontconfig', 'git'] },
  { variable: 'XDG_DATA_HOME', usual: '.local/share', own: 'data', shared: ['Trash', 'fonts', 'flatpak'] },
  { variable: 'XDG_CACHE_HOME', usual: '.cache', own: 'cache', shared: ['fontconfig'] },
  { variable: 'XDG_STATE_HOME', usual: '.local/state', own: 'state', shared: [] },
] as const;

/** Whether a private desktop sets this variable, or keeps it from its programs. */
export function isPrivateVariable(name: string): boolean {
  return (
    ofUsersSession.test(name) ||
    /^(XDG_.*|DISPLAY|XAUTHORITY|TMPDIR|GDK_BACKEND|GTK_USE_PORTAL|GIO_USE_VFS)$/.test(name)
  );
}

function usersHome({ variable, usual }: (typeof homes)[number], env: Env): string {
  return env[variable] || join(env.HOME ?? homedir(), usual);
}

/** Lays out the desktop's folder and its profile, and gives the environment of its programs. */
export function prepareEnvironment(folder: string, profile: string | undefined, display: number, user: Env): Env {
  const made = (name: string, parent = folder): string => privateFolder(join(parent, name));
  const env = Object.fromEntries(Object.entries(user).filter(([name]) => !ofUsersSession.test(name)));
  for (const home of homes) {
    const own = (env[home.variable] = made(home.own, profile));
    const shared = home.shared.map((name) => join(usersHome(home, user), name));
    // Trash is linked even before it exists, or what is moved there would be deleted with the desktop.
    for (const path of shared.filter((each) => existsSync(each) || basename(each) === 'Trash')) {
      const link = join(own, basename(path));
      if (!lstatSync(link, { throwIfNoEntry: false })) symlinkSync(path, link);
    }
  }
  return {
    LANG: 'C.UTF-8',
    // There is no graphics card, and the toolkits are far quicker without emulating one.
    GSK_RENDERER: 'cairo',
    QT_QUICK_BACKEND: 'software',
    ...env,
    DISPLAY: `:${display}`,
    XAUTHORITY: join(folder, 'Xauthority'),
    DBUS_SESSION_BUS_ADDRESS: `unix:path=${folder}/run/bus`,
    XDG_RUNTIME_DIR: made('run'),
    TMPDIR: made('tmp'),
    // The user's installed programs, themes and file associations can still be read.
    XDG_CONFIG_DIRS: `${usersHome(homes[0], user)}:${user.XDG_CONFIG_DIRS || '/etc/xdg'}`,
    XDG_DATA_DIRS: `${usersHome(homes[1], user)}:${user.XDG_DATA_DIRS || '/usr/local/share:/usr/share'}`,
    XDG_SESSION_TYPE: 'x11',
    GDK_BACKEND: 'x11',
    QT_QPA_PLATFORM: 'xcb',
    GTK_USE_PORTAL: '0',
    // GVfs would start several daemons, and mount a file system.
    GIO_USE_VFS: 'local',
  };
}

/** Adds what a fresh `XDG_CONFIG_HOME` does not do for this program. A profile that the caller names is respected. */
export function secondInstance(command: Command, env: Env, kept: boolean): Command {
  const profile = join(env.XDG_STATE_HOME!, `${basename(command.file)}-profile`);
  switch (programFamily(command)) {
    case 'chromium':
      return withOptions(
        command,
        ...prepareChromium(profile, kept),
        `--user-data-dir=${profile}`,
        '--no-first-run',
        '--no-default-browser-check',
        '--password-store=basic',
      );
    case 'vscode':
      return withOptions(command, `--user-data-dir=${profile}`, '--password-store=basic');
    case 'firefox':
      if (command.args.some((arg) => /^--?(p|profile)(=|$)/i.test(arg))) return command;
      prepareFirefox(profile, kept);
      return { ...command, args: [...command.args, '--profile', profile] };
    case 'libreoffice':
      quietenOffice(join(env.XDG_CONFIG_HOME!, 'libreoffice/4/user'));
      return command;
    default:
      return command;
  }
}

/** For a profile whose programs have all ended. */
export function tidyProfile(profile: string): void {
  const state = privateFolder(join(profile, 'state'));
  for (const name of readdirSync(state)) if (name.endsWith('-profile')) tidyChromium(join(state, name));
}

/** Its profile is fresh every time, and would every time put a tip of the day in front of the document. */
function quietenOffice(profile: string): void {
  if (existsSync(profile)) return;
  mkdirSync(profile, { recursive: true });
  writeFileSync(
    join(profile, 'registrymodifications.xcu'),
    `<oor:items xmlns:oor="http://openoffice.org/2001/registry"><item oor:path="/org.openoffice.Office.Common/Misc">
      <prop oor:name="ShowTipOfTheDay"><value>false</value></prop></item></oor:items>`,
  );
}
