// glasshand beside two peers, over stdio, taking turns on one 1080p desktop that shows gtk3-widget-factory.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { automation, bin } from '../test/support/client.js';
import { startDisplay } from '../test/support/display.js';
import { openProbe, type Probe } from '../test/support/probe.js';
import { compareRow, cpuMs, family, interleaved, memoryMb, timed } from './support/measure.js';
import { noTelemetry, peerCommands } from './support/peers.js';
import { startRaw } from './support/raw-client.js';

const text = 'the quick brown fox jumps over lazy dogs'.repeat(5);

/** From the call until the program has reported the input. */
async function untilReceived(probe: Probe, act: () => Promise<unknown>, last: () => { time: number } | undefined) {
  await probe.reset();
  // Lets the previous round's painting and double-click time pass.
  await sleep(300);
  const start = performance.timeOrigin + performance.now();
  await act();
  while (!last()) await sleep(2);
  return last()!.time - start;
}

export default async function peers() {
  const display = await startDisplay();
  const env = { ...display.env, ...noTelemetry, GLASSHAND_HOME: join(display.folder, 'home') };
  const commands = { ours: [process.execPath, bin, ...automation, '--no-index'], ...peerCommands() };
  try {
    const starting = (command: string[]) => async () => {
      let server;
      const ms = await timed(async () => (server = await startRaw(command, env)));
      await server.close();
      return ms;
    };
    const starts = await interleaved(9, { ours: starting(commands.ours), cua: starting(commands.cua) });
    const [ours, xa11y, cua] = await Promise.all(Object.values(commands).map((command) => startRaw(command, env)));

    const launched = await ours.call('launch_app', { app: 'gtk3-widget-factory', timeoutMs: 30_000 });
    const [pid, hwnd] = [/pid: (\d+)/, /hwnd (\d+)/].map((field) => Number(field.exec(launched.content[0].text)![1]));
    await sleep(2000);
    // The `screenshots` benchmark times these. Here they count towards the memory.
    for (let shot = 0; shot < 30; shot++) {
      await display.run('xsetroot', '-solid', `gray${20 + (shot % 7)}`);
      await ours.call('screenshot_fullscreen');
      await cua.call('get_desktop_state');
    }

    const lists = {
      ours: () => ours.call('list_ui_elements', { hwnd }),
      xa11y: () => xa11y.call('tree', { pid }),
      cua: () => cua.call('get_window_state', { pid, window_id: hwnd, include_screenshot: false }),
    };
    const each = (measure) =>
      Object.fromEntries(Object.entries(lists).map(([name, list]) => [name, () => measure(list)]));
    compareRow('element list of gtk3-widget-factory', await interleaved(15, each(timed)), 'ms', 0.25);
    const kilobytes = async (list) =>
      Buffer.byteLength((await list()).content.find(({ type }) => type === 'text').text) / 1000;
    compareRow("that list's text", await interleaved(1, each(kilobytes)), 'KB', 0.5);
    process.kill(pid);

    const probe = await openProbe(display);
    const typing = (act) => () =>
      untilReceived(probe, act, () => probe.received('key').filter(({ down }) => !down)[text.length - 1]);
    const typed = await interleaved(9, {
      ours: typing(() => ours.call('type_text', { text, title: 'probe', observe: 'none' })),
      xa11y: typing(() => xa11y.call('type', { text })),
    });
    compareRow('type 200 characters into GTK, key by key', typed, 'ms', 1.1);

    const spot = { x: 900, y: 420 };
    const clicking = (act) => () => untilReceived(probe, act, () => probe.received('button')[1]);
    const clicks = await interleaved(30, {
      ours: clicking(() => ours.call('click', { ...spot, observe: 'none' })),
      xa11y: clicking(() => xa11y.call('click', spot)),
    });
    compareRow('click', clicks, 'ms', 3);
    compareRow('start to tools/list', starts, 'ms', 0.5);
    compareRow(
      "the server's resident memory",
      { ours: memoryMb(ours.pid, 'Rss'), cua: memoryMb(cua.pid, 'Rss') },
      'MB',
      1.5,
    );
    console.log(
      `with its side processes, summed PSS: ${family(ours.pid)
        .reduce((sum, each) => sum + memoryMb(each, 'Pss'), 0)
        .toFixed(0)} MB`,
    );

    await ours.call('type_text', { text: `${text}\n`.repeat(4), observe: 'none' });
    let round = 0;
    const observed = await interleaved(10, {
      'moves the caret': () =>
        sleep(500).then(() => timed(() => ours.call('click', { x: 700 + 60 * (round++ % 5), y: 530 }))),
      'changes nothing': () => sleep(500).then(() => timed(() => ours.call('click', spot))),
    });
    for (const [kind, ms] of Object.entries(observed))
      console.log(`click with the default observe that ${kind}: ${ms.toFixed(0)} ms`);

    // The runtime collects its garbage for a while after the last call.
    await sleep(30_000);
    const used = () => family(ours.pid).reduce((sum, each) => sum + cpuMs(each), 0);
    const before = used();
    await sleep(10_000);
    console.log(
      `CPU time in 10 idle seconds: ${(used() - before).toFixed(1)} ms; resident memory then: ${memoryMb(ours.pid, 'Rss').toFixed(0)} MB`,
    );
    await Promise.all([ours, xa11y, cua].map((server) => server.close()));
  } finally {
    await display.stop();
  }
}
