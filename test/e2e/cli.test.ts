import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { automation, runCli } from '../support/client.js';
import { startDisplay, type Display } from '../support/display.js';
import { pixelsOf } from '../support/pictures.js';
import { openProbe, type Probe } from '../support/probe.js';

const textbox = '{"title": "probe", "role": "textbox"}';
let display: Display;
let probe: Probe;
let env: Record<string, string>;

beforeAll(async () => {
  display = await startDisplay();
  probe = await openProbe(display);
  env = {
    ...display.env,
    GLASSHAND_HOME: join(display.folder, 'home'),
    GLASSHAND_NO_INDEX: '1',
  };
});
afterAll(async () => {
  await endShellServers();
  await display.stop();
});

async function call(...args: string[]) {
  const { code, stdout } = await runCli(['call', ...args], env);
  return { code, ...JSON.parse(stdout) };
}

/** The servers behind `call` that have this test's home. */
function shellServers() {
  return readdirSync('/proc').filter((pid) => {
    try {
      return (
        readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes('dist/cli-daemon.js') &&
        readFileSync(`/proc/${pid}/environ`, 'utf8').includes(env.GLASSHAND_HOME)
      );
    } catch {
      return false;
    }
  });
}

async function endShellServers() {
  for (const pid of shellServers()) process.kill(Number(pid));
  await vi.waitUntil(() => shellServers().length === 0, 60_000);
}

test('calls share one server, each is gated by its own flags, and no id outlives the server', async () => {
  const out = join(display.folder, 'out.png');
  const [shot, { elements }] = await Promise.all([
    call('screenshot_fullscreen', '--out', out),
    call('list_ui_elements', textbox),
  ]);
  expect(shot).toMatchObject({ code: 0, image: { width: 1920, height: 1080 } });
  expect(await pixelsOf(out)).toMatchObject({ width: 1920, height: 1080 });
  expect(shellServers()).toHaveLength(1);

  const typing = ['type_into_element', JSON.stringify({ id: elements[0].id, text: '你好' })];
  expect(await call(...typing, ...automation)).toMatchObject({ code: 0, effect: 'confirmed' });
  expect(await call(...typing)).toMatchObject({ code: 1, error: { code: 'mode_forbids' } });
  expect(await call(...typing, '--mode', 'automation')).toMatchObject({ code: 1, error: { code: 'not_armed' } });
  expect(await call('click', '{x: 1}')).toMatchObject({ code: 1, error: { code: 'invalid_argument' } });
  await expect.poll(probe.text).toBe('你好');

  await endShellServers();
  expect(await call(...typing, ...automation)).toMatchObject({ code: 1, error: { code: 'stale_element' } });
  expect((await call('list_ui_elements', textbox)).elements[0].id).not.toBe(elements[0].id);
});

test('the server behind the calls leaves when idle', async () => {
  await endShellServers();
  const { code } = await runCli(['call', 'list_ui_elements', textbox], { ...env, GLASSHAND_SHELL_IDLE_MS: '1000' });
  expect(code).toBe(0);
  await expect.poll(shellServers, { timeout: 60_000 }).toEqual([]);
});

test.each([
  [['--mod', 'automation'], /no flag --mod\nDid you mean --mode\?/],
  [['--mode'], /--mode needs a value/],
  [['--presence-idle', '2s'], /--presence-idle cannot be "2s"/],
  [['statsu'], /Did you mean status\?/],
  [['arm', '--for', '30'], /30m/],
  [['call'], /Usage: glasshand call TOOL/],
])('a mistake is named at start, with exit 2: %j', async (args, message) => {
  expect(await runCli(args, env)).toMatchObject({ code: 2, stdout: '', stderr: expect.stringMatching(message) });
});

test('doctor finds a working desktop sound, and stores nothing', async () => {
  const home = join(display.folder, 'doctor');
  const { code, stdout } = await runCli(['doctor', '--json'], { ...env, GLASSHAND_HOME: home });
  const { checks } = JSON.parse(stdout);
  expect(checks.filter(({ status }) => status !== 'ok')).toEqual([]);
  const wanted = ['display', 'capture', 'input', 'accessibility', 'ocr', 'fonts', 'storage', 'background'];
  expect(checks.map(({ check }) => check)).toEqual(expect.arrayContaining(wanted));
  expect([code, readdirSync(join(home, 'pictures'))]).toEqual([0, []]);
});

test('doctor gives the fix for each thing that is broken', async () => {
  const [fonts, blocker] = ['fonts.conf', 'a-file'].map((name) => join(display.folder, name));
  writeFileSync(
    fonts,
    `<fontconfig><dir>/usr/share/fonts/truetype/dejavu</dir><cachedir>${display.folder}</cachedir></fontconfig>`,
  );
  writeFileSync(blocker, '');
  const broken = { ...env, DISPLAY: 'nonsense', PATH: display.folder, FONTCONFIG_FILE: fonts };
  const { code, stdout } = await runCli(['doctor', '--save-dir', join(blocker, 'shots')], broken);
  expect(code).toBe(1);
  expect(stdout).toMatch(/FAILED +display .*\n +Fix: /);
  expect(stdout).toMatch(/limited +fonts .*Chinese.*\n +Fix: sudo apt-get install .*fonts-noto-cjk/);
  expect(stdout).toMatch(/FAILED +storage .*\n +Fix: .*mkdir/);
  expect(stdout).toMatch(/FAILED +background .*\n +Fix: .*sudo apt-get install xvfb openbox/);
  expect(existsSync(join(blocker, 'shots'))).toBe(false);
});
