// What OCR cannot read, and what it has to tell apart by a pixel.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { connect, type Agent } from '../support/client.js';
import { startDisplay, type Display } from '../support/display.js';
import { startLedger } from '../support/ledger.js';

let display: Display;
let agent: Agent;

beforeAll(async () => {
  display = await startDisplay({ size: '900x400' });
  agent = await connect({ env: display.env });
});
afterAll(async () => {
  await agent?.close();
  await display?.stop();
});

test('a script that cannot be read is not said to be absent, and its button has a mark', async () => {
  const ledger = await startLedger(display, 'Ledger', 10, 30);
  const { title } = ledger;
  expect((await agent.call('read_window_text', { title })).note).toBeUndefined();
  await ledger.change('Publish', '저장하기', 10, 200);

  const text = '저장하기';
  expect((await agent.refusal('click_text', { title, text })).message).toContain('cannot read "저장하기"');
  expect(await agent.call('find_ocr_text', { title, text })).toEqual({
    matches: [],
    note: expect.stringContaining('cannot read'),
  });
  const waiting = await agent.refusal('wait_for_text', { title, text, state: 'gone', timeoutMs: 1000 });
  expect(waiting.code).toBe('timeout');
  expect((await agent.call('read_window_text', { title })).note).toContain('OCR is unsure of one place');

  const { marks } = await agent.call('screenshot_with_marks', { title });
  await agent.call('click_mark', { mark: marks.at(-1).mark, observe: 'none' });
  await expect.poll(() => ledger.pressed).toHaveLength(1);
  expect(['Publish', text]).toContain(ledger.pressed[0]);
  ledger.stop();
});

test("l and 1 are told apart in a terminal's bitmap font", async () => {
  const lines = ['ls -l /usr/lib', 'head -1 file1.log', 'total 1104'];
  display.start('xterm', [
    '-fn',
    '6x13',
    '-T',
    'Shell',
    '-e',
    'sh',
    '-c',
    `printf '\\n ${lines.join('\\n ')}\\n\\n'; cat`,
  ]);
  await agent.call('wait_for_text', { title: 'Shell', text: 'total', timeoutMs: 50_000 });
  expect((await agent.call('read_window_text', { title: 'Shell' })).text).toContain(lines.join('\n'));
});
