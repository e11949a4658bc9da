// Choosing a menu item in LibreOffice Calc, with a sheet of 10,000 rows open.
import { connect } from '../test/support/client.js';
import { startDisplay } from '../test/support/display.js';
import { openSheet } from '../test/support/sheet.js';
import { interleaved, timed } from './support/measure.js';

const paths = [
  ['View', 'Value Highlighting'],
  ['Format', 'Text', 'Bold'],
];

export default async function menus() {
  const display = await startDisplay();
  const agent = await connect({ env: display.env });
  try {
    const hwnd = await openSheet(agent.call, display.folder);
    for (const path of paths) {
      const { ms } = await interleaved(5, { ms: () => timed(() => agent.call('select_menu_item', { hwnd, path })) });
      console.log(`Calc, ${path.join(' > ')}: ${ms.toFixed(0)} ms (under 1,500: ${ms < 1500 ? 'met' : 'MISSED'})`);
    }
  } finally {
    await agent.close();
    await display.stop();
  }
}
