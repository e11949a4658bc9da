// `npm run demo`: a real MCP client drives Mousepad on a private desktop, and replays the job. Your own is not touched.
// On Windows it asks first and drives Notepad on your desktop, since Notepad leaves a private one.
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { createInterface } from 'node:readline';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

const onWindows = process.platform === 'win32';
if (onWindows) {
  process.stdout.write('This types into Notepad on your desktop, in a temporary file. Go on? [y/N] ');
  const { value: answer = '' } = await createInterface(process.stdin)[Symbol.asyncIterator]().next();
  if (!/^y(es)?$/i.test(answer.trim())) process.exit(1);
  process.stdin.destroy();
}

const folder = mkdtempSync(join(tmpdir(), 'glasshand-demo-'));
const client = new Client({ name: 'demo', version: '1' });
await client.connect(
  new StdioClientTransport({
    command: process.execPath,
    args: [
      join(import.meta.dirname, '../dist/glasshand.js'),
      '--desktop',
      onWindows ? 'host' : 'virtual',
      '--mode',
      'automation',
      '--armed',
      '--json',
    ],
    env: { ...(onWindows ? process.env : { HOME: folder, LANG: 'C.UTF-8' }), GLASSHAND_HOME: folder },
  }),
);

async function step(name, args = {}) {
  const start = performance.now();
  const { structuredContent: value, isError } = await client.callTool({ name, arguments: args });
  if (isError) throw new Error(`${name}: ${value.error.message}. ${value.error.hint}`);
  const shown = JSON.stringify(args).replace(/(?<=^.{70}).+/u, '…');
  console.log(
    `${`${Math.round(performance.now() - start)} ms`.padStart(8)}  ${name} ${shown}${value.effect ? ` → ${value.effect}` : ''}`,
  );
  return value;
}

async function writeInMousepad(file, text) {
  const { hwnd } = (await step('launch_app', { app: 'mousepad', timeoutMs: 30_000 })).window;
  await step('window_control', { hwnd, action: 'resize', w: 760, h: 240 });
  await step('type_text', { hwnd, text });
  await step('select_menu_item', { hwnd, path: ['File', 'Save As'] });
  await step('handle_file_dialog', { path: file });
  await step('wait_for_element', { title: file });
  return hwnd;
}

/** The job so far becomes a flow, and runs again with other values. */
async function replayInMousepad(hwnd, values) {
  const asParams = (given) => Object.entries(given).map(([name, value]) => ({ name, value }));
  await step('window_control', { hwnd, action: 'close' });
  const { path } = await step('save_flow', { name: 'hello', params: asParams(values) });
  const again = { text: 'No model typed this. 再见', file: join(folder, 'again.txt') };
  let run = await step('run_flow', { name: 'hello', params: asParams(again) });
  while (!run.completed) run = await step('run_flow', { name: 'hello', from: run.nextStep });
  if (readFileSync(again.file, 'utf8') !== again.text) throw new Error(`${again.file} does not hold what was typed`);
  console.log(`\nThis flow has done the job again, with another text and another file:\n${path}`);
}

/** Notepad may bring back your own tabs, so each step names the window by the title that only this file gives it. */
async function writeInNotepad(file, text) {
  // The byte order mark makes it save as UTF-8.
  writeFileSync(file, '\ufeff');
  const title = basename(file, '.txt');
  await step('launch_app', { app: 'notepad', args: [file], timeoutMs: 30_000 });
  await step('wait_for_element', { title, role: 'textbox', timeoutMs: 30_000 });
  await step('type_text', { title, text });
  await step('press_key', { title, key: 'ctrl+s' });
  return (await step('activate_window', { title })).window.hwnd;
}

/** Closes only our tab, which Notepad would bring back at its next start. One without tabs has its window closed. */
async function closeInNotepad(file) {
  const title = basename(file, '.txt');
  await step('press_key', { title, key: 'ctrl+w' });
  const { windows } = await step('list_visible_windows');
  if (windows.some((window) => window.title.includes(title))) await step('window_control', { title, action: 'close' });
}

try {
  const text = `Hello 你好 café 🙂\n\nAn agent typed this, and saved it ${onWindows ? 'without' : 'through'} the File menu.`;
  const file = join(folder, onWindows ? `问候 ${basename(folder).slice(-6)}.txt` : '问候 hello.txt');
  const hwnd = await (onWindows ? writeInNotepad : writeInMousepad)(file, text);
  await step('wait_for_ui_idle', { hwnd });
  const saved = readFileSync(file, 'utf8').replace(/^\ufeff|\r/g, '');
  if (saved !== text) throw new Error(`${file} does not hold what was typed`);

  const [element] = (await step('list_ui_elements', { hwnd, ...(onWindows ? { role: 'textbox' } : { name: 'Help' }) }))
    .elements;
  const shot = await step('screenshot_window', { hwnd });
  const [{ rect: word }] = (await step('find_ocr_text', { shot: shot.id, text: 'File menu' })).matches;
  const box = { ...element.rect, x: element.rect.x - shot.rect.x, y: element.rect.y - shot.rect.y };
  const caption = [
    { type: 'arrow', x: 480, y: box.y + 14, w: box.x + box.w - 472, h: 0, color: '#0A84FF' },
    { type: 'text', x: 486, y: box.y, text: 'Found by name 按名称', color: '#0A84FF' },
  ];
  const { path } = await step('annotate_image', {
    id: shot.id,
    annotations: [
      { type: 'rect', ...box, color: '#0A84FF', thickness: 2 },
      ...(onWindows ? [] : caption),
      { type: 'highlight', ...word, color: '#FFCC00' },
      { type: 'arrow', x: word.x + word.w / 2 + 50, y: word.y + 80, w: -44, h: -56 },
      { type: 'text', x: word.x + word.w / 2 - 20, y: word.y + 86, text: 'Found by OCR 文字识别' },
    ],
  });
  await (onWindows ? closeInNotepad(file) : replayInMousepad(hwnd, { text, file }));
  console.log(`\nThe file holds exactly what was typed. The annotated screenshot:\n${path}`);
} finally {
  await client.close();
}
