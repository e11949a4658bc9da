// How a Windows user comes to glasshand: the demo, the self-test, a bundle, and the folders of an older version.
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { windowsPath } from '../../scripts/wine/rig.mjs';
import { automation, bin, connect } from '../support/client.js';
import { startWindows, type WindowsDesktop } from '../support/windows.js';

const releasedHistory = join(import.meta.dirname, '../fixtures/history-format-1');

let desktop: WindowsDesktop;

beforeAll(async () => void (desktop = await startWindows()), 300_000);
afterAll(() => desktop?.stop());

test('the demo asks, and then drives Notepad', { timeout: 400_000 }, async () => {
  const demo = join(import.meta.dirname, '../../examples/demo.mjs');
  expect(await desktop.runNode(demo, [], { input: '\n' })).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/\[y\/N] $/),
  });
  expect(await desktop.runNode(demo, [], { input: 'y\n' })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('holds exactly what was typed'),
  });
});

test("selftest passes on Wine's Notepad and Explorer, and records their styles", { timeout: 400_000 }, async () => {
  const [report, env] = [desktop.file('report.json'), { GLASSHAND_HOME: desktop.file('home').there }];
  const { code, stdout } = await desktop.runNode(bin, ['selftest', '--out', report.there], { env, input: 'y\n' });
  expect(code, stdout).toBe(0);
  const { records } = JSON.parse(readFileSync(report.here, 'utf8'));
  expect(records.map(({ native }) => native.at(-1).className)).toEqual(['Notepad', '#32770', 'ExplorerWClass']);
});

test('started inside Electron, the server works through the Node on PATH', async () => {
  const command = desktop.node(join(import.meta.dirname, '../fixtures/windows/electron.mjs'));
  const env = {
    ...desktop.env,
    WINEPATH: windowsPath(dirname(command.at(-2)!)),
    GLASSHAND_HOME: desktop.file('mcpb').there,
  };
  const bundled = await connect({ env, command });
  onTestFinished(bundled.close);
  const plain = await desktop.open('quirks', 'Plain');
  onTestFinished(plain.close);
  await bundled.call('type_text', { title: 'Plain', text: 'relayed' });
  expect(plain.text()).toBe('relayed');
  expect(await bundled.call('screenshot_region', { x: 0, y: 0, w: 8, h: 8 })).toHaveProperty('id');
});

test('without the Visual C++ runtime, the history names it, and captures go on', async () => {
  const WINEDLLOVERRIDES = `vcruntime140,msvcp140=;${desktop.env.WINEDLLOVERRIDES}`;
  const agent = await desktop.connect(automation, { WINEDLLOVERRIDES });
  onTestFinished(agent.close);
  expect((await agent.refusal('count_shots')).hint).toContain('Visual C++ runtime');
  expect(await agent.call('screenshot_region', { x: 0, y: 0, w: 8, h: 8 })).toHaveProperty('warnings');
});

describe("the user's folders", () => {
  /** Wine sets the profile's variables itself, so the script sets them before it starts glasshand. */
  async function cli(profile: string, appData: string, args: string[], before = '') {
    const [home, local] = [desktop.file(profile).there, desktop.file(`${profile}/${appData}`).there];
    const env = { USERPROFILE: home, LOCALAPPDATA: `${local}\\Local`, APPDATA: `${local}\\Roaming` };
    const script = desktop.file('with-profile.mjs').here;
    const start = `await import(${JSON.stringify(`file:///${windowsPath(bin)}`)})`;
    writeFileSync(script, `Object.assign(process.env, ${JSON.stringify(env)}); ${before}; ${start}`);
    return desktop.runNode(script, [...args, '--desktop', 'virtual']);
  }

  test("a server with a package's own AppData sees the switch, also one that was set while it was being read", async () => {
    const file = desktop.file('new/.glasshand/state/switch.json');
    mkdirSync(dirname(file.here), { recursive: true });
    writeFileSync(file.here, '{}');
    // The file is open for reading until the first attempt to replace it has failed.
    const reader = `const fs = await import('node:fs'), { syncBuiltinESMExports } = await import('node:module');
      let held = fs.openSync(${JSON.stringify(file.there)});
      const rename = fs.renameSync;
      fs.default.renameSync = (...args) => { try { rename(...args) } finally { if (held) held = fs.closeSync(held) } };
      syncBuiltinESMExports()`;
    expect(await cli('new', 'AppData', ['arm'], reader)).toMatchObject({ code: 0 });
    expect((await cli('new', 'Private', ['status'])).stdout).toMatch(/^Armed/);
  });

  test.for(['', 'Local/Packages/Claude_pzs8sxrjxfjjc/LocalCache'])(
    'those of version 0.1 in AppData/%s still open',
    async (place) => {
      const profile = `old${place.length}`;
      const [local, roaming] = ['Local', 'Roaming'].map(
        (kind) => desktop.file(`${profile}/AppData/${place}/${kind}/glasshand`).here,
      );
      cpSync(releasedHistory, join(local, 'history'), { recursive: true });
      writeFileSync(join(local, 'http-token'), 'kept');
      mkdirSync(roaming, { recursive: true });
      writeFileSync(join(roaming, 'config.json'), '{"json": true}');
      const { stdout } = await cli(profile, 'AppData', ['history', 'list']);
      expect(JSON.parse(stdout).shots).toHaveLength(2);
      expect(readFileSync(desktop.file(`${profile}/.glasshand/state/http-token`).here, 'utf8')).toBe('kept');
    },
  );

  test('doctor tells of a second history, and its advice brings the shots in', { timeout: 240_000 }, async () => {
    const histories = ['', 'Packages/Claude_pzs8sxrjxfjjc/LocalCache/Local'].map((place) =>
      desktop.file(`split/AppData/Local/${place}/glasshand/history`),
    );
    for (const { here } of histories) cpSync(releasedHistory, here, { recursive: true });
    const { stdout } = await cli('split', 'AppData', ['doctor']);
    expect(stdout).toContain(`move "${histories[0].there}" into "${desktop.file('split/.glasshand').there}"`);
    const [, shots] = /glasshand history import "(.+?)"/.exec(stdout)!;
    expect(shots).toBe(`${histories[1].there}\\shots`);
    // Its two shots have the same picture.
    const imported = await cli('split', 'AppData', ['history', 'import', shots]);
    expect(imported.stdout).toMatch(/^Imported 1; 1 imported before, 0 skipped/);
  });
});
