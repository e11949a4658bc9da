// A Flatpak whose runtime is the rig's own /usr, so nothing has to be fetched.
import { join } from 'node:path';
import type { Gnome } from './gnome.js';
import { checkout } from './newer-debian.js';

const [runtime, app] = ['test.glasshand.Platform', 'org.gnome.TextEditor'];

/** Installs it for the rig's user, and gives the words to put before a command that is to run in its sandbox. */
export async function installFlatpak({ folder, run, write }: Gnome) {
  const platform = `${runtime}/${(await run('flatpak', '--default-arch')).trim()}/master`;
  write('.flatpak/runtime/metadata', `[Runtime]\nname=${runtime}\nruntime=${platform}\n`);
  write(
    '.flatpak/app/metadata',
    `[Application]\nname=${app}\nruntime=${platform}\n[Context]\nsockets=wayland\nfilesystems=home\n`,
  );
  for (const part of ['runtime/usr', 'runtime/files', 'app/files', 'app/export']) write(`.flatpak/${part}/.keep`, '');
  const repository = join(folder, '.flatpak/repository');
  const key = join(folder, '.flatpak/key.gpg');
  await run('gpg', '--batch', '--passphrase=', '--quick-generate-key', 'rig@example.test', 'rsa2048');
  await run('gpg', `--output=${key}`, '--export');
  const publish = ['build-export', '--gpg-sign=rig@example.test', repository];
  await run('flatpak', ...publish, '--runtime', join(folder, '.flatpak/runtime'));
  await run('flatpak', ...publish, join(folder, '.flatpak/app'));
  await run('flatpak', 'remote-add', '--user', `--gpg-import=${key}`, 'rig', repository);
  await run('flatpak', 'install', '--user', '--noninteractive', 'rig', runtime, app);
  const access = [`--filesystem=${checkout}:ro`, '--env=GSETTINGS_BACKEND=memory'];
  return (command: string, ...args: string[]) => [
    ...['run', '--die-with-parent', '--usr-path=/usr', ...access, `--command=${command}`, app],
    ...args,
  ];
}
