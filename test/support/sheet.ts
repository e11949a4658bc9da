// A sheet of 10,000 rows in LibreOffice Calc.
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { CallTool } from './jobs.js';

export const sheetRows = Array.from({ length: 10_000 }, (_, row) => [`Item ${row}`, `${row * 7}`, `货物 ${row}`]);

/** A fresh profile would greet with a tip of the day. */
export const settings = `<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Misc"><prop oor:name="ShowTipOfTheDay"><value>false</value></prop></item>
</oor:items>`;

/** Gives the window, once its cells show. */
export async function openSheet(call: CallTool, parent: string): Promise<number> {
  const folder = mkdtempSync(join(parent, 'sheet-'));
  const file = join(folder, 'stock.csv');
  writeFileSync(file, sheetRows.join('\n'));
  mkdirSync(join(folder, 'user'));
  writeFileSync(join(folder, 'user/registrymodifications.xcu'), settings);
  const commasInUtf8 = '--infilter=CSV:44,34,76';
  const args = [`-env:UserInstallation=${pathToFileURL(folder)}`, '--nologo', '--norestore', commasInUtf8, file];
  await call('launch_app', { app: 'localc', args, timeoutMs: 45_000 });
  await call('wait_for_element', { title: 'stock.csv', role: 'cell', name: 'Item 3', timeoutMs: 45_000 });
  return (await call('wait_for_element', { title: 'stock.csv' })).window.hwnd;
}
