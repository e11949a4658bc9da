// Packages that Debian 12 has too old, taken from Debian 13 and unpacked into a folder. Nothing is installed.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from './cache.mjs';

export const keyring = '/usr/share/keyrings/debian-archive-keyring.gpg';

/** The mirror that this machine uses for its own release, if that is Debian 12. */
export function debianMirror() {
  const targets = ['indextargets', '--no-release-info', '--format', '$(RELEASE) $(REPO_URI)'];
  return /^(?:bookworm|oldstable) (\S+)/m.exec(execFileSync('apt-get', targets, { encoding: 'utf8' }))?.[1];
}

/** Unpacks the packages into `root`, with all that they depend on. */
export function unpack(root, packages) {
  const mirror = debianMirror();
  if (!mirror) throw new Error(`The tests need these, at least as new as Debian 13's: ${packages.join(' ')}`);
  process.stderr.write(`Unpacking from Debian 13, into .cache/: ${packages.join(' ')}\n`);

  // Lists and a status of its own, so that the system's idea of its packages stays as it is.
  const apt = join(root, 'apt');
  for (const folder of ['lists', 'archives']) mkdirSync(join(apt, folder, 'partial'), { recursive: true });
  writeFileSync(join(apt, 'sources.list'), `deb [signed-by=${keyring}] ${mirror} trixie main`);
  writeFileSync(join(apt, 'status'), '');
  const options = [
    `Dir::Etc::SourceList=${apt}/sources.list`,
    'Dir::Etc::SourceParts=-',
    `Dir::State=${apt}`,
    `Dir::State::status=${apt}/status`,
    `Dir::Cache=${apt}`,
    'Acquire::Languages=none',
    'Acquire::Retries=5',
    'APT::Sandbox::User=root',
  ].flatMap((option) => ['-o', option]);
  // Hooks of the machine's own would clean or index the system's cache.
  writeFileSync(join(apt, 'hooks.conf'), '#clear APT::Update;\n');
  const aptGet = (...args) => run('apt-get', ['-qq', '-c', join(apt, 'hooks.conf'), ...options, ...args]);
  aptGet('update');
  aptGet('install', '--download-only', '--yes', '--no-install-recommends', ...packages);
  for (const file of readdirSync(join(apt, 'archives')).filter((name) => name.endsWith('.deb')))
    run('dpkg-deb', ['--extract', join(apt, 'archives', file), root]);
  rmSync(apt, { recursive: true });
}
