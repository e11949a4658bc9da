// Whole jobs in LibreOffice, by names alone, and judged by the file that was saved.
import { existsSync, writeFileSync } from 'node:fs';
import { expect } from 'vitest';
import { job } from '../support/job.js';
import { cellsOf } from '../support/xlsx.js';

job('Calc: import a CSV in GB 18030, add a formula, sort, and save as .xlsx', async ({ call, display, home }) => {
  writeFileSync(home('utf8.csv'), '名称,数量,单价\n苹果,3,2.5\n荔枝,12,8\n梨,7,1.5\n');
  await display.run('iconv', '-f', 'UTF-8', '-t', 'GB18030', '-o', home('stock.csv'), home('utf8.csv'));
  await call('launch_app', { app: 'localc', args: ['--norestore', home('stock.csv')], timeoutMs: 50_000 });
  await call('type_into_element', {
    title: 'Text Import',
    name: 'Character set',
    text: 'Chinese simplified (GB-18030)',
  });
  await call('click_text', { text: 'OK' });
  await call('wait_for_text', { title: 'stock.csv - LibreOffice', text: '荔枝', timeoutMs: 50_000 });
  await call('wait_for_ui_idle', { quietMs: 1000, timeoutMs: 30_000 });

  await call('click_text', { text: 'D1' });
  await call('type_text', { text: '合计\n=B2*C2\n=B3*C3\n=B4*C4\n' });
  await call('click_text', { text: '数量' });
  await call('select_menu_item', { path: ['Data', 'Sort'] });
  await call('type_into_element', { title: 'Sort', role: 'combobox', index: 0, text: '合计' });
  await call('type_into_element', { name: 'Descending', index: 0, text: 'true' });
  await call('click_text', { text: 'OK' });

  await call('select_menu_item', { title: 'stock.csv', path: ['File', 'Save As'] });
  await call('handle_file_dialog', { path: home('stock.xlsx') });
  await call('wait_for_text', { title: 'Confirm File Format', text: 'Use ODF Format' });
  await call('click_text', { title: 'Confirm File Format', text: 'Use Excel 2007-365 Format' });
  await call('wait_for_element', { title: 'stock.xlsx' });

  expect(await cellsOf(display, home('stock.xlsx'))).toBe(
    '名称 数量 单价 合计 荔枝 12 8 B2*C2=96 梨 7 1.5 B3*C3=10.5 苹果 3 2.5 B4*C4=7.5',
  );
});

job('Writer: a heading, a table and a replacement, exported as a PDF', async ({ call, display, home }) => {
  await call('launch_app', { app: 'lowriter', args: ['--norestore'], timeoutMs: 50_000 });
  const title = 'LibreOffice Writer';
  await call('wait_for_element', { title, role: 'document', timeoutMs: 50_000 });
  await call('select_menu_item', { title, path: ['Styles', 'Heading 1'] });
  await call('type_text', { text: 'Plan for spring\nShip it by Friday.\n' });
  await call('select_menu_item', { path: ['Table', 'Insert Table'] });
  await call('type_into_element', { title: 'Insert Table', name: 'Columns', text: '3' });
  await call('type_into_element', { name: 'Rows', role: 'spinbutton', index: 0, text: '2' });
  await call('click_text', { text: 'Insert', role: 'button' });
  await call('type_text', { title, text: 'Item\tCrates\tDue\t荔枝\t12\tFriday' });

  await call('select_menu_item', { path: ['Edit', 'Find and Replace'] });
  await call('type_into_element', { title: 'Find and Replace', name: 'Find', text: 'Friday' });
  await call('type_into_element', { name: 'Replace', text: 'Monday' });
  await call('click_text', { text: 'Replace All' });
  await call('click_text', { title: 'Find and Replace', text: 'Close' });
  const { elements } = await call('list_ui_elements', { title, role: 'heading' });
  expect(elements).toMatchObject([{ name: 'Plan for spring' }]);

  // The replacement has left a selection, and the dialog offers to export that alone.
  const { changes } = await call('select_menu_item', { title, path: ['File', 'Export As', 'Export as PDF'] });
  expect(changes.added).toContainEqual(
    expect.objectContaining({ name: expect.stringMatching(/^Selection/), states: expect.arrayContaining(['checked']) }),
  );
  await call('type_into_element', { name: 'All', role: 'radio', text: 'true' });
  await call('click_text', { text: 'Export', role: 'button' });
  await call('handle_file_dialog', { title, path: home('plan.pdf') });

  await expect.poll(() => existsSync(home('plan.pdf'))).toBe(true);
  const text = () => display.run('pdftotext', '-layout', home('plan.pdf'), '-').catch(() => '');
  await expect
    .poll(text)
    .toMatch(/^\s*Plan for spring\s+Ship it by Monday\.\s+Item +Crates +Due\s+荔枝 +12 +Monday\s*$/);
  expect(await display.run('pdffonts', home('plan.pdf'))).toContain('Bold');
});
