// How soon a key shows in the live view, and what an open view of a still desktop costs.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { automation, connect } from '../test/support/client.js';
import { launchChromium, startUi, visit } from '../test/support/control-page.js';
import { cpuMs, family, median } from './support/measure.js';

const keys = 21;
const stillMs = 10_000;

/** Its text is black after one key and white after the next. Nothing else in it moves. It notes when each key came. */
const program = `
import gi, sys, time
gi.require_version('Gtk', '3.0')
from gi.repository import Gtk
window, label, count = Gtk.Window(title='Keys'), Gtk.Label(), [0]
def draw(*_):
    count[0] += 1
    with open(sys.argv[1], 'w') as file: file.write(str(round(time.time() * 1000)))
    label.set_markup('<span size="40000" background="%s">        </span>' % ('black', 'white')[count[0] % 2])
draw()
window.add(label)
window.connect('key-press-event', draw)
window.show_all()
Gtk.main()`;

/** Gives the time of the first frame in which the middle of the desktop has another colour. */
const watchMiddle = `{
  const context = document.querySelector('#live .remote canvas').getContext('2d');
  const dark = () => context.getImageData(960, 545, 1, 1).data[0] < 128;
  const before = dark();
  window.shown = new Promise((resolve) => {
    const look = () => (dark() === before ? requestAnimationFrame(look) : resolve(Date.now()));
    look();
  });
  undefined;
}`;

const verdict = (value: number, limit: number) => `under ${limit}: ${value < limit ? 'met' : 'MISSED'}`;

export default async function liveView() {
  const agent = await connect({ flags: [...automation, '--desktop', 'virtual'] });
  const [ui, browser] = await Promise.all([startUi({ GLASSHAND_HOME: agent.home }), launchChromium()]);
  const keyTime = join(agent.home, 'key-time');
  await agent.call('background_start');
  await agent.call('background_launch', { app: '/usr/bin/python3', args: ['-c', program, keyTime] });
  const { page } = await visit(browser, ui.link, { viewport: { width: 1440, height: 900 } });

  async function latency(what: string, press: () => Promise<unknown>) {
    const samples: number[] = [];
    const afterArrival: number[] = [];
    for (let key = 0; key < keys; key++) {
      // A person's pauses, which also fall anywhere in the VNC server's own rhythm.
      await sleep(key === 0 ? 2000 : 150 + ((key * 37) % 200));
      await page.evaluate(watchMiddle);
      const start = Date.now();
      await press();
      const shown = await page.evaluate<number>('window.shown');
      samples.push(shown - start);
      afterArrival.push(shown - Number(readFileSync(keyTime, 'utf8')));
    }
    const ms = median(samples);
    console.log(`${what}, median of ${keys}: ${ms} ms (${verdict(ms, 100)}); the slowest: ${Math.max(...samples)} ms`);
    console.log(`  of that, after the program had the key: ${median(afterArrival)} ms`);
  }

  async function cost(what: string) {
    // The runtime collects its garbage for a while after the last key.
    await sleep(20_000);
    const ours = [...family(agent.pid), ui.server.pid!];
    const named = (pid: number) => readFileSync(`/proc/${pid}/comm`, 'utf8').trim();
    const groups = [
      ours,
      ours.filter((pid) => named(pid) === 'x11vnc'),
      family(process.pid).filter((pid) => named(pid).startsWith('chrom')),
    ];
    const used = () => groups.map((pids) => pids.reduce((sum, pid) => sum + cpuMs(pid), 0));
    const before = used();
    await sleep(stillMs);
    const [all, vnc, chromium] = used().map((ms, at) => ((ms - before[at]) / stillMs) * 100);
    const parts = `x11vnc's part ${vnc.toFixed(2)}%; the browser takes ${chromium.toFixed(2)}% more`;
    console.log(`${what}: ${all.toFixed(2)}% of a core (${verdict(all, 2)}); ${parts}`);
  }

  await page.locator('#desktops button').click();
  await page.locator('#live[data-state=live]').waitFor();
  await latency("an agent's key, from its call to the view", () =>
    agent.call('background_press_key', { key: 'a', observe: 'none' }),
  );
  await cost('watching a still 1080p desktop');
  await page.locator('#live-switch').click();
  await page.locator('#live[data-state=controlling]').waitFor();
  await latency("the owner's key, from the page and back", () => page.keyboard.press('a'));
  await cost('the same desktop, taken over');
  await page.goto('about:blank');
  await cost('nobody watching');

  await browser.close();
  await Promise.all([ui.stop(), agent.close()]);
}
