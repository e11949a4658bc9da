import { GlasshandError } from '../../../base/errors.js';
import type { InputClock } from '../../../desktop/input.js';
import type { XConnection } from '../protocol/connection.js';
import type { Extensions } from '../protocol/extensions.js';
import { padded, words } from '../protocol/wire.js';

const Sync = { ListSystemCounters: 1, QueryCounter: 5 };

/** Gives the way to read the server's time, and that of the last input. */
export async function readClock(x: XConnection, extensions: Extensions): Promise<() => Promise<InputClock>> {
  const { opcode } = extensions.get('SYNC');
  const list = await x.request(opcode, Sync.ListSystemCounters);
  const counters = new Map<string, number>();
  for (let left = list.readUInt32LE(8), offset = 32; left > 0; left--) {
    const length = list.readUInt16LE(offset + 12);
    counters.set(list.toString('latin1', offset + 14, offset + 14 + length), list.readUInt32LE(offset));
    offset += padded(14 + length);
  }

  async function read(name: string): Promise<number> {
    const counter = counters.get(name);
    if (counter === undefined) {
      throw new GlasshandError('unsupported', `X display ${x.display} does not tell when the user was last active`, {
        hint: 'Use a background desktop.',
      });
    }
    const reply = await x.request(opcode, Sync.QueryCounter, words(counter));
    return reply.readInt32LE(8) * 2 ** 32 + reply.readUInt32LE(12);
  }

  return async () => {
    for (let attempt = 1; ; attempt++) {
      const [before, idle, now] = await Promise.all([read('SERVERTIME'), read('IDLETIME'), read('SERVERTIME')]);
      // The difference is exact only within one tick. Otherwise it errs early, so our input never passes for later.
      if (before === now || attempt === 3) return { now, lastInput: before - idle };
    }
  };
}
