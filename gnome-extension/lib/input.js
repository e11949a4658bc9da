import Clutter from 'gi://Clutter';
import GLib from 'gi://GLib';
import { Refusal } from './refusal.js';

export function keyboardState({ Main, getKeyboardManager, getInputSourceManager }) {
  const modifiers = global.get_pointer()[2];
  return {
    group: getKeyboardManager().currentLayout?.groupIndex,
    locks: modifiers & (Clutter.ModifierType.LOCK_MASK | Clutter.ModifierType.MOD2_MASK),
    composing: getInputSourceManager().currentSource?.type === 'ibus',
    takesText: Boolean(Main.inputMethod.currentFocus),
  };
}

/** Enters text as the on-screen keyboard does. */
export async function commitText(Main, hwnd, text) {
  if (Main.modalCount > 0 || global.display.focus_window?.get_stable_sequence() !== hwnd) {
    throw new Refusal('focus_changed', 'Focus has left the window');
  }
  if (!Main.inputMethod.currentFocus) throw new Refusal('focus_changed', 'Focus has left the text field');
  Main.inputMethod.commit(text);
  // Mutter closes the commit only when it is idle, and a second one before that would replace this text.
  await new Promise((resolve) => GLib.idle_add(GLib.PRIORITY_DEFAULT_IDLE + 1, () => void resolve()));
}

/** Longer than a key can be held. A client that has not renewed its bypass by then is suspended. */
const bypassMs = 15_000;

/** Gives keys straight to the focused program. The shell's input method hands none to IBus while it has no source. */
export class InputMethodBypass {
  constructor(shell) {
    this.shell = shell;
  }

  start() {
    const { inputMethod } = this.shell.Main;
    if (!('_currentSource' in inputMethod)) throw new Refusal('unsupported', 'The input method cannot be bypassed');
    this.stop();
    inputMethod._currentSource = null;
    this.lapse = GLib.timeout_add(GLib.PRIORITY_DEFAULT, bypassMs, () => (this.stop(), GLib.SOURCE_CONTINUE));
  }

  stop() {
    if (!this.lapse) return;
    GLib.source_remove(this.lapse);
    this.lapse = 0;
    this.shell.Main.inputMethod._currentSource = this.shell.getInputSourceManager().currentSource;
  }
}

/** A client that has not asked for this long is no longer acting. */
const interestMs = 15_000;

/** Which devices were used, never which keys. */
export class DeviceWatch {
  constructor() {
    this.monitor = global.backend.get_core_idle_monitor();
    this.seen = new Set();
  }

  restart() {
    this.seen.clear();
    this.keyReturned = false;
    this.list();
  }

  /** Those since `restart`. */
  list() {
    this.askedAt = Date.now();
    this.watch ||= this.monitor.add_user_active_watch(() => this.notice());
    const devices = [...this.seen].map((device) => ({
      keyboard: device?.device_type === Clutter.InputDeviceType.KEYBOARD_DEVICE,
      hardware: Boolean(device?.device_node),
    }));
    // Newer versions of Mutter count a key for a text field only when the input method returns it, without its device.
    const unnamed = this.keyReturned && !devices.some(({ keyboard }) => keyboard);
    return unnamed ? [...devices, { keyboard: true, hardware: false }] : devices;
  }

  /** The shell sees no event that goes to a program, but each one fires this watch while it is being handled. */
  notice() {
    const event = Clutter.get_current_event();
    const fromInputMethod = event && (event.get_flags() & Clutter.EventFlags.FLAG_INPUT_METHOD) !== 0;
    if (event && !fromInputMethod) this.seen.add(event.get_source_device());
    if (fromInputMethod && event.type() === Clutter.EventType.KEY_PRESS) this.keyReturned = true;
    this.watch = Date.now() - this.askedAt < interestMs && this.monitor.add_user_active_watch(() => this.notice());
  }

  destroy() {
    if (this.watch) this.monitor.remove_watch(this.watch);
  }
}
