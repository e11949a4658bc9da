// What a call on one window costs when its program has 20 windows, and when it has 200.
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { connect } from '../test/support/client.js';
import { startDisplay } from '../test/support/display.js';
import { interleaved, timed } from './support/measure.js';

/** The button retitles its window, which outdates what is known of the windows. */
const program = `
import gi, sys
gi.require_version('Gtk', '3.0')
from gi.repository import GLib, Gtk
for number in range(int(sys.argv[1])):
    window = Gtk.Window(title=f'Note {number}')
    box = Gtk.Box()
    button = Gtk.Button(label='Keep')
    button.connect('clicked', lambda _, window=window: window.set_title(f'Note at {GLib.get_monotonic_time()}'))
    for widget in Gtk.Entry(), button: box.add(widget)
    window.add(box)
    window.show_all()
GLib.idle_add(lambda: print(flush=True))
Gtk.main()`;

const calls = {
  list_ui_elements: {},
  click_text: { text: 'Keep' },
  type_text: { text: 'x' },
  screenshot_window: {},
};

async function desktopWith(count: number) {
  const display = await startDisplay();
  const agent = await connect({ env: display.env });
  const child = display.start('/usr/bin/python3', ['-c', program, String(count)], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  await once(createInterface(child.stdout!), 'line');
  const last = { title: `Note ${count - 1}`, name: 'Keep', timeoutMs: 50_000 };
  await agent.call('wait_for_element', last);
  const { hwnd } = (await agent.call('activate_window', { title: last.title })).window;
  return {
    time: (tool: string, args: object) => () => timed(() => agent.call(tool, { hwnd, ...args })),
    stop: () => agent.close().then(display.stop),
  };
}

export default async function manyWindows() {
  const desktops = [await desktopWith(20), await desktopWith(200)];
  try {
    for (const [tool, args] of Object.entries(calls)) {
      const { few, many } = await interleaved(9, {
        few: desktops[0].time(tool, args),
        many: desktops[1].time(tool, args),
      });
      console.log(`${tool}: ${few.toFixed(0)} ms among 20 windows, ${many.toFixed(0)} ms among 200`);
    }
  } finally {
    for (const { stop } of desktops) await stop();
  }
}
