import type { Point } from '../../../desktop/geometry.js';
import type { XConnection } from '../protocol/connection.js';
import type { Extensions } from '../protocol/extensions.js';
import { pack } from '../protocol/wire.js';

/** The core protocol's event codes. */
export const Fake = { keyDown: 2, keyUp: 3, buttonDown: 4, buttonUp: 5, motion: 6 } as const;
export type Fake = (typeof Fake)[keyof typeof Fake];

/** Sends one input event. `detail` is a keycode or a button. Gives the request's sequence number. */
export type Inject = (type: Fake, detail: number, point?: Point) => number;

export function injector(x: XConnection, extensions: Extensions): Inject {
  return (type, detail, point = { x: 0, y: 0 }) => {
    const event = pack('BBxx xxxx I xxxxxxxx hh xxxxxxxx', type, detail, x.root, point.x, point.y);
    return x.send(extensions.get('XTEST').opcode, 2, event);
  };
}
