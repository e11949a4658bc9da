// Whole Debian systems in `.cache/`, for the desktops that are newer than this machine's.
import { execFileSync } from 'node:child_process';
import { cached, run } from '../cache.mjs';
import { debianMirror, keyring } from '../debian13.mjs';

const common = `dbus-daemon dbus-bin libglib2.0-bin pipewire wireplumber gstreamer1.0-pipewire gstreamer1.0-tools
  gstreamer1.0-plugins-base xdg-desktop-portal xdg-desktop-portal-gtk libgl1-mesa-dri at-spi2-core ibus ibus-gtk3
  ibus-gtk4 gnome-text-editor nautilus python3-gi python3-gi-cairo gir1.2-gtk-3.0 gir1.2-gtk-4.0 gir1.2-atspi-2.0
  fonts-dejavu-core fonts-wqy-microhei librsvg2-common flatpak gpg gpg-agent wl-clipboard procps libatomic1 xwayland
  ibus-libpinyin`;
const gnome = 'gnome-shell xdg-desktop-portal-gnome';
const kde = 'kwin-wayland kwin-common kglobalacceld qt6-wayland xdg-desktop-portal-kde kwrite libkscreen-bin';

const packagesOf = { trixie: `${common} ${gnome}`, sid: `${common} ${gnome} ${kde} sway` };

/** The folder of a system of that suite. Building one takes some minutes. */
export function rootOf(suite) {
  const packages = packagesOf[suite].split(/\s+/).join(',');
  return cached(`debian-${suite}`, packages, (root) => {
    const mirror = debianMirror();
    if (!mirror) throw new Error('The desktop rigs are built on Debian 12, from the mirror that it uses.');
    process.stderr.write(`Building Debian ${suite} in .cache/, which takes some minutes.\n`);
    // mmdebstrap reads none of this machine's apt settings, and the mirror may depend on these.
    const inherited = ['Check-Valid-Until', 'Check-Date', 'http', 'https'].map((name) => `Acquire::${name}`);
    const settings = execFileSync('apt-config', ['dump', ...inherited], { encoding: 'utf8' });
    const options = [
      '--variant=apt',
      // Its mounts then end with it, however it ends.
      '--mode=unshare',
      `--keyring=${keyring}`,
      `--include=${packages}`,
      `--aptopt=${settings}Acquire::Retries "5";`,
      '--dpkgopt=force-unsafe-io',
      ...['doc', 'help', 'man'].map((name) => `--dpkgopt=path-exclude=/usr/share/${name}/*`),
    ];
    // By way of an archive, so that the folder holds no devices or setuid programs, and all of it is this user's.
    const unpack = 'tar --extract --no-same-owner --no-same-permissions --directory="$0" ./usr ./etc ./var';
    const build = `set -o pipefail; mmdebstrap "$@" | ${unpack}`;
    run('bash', ['-c', build, root, ...options, suite, '-', mirror], { timeout: 3_600_000 });
  });
}

if (process.argv[1] === import.meta.filename) Object.keys(packagesOf).forEach(rootOf);
