// Makes one mark of what is one thing to click. The middle of a mark is always on one of its parts.
import { boundsOf, centerOf, contains, grow, type Point, type Rect } from '../../desktop/geometry.js';
import type { Line } from '../lines.js';
import { signIn, type Label } from './labels.js';
import { isArrow, type Shapes } from './shapes.js';

export interface Group {
  rect: Rect;
  labels: Label[];
  /** Its icon, or the inside of its empty field. */
  drawing?: Rect;
  /** The character that its icon is, as on a calculator's key. */
  sign?: string;
  /** The frame that holds it alone. */
  frame?: Rect;
  /** The text before a field, which says what it is for. */
  prompt?: string;
}

const shortestRuler = 12;

export function groupsOf(
  { icons, frames }: Shapes,
  lines: readonly Line[],
  labels: readonly Label[],
  em: number,
): Group[] {
  const groups = new Set<Group>([
    ...labels.map((label) => ({ rect: label.rect, labels: [label] })),
    ...icons.map((icon) => ({ rect: icon, labels: [], drawing: icon, sign: signIn(icon, lines) })),
  ]);
  joinIconsToLabels(groups, frames, em);
  const cells = cellsAmong(frames, em);
  for (const frame of frames.toSorted((a, b) => a.w * a.h - b.w * b.h)) fillFrame(groups, frame, cells.has(frame), em);
  joinParagraphs(groups);
  nameFields(groups, em);
  dropRulers(groups, em);
  return [...groups];
}

const right = ({ x, w }: Rect): number => x + w;
const bottom = ({ y, h }: Rect): number => y + h;
const overlap = (a: Rect, b: Rect): boolean => a.y < bottom(b) && b.y < bottom(a) && a.x < right(b) && b.x < right(a);
const isBareText = ({ drawing, frame }: Group): boolean => !drawing && !frame;

function merge(groups: Set<Group>, into: Group, other: Group): void {
  into.rect = boundsOf([into.rect, other.rect]);
  into.labels.push(...other.labels);
  groups.delete(other);
}

function joinIconsToLabels(groups: Set<Group>, frames: readonly Rect[], em: number): void {
  const icons = [...groups].filter(({ drawing }) => drawing);
  const texts = new Set([...groups].filter(isBareText));
  const drawings = icons.map(({ rect }) => rect);
  const join = (icon: Group, fits: (text: Rect) => boolean): boolean => {
    const belongs = ({ rect }: Group): boolean => {
      if (!fits(rect)) return false;
      const middle = centerOf(boundsOf([icon.rect, rect]));
      const parted = frames.some((frame) => contains(frame, centerOf(rect)) && !overlap(grow(frame, 2), icon.rect));
      return (
        !parted &&
        [icon.drawing!, rect, ...icon.labels.map(({ rect }) => rect)].some((part) => contains(grow(part, 2), middle))
      );
    };
    for (const text of texts) if (belongs(text)) return (merge(groups, icon, text), texts.delete(text));
    return false;
  };
  for (const icon of icons) {
    const own = icon.rect;
    if (!groups.has(icon)) continue;
    // The last icon of a toolbar is no part of the label that follows it.
    const inRow = drawings.some((other) => other.w > 0.8 * own.w && isBefore(other, own, em));
    if (!inRow && own.w >= 0.7 * em && own.h >= 0.7 * em && join(icon, (text) => isBefore(own, text, em))) continue;
    if (own.h < 1.5 * em) continue;
    // A caption may have a second line.
    if (join(icon, (text) => isAbove(own, text, Math.max(em, 0.4 * own.h))))
      join(icon, (text) => isAbove(icon.labels[0]!.rect, text, 0.7 * em));
    // The arrow under a ribbon's button, or the dot under a running program.
    for (const sign of icons) if (sign.rect.h <= 0.6 * em && isAbove(icon.rect, sign.rect, em)) groups.delete(sign);
  }
}

function isBefore(first: Rect, second: Rect, widestGap: number): boolean {
  const gap = second.x - right(first);
  return (
    gap >= -2 &&
    gap <= widestGap &&
    Math.abs(centerOf(first).y - centerOf(second).y) <= 0.35 * Math.max(first.h, second.h)
  );
}

function isAbove(first: Rect, second: Rect, widestGap: number): boolean {
  const gap = second.y - bottom(first);
  return gap >= -2 && gap <= widestGap && Math.abs(centerOf(first).x - centerOf(second).x) <= widestGap / 2;
}

/** A frame around one thing is its button, and an empty one is a field. Around several things it is only a bar. */
function fillFrame(groups: Set<Group>, frame: Rect, isCell: boolean, em: number): void {
  const touched = [...groups].filter(({ rect }) => overlap(rect, frame));
  // A field may have a button or two at its ends.
  const isAtEnd = ({ rect, labels }: Group): boolean =>
    labels.length === 0 && frame.w > 12 * em && Math.min(right(rect) - frame.x, right(frame) - rect.x) < 3 * em;
  if (touched.length <= 2 && touched.every(isAtEnd) && !isCell && isFieldSized(frame, em))
    return void groups.add({ rect: frame, labels: [], drawing: frame, frame });

  const inside = touched.filter(({ rect }) => contains(frame, centerOf(rect)));
  const isListArrow = ({ rect, labels }: Group): boolean =>
    inside.length === 2 && labels.length === 0 && isArrow(rect, em) && right(frame) - right(rect) < 1.5 * em;
  const [only, second] = inside.filter((group) => !isListArrow(group));
  if (!only || second || only.frame || (inside.length === 2 && only.labels.length === 0)) return;
  for (const arrow of inside) if (arrow !== only) groups.delete(arrow);
  only.frame = frame;
  if (contains(only.rect, centerOf(frame)) && frame.w <= only.rect.w + 12 * em)
    only.rect = boundsOf([frame, only.rect]);
}

function isFieldSized({ w, h }: Rect, em: number): boolean {
  return Math.abs(w - h) <= em / 6 || (h >= 1.1 * em && w >= 1.5 * em);
}

/** The cells of grids and the stripes of lists. A picture has no room for a mark on each empty one. */
function cellsAmong(frames: readonly Rect[], em: number): Set<Rect> {
  const [stacked, abreast] = [new Set<Rect>(), new Set<Rect>()];
  const isAlike = (a: number, b: number): boolean => Math.abs(a - b) <= em / 4;
  const sorted = frames.toSorted((a, b) => a.y - b.y);
  sorted.forEach((frame, at) => {
    const reach = grow(frame, Math.ceil(0.4 * em));
    for (let other = sorted[++at]; other && other.y < bottom(reach); other = sorted[++at]) {
      if (!overlap(reach, other)) continue;
      if (isAlike(other.x, frame.x) && isAlike(other.w, frame.w)) stacked.add(frame).add(other);
      if (isAlike(other.y, frame.y) && isAlike(other.h, frame.h)) abreast.add(frame).add(other);
    }
  });
  return new Set([...stacked].filter((frame) => abreast.has(frame) || frame.w >= 30 * em));
}

/** The text before a field names it. If it ends in a colon, it is nothing to click itself. */
function nameFields(groups: Set<Group>, em: number): void {
  const all = [...groups];
  for (const field of all.filter(({ frame }) => frame)) {
    const [before] = all
      .filter(({ rect }) => isBefore(rect, field.frame!, 12 * em))
      .sort((a, b) => b.rect.x - a.rect.x);
    if (!before || !isBareText(before)) continue;
    const { text } = before.labels[0]!;
    const isPrompt = /[:：]$/.test(text);
    if (isPrompt || field.drawing === field.frame) field.prompt = text;
    if (isPrompt) groups.delete(before);
  }
}

/** The numbers beside a sheet's rows or an editor's lines, and the letters above its columns, would crowd out the rest. */
function dropRulers(groups: Set<Group>, em: number): void {
  const small = [...groups].filter(({ labels, drawing }) =>
    drawing
      ? labels.length === 0 && drawing.h <= 1.1 * em && drawing.w <= 2 * em
      : /^(\d{2,4}|[A-Z]{2})$/.test(labels[0]!.text),
  );
  const middleOf = ({ drawing, labels }: Group): Point => centerOf(drawing ?? labels[0]!.rect);
  for (const [along, across] of [
    ['y', 'x'],
    ['x', 'y'],
  ] as const) {
    for (const first of small.filter(({ labels, sign }) => labels.length > 0 || sign)) {
      if (!groups.has(first)) continue;
      const line = small.filter((other) => Math.abs(middleOf(other)[across] - middleOf(first)[across]) <= 0.6 * em);
      const values = line
        .sort((a, b) => middleOf(a)[along] - middleOf(b)[along])
        .map(({ labels, sign }) => valueOf(labels[0]?.text ?? sign));
      const counting = values.map((value, at) => value === values[at - 1]! + 1);
      if (counting.filter(Boolean).length < shortestRuler) continue;
      for (const group of line.slice(counting.indexOf(true) - 1, counting.lastIndexOf(true) + 1)) groups.delete(group);
    }
  }
}

function valueOf(text = ''): number {
  return parseInt(text, /^\d+$/.test(text) ? 10 : 36);
}

/** Lines make a paragraph where each was broken because the next word had no room. The items of a list were not. */
function joinParagraphs(groups: Set<Group>): void {
  const lines = [...groups].filter(isBareText).sort((a, b) => a.rect.y - b.rect.y);
  for (const paragraph of lines) {
    if (!groups.has(paragraph)) continue;
    for (;;) {
      const last = paragraph.labels.at(-1)!;
      if (last.rect.w < 18 * last.rect.h || (/^\S+( \S+){0,4}$/.test(last.text) && !/\p{Script=Han}/u.test(last.text)))
        break;
      const next = lines.find((line) => groups.has(line) && continues(last, line.labels[0]!, paragraph.rect));
      if (!next) break;
      merge(groups, paragraph, next);
    }
  }
}

function continues({ rect: last }: Label, { rect, text }: Label, paragraph: Rect): boolean {
  const gap = rect.y - bottom(last);
  if (rect.y <= last.y || gap > 0.9 * last.h || Math.abs(rect.x - last.x) > last.h / 2) return false;
  const firstWord = (rect.w * (text.split(' ')[0]!.length + 3)) / text.length;
  return right(last) + firstWord >= Math.max(right(paragraph), right(rect));
}
