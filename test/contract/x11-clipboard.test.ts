import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import type { Clipboard } from '../../src/desktop/clipboard.js';
import { openDisplay } from '../../src/platform/x11/display.js';
import { clipboardAndPins } from '../../src/platform/x11/clipboard/ports.js';
import { clipboardPeer, clipboardText, fetchClipboard, type ClipboardPeer } from '../support/clipboard.js';
import { endGroup, startDisplay, type Display } from '../support/display.js';

let display: Display;
let clipboard: Clipboard;
let editor: ClipboardPeer;
let source: ClipboardPeer;

beforeAll(async () => {
  display = await startDisplay({ size: '640x480' });
  ({ clipboard } = clipboardAndPins(await openDisplay(display.env)));
  [editor, source] = [clipboardPeer(display), clipboardPeer(display)];
  await editor.show('Editor');
});
afterAll(() => display.stop());

const paste = () => editor.tell('paste');

async function startManager(takeOver: boolean) {
  const manager = clipboardPeer(display);
  onTestFinished(manager.stop);
  await manager.tell('manage', takeOver);
  return manager;
}

test('an empty clipboard is empty again', async () => {
  expect(await clipboard.lend('你好 🙂', paste)).toBe(true);
  expect(editor.seen('pasted').at(-1)).toBe('你好 🙂');
  expect(await clipboard.read()).toEqual({ formats: [] });
});

test('text of 12 MB crosses whole in both directions', async () => {
  const text = '长 text 🙂\n'.repeat(900_000);
  await clipboard.write({ text });
  expect((await clipboardText(display)) === text).toBe(true);
  await source.copy({ 'text/plain': `${text}!` });
  expect((await clipboard.read()).text === `${text}!`).toBe(true);
});

test('every format comes back, a large one too', async () => {
  const picture = randomBytes(6 << 20);
  await source.copy({
    'text/plain': 'café',
    'text/html': '<b>café</b>',
    'image/png': picture,
    'application/x-own': '\0\x01',
  });
  const { formats } = await clipboard.read();
  expect(await clipboard.lend('lent', paste)).toBe(true);
  expect(editor.seen('pasted').at(-1)).toBe('lent');
  expect((await clipboard.read()).formats).toEqual(formats);
  expect(await clipboardText(display)).toBe('café');
  expect(String(await fetchClipboard(display, 'text/html'))).toBe('<b>café</b>');
  expect(String(await fetchClipboard(display, 'application/x-own'))).toBe('\0\x01');
  expect((await fetchClipboard(display, 'image/png'))!.equals(picture)).toBe(true);
});

test('a secret is not fetched, and nothing changes', async () => {
  const vault = clipboardPeer(display);
  onTestFinished(vault.stop);
  await vault.copy({ 'text/plain': 'hunter2', 'x-kde-passwordManagerHint': 'secret' });
  const pasting = vi.fn(paste);
  await expect(clipboard.lend('lent', pasting)).rejects.toMatchObject({ code: 'unsupported' });
  expect(pasting).not.toHaveBeenCalled();
  expect(vault.seen('served')).toEqual([]);
  expect(await clipboardText(display)).toBe('hunter2');
});

test('a paste that fails puts it back', async () => {
  await clipboard.write({ text: 'before' });
  await expect(clipboard.lend('lent', () => Promise.reject(new Error('stopped')))).rejects.toThrow('stopped');
  expect(await clipboardText(display)).toBe('before');
});

test('it comes back when the borrower is killed', async () => {
  await source.copy({ 'text/plain': 'before the kill' });
  const platform = join(import.meta.dirname, '../../src/platform/x11');
  const code = `
    const { openDisplay } = await import('${platform}/display.ts');
    const { clipboardAndPins } = await import('${platform}/clipboard/ports.ts');
    const { clipboard } = clipboardAndPins(await openDisplay(process.env));
    await clipboard.lend('lent', () => new Promise(() => console.log('pasting')));`;
  const borrower = display.start(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', code], {
    stdio: 'pipe',
  });
  await once(borrower.stdout!, 'data');
  expect(await clipboardText(display)).toBe('lent');
  endGroup(borrower);
  await expect.poll(() => clipboardText(display)).toBe('before the kill');
});

test('what the user copies meanwhile stays', async () => {
  await clipboard.write({ text: 'before' });
  const lending = clipboard.lend('lent', async () => {
    // Qt copies with the time of its last event, and the server ignores a copy that is older than the loan.
    await source.tell('paste');
    await source.copy({ 'text/plain': 'newer' });
    throw new Error('stopped');
  });
  await expect(lending).rejects.toThrow('stopped');
  expect(await clipboardText(display)).toBe('newer');
});

test('a clipboard manager that fetches first does not end the loan', async () => {
  await clipboard.write({ text: 'before' });
  const manager = await startManager(false);
  const fetched = await clipboard.lend('lent', async () => {
    await expect.poll(() => manager.seen('managed')).toContain('lent');
    // The program is slow, and pastes well after the keys went out.
    setTimeout(paste, 600);
  });
  expect(fetched).toBe(true);
  await expect.poll(() => editor.seen('pasted').at(-1)).toBe('lent');
  expect(await clipboardText(display)).toBe('before');
  expect(await clipboard.lend('never pasted', async () => {})).toBe(false);
});

test('it comes back from a clipboard manager that takes over', async () => {
  await clipboard.write({ text: 'before' });
  const manager = await startManager(true);
  const lending = clipboard.lend('lent', async () => {
    await expect.poll(() => manager.seen('managed')).toContain('lent');
    throw new Error('stopped');
  });
  await expect(lending).rejects.toThrow('stopped');
  await expect.poll(() => clipboardText(display)).toBe('before');
});
