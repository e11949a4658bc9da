// From 4.14 on, GTK reports the size of a widget with its padding, but a position that is off by paddings that it does
// not tell: 4.14 by the widget's own, and later releases by those of all its ancestors. This works them out.
import { boundsOf, isEmpty, moved, type Point, type Rect } from '../../../../desktop/geometry.js';
import { rootPath } from '../../bus/program.js';
import type { Accessible } from '../../model.js';
import { once } from '../../once.js';

const none: Point = { x: 0, y: 0 };
const popupLayer = 5;
/** The first and last children show where the content begins and ends. */
const atEachEnd = 6;
/** More room than this on one axis alone is room that the children left unused. */
const mostSpare = { x: 26, y: 16 };
const mostSpareAllRound = 100;
/** A child may overlap its parent's border. */
const overlap = 2;

const shifts = new WeakMap<Accessible, Promise<Point>>();
const paddings = new WeakMap<Accessible, Promise<Point>>();

export function misplacesWidgets(minor: number): boolean {
  return minor > 12;
}

export async function isPopover(object: Accessible): Promise<boolean> {
  return (await object.ask('Component', 'GetLayer')) === popupLayer;
}

export async function paintedExtents(widget: Accessible, minor: number): Promise<Rect> {
  const [reported, shift, own] = await Promise.all([
    widget.reportedExtents(),
    shiftOf(widget, minor),
    dropsAncestors(minor) ? none : paddingOf(widget, minor),
  ]);
  return moved(reported, shift.x - own.x, shift.y - own.y);
}

function dropsAncestors(minor: number): boolean {
  return minor > 14;
}

/** What its ancestors have put into its position wrongly, or left out. */
function shiftOf(widget: Accessible, minor: number): Promise<Point> {
  return once(shifts, widget, async () => {
    const parent = await parentOf(widget);
    if (!parent) return none;
    const [above, padding, twice] = await Promise.all([
      shiftOf(parent, minor),
      dropsAncestors(minor) ? paddingOf(parent, minor) : none,
      countedTwice(widget, parent),
    ]);
    return { x: above.x + padding.x - twice.x, y: above.y + padding.y - twice.y };
  });
}

/** A stack's page stands where its content does, and the content's position is then added to the page's. */
async function countedTwice(widget: Accessible, parent: Accessible): Promise<Point> {
  const [own, page, stack] = await Promise.all([
    widget.reportedExtents(),
    parent.reportedExtents(),
    parentOf(parent).then((one) => one?.reportedExtents()),
  ]);
  const step = { x: own.x - page.x, y: own.y - page.y };
  const repeats = stack && step.x === page.x - stack.x && step.y === page.y - stack.y;
  return repeats && own.w === page.w && own.h === page.h ? step : none;
}

function paddingOf(widget: Accessible, minor: number): Promise<Point> {
  return once(paddings, widget, async () => {
    const [box, kind, parent, all] = await Promise.all([
      widget.reportedExtents(),
      widget.kind(),
      parentOf(widget),
      widget.children(),
    ]);
    // A window alone gives its position relative to its own content.
    if (!parent && dropsAncestors(minor)) return { x: -box.x, y: -box.y };
    const ends = all.filter((_, index) => index < atEachEnd || index >= all.length - atEachEnd);
    const parts = await Promise.all(ends.map((child) => child.reportedExtents()));
    const inside = parts.filter(
      (part) => !isEmpty(part) && part.w <= box.w + 2 * overlap && part.h <= box.h + 2 * overlap,
    );
    const padding =
      inside.length > 0 ? likelyPadding(box, boundsOf(inside), kind === 'pushButton' || kind === 'toggleButton') : none;
    // In 4.14 a header bar, itself misplaced, hides the border at the side of its window.
    if (!parent) return { x: padding.y, y: padding.y };
    // The room around a popover's content holds its arrow and its shadow.
    return (padding.x || padding.y) && (await isPopover(widget)) ? none : padding;
  });
}

/** Content is reported as if it began at the corner of its box, so the padding of both sides is left over at the far end. */
function likelyPadding(box: Rect, content: Rect, isFilled: boolean): Point {
  const spare = (axis: 'x' | 'y', size: 'w' | 'h'): number => {
    const before = content[axis] - box[axis];
    const after = box[size] - before - content[size];
    // It has been scrolled.
    if (before < -overlap) return 0;
    const alignedToEnd = before > after + mostSpare.x;
    return Math.max(0, alignedToEnd ? after : after - before);
  };
  const [x, y] = [spare('x', 'w'), spare('y', 'h')];
  const allRound = Math.max(x, y) <= Math.min(mostSpareAllRound, isFilled ? Infinity : 2.5 * Math.min(x, y));
  return { x: allRound || x <= mostSpare.x ? x >> 1 : 0, y: allRound || y <= mostSpare.y ? y >> 1 : 0 };
}

async function parentOf(widget: Accessible): Promise<Accessible | undefined> {
  const parent = await widget.parent();
  return parent?.program === widget.program && parent.path !== rootPath ? parent : undefined;
}
