// A flow's run, beside the same calls made directly. Those include the one listing that gives them their ids.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from '../test/support/client.js';
import { startDisplay } from '../test/support/display.js';
import { flowFixtures } from '../test/support/flows.js';
import { chromiumFlags, servePage } from '../test/support/forms.js';
import { compareRow, interleaved, timed } from './support/measure.js';

const timeoutMs = 45_000;

export default async function flows() {
  const display = await startDisplay();
  const { call, close } = await connect({ env: display.env });
  const page = await servePage(readFileSync(join(import.meta.dirname, '../test/fixtures/pages/order.html'), 'utf8'));

  async function measure(work: string, launch: object, ready: string, job: (elements) => Promise<void>) {
    const { hwnd } = (await call('launch_app', { ...launch, timeoutMs })).window;
    await call('wait_for_element', { hwnd, name: ready, timeoutMs });
    const directly = async () => job((await call('list_ui_elements', { hwnd, all: true, limit: 1000 })).elements);
    const [{ step }] = (await call('list_steps', { count: 1 })).steps;
    await directly();
    const { steps } = await call('save_flow', { name: 'job', from: step + 1, overwrite: true });
    const times = await interleaved(3, {
      ours: () => timed(() => call('run_flow', { name: 'job' })),
      directly: () => timed(directly),
    });
    compareRow(`${work}, ${steps} steps`, times, 'ms', 1.2);
    await call('window_control', { hwnd, action: 'close' });
  }

  try {
    await measure('galculator', { app: 'galculator' }, '=', async (elements) => {
      for (const key of '127*43=')
        await call('click_element_by_id', { id: elements.find(({ name }) => name === key).id });
    });

    const fields = {
      'Full name': 'Zoë 李',
      Email: 'zoe@example.org',
      Quantity: '12',
      Urgency: '7',
      Comments: 'Ring twice.',
    };
    const chromium = { app: 'chromium', args: [...chromiumFlags(display), page.url] };
    await measure('a form in Chromium', chromium, 'Place order', async (elements) => {
      for (const [label, text] of Object.entries(fields)) {
        const { id } = elements.find(({ name, role }) => name === label && /box|spinbutton|slider/.test(role));
        await call('type_into_element', { id, text });
      }
    });

    const names = Array.from({ length: 80 }, (_, row) => `Customer ${row}`);
    const orders = {
      app: '/usr/bin/python3',
      args: [join(flowFixtures, 'orders-gtk.py'), join(display.folder, 'log'), ...names],
    };
    await measure('80 rows whose buttons have one name', orders, 'Customer 0', async (elements) => {
      for (const { id } of elements.filter(({ name }) => name === 'Ship').slice(0, 10))
        await call('click_element_by_id', { id });
    });
  } finally {
    page.close();
    await close();
    await display.stop();
  }
}
