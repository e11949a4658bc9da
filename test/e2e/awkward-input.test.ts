// Files with odd names or colours, and a system that is out of order: each gets the right result, or the true reason.
import fs from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { bin, connect, runCli } from '../support/client.js';
import { startDisplay, type Display } from '../support/display.js';
import { colourAt, read, solid, write } from '../support/pictures.js';
import { openSubject } from '../support/subject.js';

let display: Display;
beforeAll(async () => void (display = await startDisplay({ size: '800x600' })));
afterAll(() => display?.stop());

async function roundTrip(fill: (folder: string) => Promise<unknown>) {
  const [folder, out, home] = ['in-', 'out-', 'home-'].map((name) => fs.mkdtempSync(join(display.folder, name)));
  await fill(folder);
  expect((await runCli(['history', 'import', folder], { GLASSHAND_HOME: home })).stdout).toContain(' 0 skipped');
  await runCli(['history', 'export', out], { GLASSHAND_HOME: home });
  return { out, names: fs.readdirSync(out).filter((name) => name.endsWith('.png')) };
}

test('any file name is imported, and exported as a harmless one', async () => {
  const { names } = await roundTrip(async (folder) => {
    const latin1 = (name: string) => Buffer.from(join(folder, name), 'latin1');
    fs.mkdirSync(latin1('été'));
    fs.writeFileSync(latin1('été/café.png'), await write(solid(9, 9)));
    fs.writeFileSync(join(folder, 'new\nline\x1b[31m\u202e:截.png'), await write(solid(8, 8)));
  });
  expect(names.map((name) => name.slice(2)).sort()).toEqual(['café.png', 'new_line_[31m__截.png']);
});

test('CMYK without a profile keeps its colours', async () => {
  const { out, names } = await roundTrip((folder) =>
    display.run('convert', '-size', '20x20', 'xc:rgb(200,30,90)', '-colorspace', 'CMYK', join(folder, 'print.jpg')),
  );
  const colour = colourAt(await read(join(out, names[0])), 10, 10);
  expect(Math.max(...[200, 30, 90].map((wanted, channel) => Math.abs(wanted - colour[channel])))).toBeLessThan(4);
});

test('arming on a full disk says so, and disarming still works', async () => {
  const home = fs.mkdtempSync(join(display.folder, 'home-'));
  const asRoot = process.getuid!() === 0 ? [] : ['--map-current-user', '--keep-caps'];
  const script = `mount -t tmpfs -o size=16k disk "$0"; cat /dev/zero > "$0/filler" 2> /dev/null
    export GLASSHAND_HOME="$0"; "$@" arm 2>&1; "$@" disarm`;
  const said = await display.run('unshare', ...asRoot, '--mount', 'sh', '-c', script, home, process.execPath, bin);
  expect(said).toMatch(/the disk is full[^]*Free some space[^]*Disarmed by an unreadable switch file/);
});

test('a suspended accessibility bus is not reported as missing', async () => {
  const { hwnd } = await openSubject(display, 'Form', 20, 20);
  const agent = await connect({ env: display.env });
  onTestFinished(agent.close);
  await agent.call('list_ui_elements', { hwnd });
  const address = /"(.*)"/.exec(await display.run('xprop', '-root', 'AT_SPI_BUS'))![1];
  const ask = ['--print-reply', '--dest=org.freedesktop.DBus', '/', 'org.freedesktop.DBus.GetConnectionUnixProcessID'];
  const bus = Number(
    /uint32 (\d+)/.exec(await display.run('dbus-send', `--bus=${address}`, ...ask, 'string:org.freedesktop.DBus'))![1],
  );
  process.kill(bus, 'SIGSTOP');
  try {
    const error = await agent.refusal('list_ui_elements', { hwnd });
    expect(error).toMatchObject({ code: 'unavailable', hint: expect.stringContaining('suspended') });
  } finally {
    process.kill(bus, 'SIGCONT');
  }
  expect((await agent.call('list_ui_elements', { hwnd, name: 'Notes' })).elements).toHaveLength(1);
});
