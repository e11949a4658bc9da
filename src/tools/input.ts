import { observing } from '../actions/observe/outcome.js';
import { clickAndObserve } from '../actions/targets/click.js';
import { checkDragEnds, dragAndObserve } from '../actions/targets/drag.js';
import { checkOneWay } from '../actions/targets/one-way.js';
import { namedPoint } from '../actions/targets/point.js';
import { reach } from '../actions/targets/reach.js';
import { resolveTarget } from '../actions/targets/resolve.js';
import { sendText } from '../actions/typing/send.js';
import { namedWindow } from '../actions/windows/find.js';
import { contains } from '../desktop/geometry.js';
import { chordText, parseChord } from '../desktop/keys.js';
import {
  button,
  coordinate,
  delayMs,
  elementId,
  holdMs,
  markNumber,
  modifiers,
  observe,
  pointerTarget,
  press,
  shot,
  soughtText,
  typedText,
  windowQuery,
} from './common-arguments.js';
import { integer, list, object, oneOf, refuse, string } from './framework/argument.js';
import { defineTool } from './framework/tool.js';

export const cursorPosition = defineTool({
  name: 'cursor_position',
  level: 'read',
  description: 'Where the cursor is, and on which screen.',
  input: {},
  async run(_, { eyes }) {
    const [screens, cursor] = await Promise.all([eyes.screens.list(), eyes.screens.cursor()]);
    return { ...cursor, screen: screens.find(({ rect }) => contains(rect, cursor))?.index ?? -1 };
  },
});

export const getPresenceState = defineTool({
  name: 'get_presence_state',
  level: 'read',
  description: 'Whether you may click and type right now, and if not, why.',
  input: {},
  run: (_, call) => call.presence(),
});

export const mouseMove = defineTool({
  name: 'mouse_move',
  level: 'control',
  description: 'Move the pointer to x, y, an element id, a text or a mark, to hover.',
  input: { x: coordinate.optional(), y: coordinate.optional(), shot, ...pointerTarget, observe },
  check(at) {
    checkOneWay(at);
    if ((at.x ?? at.id ?? at.text ?? at.mark) === undefined)
      refuse('x', 'a point, or else id, text or mark', undefined);
  },
  async run({ observe, ...at }, call) {
    const target = await resolveTarget(call, at);
    return observing(call, observe, target, () => reach(call, target, (aim) => call.hands.move(aim)));
  },
});

export const click = defineTool({
  name: 'click',
  level: 'control',
  description:
    "Click at x, y: pixels of shot's picture if shot is given, else of the desktop. A last resort: prefer click_element_by_id or click_text.",
  input: { x: coordinate.optional(), y: coordinate.optional(), shot, ...press, holdMs, observe },
  check: namedPoint,
  run: async (request, call) => (await clickAndObserve(call, request)).outcome,
});

export const drag = defineTool({
  name: 'drag',
  level: 'control',
  description:
    'Press at x, y (or an element id, a text or a mark), move through the points of via to toX, toY (or toId, toText, toMark) and release.',
  input: {
    x: coordinate.optional(),
    y: coordinate.optional(),
    via: list(object({ x: coordinate, y: coordinate }), { most: 500 }).default([]),
    toX: coordinate.optional(),
    toY: coordinate.optional(),
    shot,
    ...pointerTarget,
    toId: elementId.optional(),
    toText: soughtText.optional(),
    toMark: markNumber.optional(),
    button,
    modifiers,
    durationMs: integer(0, 30_000, { round: true }).default(300),
    observe,
  },
  check: checkDragEnds,
  run: (request, call) => dragAndObserve(call, request),
});

export const scroll = defineTool({
  name: 'scroll',
  level: 'control',
  description:
    'Turn the wheel by amount notches, at x, y, an element id, a text or a mark, or else where the cursor is.',
  input: {
    direction: oneOf(['up', 'down', 'left', 'right']),
    amount: integer(1, 200).default(3),
    x: coordinate.optional(),
    y: coordinate.optional(),
    shot,
    ...pointerTarget,
    observe,
  },
  check: checkOneWay,
  async run({ direction, amount, observe, ...at }, call) {
    const target = await resolveTarget(call, at);
    return observing(call, observe, target, () =>
      reach(call, target, (aim) => call.hands.scroll(aim, direction, amount)),
    );
  },
});

export const typeText = defineTool({
  name: 'type_text',
  level: 'control',
  description: 'Type any Unicode text at the caret. \\n and \\t act as Enter and Tab.',
  input: { text: typedText, delayMs, ...windowQuery, observe },
  async run({ text, delayMs, observe, ...query }, call) {
    const window = await namedWindow(call, query);
    return observing(call, observe, { where: window }, () =>
      sendText(call, text, { window, delayMs, readBack: observe !== 'none' }),
    );
  },
});

export const pressKey = defineTool({
  name: 'press_key',
  level: 'control',
  description: 'Press a key or chord, such as Enter or ctrl+shift+s.',
  input: {
    key: string({ most: 100 }).map(parseChord),
    repeat: integer(1, 1000).default(1),
    holdMs,
    ...windowQuery,
    observe,
  },
  async run({ key, repeat, holdMs, observe, ...query }, call) {
    const window = await namedWindow(call, query);
    return observing(call, observe, { where: window }, () => call.hands.press(key, { window, repeat, holdMs }));
  },
  audited({ key, ...others }) {
    // Single characters, one after another, are typed text too.
    const character = typeof key.key !== 'string' || /^Numpad\d$/.test(key.key);
    const typed = character && key.modifiers.every((modifier) => modifier === 'Shift');
    return { ...others, key: typed ? { length: 1 } : chordText(key) };
  },
});
