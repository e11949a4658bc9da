// What the table of protections cannot show: where a copy came from, drops that are called off, and pixels that linger.
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { automation, connect, type Agent } from '../support/client.js';
import { clipboardText } from '../support/clipboard.js';
import { endGroup, startDisplay, type Display } from '../support/display.js';
import { read } from '../support/pictures.js';
import { openSubject, python, type Subject } from '../support/subject.js';

let display: Display, agent: Agent;
let form: Subject & { pid: number }, bank: Subject;
const flags = [...automation, '--deny-app', 'bank', '--image-format', 'png', '--no-save'];

async function openBank() {
  const opened = await openSubject(display, 'Bank', 450, 20);
  await opened.become('bank');
  await opened.tell('label', '<span size="20000" background="#ff00ff">IBAN 4711</span>');
  return opened;
}

async function pointOf(name: string) {
  const [{ rect }] = (await agent.call('list_ui_elements', { hwnd: form.hwnd, name, role: 'textbox' })).elements;
  return { x: rect.x + 30, y: rect.y + (rect.h >> 1) };
}

beforeAll(async () => {
  display = await startDisplay({ size: '900x600' });
  bank = await openBank();
  form = await openSubject(display, 'Form', 20, 20);
  agent = await connect({ env: display.env, flags });
});
beforeEach(async () => {
  await bank.tell('move', 450, 20);
  await form.tell('reset');
  await form.activate();
});
afterAll(async () => {
  await agent?.close();
  await display?.stop();
});

describe('what a denied program copied', () => {
  test('is not even fetched, and can be replaced', async () => {
    await bank.tell('copy', 'IBAN 4711');
    expect(await agent.call('clipboard_get')).toEqual({ formats: [], note: expect.stringContaining('--deny-app') });
    expect((await bank.tell('state')).fetched).toBe(0);
    await agent.call('clipboard_set', { text: 'ours' });
    await agent.call('press_key', { key: 'ctrl+v', hwnd: form.hwnd });
    await expect.poll(async () => (await form.tell('state')).notes).toBe('ours');
    // The selection is still the bank's.
    expect((await agent.refusal('press_key', { key: 'shift+Insert' })).code).toBe('app_denied');
  });

  test('stays its own while long text is typed', async () => {
    await bank.tell('copy', 'IBAN 4711');
    const text = 'é漢'.repeat(120);
    expect(await agent.call('type_text', { text, hwnd: form.hwnd })).toMatchObject({ route: 'input' });
    await expect.poll(async () => (await form.tell('state')).notes).toBe(text);
    expect((await agent.call('clipboard_get')).text).toBeUndefined();
    expect(await clipboardText(display)).toBe('IBAN 4711');
  });

  test('stays withheld when a clipboard manager takes it over', async () => {
    await bank.tell('copy', 'IBAN 4711');
    await agent.call('clipboard_get');
    const code = `
import gi
gi.require_version("Gtk", "3.0")
gi.require_version("Gdk", "3.0")
from gi.repository import Gdk, Gtk
holder, clipboard = Gtk.Invisible(), Gtk.Clipboard.get(Gdk.SELECTION_CLIPBOARD)
Gtk.selection_owner_set(holder, Gdk.Atom.intern("CLIPBOARD_MANAGER", False), 0)
clipboard.set_text(clipboard.wait_for_text() + " kept", -1)
Gtk.main()`;
    const manager = display.start(python, ['-c', code]);
    onTestFinished(() => endGroup(manager));
    await expect.poll(() => clipboardText(display)).toBe('IBAN 4711 kept');
    expect((await agent.call('clipboard_get')).text).toBeUndefined();
    await form.tell('copy', 'harmless');
    expect((await agent.call('clipboard_get')).text).toBe('harmless');
  });

  test('is not pasted by a button that only its pixels name', async () => {
    const code = `
import tkinter as tk
root = tk.Tk()
root.title("Blind")
root.geometry("300x120+20+420")
field = tk.Entry(root)
for text, command in (("Paste", lambda: root.title(root.clipboard_get())), ("Finish", lambda: root.title("Finished"))):
    tk.Button(root, text=text, font=("DejaVu Sans", 14), command=command).pack(fill="both", expand=True)
root.mainloop()`;
    const program = display.start(python, ['-c', code]);
    onTestFinished(() => endGroup(program));
    const shown = async () => (await agent.call('list_visible_windows')).windows.find(({ title }) => title === 'Blind');
    const { hwnd } = await vi.waitUntil(shown, { timeout: 60_000 });
    await bank.tell('copy', 'IBAN 4711');
    const find = async () => (await agent.call('find_ocr_text', { hwnd, text: 'Paste' })).matches;
    await expect.poll(find).toHaveLength(1);
    expect((await agent.refusal('click', (await find())[0].center)).code).toBe('app_denied');
    expect((await agent.refusal('click_text', { hwnd, text: 'Paste' })).code).toBe('app_denied');
    await agent.call('click_text', { hwnd, text: 'Finish' });
    await expect.poll(() => display.run('xdotool', 'getwindowname', String(hwnd))).toBe('Finished\n');
  });
});

describe('a drop', () => {
  async function startDrag(to: { x: number; y: number }, options = {}, via: object[] = []) {
    // The picture of the last drag may still be gliding back.
    await agent.call('wait_for_ui_idle', { hwnd: form.hwnd });
    const from = await pointOf('Source');
    await form.tell('select');
    const reply = agent.attempt('drag', { ...from, toX: to.x, toY: to.y, via, durationMs: 2500 }, options);
    await expect.poll(async () => (await form.tell('state')).events).toContain('button-press');
    return { reply };
  }

  test('arrives where nothing is in the way, whatever the clipboard holds', async () => {
    await bank.tell('copy', 'IBAN 4711');
    await (
      await startDrag(await pointOf('Notes'))
    ).reply;
    await expect.poll(async () => (await form.tell('state')).notes).toBe('carried text');
  });

  test('is called off when a denied window has come to lie there', async () => {
    await bank.tell('reset');
    const notes = await pointOf('Notes');
    const { reply } = await startDrag({ x: notes.x + 200, y: notes.y + 280 });
    await bank.tell('move', 20, 300);
    expect((await reply).error).toMatchObject({ code: 'app_denied', message: expect.stringContaining('called off') });
    await form.tell('state');
    expect(await bank.tell('state')).toMatchObject({ notes: '', password: '', events: [] });
    expect(await display.run('xinput', 'query-state', 'Virtual core XTEST pointer')).not.toContain('down');
  });

  test('is called off when the drag is stopped over a password field', async () => {
    const [password, notes] = [await pointOf('Password'), await pointOf('Notes')];
    const stop = new AbortController();
    const along = Array.from({ length: 8 }, (_, index) => ({ x: password.x + (index % 2) * 280, y: password.y }));
    const { reply } = await startDrag(notes, { signal: stop.signal }, along);
    await expect
      .poll(() => display.run('xdotool', 'getmouselocation'))
      .toMatch(new RegExp(`^x:2\\d\\d y:${password.y} `));
    stop.abort();
    await expect(reply).rejects.toThrow();
    await expect.poll(() => display.run('xinput', 'query-state', 'Virtual core XTEST pointer')).not.toContain('down');
    await agent.call('wait_for_ui_idle', { hwnd: form.hwnd });
    expect((await form.tell('state')).password).toBe('');
  });
});

describe('the pixels of a denied window', () => {
  const isMagenta = (data: Buffer, at: number) => data[at] - data[at + 1] > 40 && data[at + 2] - data[at + 1] > 40;
  async function magentaIn(picture: Buffer | string) {
    const { data } = await read(picture);
    let count = 0;
    for (let at = 0; at < data.length; at += 3) count += Number(isMagenta(data, at));
    return count;
  }
  async function onScreen() {
    await display.run(
      'import',
      '-silent',
      '-window',
      'root',
      '-type',
      'TrueColor',
      `PNG24:${display.folder}/screen.png`,
    );
    return magentaIn(`${display.folder}/screen.png`);
  }
  const captured = async (by: Agent, tool = 'screenshot_fullscreen', args = {}) => {
    const { picture } = await by.attempt(tool, args);
    return picture ? magentaIn(picture) : 0;
  };

  const ways = {
    'raised over it': () => display.run('xdotool', 'windowraise', String(form.hwnd)),
    'that it has moved off': (over: Subject) => over.tell('move', 500, 250),
    'that it was minimized from': (over: Subject) => over.tell('xdotool', 'windowminimize', 'HWND'),
    'over which it has closed': (over: { stop(): void }) => over.stop(),
  };

  test.each(Object.keys(ways))('do not show in a frozen window %s', async (way) => {
    await agent.call('screenshot_fullscreen');
    const over = await openBank();
    onTestFinished(over.stop);
    await over.tell('move', 20, 20);
    await over.activate();
    await expect.poll(async () => (await over.tell('state')).place[0]).toBeLessThan(100);
    await agent.call('list_visible_windows');
    await sleep(200);
    process.kill(form.pid, 'SIGSTOP');
    onTestFinished(() => void process.kill(form.pid, 'SIGCONT'));
    await ways[way](over);
    await expect
      .poll(
        async () =>
          (await agent.call('diagnose_coordinates', { x: 5, y: 5 })) &&
          (await agent.call('list_visible_windows')).windows.find(({ rect }) => rect.x < 100).hwnd,
      )
      .toBe(form.hwnd);
    await display.run(
      'import',
      '-silent',
      '-window',
      'root',
      '-crop',
      '400x400+0+0',
      `PNG24:${display.folder}/part.png`,
    );
    expect(await magentaIn(`${display.folder}/part.png`)).toBeGreaterThan(100);
    expect(await captured(agent)).toBe(0);

    if (way === 'raised over it') {
      const late = await connect({ env: display.env, flags });
      onTestFinished(late.close);
      expect([await captured(late), await captured(late, 'screenshot_window', { hwnd: form.hwnd })]).toEqual([0, 0]);
    }
    process.kill(form.pid, 'SIGCONT');
    const { picture } = await agent.attempt('screenshot_region', { x: 200, y: 270, w: 1, h: 1 });
    expect([...(await read(picture!)).data]).not.toEqual([0, 0, 0]);
  });

  test('do not show while a compositor fades them out', async () => {
    const compositor = display.start('picom', [
      '--backend',
      'xrender',
      '--config',
      '/dev/null',
      '--fading',
      '-D',
      '40',
    ]);
    onTestFinished(() => endGroup(compositor));
    await expect.poll(() => display.run('xwininfo', '-root', '-children')).toContain('picom');
    await bank.activate();
    await expect.poll(onScreen).toBeGreaterThan(100);
    await sleep(1500);
    expect(await captured(agent)).toBe(0);
    await bank.tell('xdotool', 'set_desktop_for_window', 'HWND', '1');
    const counts = [];
    for (const end = Date.now() + 1500; Date.now() < end;) counts.push(await captured(agent));
    expect(Math.max(...counts)).toBe(0);
  });
});
