// Memory over 10,000 actions, each of which is remembered as a step.
import { join } from 'node:path';
import { automation, bin } from '../test/support/client.js';
import { startDisplay } from '../test/support/display.js';
import { openProbe } from '../test/support/probe.js';
import { median, memoryMb } from './support/measure.js';
import { startRaw } from './support/raw-client.js';

const calls = 10_000;

export default async function steps() {
  const display = await startDisplay();
  try {
    const probe = await openProbe(display);
    const env = { ...display.env, GLASSHAND_HOME: join(display.folder, 'home') };
    const server = await startRaw([process.execPath, bin, ...automation, '--json', '--no-index'], env);
    const call = async (tool: string, args = {}) => (await server.call(tool, args)).structuredContent;
    const { window, elements } = await call('list_ui_elements', { title: 'probe', role: 'textbox' });
    const spot = (number: number) => ({ x: window.rect.x + 50 + (number % 400), y: window.rect.y + 50 });
    const actions = [
      (number: number) => call('click', { ...spot(number), observe: 'none' }),
      () => call('scroll_element_into_view', { id: elements[0].id, observe: 'none' }),
      () => call('press_key', { key: 'Home', observe: 'none' }),
      (number: number) => call('mouse_move', { ...spot(number), observe: 'none' }),
    ];
    const samples: number[] = [];
    for (let number = 0; number < calls; number++) {
      await actions[number % actions.length](number);
      if (number % 100 !== 99) continue;
      samples.push(memoryMb(server.pid, 'Rss'));
      await probe.reset();
    }
    const { steps } = await call('list_steps', { count: 1 });
    await server.close();
    // The first quarter is warming up.
    const [early, late] = [median(samples.slice(25, 50)), median(samples.slice(75))];
    console.log(
      `resident memory over ${steps[0].step} steps: ${early.toFixed(0)} MB in the second quarter, ${late.toFixed(0)} MB in the last (${late <= early * 1.1 ? 'level' : 'GROWING'})`,
    );
  } finally {
    await display.stop();
  }
}
