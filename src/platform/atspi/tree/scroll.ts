import { poll } from '../../../base/wait.js';
import { centerOf, sameRect } from '../../../desktop/geometry.js';
import { rangeOf, setNumber } from '../content/numbers.js';
import { isOnScreen } from '../layout/place-child.js';
import { unplace } from '../layout/placement.js';
import type { Accessible, DescribedNode, PlacedNode } from '../model.js';

const anywhere = 6;
const onScreen = 0;
const maxPages = 300;
/** A toolkit moves its content with its next frame. */
const settling = { timeoutMs: 300, intervalMs: 5 };

/** Brings a control into view. `look` finds it afresh. */
export async function scrollTo(
  target: DescribedNode,
  look: () => Promise<DescribedNode | undefined>,
): Promise<boolean> {
  if (isInView(target)) return true;
  const { object } = target;
  if (await (object.toolkit.requestScroll?.(object) ?? object.ask('Component', 'ScrollTo', 'u', anywhere))) return true;
  // Where Component.ScrollTo does nothing, the scroll bars still take a value.
  let placed: DescribedNode | undefined = target;
  for (let pane = target.parent; pane && placed && !isInView(placed); pane = pane.parent) {
    for (const bar of await barsOf(pane)) placed = placed && (await slide(bar, pane, placed, look));
  }
  return placed !== undefined && !placed.offscreen;
}

export async function scrollToMiddle({ object, scope, rect }: DescribedNode): Promise<boolean> {
  if (!scope.web || !scope.clip) return false;
  const { x, y } = unplace({ x: rect.x, y: centerOf(scope.clip).y - rect.h / 2 }, scope.placement);
  return (await object.ask<boolean>('Component', 'ScrollToPoint', 'uii', onScreen, x, y)) ?? false;
}

function isInView({ shown, rect }: PlacedNode): boolean {
  return shown !== undefined && sameRect(shown, rect);
}

interface Bar {
  handle: Accessible;
  axis: 'x' | 'y';
}

async function barsOf(pane: PlacedNode): Promise<Bar[]> {
  const { object, kind, flags } = pane;
  if (flags.has('managesDescendants')) return [];
  const candidates =
    (await object.toolkit.scrollBarCandidates?.(pane)) ?? (kind === 'scrollPane' ? await object.children() : []);
  return barsAmong(candidates);
}

export async function barsAmong(candidates: Accessible[]): Promise<Bar[]> {
  const bars = candidates.map(async (bar): Promise<Bar[]> => {
    const { kind, extents } = await bar.basics();
    if (kind !== 'scrollBar' || extents.w === extents.h) return [];
    const handle = (await bar.toolkit.scrollBarHandle?.(bar)) ?? bar;
    return [{ handle, axis: extents.h > extents.w ? 'y' : 'x' }];
  });
  return (await Promise.all(bars)).flat();
}

/** Moves one scroll bar, whose value counts the program's pixels. */
async function slide(
  { handle, axis }: Bar,
  pane: PlacedNode,
  placed: DescribedNode,
  look: () => Promise<DescribedNode | undefined>,
): Promise<DescribedNode | undefined> {
  const range = await rangeOf(handle);
  if (!range || isInView(placed)) return placed;
  const move = async (
    value: number,
    done: (now: DescribedNode) => boolean,
    timeoutMs: number,
  ): Promise<DescribedNode | undefined> => {
    await setNumber(handle, Math.round(Math.max(range.min, Math.min(range.max, value))));
    const arrived = async (): Promise<DescribedNode | false> => {
      const now = await look();
      return now !== undefined && done(now) && now;
    };
    return poll(arrived, { ...settling, timeoutMs });
  };
  const hasPosition = (one: DescribedNode): boolean => isOnScreen(one.extents);
  if (hasPosition(placed)) {
    const distance = centerOf(placed.extents)[axis] - centerOf(pane.extents)[axis];
    return (
      (await move(range.value + distance, (now) => now.extents[axis] !== placed.extents[axis], settling.timeoutMs)) ??
      placed
    );
  }
  // It has no position while out of view, so scroll a page at a time until it has one.
  const page = 0.9 * (axis === 'y' ? pane.extents.h : pane.extents.w);
  for (let step = 0; step < maxPages && range.min + (step - 1) * page < range.max; step++) {
    const found = await move(range.min + step * page, hasPosition, 0);
    if (found) return slide({ handle, axis }, pane, found, look);
  }
  await setNumber(handle, range.value);
  return placed;
}
