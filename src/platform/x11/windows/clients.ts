import type { XConnection } from '../protocol/connection.js';
import { ifRefused } from '../protocol/core.js';
import { words } from '../protocol/wire.js';

const queryClientIds = 4;
const localPid = 2;

/** The process that made a window, as the server knows it. `undefined` for one on another machine. */
export async function pidOfClient(x: XConnection, window: number): Promise<number | undefined> {
  const extension = await x.extension('X-Resource');
  // To ask about window 0 is to ask about every client.
  if (!extension || window === 0) return undefined;
  const reply = await x.request(extension.opcode, queryClientIds, words(1, window, localPid)).catch(ifRefused);
  return reply && reply.length >= 48 ? reply.readUInt32LE(44) : undefined;
}
