import type { Point } from '../../../desktop/geometry.js';
import type { XConnection } from '../protocol/connection.js';
import { Op } from '../protocol/core.js';
import { words } from '../protocol/wire.js';

export interface Pointer {
  point: Point;
  /** The root's child under it, or 0. */
  child: number;
  /** Whether any button is down. */
  pressed: boolean;
}

export async function queryPointer(x: XConnection): Promise<Pointer> {
  const reply = await x.request(Op.QueryPointer, 0, words(x.root));
  return {
    point: { x: reply.readInt16LE(16), y: reply.readInt16LE(18) },
    child: reply.readUInt32LE(12),
    pressed: (reply.readUInt16LE(24) & 0x1f00) !== 0,
  };
}
