import type { XConnection } from './connection.js';
import { Op } from './core.js';
import { pack, readWords, words } from './wire.js';

export interface Property {
  /** An atom. */
  type: number;
  /** Bits an item: 8, 16 or 32. */
  format: number;
  data: Buffer;
}

/** Each of these atoms, under its name. */
export async function internAtoms<const Name extends string>(
  x: XConnection,
  names: readonly Name[],
): Promise<Record<Name, number>> {
  const entries = await Promise.all(names.map(async (name) => [name, await x.atom(name)]));
  return Object.fromEntries(entries) as Record<Name, number>;
}

/** `undefined` where the window has no such property. `remove` deletes it once it has been read whole. */
export async function getProperty(
  x: XConnection,
  window: number,
  property: number,
  { remove = false, maxBytes = 1 << 16 } = {},
): Promise<Property | undefined> {
  const reply = await x.request(Op.GetProperty, Number(remove), words(window, property, 0, 0, Math.ceil(maxBytes / 4)));
  const [type, format] = [reply.readUInt32LE(8), reply[1]!];
  if (type === 0) return undefined;
  return { type, format, data: reply.subarray(32, 32 + (reply.readUInt32LE(16) * format) / 8) };
}

/** A list of numbers, atoms or windows. Empty where the window has no such property. */
export async function getWords(x: XConnection, window: number, property: number): Promise<number[]> {
  const found = await getProperty(x, window, property);
  return found?.format === 32 ? readWords(found.data) : [];
}

export function setProperty(x: XConnection, window: number, property: number, { type, format, data }: Property): void {
  x.send(Op.ChangeProperty, 0, pack('III Bxxx I', window, property, type, format, (data.length * 8) / format), data);
}

/** Sends an event, padded to its 32 bytes, to those who selected `mask` on `destination`; with 0, to its creator. */
export function sendEvent(x: XConnection, destination: number, mask: number, event: Buffer): void {
  x.send(Op.SendEvent, 0, words(destination, mask), Buffer.concat([event], 32));
}

export function clientMessage(window: number, type: number, ...data: number[]): Buffer {
  return Buffer.concat([pack('BBxx', 33, 32), words(window, type, ...data)]);
}

/** Replaces the events that this connection gets from `window`. */
export function selectEvents(x: XConnection, window: number, mask: number): void {
  x.send(Op.ChangeWindowAttributes, 0, words(window, 1 << 11, mask));
}
