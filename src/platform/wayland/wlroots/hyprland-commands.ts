// Hyprland takes commands in the language of its configuration: Lua from mid-2026, and before that hyprlang.
import type { Rect } from '../../../desktop/geometry.js';

export interface Binding {
  /** Such as `CTRL`. */
  modifiers: string[];
  keysym: string;
  /** Goes out on the event socket, and shows in the list of bindings. */
  event: string;
}

/** `window` is a selector, such as `address:0x55d0`. No argument is text of the user's. */
export interface Commands {
  sendTo(window: string, workspace: string): string;
  raise(window: string): string[];
  close(window: string): string;
  /** Of the focused window. */
  toggleMaximized: string;
  place(window: string, rect: Rect): string[];
  /** The program still gets the key, it works while the screen is locked, and no program can inhibit it. */
  bind(binding: Binding): string;
}

export const hyprlang: Commands = {
  sendTo: (window, workspace) => `dispatch movetoworkspacesilent ${workspace},${window}`,
  raise: (window) => [`dispatch focuswindow ${window}`, `dispatch alterzorder top,${window}`],
  close: (window) => `dispatch closewindow ${window}`,
  toggleMaximized: 'dispatch fullscreen 1',
  place: (window, { x, y, w, h }) => [
    `dispatch setfloating ${window}`,
    `dispatch resizewindowpixel exact ${w} ${h},${window}`,
    `dispatch movewindowpixel exact ${x} ${y},${window}`,
  ],
  bind: ({ modifiers, keysym, event }) => `keyword bindnlp ${modifiers.join('_')},${keysym},event,${event}`,
};

function table(fields: Record<string, string | number | boolean>): string {
  const pairs = Object.entries(fields).map(([name, value]) => `${name} = ${JSON.stringify(value)}`);
  return `{ ${pairs.join(', ')} }`;
}

function dispatch(dispatcher: string, fields: Parameters<typeof table>[0]): string {
  return `dispatch hl.dsp.${dispatcher}(${table(fields)})`;
}

export const lua: Commands = {
  sendTo: (window, workspace) => dispatch('window.move', { window, workspace, follow: false }),
  raise: (window) => [dispatch('focus', { window }), dispatch('window.alter_zorder', { window, mode: 'top' })],
  close: (window) => dispatch('window.close', { window }),
  toggleMaximized: dispatch('window.fullscreen', { mode: 'maximized' }),
  place: (window, { x, y, w, h }) => [
    dispatch('window.float', { window, action: 'on' }),
    dispatch('window.resize', { window, x: w, y: h }),
    dispatch('window.move', { window, x, y }),
  ],
  bind({ modifiers, keysym, event }) {
    const options = table({ description: event, non_consuming: true, locked: true, dont_inhibit: true });
    return `eval hl.bind("${[...modifiers, keysym].join(' + ')}", hl.dsp.event("${event}"), ${options})`;
  },
};
