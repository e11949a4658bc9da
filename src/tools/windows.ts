import { observing } from '../actions/observe/outcome.js';
import { pageOf, textSources, windowText } from '../actions/reading/window-text.js';
import { changeFor, changeWindow, checkChange, windowActions } from '../actions/windows/control.js';
import { findWindow, windowNow } from '../actions/windows/find.js';
import { launch } from '../actions/windows/launch.js';
import { isListed } from '../desktop/windows.js';
import { programWithoutSecrets, withoutSecrets } from '../safety/command-words.js';
import { shownWindow } from '../safety/seen-window.js';
import { coordinate, extent, observe, position, timeoutMs, windowQuery, within } from './common-arguments.js';
import { boolean, list, oneOf, string } from './framework/argument.js';
import { defineTool } from './framework/tool.js';

export const listVisibleWindows = defineTool({
  name: 'list_visible_windows',
  level: 'read',
  description: 'List the open windows, topmost first.',
  input: { includeMinimized: boolean().default(false), allWorkspaces: boolean().default(false) },
  async run({ includeMinimized, allWorkspaces }, { eyes }) {
    await eyes.windows.requireListing();
    const all = [...(await eyes.windows.list()), ...(allWorkspaces ? await eyes.windows.elsewhere() : [])];
    const windows = all.filter((window) => isListed(window) && (includeMinimized || !window.minimized));
    return { windows: windows.map(shownWindow) };
  },
});

export const activateWindow = defineTool({
  name: 'activate_window',
  level: 'control',
  description: 'Restore, raise and focus a window.',
  input: { ...windowQuery, observe },
  async run({ observe, ...query }, call) {
    const target = await findWindow(call, query, { willActivate: true });
    return observing(call, observe, { where: target }, async () => {
      const focused = await call.hands.activate(target);
      const window = shownWindow((await windowNow(call, target.hwnd)) ?? focused);
      const note = focused.hwnd === target.hwnd ? undefined : `Its dialog, hwnd ${focused.hwnd}, has the focus.`;
      return { route: 'window', effect: 'confirmed', window, note } as const;
    });
  },
});

export const windowControl = defineTool({
  name: 'window_control',
  level: 'control',
  description: 'Maximize, minimize, restore, close, move (x, y) or resize (w, h) a window.',
  input: {
    ...windowQuery,
    action: oneOf(windowActions),
    x: coordinate.optional(),
    y: coordinate.optional(),
    w: extent.optional(),
    h: extent.optional(),
    observe,
  },
  check: checkChange,
  async run({ hwnd, title, action, observe, ...rect }, call) {
    const window = await findWindow(call, { hwnd, title });
    const change = await changeFor(call, window, action, rect);
    return observing(call, observe, { where: window }, () => changeWindow(call, window, change));
  },
});

export const launchApp = defineTool({
  name: 'launch_app',
  level: 'control',
  description: 'Start a program by its command, path or installed name, without a shell, and wait for its window.',
  input: {
    app: string({ most: 4096 }),
    args: list(string({ most: 32_000, mayBeEmpty: true }), { most: 200 }).default([]),
    cwd: string({ most: 4096 }).optional(),
    timeoutMs,
  },
  run: (request, call) => launch(call, request),
  audited: ({ app, args, ...others }) => ({ app: programWithoutSecrets(app), args: withoutSecrets(args), ...others }),
});

export const readWindowText = defineTool({
  name: 'read_window_text',
  level: 'read',
  description: "A window's text in reading order, with tables as tab-separated rows. Cheaper than a screenshot.",
  input: { ...windowQuery, within, source: oneOf(textSources).default('auto'), offset: position.default(0) },
  async run({ source, offset, ...query }, call) {
    const { text, ...about } = await windowText(call, query, source);
    return { ...about, ...pageOf(text, offset) };
  },
  rest: ({ offset }, shown) => `Call again with offset ${offset + shown}.`,
});
