import { GlasshandError } from '../base/errors.js';
import { nearest, quote, shorten } from '../base/text.js';
import type { Settings, ToolGroup } from '../settings/settings.js';
import { askUser } from './ask-user.js';
import * as background from './background.js';
import * as capture from './capture.js';
import * as dialogs from './dialogs.js';
import * as elements from './elements.js';
import * as extra from './extra.js';
import * as flows from './flows.js';
import type { Tool } from './framework/tool.js';
import * as history from './history.js';
import * as input from './input.js';
import * as text from './text.js';
import * as windows from './windows.js';

export const groups = {
  capture: [
    capture.screenshotFullscreen,
    capture.screenshotRegion,
    capture.screenshotActiveWindow,
    capture.screenshotWindow,
    capture.screenshotElement,
    capture.screenshotWithMarks,
    capture.getScreenInfo,
    capture.compareScreenshots,
    capture.diagnoseCoordinates,
  ],
  history: [
    history.listRecentShots,
    history.getShot,
    history.searchShots,
    history.countShots,
    history.getShotOcrText,
    history.deleteShot,
    history.annotateImage,
    history.copyShotToClipboard,
    history.pinShot,
  ],
  windows: [
    windows.listVisibleWindows,
    windows.activateWindow,
    windows.windowControl,
    windows.launchApp,
    windows.readWindowText,
  ],
  input: [
    input.cursorPosition,
    input.getPresenceState,
    input.mouseMove,
    input.click,
    input.drag,
    input.scroll,
    input.typeText,
    input.pressKey,
  ],
  elements: [
    elements.listUiElements,
    elements.elementFromPoint,
    elements.getElementState,
    elements.waitForElement,
    elements.waitForUiIdle,
    elements.clickElementById,
    elements.typeIntoElement,
    elements.scrollElementIntoView,
  ],
  text: [
    text.findOcrText,
    text.clickOcrText,
    text.clickText,
    text.clickMark,
    text.waitForText,
    text.getSelectedText,
    text.selectText,
    text.clipboardGet,
    text.clipboardSet,
  ],
  dialogs: [dialogs.dismissDialog, dialogs.handleFileDialog],
  background: [
    background.backgroundStart,
    background.backgroundStop,
    background.backgroundLaunch,
    background.backgroundWindows,
    background.backgroundElements,
    background.backgroundClick,
    background.backgroundType,
    background.backgroundPressKey,
    background.backgroundScroll,
    background.backgroundScreenshot,
    background.backgroundOcr,
  ],
  extra: [extra.runSteps, extra.selectMenuItem, askUser],
  flows: [flows.listSteps, flows.saveFlow, flows.listFlows, flows.runFlow],
} satisfies Record<ToolGroup, Tool[]>;

export type AnyTool = (typeof groups)[ToolGroup][number];

/** The twenty that do most work. */
// prettier-ignore
export const core = [
  'screenshot_fullscreen', 'screenshot_window', 'screenshot_with_marks', 'list_visible_windows', 'activate_window',
  'launch_app', 'read_window_text', 'click', 'scroll', 'type_text', 'press_key', 'list_ui_elements', 'wait_for_element',
  'click_element_by_id', 'type_into_element', 'click_text', 'click_mark', 'handle_file_dialog', 'select_menu_item',
  'run_steps',
];

export function offeredTools(wanted: Settings['tools']): Tool[] {
  return (Object.entries(groups) as [ToolGroup, Tool[]][]).flatMap(([group, tools]) =>
    tools.filter(({ name }) =>
      wanted.some((each) => each === 'all' || each === group || (each === 'core' && core.includes(name))),
    ),
  );
}

/** Where one of `equals` is offered, the tool counts as offered too. */
export function findTool(wanted: Settings['tools'], name: string, equals: string[] = []): Tool {
  const offered = offeredTools(wanted);
  const pool = offered.some((each) => equals.includes(each.name)) ? offeredTools(['all']) : offered;
  const tool = pool.find((each) => each.name === name);
  if (tool) return tool;
  const leftOut = offeredTools(['all']).some((each) => each.name === name);
  const meant = nearest(
    name,
    offered.map((each) => each.name),
  );
  throw new GlasshandError('invalid_argument', `There is no tool ${quote(shorten(name, 60))}`, {
    hint: leftOut ? 'The --tools setting leaves it out.' : meant ? `Did you mean ${meant}?` : 'See the list of tools.',
  });
}
