// A background desktop is just another desktop: these tools pick one, and run the usual handlers there.
import { captureArea, captureWindow, desktopBounds } from '../actions/capture/views.js';
import { namesElement } from '../actions/elements/find.js';
import { readView, searchOf } from '../actions/reading/ocr.js';
import { clickAndObserve } from '../actions/targets/click.js';
import { checkOneWay, refuseOthers } from '../actions/targets/one-way.js';
import { textSource } from '../actions/targets/text.js';
import { findWindow, namesWindow } from '../actions/windows/find.js';
import { defaultSize } from '../desktop/desktop.js';
import { screenshotFullscreen, screenshotWindow, screenshotWithMarks } from './capture.js';
import { backgroundDesktop as desktop, pointerTarget, role, soughtText, windowQuery } from './common-arguments.js';
import { listUiElements, typeIntoElement } from './elements.js';
import { boolean, integer, refuse, string } from './framework/argument.js';
import { defineTool } from './framework/tool.js';
import { click, pressKey, scroll, typeText } from './input.js';
import { launchApp, listVisibleWindows } from './windows.js';

const side = integer(200, 8192, { round: true });

/** It names a folder, and has to name the same one on every system. */
const profile = string({ most: 60 }).map((given, name) => {
  const folded = given.trim().normalize().toLowerCase();
  const plain = /^[\p{L}\p{N}]([\p{L}\p{M}\p{N} ._@-]*[\p{L}\p{M}\p{N}_-])?$/u.test(folded);
  const device = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/.test(folded);
  return plain && !device ? folded : refuse(name, 'a name such as "work", of letters, digits and . _ @ -', given);
});

export const backgroundStart = defineTool({
  name: 'background_start',
  level: 'control',
  on: 'none',
  description:
    "Start an empty private desktop, to work without disturbing the user's. With profile, logins last to the next start. With run_steps, any tool works on it.",
  input: { w: side.default(defaultSize.width), h: side.default(defaultSize.height), profile: profile.optional() },
  run: async ({ w, h, profile }, { services }) => ({
    desktop: await services.backgrounds.start({ width: w, height: h }, profile),
  }),
});

export const backgroundStop = defineTool({
  name: 'background_stop',
  level: 'write',
  on: 'none',
  description: 'End a background desktop and every program on it. Unsaved work is lost.',
  input: { desktop },
  run: async ({ desktop }, { services, bound }) => ({ desktop: await services.backgrounds.stop(desktop ?? bound) }),
});

export const backgroundLaunch = defineTool({
  ...launchApp,
  name: 'background_launch',
  on: 'background',
  description: 'launch_app on a background desktop.',
  input: { ...launchApp.input, desktop },
});

export const backgroundWindows = defineTool({
  ...listVisibleWindows,
  name: 'background_windows',
  on: 'background',
  description: 'list_visible_windows on a background desktop.',
  input: { ...listVisibleWindows.input, desktop },
});

export const backgroundElements = defineTool({
  ...listUiElements,
  name: 'background_elements',
  on: 'background',
  description: 'list_ui_elements on a background desktop.',
  input: { ...listUiElements.input, desktop },
});

export const backgroundClick = defineTool({
  name: 'background_click',
  level: 'control',
  on: 'background',
  description: 'Click on a background desktop: an element id, a text in a window, a mark, or x, y.',
  input: { ...click.input, ...pointerTarget, role, desktop },
  check: checkOneWay,
  async run(request, call) {
    const { outcome, target } = await clickAndObserve(call, request);
    return request.text === undefined ? outcome : { ...outcome, ...textSource(target) };
  },
});

export const backgroundType = defineTool({
  name: 'background_type',
  level: 'control',
  on: 'background',
  description: 'type_text on a background desktop. With id, name or role, type_into_element.',
  input: { ...typeIntoElement.input, desktop },
  check({ id, name, role, index, append, submit, hwnd, title }) {
    if (id !== undefined) refuseOthers({ hwnd, title, name, role, index }, 'with id', []);
    else if (!namesElement({ name, role })) refuseOthers({ append, submit, index }, 'without id, name or role', []);
  },
  run: async (request, call) =>
    request.id !== undefined || namesElement(request)
      ? typeIntoElement.run(request, call)
      : typeText.run(request, call),
});

export const backgroundPressKey = defineTool({
  ...pressKey,
  name: 'background_press_key',
  on: 'background',
  description: 'press_key on a background desktop.',
  input: { ...pressKey.input, desktop },
});

export const backgroundScroll = defineTool({
  ...scroll,
  name: 'background_scroll',
  on: 'background',
  description: 'scroll on a background desktop.',
  input: { ...scroll.input, desktop },
});

export const backgroundScreenshot = defineTool({
  name: 'background_screenshot',
  level: 'read',
  on: 'background',
  description:
    'Capture a background desktop, or one window. marks numbers the controls of that window, or the active one.',
  input: { ...windowQuery, marks: boolean().default(false), desktop },
  run({ desktop: _, marks, ...query }, call) {
    if (marks) return screenshotWithMarks.run({ ...query, source: 'auto' }, call);
    return namesWindow(query) ? screenshotWindow.run(query, call) : screenshotFullscreen.run({ screen: -1 }, call);
  },
});

export const backgroundOcr = defineTool({
  name: 'background_ocr',
  level: 'read',
  on: 'background',
  description: 'Read a background desktop, or one window, by OCR. matches has every line, or only where text stands.',
  input: { ...windowQuery, text: soughtText.optional(), desktop },
  async run({ desktop: _, text, ...query }, call) {
    const view = namesWindow(query)
      ? await captureWindow(call, await findWindow(call, query))
      : await captureArea(call, await desktopBounds(call));
    const reading = await readView(call, view);
    if (text !== undefined) return { text: reading.text, ...(await searchOf([reading], text)) };
    return { text: reading.text, matches: reading.lines, note: reading.doubt };
  },
  rest: () => 'Name a window, or a text to look for.',
});
