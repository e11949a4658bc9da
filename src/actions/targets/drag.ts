import { GlasshandError } from '../../base/errors.js';
import type { Point } from '../../desktop/geometry.js';
import type { Aim, Delivery, Stroke } from '../../safety/hands.js';
import type { ControlCall } from '../call.js';
import { inView, refreshed, unusable } from '../elements/control.js';
import { observing, type Observe, type Outcome } from '../observe/outcome.js';
import { pointTarget } from './point.js';
import { reach } from './reach.js';
import { resolveTarget, type TargetQuery } from './resolve.js';
import type { Target } from './target.js';

export interface DragRequest extends Stroke, TargetQuery {
  toX?: number;
  toY?: number;
  toId?: string;
  toText?: string;
  toMark?: number;
  /** From a flow's step: the end that it has found, and the points on the way, counted from the start. */
  toSaved?: Target;
  through?: Point[];
  observe: Observe;
}

export function checkDragEnds({ x, y, id, text, mark, toX, toY, toId, toText, toMark }: DragRequest): void {
  const ends = [
    {
      ways: [x ?? y, id, text, mark],
      half: (x === undefined) !== (y === undefined),
      needs: 'x and y, id, text or mark',
    },
    {
      ways: [toX ?? toY, toId, toText, toMark],
      half: (toX === undefined) !== (toY === undefined),
      needs: 'toX and toY, toId, toText or toMark',
    },
  ];
  for (const { ways, half, needs } of ends) {
    if (!half && ways.filter((way) => way !== undefined).length === 1) continue;
    throw new GlasshandError('invalid_argument', `A drag needs one of ${needs}`, {
      hint: 'Name each end in one way only.',
    });
  }
}

/** `hwnd` and `title` tell where to look for a text at either end, and `index` picks among those at the start. */
export async function dragAndObserve(call: ControlCall, request: DragRequest): Promise<Outcome> {
  const { toX, toY, toId, toText, toMark, shot, hwnd, title, observe, button, modifiers, durationMs } = request;
  const from = await resolveTarget(call, request);
  const to =
    request.toSaved ??
    (await resolveTarget(call, { x: toX, y: toY, id: toId, text: toText, mark: toMark, shot, hwnd, title }));
  const given: Point[] = [];
  for (const point of request.via ?? []) given.push((await pointTarget(call, { ...point, shot })).where);
  const drag = async (start: Aim): Promise<Delivery> => {
    const end = await to.aim(call);
    if (from.node && !inView((await refreshed(call, from.node)).node))
      throw unusable(
        from.node,
        'and the end of the drag cannot be in view together',
        'Enlarge the window, or use cut and paste.',
      );
    const via = request.through?.map(({ x, y }) => ({ x: start.point.x + x, y: start.point.y + y })) ?? given;
    for (const onlooker of call.onlookers) await onlooker.dragging?.(call, start.point, to, via);
    return call.hands.drag(start, end, { button, modifiers, durationMs, via });
  };
  return observing(call, observe, from, () => reach(call, from, drag));
}
