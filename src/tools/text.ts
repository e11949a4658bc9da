import type { Call, DesktopCall } from '../actions/call.js';
import { picture, returnable } from '../actions/capture/picture.js';
import { partOfPicture } from '../actions/capture/shot-picture.js';
import { findShot } from '../actions/capture/shots.js';
import { captureArea, captureWindow } from '../actions/capture/views.js';
import { focusedControl, selectedText, selectText as select } from '../actions/controls/selection.js';
import { controlById } from '../actions/elements/control.js';
import { observing } from '../actions/observe/outcome.js';
import { awaitText } from '../actions/observe/wait-for-text.js';
import { readShot, readView, searchOf, type Reading, type Search } from '../actions/reading/ocr.js';
import { clickAndObserve } from '../actions/targets/click.js';
import { ElementTarget } from '../actions/targets/element.js';
import { textSource } from '../actions/targets/text.js';
import { findWindow, namesWindow } from '../actions/windows/find.js';
import { GlasshandError } from '../base/errors.js';
import { roles } from '../desktop/elements.js';
import { contains, sameRect, type Rect } from '../desktop/geometry.js';
import { decode } from '../image/codec.js';
import {
  coordinate,
  elementId,
  extent,
  index,
  markNumber,
  observe,
  position,
  press,
  shot,
  shotId,
  soughtText,
  timeoutMs,
  windowQuery,
} from './common-arguments.js';
import { integer, oneOf, string } from './framework/argument.js';
import { defineTool } from './framework/tool.js';

export const findOcrText = defineTool({
  name: 'find_ocr_text',
  level: 'read',
  on: 'none',
  description:
    'Find Chinese or English text by OCR: in a window, an area, a stored shot, or by default on every screen. Boxes the matched words.',
  input: {
    text: soughtText,
    ...windowQuery,
    x: coordinate.optional(),
    y: coordinate.optional(),
    w: extent.optional(),
    h: extent.optional(),
    shot: shotId.optional(),
  },
  check(request) {
    if ((areaOf(request) || request.shot !== undefined) && namesWindow(request)) {
      throw new GlasshandError('invalid_argument', 'A window cannot be named together with an area or a shot', {
        hint: 'Send hwnd or title, or x, y, w and h, or shot.',
      });
    }
  },
  async run({ text, hwnd, title, shot, ...box }, call) {
    const area = areaOf(box);
    if (shot !== undefined) return findInShot(call, shot, text, area);

    const there = await call.onDesktop();
    const views = namesWindow({ hwnd, title })
      ? [await captureWindow(there, await findWindow(there, { hwnd, title }))]
      : await Promise.all((area ? [area] : await screenRects(there)).map((rect) => captureArea(there, rect)));
    const readings: Reading[] = [];
    for (const view of views) readings.push(await readView(call, view));
    return searchOf(readings, text);
  },
  rest: () => 'Search a smaller area, or for a longer text.',
});

export const clickOcrText = defineTool({
  name: 'click_ocr_text',
  level: 'control',
  description: 'Click text found by OCR in a window. For programs without elements; click_text tries both.',
  input: { text: soughtText, index, ...press, ...windowQuery, observe },
  async run(request, call) {
    const { outcome, target } = await clickAndObserve(call, { ...request, ocrOnly: true });
    return { ...outcome, match: target.match! };
  },
});

export const clickText = defineTool({
  name: 'click_text',
  level: 'control',
  description: 'Click what shows this text in a window: an element if there is one, else text found by OCR.',
  input: { text: soughtText, index, role: oneOf(roles).optional(), ...press, ...windowQuery, observe },
  async run(request, call) {
    const { outcome, target } = await clickAndObserve(call, request);
    return { ...outcome, ...textSource(target) };
  },
});

export const clickMark = defineTool({
  name: 'click_mark',
  level: 'control',
  description: 'Click a number from screenshot_with_marks: of the last marked shot, unless shot is given.',
  // The first argument that remembers a desktop decides it.
  input: { shot, mark: markNumber, ...press, observe },
  run: async (request, call) => (await clickAndObserve(call, request)).outcome,
});

export const waitForText = defineTool({
  name: 'wait_for_text',
  level: 'read',
  description: 'Wait until a window shows some whole words, or no longer does. By elements, else by OCR.',
  input: { text: soughtText, ...windowQuery, state: oneOf(['visible', 'gone']).default('visible'), timeoutMs },
  run: (request, call) => awaitText(call, request),
});

export const getSelectedText = defineTool({
  name: 'get_selected_text',
  level: 'read',
  description: 'The text that is selected in a window. Leaves the clipboard alone.',
  input: windowQuery,
  run: async (query, call) => ({ text: await selectedText(call, await findWindow(call, query)) }),
});

export const selectText = defineTool({
  name: 'select_text',
  level: 'control',
  description: 'Select text, or start to end, or else all, in an element (default: the focused one).',
  input: {
    id: elementId.optional(),
    text: string({ most: 100_000 }).quotable().optional(),
    index,
    start: position.optional(),
    end: position.optional(),
    observe,
  },
  check({ text, start, end }) {
    if (text !== undefined && (start ?? end) !== undefined)
      throw new GlasshandError('invalid_argument', 'text excludes start and end', { hint: 'Send one or the other.' });
  },
  async run({ id, observe, ...request }, call) {
    const control = await (id === undefined ? focusedControl(call) : controlById(call, id));
    return observing(call, observe, new ElementTarget(control), () => select(call, control, request));
  },
});

export const clipboardGet = defineTool({
  name: 'clipboard_get',
  level: 'read',
  description: "Read the clipboard's text or picture.",
  input: { offset: integer(0, 2 ** 31 - 1).optional() },
  async run({ offset }, call) {
    const { formats, text, picture: encoded, withheld } = await call.eyes.clipboard.read();
    const note = withheld && `${withheld}, so it was not read.`;
    const fitted = encoded && (await returnable(call, await decode(encoded)));
    return { text: text?.slice(offset).toWellFormed(), formats, note, [picture]: fitted };
  },
  rest: ({ offset = 0 }, shown) => `Call again with offset ${offset + shown}.`,
});

export const clipboardSet = defineTool({
  name: 'clipboard_set',
  level: 'control',
  description: 'Put text on the clipboard.',
  input: { text: string({ most: Infinity, mayBeEmpty: true }) },
  async run({ text }, { hands }) {
    await hands.setClipboard(text);
    return { length: [...text].length };
  },
});

function areaOf({ x, y, w, h }: Partial<Rect>): Rect | undefined {
  if (x !== undefined && y !== undefined && w !== undefined && h !== undefined) return { x, y, w, h };
  if ((x ?? y ?? w ?? h) === undefined) return undefined;
  throw new GlasshandError('invalid_argument', 'An area needs all of x, y, w and h', {
    hint: 'Send all four, or none.',
  });
}

/** Each screen is read at its own scale. A mirrored one is read once. */
async function screenRects({ eyes }: DesktopCall): Promise<Rect[]> {
  const rects = (await eyes.screens.list()).map(({ rect }) => rect);
  return rects.filter((rect, index) => rects.findIndex((other) => sameRect(other, rect)) === index);
}

async function findInShot(call: Call, id: number, text: string, area: Rect | undefined): Promise<Search> {
  const part = area && partOfPicture(call, await findShot(call, id), area);
  const { matches, note } = await searchOf([await readShot(call, id)], text);
  return { matches: matches.filter(({ center }) => !part || contains(part, center)), note };
}
