import { picture, returnable } from '../actions/capture/picture.js';
import { pictureRect } from '../actions/capture/shot-picture.js';
import { findShot, shotPixels, storeShot } from '../actions/capture/shots.js';
import { shotText } from '../actions/reading/ocr.js';
import { GlasshandError } from '../base/errors.js';
import { rectOf } from '../desktop/geometry.js';
import { screenAt, screenUnderCursor } from '../desktop/screens.js';
import { annotate, annotationTypes, figuresOf, unseen } from '../image/annotate.js';
import { coordinate, shotId } from './common-arguments.js';
import { boolean, integer, list, number, object, oneOf, string } from './framework/argument.js';
import { defineTool } from './framework/tool.js';

const annotation = object({
  type: oneOf(annotationTypes),
  x: coordinate,
  y: coordinate,
  w: coordinate.optional(),
  h: coordinate.optional(),
  text: string({ mayBeEmpty: true }).optional(),
  color: string({ most: 40 }).default('#FF3B30'),
  thickness: integer(1, 200, { round: true }).default(3),
  fontPx: integer(1, 1000, { round: true }).default(18),
});

export const listRecentShots = defineTool({
  name: 'list_recent_shots',
  level: 'read',
  on: 'none',
  description: 'List stored shots, newest first, without their pictures.',
  input: { count: integer(1, 100).default(10), beforeId: shotId.optional() },
  async run({ count, beforeId }, { services }) {
    return { shots: (await services.history.get()).recent(count, beforeId) };
  },
  rest: () => 'Call again with beforeId set to the last id shown.',
});

export const getShot = defineTool({
  name: 'get_shot',
  level: 'read',
  on: 'none',
  description: 'Return the picture of a stored shot.',
  input: { id: shotId },
  async run({ id }, call) {
    const { place: _place, marks: _marks, ...shot } = await findShot(call, id);
    const fitted = await returnable(call, await shotPixels(call, id));
    return { ...shot, image: { width: fitted.width, height: fitted.height }, [picture]: fitted };
  },
});

export const searchShots = defineTool({
  name: 'search_shots',
  level: 'read',
  on: 'none',
  description: 'Find stored shots by a literal part of their file name, window title or on-screen text.',
  input: { keyword: string(), limit: integer(1, 200).default(20) },
  async run({ keyword, limit }, { services }) {
    const history = await services.history.get();
    return { shots: history.search(keyword, limit), pendingOcr: history.pendingOcr() };
  },
  rest: () => 'Search for a longer keyword.',
});

export const countShots = defineTool({
  name: 'count_shots',
  level: 'read',
  on: 'none',
  description: 'Count the stored shots.',
  input: {},
  async run(_, { services }) {
    return { count: (await services.history.get()).count() };
  },
});

export const getShotOcrText = defineTool({
  name: 'get_shot_ocr_text',
  level: 'read',
  on: 'none',
  description: "The text in a stored shot, with each line's place in its picture.",
  input: { id: shotId },
  run: ({ id }, call) => shotText(call, id),
  rest: () => 'Cut a part out with screenshot_region and shot, and read that.',
});

export const deleteShot = defineTool({
  name: 'delete_shot',
  level: 'write',
  destructive: true,
  on: 'none',
  description: "Remove a shot from the history. The original in the user's folder stays.",
  input: { id: shotId },
  async run({ id }, { services }) {
    return { id, ...(await (await services.history.get()).delete(id)) };
  },
});

export const annotateImage = defineTool({
  name: 'annotate_image',
  level: 'write',
  on: 'none',
  description:
    "Draw on a shot, in its picture's pixels, and store that as a new shot. For arrow and line, w and h are the end relative to x, y; a counter is centred there.",
  input: { id: shotId, annotations: list(annotation, { most: 500 }) },
  check: ({ annotations }) => figuresOf(annotations),
  async run({ id, annotations }, call) {
    const source = await findShot(call, id);
    const shown = pictureRect(call, source);
    const pixels = await annotate(await shotPixels(call, id), annotations, source.width / shown.w);
    const { place } = source;
    const capture = await storeShot(call, 'annotated', {
      pixels,
      rect: place?.rect ?? rectOf(source),
      place,
      subject: source,
    });
    const warnings = [...(capture.warnings ?? []), ...unseen(annotations, shown)];
    return { ...capture, sourceId: id, warnings: warnings.length > 0 ? warnings : undefined };
  },
});

export const copyShotToClipboard = defineTool({
  name: 'copy_shot_to_clipboard',
  level: 'write',
  description: "Put a shot's full-size picture on the clipboard, for the user to paste.",
  input: { id: shotId },
  async run({ id }, { eyes, services }) {
    await eyes.clipboard.writePicture(await (await services.history.get()).png(id));
    return { id };
  },
});

export const pinShot = defineTool({
  name: 'pin_shot',
  level: 'write',
  description: 'Show a shot to the user as a borderless picture that stays on top, or take it down.',
  input: {
    id: shotId,
    x: coordinate.optional(),
    y: coordinate.optional(),
    scale: number(0.05, 8).optional(),
    unpin: boolean().default(false),
  },
  async run({ id, x, y, scale, unpin }, call) {
    const { pins, screens } = call.eyes;
    const key = `${call.settings.folders.historyHome} ${id}`;
    if (unpin) {
      const pin = await pins.remove(key);
      if (pin) return { id, ...pin };
      throw new GlasshandError('not_found', `Shot ${id} is not pinned`, {
        hint: 'The user may have closed it.',
        candidates: [],
      });
    }
    const [shot, all] = await Promise.all([findShot(call, id), screens.list()]);
    const { rect, dpr } = await screenUnderCursor(screens, all);
    // Left to us, it is centred and leaves at least half of the screen free.
    scale ??= Math.min(1, (rect.w * dpr * 0.7) / shot.width, (rect.h * dpr * 0.7) / shot.height);
    const centred = (start: number, room: number, size: number): number =>
      start + Math.max(0, Math.round((room - (size * scale) / dpr) / 2));
    const corner = { x: x ?? centred(rect.x, rect.w, shot.width), y: y ?? centred(rect.y, rect.h, shot.height) };
    screenAt(all, corner);
    return { id, ...(await pins.show(key, await shotPixels(call, id), { ...corner, scale })) };
  },
});
