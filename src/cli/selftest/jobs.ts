// What the self-test does in each kind of program. A step is judged by a file or a title where it can be.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { patienceMs, type Trial } from './trial.js';

export interface Job {
  kind: string;
  /** The first that is installed is used. */
  programs: string[];
  run(trial: Trial): Promise<void>;
}

const onWindows = process.platform === 'win32';
const sample = 'Quarterly invoice 你好 café 🙂';

async function edit(trial: Trial): Promise<void> {
  const { stem } = trial.bench;
  const [first, second] = [`${stem}-first`, `${stem}-second`];
  // Without a byte order mark, an older Notepad saves in the system's code page.
  writeFileSync(trial.path(`${first}.txt`), onWindows ? '\ufeff' : '');
  writeFileSync(trial.path(`${second}.txt`), 'Another file\n');
  const hwnd = await trial.launch([trial.path(`${first}.txt`)], first);
  if (!hwnd) return;
  const saved = await trial.step('text is typed and saved', async () => {
    // By title, so that no key goes to another tab.
    await trial.call('type_text', { title: first, text: sample });
    await trial.call('press_key', { title: first, key: 'ctrl+s' });
    const inFile = (): string => readFileSync(trial.path(`${first}.txt`), 'utf8').trim();
    await trial.until('the text to be in the file', () => inFile() === sample);
  });
  await trial.record(hwnd, 'with the text');
  if (!saved) return;
  for (const [source, text] of Object.entries({ elements: sample, ocr: 'invoice' })) {
    const read = (): Promise<{ text: string }> => trial.call('read_window_text', { hwnd, source });
    await trial.step(`the text is read by ${source}`, () =>
      trial.until('the text', async () => (await read()).text.includes(text)),
    );
  }
  await trial.step('a picture is stored', async () => {
    const { id } = await trial.call<{ id?: number }>('screenshot_window', { hwnd });
    await trial.call('get_shot', { id });
  });
  await trial.step('a file is opened through its dialog', async () => {
    await trial.call('press_key', { hwnd, key: 'ctrl+o' });
    await trial.until('the dialog', async () => (await trial.bench.desktop.windows.active())?.kind === 'dialog');
    await trial.record(hwnd, 'with the dialog');
    await trial.call('handle_file_dialog', { path: trial.path(`${second}.txt`), timeoutMs: patienceMs });
    await trial.until('the second file to show', () => trial.titled(second));
  });
  // Notepad would bring these tabs back at its next start. Closing the last one closes the window.
  for (const title of [second, first]) {
    if (!trial.bench.stopped) await trial.call('press_key', { title, key: 'ctrl+w' }).catch(() => undefined);
  }
}

async function calculate(trial: Trial): Promise<void> {
  const hwnd = await trial.launch([]);
  if (!hwnd) return;
  await trial.step('single keys are taken, and the result is read', async () => {
    await trial.call('wait_for_ui_idle', { hwnd });
    for (const key of [...'127', 'NumpadMultiply', '3', 'Enter']) await trial.call('press_key', { hwnd, key });
    await trial.call('wait_for_text', { hwnd, text: '381', timeoutMs: patienceMs });
  });
  await trial.record(hwnd, 'with the result');
}

async function browseFiles(trial: Trial): Promise<void> {
  const name = `${trial.bench.stem}-folder`;
  mkdirSync(trial.path(`${name}/Receipts`), { recursive: true });
  const hwnd = await trial.launch([trial.path(name)]);
  if (!hwnd) return;
  await trial.step("the folder's content is seen", () =>
    trial.call('wait_for_text', { hwnd, text: 'Receipts', timeoutMs: patienceMs }),
  );
  await trial.record(hwnd, 'with the folder');
}

async function fillPage(trial: Trial): Promise<void> {
  const title = `${trial.bench.stem}-page`;
  writeFileSync(
    trial.path('page.html'),
    `<!doctype html><meta charset="utf-8"><title>${title}</title>
    <p><label>Query <input id="query" role="combobox" aria-expanded="false"></label>
    <p><label>Size <select id="size"><option>Small<option>Large</select></label>
    <p><button onclick="document.title += ' ' + query.value + ' ' + size.value">Send the form</button>`,
  );
  // Edge signs a new profile in with the Windows account, and would fill it with the user's data.
  const options = [
    `--user-data-dir=${trial.path('profile')}`,
    '--disable-sync',
    '--no-first-run',
    '--no-default-browser-check',
  ];
  const hwnd = await trial.launch([...options, pathToFileURL(trial.path('page.html')).href], title);
  if (!hwnd) return;
  await trial.step('a form is filled and sent', async () => {
    for (const [name, text] of Object.entries({ Query: 'tea 茶', Size: 'Large' }))
      await trial.call('type_into_element', { hwnd, name, role: 'combobox', text, timeoutMs: patienceMs });
    await trial.call('click_text', { hwnd, text: 'Send the form' });
    await trial.until('the page to get the values', () => trial.titled(`${title} tea 茶 Large`));
  });
  await trial.record(hwnd, 'with the form');
}

const either = (windows: string, linux: string): string[] => (onWindows ? windows : linux).split(' ');

export const jobs: Job[] = [
  { kind: 'editor', programs: either('notepad', 'mousepad gnome-text-editor gedit xed pluma kwrite'), run: edit },
  { kind: 'calculator', programs: either('calc', 'gnome-calculator kcalc mate-calc galculator'), run: calculate },
  { kind: 'files', programs: either('explorer', 'thunar nautilus dolphin nemo caja pcmanfm'), run: browseFiles },
  { kind: 'browser', programs: either('msedge', 'chromium google-chrome microsoft-edge'), run: fillPage },
];
