import Clutter from 'gi://Clutter';
import Gio from 'gi://Gio';
import GLib from 'gi://GLib';
import Meta from 'gi://Meta';
import Shell from 'gi://Shell';
import { Refusal } from './refusal.js';

Gio._promisify(Shell.Screenshot, 'composite_to_stream');

const rectOf = ({ x, y, width, height }) => ({ x, y, w: width, h: height });

function kindOf(window) {
  const { NORMAL, UTILITY, SPLASHSCREEN, DIALOG, MODAL_DIALOG, DESKTOP, DOCK } = Meta.WindowType;
  const type = window.get_window_type();
  if ([DESKTOP, DOCK, SPLASHSCREEN].includes(type)) return 'shell';
  if ([DIALOG, MODAL_DIALOG].includes(type)) return 'dialog';
  if (![NORMAL, UTILITY].includes(type)) return 'popup';
  return window.get_transient_for() ? 'dialog' : 'normal';
}

/** Topmost first. */
function stacked() {
  return global
    .get_window_actors()
    .filter((actor) => !actor.is_destroyed())
    .map((actor) => actor.meta_window)
    .reverse();
}

function find(hwnd) {
  const window = stacked().find((other) => other.get_stable_sequence() === hwnd);
  if (!window) throw new Refusal('not_found', `Window ${hwnd} has closed`);
  return window;
}

/** Something that the shell draws itself. */
export function shellPart(hwnd, title, rect) {
  const state = { active: false, minimized: false, shown: true, xwayland: false };
  return { hwnd: 0x7f000000 + hwnd, title, appId: 'gnome-shell', pid: 0, rect, kind: 'shell', ...state };
}

function describe(window, grabbed) {
  return {
    hwnd: window.get_stable_sequence(),
    title: window.get_title() ?? '',
    appId: window.get_wm_class() ?? '',
    pid: Math.max(0, window.get_pid()),
    rect: rectOf(window.get_frame_rect()),
    active: !grabbed && window === global.display.focus_window,
    minimized: !window.showing_on_its_workspace(),
    shown: window.showing_on_its_workspace(),
    maximized: fills(window),
    xwayland: window.get_client_type() === Meta.WindowClientType.X11,
    kind: kindOf(window),
    owner: window.get_transient_for()?.get_stable_sequence(),
    modal: window.get_window_type() === Meta.WindowType.MODAL_DIALOG,
  };
}

export function listElsewhere() {
  const workspace = global.workspace_manager.get_active_workspace();
  return stacked()
    .filter((window) => !window.minimized && !window.located_on_workspace(workspace))
    .map((window) => describe(window, true));
}

export function listWindows(Main) {
  // The overview, a system dialog or one of the shell's menus gets all input.
  const grabbed = Main.modalCount > 0;
  const workspace = global.workspace_manager.get_active_workspace();
  const windows = stacked()
    .filter((window) => window.minimized || window.located_on_workspace(workspace))
    .map((window) => describe(window, grabbed))
    .filter(({ rect }) => rect.w > 0 && rect.h > 0);
  if (grabbed) {
    const prompt = Main.actionMode === Shell.ActionMode.SYSTEM_MODAL;
    // Beside the overview, that is the Alt+Tab switcher, which has no mode of its own.
    const showsPreviews = Main.overview.visible || Main.actionMode === Shell.ActionMode.NONE;
    return [{ ...shellPart(0, 'GNOME Shell', rectOf(global.stage)), active: true, prompt, showsPreviews }, ...windows];
  }
  const { panelBox } = Main.layoutManager;
  return panelBox.visible ? [shellPart(1, 'Top bar', rectOf(panelBox)), ...windows] : windows;
}

export async function activate(Main, hwnd) {
  Main.activateWindow(find(hwnd), global.display.get_current_time_roundtrip());
  for (const end = Date.now() + 3000; !restacked() && Date.now() < end;) await pause(2);
}

/** The focus moves at once, but the order on the screen, which clicks go by, only with the next frame. */
function restacked() {
  const workspace = global.workspace_manager.get_active_workspace();
  const shown = stacked().filter(
    (window) =>
      kindOf(window) !== 'popup' && window.showing_on_its_workspace() && window.located_on_workspace(workspace),
  );
  return global.display.sort_windows_by_stacking(shown).at(-1) === shown[0];
}

function pause(ms) {
  return new Promise((resolve) => GLib.timeout_add(GLib.PRIORITY_DEFAULT, ms, () => void resolve()));
}

function fills(window) {
  return (window.maximized_horizontally && window.maximized_vertically) || window.is_fullscreen();
}

/** The state changes at once, but the size only when the program has drawn it. */
async function setFilling(window, wanted) {
  if (fills(window) === wanted) return;
  // GNOME 49 dropped the argument.
  const both = window.set_maximize_flags ? [] : [Meta.MaximizeFlags.BOTH];
  let signal;
  const resized = new Promise((resolve) => (signal = window.connect('size-changed', resolve)));
  if (wanted) {
    window.maximize(...both);
  } else {
    window.unmake_fullscreen();
    window.unmaximize(...both);
  }
  await Promise.race([resized, pause(3000)]);
  window.disconnect(signal);
}

export async function change(hwnd, { action, rect }) {
  const window = find(hwnd);
  if (action === 'close') return window.delete(global.display.get_current_time_roundtrip());
  if (action === 'minimize') return window.minimize();
  if (window.minimized) {
    window.unminimize();
    if (action === 'restore') return;
  }
  await setFilling(window, action === 'maximize');
  if (action !== 'place') return;
  window.move_frame(true, rect.x, rect.y);
  window.move_resize_frame(true, rect.x, rect.y, rect.w, rect.h);
}

/** A window that nobody sees is not asked to draw. One that has a clone on the stage is. */
async function letRepaint(actor) {
  const clone = new Clutter.Clone({ source: actor, width: 1, height: 1, opacity: 1 });
  global.stage.add_child(clone);
  // A program that has nothing new to draw does not say so.
  await pause(200);
  clone.destroy();
}

export async function capture(hwnd, covered) {
  if (covered) await letRepaint(find(hwnd).get_compositor_private());
  const window = find(hwnd);
  const frame = window.get_frame_rect();
  const texture = window.get_compositor_private().paint_to_content(frame)?.get_texture();
  if (!texture) throw new Refusal('unavailable', 'The window has not drawn anything yet');
  const stream = Gio.MemoryOutputStream.new_resizable();
  await Shell.Screenshot.composite_to_stream(texture, 0, 0, -1, -1, 1, null, 0, 0, 1, stream);
  stream.close(null);
  return { png: GLib.base64_encode(stream.steal_as_bytes().toArray()), rect: rectOf(frame) };
}
