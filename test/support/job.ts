import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { onTestFinished, test } from 'vitest';
import { connect } from './client.js';
import { startDisplay } from './display.js';

/** LibreOffice's tip of the day would come up at some moment of a job. */
const officeSettings = `<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Misc"><prop oor:name="ShowTipOfTheDay"><value>false</value></prop></item>
</oor:items>`;

export function calmOffice(home: string) {
  const settings = join(home, '.config/libreoffice/4/user/registrymodifications.xcu');
  mkdirSync(dirname(settings), { recursive: true });
  writeFileSync(settings, officeSettings);
}

/** A test with a desktop, a home folder and an agent of its own. `home` gives a path in that folder. */
export function job(name: string, body) {
  test(name, { timeout: 300_000 }, async () => {
    const display = await startDisplay();
    const agent = await connect({ env: display.env });
    onTestFinished(async () => {
      await agent.close();
      await display.stop();
    });
    const home = (path: string) => join(display.folder, path);
    calmOffice(display.folder);
    await body({ call: agent.call, display, home });
  });
}
