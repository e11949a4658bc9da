import type { Rect } from '../../../desktop/geometry.js';
import type { XConnection } from '../protocol/connection.js';
import type { Extensions } from '../protocol/extensions.js';
import { readRect } from './region.js';
import { pack, words } from '../protocol/wire.js';

const Damage = { Create: 1, Destroy: 2 };
const rawRectangles = 0;

/** Reports each part of a window that is drawn on, in its own coordinates. Gives the way to stop. */
export function onDamage(
  x: XConnection,
  extensions: Extensions,
  window: number,
  listener: (area: Rect, sequence: number) => void,
): () => void {
  const { opcode, firstEvent } = extensions.get('DAMAGE');
  const id = x.newId();
  const created = x.send(opcode, Damage.Create, pack('II Bxxx', id, window, rawRectangles));
  // The server begins by reporting the whole window. The request after it sets that report apart from true ones.
  x.sync().catch(() => undefined);
  const stopListening = x.onEvent(({ code, sequence, bytes }) => {
    if (code === firstEvent && bytes.readUInt32LE(8) === id && sequence > created)
      listener(readRect(bytes, 16), sequence);
  });
  let stopped = false;
  return () => {
    if (stopped) return;
    stopped = true;
    stopListening();
    x.send(opcode, Damage.Destroy, words(id));
    x.freeId(id);
  };
}
