import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { automation, connect, type Agent } from '../support/client.js';
import { startDisplay, type Display } from '../support/display.js';

let display: Display;
let agent: Agent;

beforeAll(async () => {
  display = await startDisplay({ size: '1024x768' });
  agent = await connect({ env: display.env });
});
afterAll(async () => {
  await agent.close();
  await display.stop();
});

/** Shows the window that `first` sets up, and its real one a moment later. */
const slowStarter = (first: string) => `
import gi
gi.require_versions({'Gdk': '3.0', 'Gtk': '3.0'})
from gi.repository import Gdk, GLib, Gtk
first = Gtk.Window(title='First')
${first}
first.show_all()
main = Gtk.Window(title='Main', child=Gtk.Button(label='Start'))
GLib.timeout_add(1000, main.show_all)
Gtk.main()`;

async function launch(app: string, ...args: string[]) {
  const launched = await agent.call('launch_app', { app, args, timeoutMs: 45_000 });
  onTestFinished(async () => {
    process.kill(launched.pid, 'SIGKILL');
    await expect.poll(titles).toEqual([]);
  });
  return launched;
}

const titles = async () => (await agent.call('list_visible_windows')).windows.map(({ title }) => title);

test.for([
  ['a helper of one pixel', 'first.set_decorated(False); first.resize(1, 1)', ['Main']],
  ['a splash screen', 'first.set_type_hint(Gdk.WindowTypeHint.SPLASHSCREEN)', ['Main']],
  [
    'a splash screen that does not say so',
    "first.set_decorated(False); first.add(Gtk.Label(label='Loading'))",
    ['Main', 'First'],
  ],
] as const)('%s is not taken for the program', async ([, first, listed]) => {
  expect((await launch('/usr/bin/python3', '-c', slowStarter(first))).window).toMatchObject({ title: 'Main' });
  expect(await titles()).toEqual(listed);
});

test('a window that draws its own title bar is the program’s', async () => {
  const first = 'first.set_titlebar(Gtk.HeaderBar(title="First", show_close_button=True))';
  const launched = await launch('/usr/bin/python3', '-c', slowStarter(first).replace('1000', '100000'));
  expect(launched).toEqual({ pid: expect.any(Number), window: expect.objectContaining({ title: 'First' }) });
});

describe.for(['launch_app', 'background_launch'])('%s', (tool) => {
  beforeAll(
    async () => void (tool === 'background_launch' && (await agent.call('background_start', { w: 800, h: 600 }))),
  );

  test('gives the end of a failed program’s stderr', async () => {
    const args = ['-c', 'seq 100000 >&2; echo "no such profile: 工作" >/dev/stderr; exit 4'];
    const { code, message, stderr } = await agent.refusal(tool, { app: 'sh', args });
    expect([code, message]).toEqual(['not_delivered', expect.stringContaining('exit code 4')]);
    expect(stderr).toMatch(/\n100000\nno such profile: 工作$/);
    expect(stderr.length).toBeLessThanOrEqual(2000);
  });

  async function controlsOf(app: string, args: string[] = []) {
    const { pid, window } = await agent.call(tool, { app, args, timeoutMs: 45_000 });
    onTestFinished(() => void process.kill(pid, 'SIGKILL'));
    const lister = tool === 'launch_app' ? 'list_ui_elements' : 'background_elements';
    return async () => (await agent.call(lister, { hwnd: window.hwnd })).elements.map(({ name }) => name);
  }

  test('switches on the bridge of GTK 2', async () => {
    await expect.poll(await controlsOf('lxappearance')).toContain('Apply');
  });
});

test('the Java bridge is asked of a JVM that has its library, and of nothing else', async () => {
  const write = (path: string, text = '') => {
    mkdirSync(dirname(join(display.folder, path)), { recursive: true });
    writeFileSync(join(display.folder, path), `#!/bin/sh\n${text}\n`, { mode: 0o755 });
    return join(display.folder, path);
  };
  const report = 'echo "options: $JAVA_TOOL_OPTIONS" >&2; exit 1';
  const [system, bundled] = [write('system/bin/java', report), write('editor/jre/bin/java', report)];
  write('system/lib/libatk-wrapper.so');
  const withJava = await connect({ env: { ...display.env, JAVA_HOME: join(display.folder, 'system') } });
  onTestFinished(withJava.close);
  const optionsOf = async (app: string) => (await withJava.refusal('launch_app', { app })).stderr;

  for (const app of [system, write('start', 'exec "$JAVA_HOME/bin/java" -jar editor.jar')])
    expect(await optionsOf(app)).toMatch(/java-atk-wrapper\.jar .*AtkWrapper$/);
  for (const app of [
    bundled,
    write('editor/start', `exec ${bundled}`),
    write('terminal', 'env | grep AtkWrapper >&2; echo options: >&2; exit 1'),
  ])
    expect(await optionsOf(app)).toBe('options:');
});

test('a program can still write to stderr after the server has ended', async () => {
  const shortLived = await connect({ env: display.env, flags: automation });
  const [go, done] = [join(display.folder, 'go'), join(display.folder, 'done')];
  const script = `until [ -e ${go} ]; do sleep 0.05; done; seq 100000 >&2 && touch ${done}`;
  await shortLived.call('launch_app', { app: 'sh', args: ['-c', script], timeoutMs: 100 });
  await shortLived.close();
  writeFileSync(go, '');
  await expect.poll(() => existsSync(done)).toBe(true);
});
