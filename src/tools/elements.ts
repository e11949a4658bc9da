import { fill, isFillable } from '../actions/controls/fill.js';
import { controlAt, controlById, publishOne } from '../actions/elements/control.js';
import { awaitControl, namesElement, type ElementQuery } from '../actions/elements/find.js';
import { waitForIdle } from '../actions/observe/idle.js';
import { observing } from '../actions/observe/outcome.js';
import { awaitedStates, awaitElement } from '../actions/observe/waits.js';
import { listElements } from '../actions/reading/list.js';
import { clickAndObserve } from '../actions/targets/click.js';
import { ElementTarget } from '../actions/targets/element.js';
import { pointTarget } from '../actions/targets/point.js';
import { scrollIntoView } from '../actions/targets/scroll.js';
import { findWindow } from '../actions/windows/find.js';
import { GlasshandError } from '../base/errors.js';
import type { UiNode } from '../desktop/elements.js';
import { screenAt } from '../desktop/screens.js';
import { shownWindow } from '../safety/seen-window.js';
import {
  coordinate,
  delayMs,
  elementId,
  elementQuery,
  index,
  observe,
  press,
  shot,
  timeoutMs,
  typedText,
  windowQuery,
  within,
} from './common-arguments.js';
import { boolean, integer, oneOf } from './framework/argument.js';
import { defineTool } from './framework/tool.js';

export const listUiElements = defineTool({
  name: 'list_ui_elements',
  level: 'read',
  description:
    "List a window's visible controls, with ids. name (a part) or role (button, textbox, link…) also finds what is scrolled away; all lists everything.",
  input: {
    ...windowQuery,
    ...elementQuery,
    exact: boolean().optional().about('name is the whole name'),
    within,
    all: boolean().default(false),
    limit: integer(1, 5000).default(300),
    offset: integer(0, 999_999).default(0),
  },
  run: async (request, call) => listElements(call, request),
  rest: ({ offset }, shown) => `Call again with offset ${offset + shown}.`,
});

export const elementFromPoint = defineTool({
  name: 'element_from_point',
  level: 'read',
  description: 'The element and window at x, y.',
  input: { x: coordinate, y: coordinate, shot },
  async run(at, call) {
    const { where: point, verify } = await pointTarget(call, at);
    screenAt(await call.eyes.screens.list(), point);
    await verify();
    const { node, window } = await controlAt(call, point);
    return {
      element: node ? await publishOne(call, node) : null,
      window: window ? shownWindow(window) : null,
      note: window && !node ? 'The program exposes no element there. Try find_ocr_text.' : undefined,
    };
  },
});

export const getElementState = defineTool({
  name: 'get_element_state',
  level: 'read',
  description: 'Read an element afresh.',
  input: { id: elementId },
  run: async ({ id }, call) => ({ element: await publishOne(call, (await controlById(call, id)).node) }),
});

export const waitForElement = defineTool({
  name: 'wait_for_element',
  level: 'read',
  description: 'Wait for an element (by id, or name and role), or just for a window, to reach a state.',
  input: {
    ...windowQuery,
    ...elementQuery,
    exact: boolean().default(false).about('name is the whole name'),
    id: elementId.optional(),
    state: oneOf(awaitedStates).default('visible'),
    timeoutMs,
  },
  check: checkOneTarget,
  run: (request, call) => awaitElement(call, request),
});

export const waitForUiIdle = defineTool({
  name: 'wait_for_ui_idle',
  level: 'read',
  description: 'Wait until a window has not changed for quietMs.',
  input: { ...windowQuery, quietMs: integer(0, 30_000, { round: true }).default(300), timeoutMs },
  run: async (request, call) => waitForIdle(call, await findWindow(call, request), request),
});

export const clickElementById = defineTool({
  name: 'click_element_by_id',
  level: 'control',
  description: 'Click an element. Scrolls to it, and refuses if it is disabled or covered.',
  input: { id: elementId, ...press, observe },
  run: async (request, call) => (await clickAndObserve(call, request)).outcome,
});

export const typeIntoElement = defineTool({
  name: 'type_into_element',
  level: 'control',
  description:
    'Set a field (by id, or name and role) to text, and read it back. Also picks a combobox option, sets a slider, a date (ISO form), or a checkbox to true or false. submit presses Enter.',
  input: {
    id: elementId.optional(),
    ...windowQuery,
    ...elementQuery,
    index,
    text: typedText,
    append: boolean().default(false),
    submit: boolean().default(false),
    delayMs,
    timeoutMs,
    observe,
  },
  check(request) {
    checkOneTarget(request);
    if (request.id === undefined && !namesElement(request)) {
      throw new GlasshandError('invalid_argument', 'No element is named', {
        hint: 'Send id, name or role. To type at the caret, use type_text.',
      });
    }
  },
  async run(request, call) {
    const { id, text, observe } = request;
    const suits = (node: UiNode, nodes: readonly UiNode[]): boolean => isFillable(node, nodes, text);
    const control = await (id === undefined ? awaitControl(call, request, suits) : controlById(call, id));
    return observing(call, observe, new ElementTarget(control), () => fill(call, control, request));
  },
});

export const scrollElementIntoView = defineTool({
  name: 'scroll_element_into_view',
  level: 'control',
  description: 'Scroll until an element shows.',
  input: { id: elementId, observe },
  async run({ id, observe }, call) {
    const control = await controlById(call, id);
    return observing(call, observe, new ElementTarget(control), async () => {
      const { node, route } = await scrollIntoView(call, control);
      return { route, effect: 'confirmed', element: await publishOne(call, node) } as const;
    });
  },
});

function checkOneTarget(request: ElementQuery & { id?: string }): void {
  if (request.id === undefined || !namesElement(request)) return;
  throw new GlasshandError('invalid_argument', 'id excludes name and role', { hint: 'Send one or the other.' });
}
