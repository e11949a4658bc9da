import { GlasshandError } from '../../base/errors.js';
import type { Point } from '../../desktop/geometry.js';
import type { Aim, Delivery, Stroke } from '../../safety/hands.js';
import type { ControlCall } from '../call.js';
import { observing, type Observe, type Outcome } from '../observe/outcome.js';
import { pointTarget, type PointQuery } from './point.js';
import { reach } from './reach.js';
import { resolveTarget } from './resolve.js';

export interface DragRequest extends Stroke, PointQuery {
  id?: string;
  toX?: number;
  toY?: number;
  toId?: string;
  observe: Observe;
}

export function checkDragEnds({ x, y, id, toX, toY, toId }: DragRequest): void {
  const ends = [
    { element: id, point: [x, y], needs: 'x and y, or id' },
    { element: toId, point: [toX, toY], needs: 'toX and toY, or toId' },
  ];
  for (const { element, point, needs } of ends) {
    if (point.every((coordinate) => (coordinate === undefined) === (element !== undefined))) continue;
    throw new GlasshandError('invalid_argument', `A drag needs either ${needs}`, {
      hint: 'Name each end in one way only.',
    });
  }
}

export async function dragAndObserve(call: ControlCall, request: DragRequest): Promise<Outcome> {
  const { x, y, id, toX, toY, toId, shot, observe, button, modifiers, durationMs } = request;
  const from = await resolveTarget(call, { id, x, y, shot });
  const to = await resolveTarget(call, { id: toId, x: toX, y: toY, shot });
  const via: Point[] = [];
  for (const point of request.via ?? []) via.push((await pointTarget(call, { ...point, shot })).where);
  const drag = async (start: Aim): Promise<Delivery> =>
    call.hands.drag(start, await to.aim(call), { button, modifiers, durationMs, via });
  return observing(call, observe, from, () => reach(call, from, drag));
}
