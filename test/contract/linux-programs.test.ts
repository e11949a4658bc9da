import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import type { Command } from '../../src/desktop/programs.js';
import { aliasesOf, executableName, parseVariables } from '../../src/platform/linux/proc.js';
import { LinuxPrograms } from '../../src/platform/linux/programs.js';
import { secondInstance } from '../../src/platform/x11/private/environment.js';

const home = mkdtempSync(join(tmpdir(), 'glasshand-programs-'));
afterAll(() => rmSync(home, { recursive: true }));

function write(path: string, text: string) {
  mkdirSync(join(home, path, '..'), { recursive: true });
  writeFileSync(join(home, path), text, { mode: 0o755 });
}

write('bin/notes-2', '#!/bin/sh\n');
symlinkSync('notes-2', join(home, 'bin/notes'));
write(
  '.local/share/applications/org.example.Jotter.desktop',
  `[Desktop Entry]
Type=Application
Name=Quick Notes
Name[zh_CN]=便笺
Exec=notes --title "two \\\\"words\\\\"" %i %F --zoom=100%%

[Desktop Action new]
Name=New Note
Exec=notes --new`,
);

const env = { HOME: home, PATH: `${home}/bin:/usr/bin:/bin`, XDG_DATA_DIRS: `${home}/none` };
const programs = new LinuxPrograms({ ...env, GLASSHAND_TOKEN: 'secret', NO_AT_BRIDGE: '1' });
const launch = async (app: string, ...args: string[]) => programs.launch(await programs.resolve(app, args, home), home);

test.each(['notes', './bin/notes', '~/bin/notes', 'NOTES'])(
  '%s is found, with the name that it links to',
  async (app) => {
    expect(await programs.resolve(app, ['a b'], home)).toEqual({
      file: `${home}/bin/notes`,
      args: ['a b'],
      names: ['notes', 'notes-2'],
    });
  },
);

test.each(['quick notes', '便笺', 'jotter', 'org.example.Jotter.desktop'])(
  '%s is an installed program',
  async (app) => {
    const { args, names } = await programs.resolve(app, ['a b'], home);
    expect(args).toEqual(['--title', 'two "words"', 'a b', '--zoom=100%']);
    expect(names).toContain('notes-2');
  },
);

test('what cannot be run says why', async () => {
  await expect(launch('Quik Notes')).rejects.toMatchObject({
    code: 'not_found',
    details: { candidates: ['Quick Notes'] },
  });
  await expect(launch('./bin')).rejects.toMatchObject({ code: 'invalid_argument' });
  await expect(launch('notes', 'a\0')).rejects.toMatchObject({ code: 'invalid_argument' });
  write('bin/broken', '#!/no/such/interpreter\n');
  await expect(launch('broken')).rejects.toMatchObject({ code: 'invalid_argument' });
  await expect(programs.launch(await programs.resolve('notes', [], home), `${home}/none`)).rejects.toThrow('no folder');
});

test('a program has its accessibility on, and none of our settings', async () => {
  expect(await (await launch('sh', '-c', 'env > env.txt; exit 3')).exited).toMatchObject({ code: 3 });
  const seen = parseVariables(readFileSync(join(home, 'env.txt'), 'utf8').split('\n'));
  expect(seen).toMatchObject({ ACCESSIBILITY_ENABLED: '1', QT_LINUX_ACCESSIBILITY_ALWAYS_ON: '1' });
  expect(Object.keys(seen).filter((name) => /^GLASSHAND|NO_AT_BRIDGE/.test(name))).toEqual([]);
});

test('a launch owns what daemonised, which goes by the name of its script', async () => {
  write(
    'bin/daemon.py',
    "import os, time\nopen('new', 'w').write(str(os.getpid()))\nos.rename('new', 'pid')\ntime.sleep(60)",
  );
  const launched = await launch('setsid', '--fork', 'python3', '-W', 'ignore', 'bin/daemon.py');
  await expect.poll(() => existsSync(join(home, 'pid'))).toBe(true);
  const pid = Number(readFileSync(join(home, 'pid'), 'utf8'));
  onTestFinished(() => void process.kill(pid));
  expect([await launched.owns(pid), await launched.owns(process.pid)]).toEqual([true, false]);
  expect(executableName(pid)).toMatch(/^python3/);
  expect(aliasesOf(pid)).toEqual(expect.arrayContaining(['daemon.py', 'daemon']));
  expect((await programs.ancestors(process.pid))[0]).toBe(process.ppid);
});

test.each([
  ['google-chrome-stable', ['--', 'page'], /^--user-data-dir=\S+ .* -- page$/],
  ['chromium', ['--user-data-dir=/mine'], /^--user-data-dir=\/mine(?!.*user-data-dir)/],
  ['code', ['.'], /^\. --user-data-dir=/],
  ['firefox-esr', ['page'], /^page --profile \S+$/],
  ['firefox', ['-P', 'work'], /^-P work$/],
  ['mousepad', ['file'], /^file$/],
])('%s %j gets a profile on a private desktop, unless it needs none or has one', (name, args, expected) => {
  const command: Command = { file: `/opt/${name}`, args, names: [name] };
  expect(secondInstance(command, { XDG_STATE_HOME: home }).args.join(' ')).toMatch(expected);
});
