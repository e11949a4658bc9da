import Gio from 'gi://Gio';
import GLib from 'gi://GLib';
import { clipboardFormats, Origins, readClipboard, writeClipboard } from './clipboard.js';
import { ChordWatch } from './chords.js';
import { commitText, DeviceWatch, InputMethodBypass, keyboardState } from './input.js';
import { Pins } from './pins.js';
import { Refusal } from './refusal.js';
import { activate, capture, change, listElsewhere, listWindows } from './windows.js';

Gio._promisify(Gio.DataInputStream.prototype, 'read_line_async');
Gio._promisify(Gio.OutputStream.prototype, 'write_bytes_async');

/** Goes up when a change would break the other side. */
const protocol = 1;

/**
 * Answers lines of JSON on a socket in a folder that only the user can enter. Nothing is on the session bus, where
 * sandboxed programs could reach it.
 */
export class Service {
  constructor(shell) {
    this.shell = shell;
    this.pins = new Pins(shell.Main);
    this.origins = new Origins();
    this.ending = new Gio.Cancellable();
    this.shares = new Set();
    this.remoteAccess = global.backend.get_remote_access_controller();
    this.shareSignal = this.remoteAccess.connect('new-handle', (_, handle) => {
      // The shell's own recorder asks for no consent.
      if (handle.is_recording) return;
      this.shares.add(handle);
      handle.connect('stopped', () => this.shares.delete(handle));
    });

    const folder = `${GLib.get_user_runtime_dir()}/glasshand-shell`;
    this.path = `${folder}/${GLib.path_get_basename(GLib.getenv('WAYLAND_DISPLAY') ?? 'x11')}`;
    GLib.mkdir_with_parents(folder, 0o700);
    GLib.unlink(this.path);
    this.server = new Gio.SocketService();
    const address = Gio.UnixSocketAddress.new(this.path);
    this.server.add_address(address, Gio.SocketType.STREAM, Gio.SocketProtocol.DEFAULT, null);
    this.server.connect('incoming', (_, connection) => void this.serve(connection));
  }

  destroy() {
    this.server.stop();
    this.server.close();
    GLib.unlink(this.path);
    this.ending.cancel();
    this.remoteAccess.disconnect(this.shareSignal);
    this.pins.destroy();
    this.origins.destroy();
  }

  methods(chords, devices, bypass) {
    const { shell, pins } = this;
    // Whatever reads content or acts works only while the user shares the screen, and so sees GNOME's indicator.
    const shared =
      (method) =>
      (...args) => {
        if (this.shares.size === 0) throw new Refusal('unavailable', 'The screen is not being shared');
        return method(...args);
      };
    return new Map(
      Object.entries({
        protocol: () => protocol,
        windows: () => [...pins.describe(), ...listWindows(shell.Main)],
        elsewhere: listElsewhere,
        origin: (selection) => this.origins.of(selection),
        pointer: () => global.get_pointer().slice(0, 2),
        watchChord: (accelerator) => chords.add(accelerator),
        removePin: (key) => pins.remove(key),
        keyboard: shared(() => keyboardState(shell)),
        bypassInputMethod: (on) => (on ? shared(() => bypass.start())() : bypass.stop()),
        watchDevices: shared(() => devices.restart()),
        devices: () => (this.shares.size > 0 ? devices.list() : []),
        activate: shared((hwnd) => activate(shell.Main, hwnd)),
        change: shared(change),
        capture: shared(capture),
        commit: shared((hwnd, text) => commitText(shell.Main, hwnd, text)),
        clipboardFormats: shared(clipboardFormats),
        readClipboard: shared(readClipboard),
        writeClipboard: shared((format, content) => {
          this.origins.forget();
          writeClipboard(format, content);
        }),
        showPin: shared((...args) => pins.show(...args)),
      }),
    );
  }

  async serve(connection) {
    let writing = Promise.resolve();
    const send = (message) => (writing = writing.then(() => this.write(connection, message)).catch(() => {}));
    const devices = new DeviceWatch();
    const chords = new ChordWatch(this.shell.Main, (chord) => send({ chord }));
    const bypass = new InputMethodBypass(this.shell);
    const methods = this.methods(chords, devices, bypass);
    const lines = new Gio.DataInputStream({ base_stream: connection.get_input_stream(), buffer_size: 1 << 16 });
    try {
      for (;;) {
        const [line] = await lines.read_line_async(GLib.PRIORITY_DEFAULT, this.ending);
        if (line === null) break;
        answer(methods, JSON.parse(new TextDecoder().decode(line))).then(send, logError);
      }
    } catch {
      // The peer has gone or is no glasshand, or the extension was disabled.
    }
    chords.destroy();
    devices.destroy();
    bypass.stop();
    connection.get_socket().close();
  }

  async write(connection, message) {
    const bytes = new TextEncoder().encode(`${JSON.stringify(message)}\n`);
    const stream = connection.get_output_stream();
    for (let at = 0; at < bytes.length;) {
      const piece = new GLib.Bytes(bytes.slice(at, at + (1 << 16)));
      at += await stream.write_bytes_async(piece, GLib.PRIORITY_DEFAULT, this.ending);
    }
  }
}

async function answer(methods, { id, method, args }) {
  try {
    if (!methods.has(method)) throw new Refusal('unsupported', `There is no method ${method}`);
    return { id, value: await methods.get(method)(...args) };
  } catch (error) {
    return { id, error: { code: error.refusal ?? 'internal', message: error.message } };
  }
}
