import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';

const root = join(import.meta.dirname, '../..');

test.for([
  ['43.9', '43', /^function init/m],
  ['46.0', '46', /^export default class/m],
  ['51.0', '51', /^export default class/m],
  ['60.beta', '60', /^export default class/m],
] as const)(
  'for GNOME %s the installer picks the right entry point, and keeps other extensions',
  ([version, major, entry]) => {
    const home = mkdtempSync(join(tmpdir(), 'glasshand-home-'));
    onTestFinished(() => rmSync(home, { recursive: true }));
    const script = (name: string, body: string) =>
      writeFileSync(join(home, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
    script('gnome-shell', `echo GNOME Shell ${version}`);
    script('gsettings', `if [ $1 = get ]; then echo "['other@x']"; else echo "$3 $4" >> ${home}/set; fi`);
    execFileSync(process.execPath, [join(root, 'gnome-extension/install.mjs')], { env: { HOME: home, PATH: home } });

    const installed = join(home, '.local/share/gnome-shell/extensions/glasshand@glasshand');
    expect(readFileSync(join(installed, 'extension.js'), 'utf8')).toMatch(entry);
    expect(JSON.parse(readFileSync(join(installed, 'metadata.json'), 'utf8'))['shell-version']).toContain(major);
    expect(readdirSync(join(installed, 'lib'))).toEqual(readdirSync(join(root, 'gnome-extension/lib')));
    expect(readFileSync(join(home, 'set'), 'utf8')).toContain("enabled-extensions ['other@x', 'glasshand@glasshand']");
  },
);

test('the extension ships in the package', () => {
  expect(JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')).files).toContain('gnome-extension');
});
