// Installs and enables the extension for this user. GNOME Shell loads it at the next login.
import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

const here = (file) => join(import.meta.dirname, file);
const run = (command, ...args) => execFileSync(command, args, { encoding: 'utf8' });

function editList(key, edit) {
  const listed = run('gsettings', 'get', 'org.gnome.shell', key).match(/'[^']*'/g) ?? [];
  run('gsettings', 'set', 'org.gnome.shell', key, `[${edit(listed).join(', ')}]`);
}

try {
  const metadata = JSON.parse(readFileSync(here('metadata.json'), 'utf8'));
  const [major] = /\d+/.exec(run('gnome-shell', '--version'));
  if (Number(major) < 43) throw new Error(`it needs GNOME 43 or later, and this is GNOME ${major}`);
  const legacy = Number(major) < 45;
  if (legacy) metadata['shell-version'] = ['43', '44'];
  // GNOME Shell does not load an extension that does not name its version.
  if (!metadata['shell-version'].includes(major)) {
    metadata['shell-version'].push(major);
    console.log(
      `GNOME ${major} is newer than this extension. After the next login, check it with \`glasshand doctor\`.`,
    );
  }

  const data = process.env.XDG_DATA_HOME || join(homedir(), '.local/share');
  const target = join(data, 'gnome-shell/extensions', metadata.uuid);
  rmSync(target, { recursive: true, force: true });
  cpSync(here('lib'), join(target, 'lib'), { recursive: true });
  cpSync(here(legacy ? 'extension-43.js' : 'extension.js'), join(target, 'extension.js'));
  writeFileSync(join(target, 'metadata.json'), JSON.stringify(metadata, null, 2));
  cpSync(here('../glasshand.desktop'), join(data, 'applications/glasshand.desktop'));

  // `gnome-extensions enable` refuses an extension that the running shell has not loaded.
  const entry = `'${metadata.uuid}'`;
  editList('enabled-extensions', (listed) => [...new Set([...listed, entry])]);
  editList('disabled-extensions', (listed) => listed.filter((other) => other !== entry));
  console.log(`Installed in ${target}. Log out and in again to load it.`);
  if (run('gsettings', 'get', 'org.gnome.shell', 'disable-user-extensions').trim() === 'true')
    console.log('All extensions are switched off. Run: gsettings set org.gnome.shell disable-user-extensions false');
} catch (error) {
  console.error(`The extension was not installed: ${error.message}`);
  process.exitCode = 1;
}
