import { which } from './commands.js';

const installers = {
  'apt-get': 'sudo apt-get install',
  dnf: 'sudo dnf install',
  pacman: 'sudo pacman -S',
  zypper: 'sudo zypper install',
  apk: 'sudo apk add',
};

type Installer = keyof typeof installers;

/** The package that has each part, where it is not named like Debian's. */
const packages: Record<string, Partial<Record<Installer, string>> & { 'apt-get': string }> = {
  Xvfb: { 'apt-get': 'xvfb', dnf: 'xorg-x11-server-Xvfb', pacman: 'xorg-server-xvfb', zypper: 'xorg-x11-server-Xvfb' },
  openbox: { 'apt-get': 'openbox' },
  x11vnc: { 'apt-get': 'x11vnc' },
  'dbus-daemon': { 'apt-get': 'dbus', dnf: 'dbus-daemon', zypper: 'dbus-1' },
  'AT-SPI': { 'apt-get': 'at-spi2-core' },
  'Latin font': {
    'apt-get': 'fonts-dejavu-core',
    dnf: 'dejavu-sans-fonts',
    pacman: 'ttf-dejavu',
    zypper: 'dejavu-fonts',
    apk: 'font-dejavu',
  },
  'Chinese font': {
    'apt-get': 'fonts-noto-cjk',
    dnf: 'google-noto-sans-cjk-fonts',
    pacman: 'noto-fonts-cjk',
    zypper: 'noto-sans-cjk-fonts',
    apk: 'font-noto-cjk',
  },
};

/** The command that installs these parts on this distribution. */
export function installCommand(parts: string[], env: NodeJS.ProcessEnv): string {
  const installer = (Object.keys(installers) as Installer[]).find((name) => which(name, env)) ?? 'apt-get';
  return [installers[installer], ...parts.map((part) => packages[part]![installer] ?? packages[part]!['apt-get'])].join(
    ' ',
  );
}
