// Fills in, by OCR, what a program draws and does not expose: a drop-down's choice, a number's format, a whole area.
import { ignoring } from '../../base/errors.js';
import type { Omission, UiNode, UiTree } from '../../desktop/elements.js';
import { centerOf, grow, intersection, isEmpty, mapRect, rectOf, type Rect } from '../../desktop/geometry.js';
import type { Pixels } from '../../desktop/screens.js';
import { crop, isPlain, paste } from '../../image/pixels.js';
import { textOf } from '../../ocr/lines.js';
import type { SeenWindow } from '../../safety/seen-window.js';
import type { DesktopCall } from '../call.js';
import { captureWindow } from '../capture/views.js';
import { inView } from '../elements/control.js';
import { asShown, decimalMarkOf } from './number-format.js';

/** About two seconds of OCR. */
const mostNumbers = 200;
/** Between the parts of the picture that is read, so that no two are taken for one line. */
const gap = 16;

type Area = Pick<Omission, 'hwnd' | 'rect'>;

export interface Completed {
  nodes: UiNode[];
  /** What came from OCR, and what could not be had. */
  note?: string;
}

/** Gives drop-downs their choice and, with `numbers`, cells their format. A number is replaced only by one that it rounds to. */
export async function withShownValues(
  call: DesktopCall,
  window: SeenWindow,
  nodes: UiNode[],
  { numbers }: { numbers: boolean },
): Promise<Completed> {
  const marked = nodes.filter((node) => node.valueInPixels);
  const choices = marked.filter(({ value }) => value === undefined);
  const cells = numbers ? marked.filter(({ value }) => value !== undefined) : [];
  const wanted = [...choices, ...(cells.length <= mostNumbers ? cells : [])].filter(
    (node) => inView(node) && !node.visible,
  );
  const texts = await readAreas(
    call,
    window,
    wanted.map((node) => ({ hwnd: node.hwnd, rect: textArea(node) })),
  );
  const shown = new Map<UiNode, string>();
  const decimalMark = decimalMarkOf(cells.map(({ value }) => value!));
  wanted.forEach((node, index) => {
    const read = texts[index];
    const text = read && node.value !== undefined ? asShown(read, node.value, decimalMark) : read;
    if (text) shown.set(node, text);
  });
  const notes = [
    choices.some((node) => shown.has(node)) && 'The choices of drop-downs were read by OCR.',
    cells.some((node) => !shown.has(node)) && 'Some numbers are given without the format that they are shown in.',
  ];
  return {
    nodes: nodes.map((node) => (shown.has(node) ? { ...node, value: shown.get(node) } : node)),
    note: notes.filter(Boolean).join(' ') || undefined,
  };
}

/** Without the areas that have no elements because nothing is drawn in them. */
export async function withoutBlankAreas(call: DesktopCall, window: SeenWindow, tree: UiTree): Promise<UiTree> {
  const { omitted = [] } = tree;
  const areas = omitted.filter(({ kind }) => kind === 'area');
  const pictures = await picturesOf(
    call,
    window,
    areas.map(({ hwnd, rect }) => ({ hwnd, rect: grow(rect, -3) })),
  );
  const blank = areas.filter((_, index) => pictures[index] && isPlain(pictures[index]));
  return { ...tree, omitted: omitted.filter((omission) => !blank.includes(omission)) };
}

/** Leaves out a cell's grid lines, and a drop-down's border and arrow. */
function textArea({ rect, value }: UiNode): Rect {
  return value === undefined
    ? grow({ ...rect, w: rect.w - Math.round(0.7 * rect.h) }, -4)
    : { ...rect, w: rect.w - 1, h: rect.h - 1 };
}

/** The text in each area. `undefined` for one that a menu or a dialog covers, and for all where there is no picture. */
export async function readAreas(call: DesktopCall, window: SeenWindow, areas: Area[]): Promise<(string | undefined)[]> {
  const parts = await picturesOf(call, window, areas);
  const { pixels, tops } = inOneColumn(parts);
  if (pixels.height === 0) return [];
  const ocrWorker = await call.services.ocrWorker.get();
  const lines = await ocrWorker.read(pixels, call.signal).catch(ignoring('unavailable'));
  const isIn = (index: number, y: number): boolean => y >= tops[index]! && y < tops[index + 1]!;
  return parts.map((part, index) => part && lines && textOf(lines.filter(({ rect }) => isIn(index, centerOf(rect).y))));
}

async function picturesOf(call: DesktopCall, window: SeenWindow, areas: Area[]): Promise<(Pixels | undefined)[]> {
  // Capturing a minimized window takes far longer than the reading.
  if (areas.length === 0 || window.minimized) return [];
  const view = await captureWindow(call, window).catch(ignoring('unsupported', 'unavailable', 'app_unresponsive'));
  return areas.map(({ hwnd, rect }) => {
    const isCovered = view?.place.windows.find((one) => intersection(one.rect, rect))?.hwnd !== hwnd;
    const part = !view || isCovered || isEmpty(rect) ? undefined : intersection(rect, view.rect);
    return part && crop(view!.pixels, mapRect(part, view!.rect, rectOf(view!.pixels)));
  });
}

/** One picture with the parts below each other, each on a band of its own background. `tops` ends with its height. */
function inOneColumn(parts: (Pixels | undefined)[]): { pixels: Pixels; tops: number[] } {
  const tops = [0];
  for (const part of parts) tops.push(tops.at(-1)! + (part ? part.height + gap : 0));
  const [width, height] = [Math.max(0, ...parts.map((part) => part?.width ?? 0)) + gap, tops.at(-1)!];
  const pixels = { width, height, data: Buffer.alloc(width * height * 3) };
  parts.forEach((part, index) => {
    if (!part) return;
    const background = crop(part, { x: part.width >> 1, y: Math.min(2, part.height - 1), w: 1, h: 1 }).data;
    pixels.data.fill(background, tops[index]! * width * 3, tops[index + 1]! * width * 3);
    paste(pixels, part, { x: gap / 2, y: tops[index]! + gap / 2 });
  });
  return { pixels, tops };
}
