// The Notepad job under Wine, done once and run ten times as a flow.
import { existsSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { windowsPath } from '../../scripts/wine/rig.mjs';
import { bin, connect } from '../support/client.js';
import { asParams, idOf, rearranged, rounds, runToEnd, store, type Look } from '../support/flows.js';
import { startWindows, type WindowsDesktop } from '../support/windows.js';

const timeoutMs = 45_000;
let desktop: WindowsDesktop;
let home: string;
let flow: string;

const newServer = () =>
  connect({ env: { ...desktop.env, GLASSHAND_HOME: windowsPath(home) }, command: desktop.node(bin) });

/** Programs read these when they start. */
async function setLook({ scaled, dark }: Look) {
  const [paper, face, ink] = dark ? ['32 32 32', '48 48 48', '235 235 235'] : ['255 255 255', '245 245 245', '0 0 0'];
  const colours = { Window: paper, ButtonFace: face, Menu: face, WindowText: ink, ButtonText: ink, MenuText: ink };
  const file = desktop.file('look.reg');
  const lines = [
    'REGEDIT4',
    '[HKEY_CURRENT_USER\\Control Panel\\Desktop]',
    `"LogPixels"=dword:${scaled ? '000000c0' : '00000060'}`,
    '[HKEY_CURRENT_USER\\Control Panel\\Colors]',
    ...Object.entries(colours).map(([name, colour]) => `"${name}"="${colour}"`),
  ];
  writeFileSync(file.here, `${lines.join('\r\n')}\r\n`);
  expect(await desktop.exitCodeOf('reg', 'import', file.there)).toBe(0);
}

beforeAll(async () => {
  desktop = await startWindows();
  home = mkdtempSync(join(desktop.folder, 'home-'));
  const { call, close } = await newServer();
  const values = { text: 'Hello 你好 café 🙂', file: desktop.file('first.txt').there };
  try {
    const { hwnd } = (await call('launch_app', { app: 'notepad', timeoutMs })).window;
    await call('type_into_element', { id: await idOf(call, { hwnd, role: 'textbox' }), text: values.text });
    await call('press_key', { key: 'ctrl+s', hwnd });
    const encoding = await idOf(call, { hwnd, role: 'combobox', name: 'Encoding' });
    await call('type_into_element', { id: encoding, text: 'Unicode (UTF-8)' });
    await call('handle_file_dialog', { path: values.file });
    await call('wait_for_element', { title: 'first.txt', timeoutMs });
    await call('window_control', { hwnd, action: 'close' });
    await call('save_flow', { name: 'job', params: asParams(values) });
    flow = readFileSync(join(home, 'flows/job.yaml'), 'utf8');
  } finally {
    await close();
  }
}, 400_000);
afterAll(() => desktop.stop());

test.each(rounds)('$how', { timeout: 240_000 }, async ({ round, look }) => {
  await setLook(look);
  const agent = await newServer();
  onTestFinished(agent.close);
  const [text, file] = [`Grüße 第 ${round} 次`, desktop.file(`笔记 ${round}.txt`)];
  store(home, 'job', rearranged(flow, 'notepad', look, [500, 320]));
  await runToEnd(agent.call, 'job', { text, file: file.there });
  expect(existsSync(file.here) && readFileSync(file.here, 'utf8').replace(/^\ufeff/, '')).toBe(text);
});
