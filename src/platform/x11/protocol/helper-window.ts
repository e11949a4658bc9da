import type { XConnection } from './connection.js';
import { EventMask, Op } from './core.js';
import { pack, words } from './wire.js';

const inputOnly = 2;
const eventMaskAttribute = 1 << 11;

/** A window that is never shown, and hears of changes to its own properties. */
export function createHelperWindow(x: XConnection): number {
  const window = x.newId();
  const shape = pack('hh HH HH', 0, 0, 1, 1, 0, inputOnly);
  x.send(Op.CreateWindow, 0, words(window, x.root), shape, words(0, eventMaskAttribute, EventMask.PropertyChange));
  return window;
}

export function destroyWindow(x: XConnection, window: number): void {
  x.send(Op.DestroyWindow, 0, words(window));
  x.freeId(window);
}
