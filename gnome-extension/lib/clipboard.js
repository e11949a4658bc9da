import Gio from 'gi://Gio';
import GLib from 'gi://GLib';
import Meta from 'gi://Meta';
import St from 'gi://St';
import { Refusal } from './refusal.js';

Gio._promisify(Meta.Selection.prototype, 'transfer_async');

const clipboard = Meta.SelectionType.SELECTION_CLIPBOARD;
const secret = /passwordManagerHint|concealed/i;
const mostBytes = 64 << 20;

export function clipboardFormats() {
  return global.display.get_selection().get_mimetypes(clipboard);
}

/** A password manager's content is never handed out. */
export async function readClipboard(format) {
  const selection = global.display.get_selection();
  if (clipboardFormats().some((name) => secret.test(name)))
    throw new Refusal('app_denied', 'The clipboard holds a secret');
  const stream = Gio.MemoryOutputStream.new_resizable();
  await selection.transfer_async(clipboard, format, -1, stream, null);
  stream.close(null);
  if (stream.get_data_size() > mostBytes) throw new Refusal('too_large', 'The clipboard holds more than 64 MB');
  return GLib.base64_encode(stream.steal_as_bytes().toArray());
}

export function writeClipboard(format, base64) {
  const bytes = new GLib.Bytes(GLib.base64_decode(base64));
  St.Clipboard.get_default().set_content(St.ClipboardType.CLIPBOARD, format, bytes);
}

/** Which program filled each selection. Only the one that has the focus can. */
export class Origins {
  constructor() {
    this.known = new Map();
    this.selection = global.display.get_selection();
    this.signal = this.selection.connect('owner-changed', (_, type, source) => this.note(type, source));
  }

  note(type, source) {
    const before = this.known.get(type);
    if (!source) return void this.known.set(type, { ...before, orphaned: true });
    const shells = source instanceof Meta.SelectionSourceMemory;
    // When a program quits, Mutter offers a copy of what it held, without the mark of a secret.
    if (shells && before?.orphaned) return void this.known.set(type, { ...before, orphaned: false });
    const window = shells ? null : global.display.focus_window;
    const program = window && { pid: Math.max(0, window.get_pid()), appId: window.get_wm_class() ?? '' };
    const formats = source.get_mimetypes();
    this.known.set(type, { program, marked: formats.some((name) => secret.test(name)) });
  }

  of(name) {
    const type = name === 'primary' ? Meta.SelectionType.SELECTION_PRIMARY : clipboard;
    const formats = this.selection.get_mimetypes(type);
    if (formats.length === 0) return { program: null, marked: false };
    const { program, marked = formats.some((format) => secret.test(format)) } = this.known.get(type) ?? {};
    return { program, marked };
  }

  /** For content of our own, which must not pass for Mutter's copy of the last. */
  forget() {
    this.known.delete(clipboard);
  }

  destroy() {
    this.selection.disconnect(this.signal);
  }
}
