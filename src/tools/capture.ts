import { compareShots } from '../actions/capture/comparison.js';
import { captureControl } from '../actions/capture/element.js';
import { captureWithMarks, markSources } from '../actions/capture/marks.js';
import { storeShot } from '../actions/capture/shots.js';
import { captureArea, captureWindow, desktopBounds } from '../actions/capture/views.js';
import { zoomInto } from '../actions/capture/zoom.js';
import { controlById } from '../actions/elements/control.js';
import { diagnose } from '../actions/targets/diagnosis.js';
import { namedPoint, pointTarget } from '../actions/targets/point.js';
import { findWindow } from '../actions/windows/find.js';
import { GlasshandError, ignoring } from '../base/errors.js';
import { screenUnderCursor } from '../desktop/screens.js';
import { coordinate, elementId, extent, shot, shotId, windowQuery } from './common-arguments.js';
import { integer, oneOf } from './framework/argument.js';
import { defineTool } from './framework/tool.js';

export const screenshotFullscreen = defineTool({
  name: 'screenshot_fullscreen',
  level: 'read',
  description: 'Capture a whole screen: by default the one under the cursor.',
  input: { screen: integer(-1, 63).optional().about('Index, or -1 for all screens') },
  async run({ screen: index }, call) {
    if (index === -1) return storeShot(call, 'fullscreen', await captureArea(call, await desktopBounds(call)));
    const screens = await call.eyes.screens.list();
    const screen = index === undefined ? await screenUnderCursor(call.eyes.screens, screens) : screens[index];
    if (!screen) {
      throw new GlasshandError('invalid_argument', `There is no screen ${index}`, {
        hint: `Use 0 to ${screens.length - 1}, or -1 for all.`,
      });
    }
    return storeShot(call, 'fullscreen', await captureArea(call, screen.rect));
  },
});

export const screenshotRegion = defineTool({
  name: 'screenshot_region',
  level: 'read',
  description: 'Capture a rectangle of the desktop. With shot, zoom into that part of its picture.',
  input: { x: coordinate, y: coordinate, w: extent, h: extent, shot },
  async run({ shot, ...area }, call) {
    return shot === undefined ? storeShot(call, 'region', await captureArea(call, area)) : zoomInto(call, shot, area);
  },
});

export const screenshotActiveWindow = defineTool({
  name: 'screenshot_active_window',
  level: 'read',
  description: 'Capture the window that has focus.',
  input: {},
  run: (_, call) => screenshotWindow.run({ hwnd: undefined, title: undefined }, call),
});

export const screenshotWindow = defineTool({
  name: 'screenshot_window',
  level: 'read',
  description: "Capture a window's own pixels, even covered or minimized. Focus stays where it is.",
  input: windowQuery,
  async run(query, call) {
    return storeShot(call, 'window', await captureWindow(call, await findWindow(call, query)));
  },
});

export const screenshotElement = defineTool({
  name: 'screenshot_element',
  level: 'read',
  description: 'Capture one element, even in a covered window.',
  input: { id: elementId, padding: integer(0, 2000, { round: true }).default(0) },
  run: async ({ id, padding }, call) =>
    storeShot(call, 'element', await captureControl(call, await controlById(call, id), padding)),
});

export const screenshotWithMarks = defineTool({
  name: 'screenshot_with_marks',
  level: 'read',
  description:
    'Capture a window with a number on each control, or on each icon, field and text where it exposes none. Then use click_mark.',
  input: { ...windowQuery, source: oneOf(markSources).default('auto') },
  async run({ source, ...query }, call) {
    return captureWithMarks(call, await findWindow(call, query), source);
  },
});

export const getScreenInfo = defineTool({
  name: 'get_screen_info',
  level: 'read',
  description: 'The screens, with their rects and scale, and where the cursor is.',
  input: {},
  async run(_, { eyes }) {
    const cursor = await eyes.screens.cursor().catch(ignoring('unsupported'));
    return { screens: await eyes.screens.list(), cursor };
  },
});

export const compareScreenshots = defineTool({
  name: 'compare_screenshots',
  level: 'read',
  on: 'none',
  description: 'Show what differs between two shots, or between a shot and the same area now.',
  input: {
    before: shotId,
    after: shotId.optional(),
    threshold: integer(0, 255).default(0).about('Ignore colour differences up to this'),
  },
  run: ({ before, after, threshold }, call) => compareShots(call, before, after, threshold),
});

export const diagnoseCoordinates = defineTool({
  name: 'diagnose_coordinates',
  level: 'read',
  description: 'Where x, y (default: the cursor) really is, and what a click there would meet.',
  input: { x: coordinate.optional(), y: coordinate.optional(), shot },
  check: namedPoint,
  run: async (at, call) => diagnose(call, await pointTarget(call, at)),
});
