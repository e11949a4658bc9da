import { Reader } from './reader.js';
import type { Writer } from './writer.js';

export const messageTypes = { call: 1, reply: 2, error: 3, signal: 4 } as const;

/**
 * In a body, a struct and an array are arrays, `ay` is a Buffer, a dictionary is an object, `x` and `t` are bigints,
 * and `h` is a bare index.
 */
export interface Content {
  path?: string;
  interface?: string;
  member?: string;
  errorName?: string;
  replySerial?: number;
  destination?: string;
  sender?: string;
  signature?: string;
  /** How many descriptors go with it. */
  unixFds?: number;
  body?: readonly unknown[];
}

export interface Message extends Content {
  type: number;
  serial: number;
  body: unknown[];
}

/** The header's fields and their types. A field's code is its index plus one. */
const fields = [
  ['path', 'o'],
  ['interface', 's'],
  ['member', 's'],
  ['errorName', 's'],
  ['replySerial', 'u'],
  ['destination', 's'],
  ['sender', 's'],
  ['signature', 'g'],
  ['unixFds', 'u'],
] as const;

const fixedHeaderSize = 16;
const maxMessageSize = 2 ** 27;

export function writeMessage(writer: Writer, type: number, serial: number, content: Content): void {
  writer.message(() => {
    // Little-endian, the type, no flags, version 1.
    writer.value('u', 0, 0x6c | (type << 8) | (1 << 24));
    const bodyLengthAt = writer.reserve(4);
    writer.value('u', 0, serial);
    const fieldsLengthAt = writer.reserve(4);
    fields.forEach(([name, signature], index) => {
      if (!content[name]) return;
      writer.reserve(0, 8);
      // The field's code, then a signature of one character.
      writer.value('u', 0, (index + 1) | (1 << 8) | (signature.charCodeAt(0) << 16));
      writer.value(signature, 0, content[name]);
    });
    writer.setLength(fieldsLengthAt, fieldsLengthAt + 4);
    const bodyAt = writer.reserve(0, 8);
    writer.values(content.signature ?? '', content.body ?? []);
    writer.setLength(bodyLengthAt, bodyAt);
  });
}

/** Cuts a stream into messages. A malformed one throws a `RangeError`, after which the stream is of no use. */
export class MessageParser {
  private chunks: Buffer[] = [];
  private held = 0;
  private needed = fixedHeaderSize;

  push(chunk: Buffer): Message[] {
    this.chunks.push(chunk);
    this.held += chunk.length;
    if (this.held < this.needed) return [];
    let rest = this.chunks.length === 1 ? chunk : Buffer.concat(this.chunks);
    const messages = [];
    while (rest.length >= (this.needed = sizeOfNext(rest))) {
      messages.push(readMessage(rest.subarray(0, this.needed)));
      rest = rest.subarray(this.needed);
    }
    this.chunks = rest.length > 0 ? [rest] : [];
    this.held = rest.length;
    return messages;
  }
}

function sizeOfNext(bytes: Buffer): number {
  if (bytes.length < fixedHeaderSize) return fixedHeaderSize;
  if ((bytes[0] !== 0x6c && bytes[0] !== 0x42) || bytes[3] !== 1) throw new RangeError('not a D-Bus message');
  const uint32 = (at: number): number => (bytes[0] === 0x6c ? bytes.readUInt32LE(at) : bytes.readUInt32BE(at));
  const size = fixedHeaderSize + Math.ceil(uint32(12) / 8) * 8 + uint32(4);
  if (size > maxMessageSize) throw new RangeError('a message is too long');
  return size;
}

function readMessage(bytes: Buffer): Message {
  const reader = new Reader(bytes, 8);
  const message: Message = { type: bytes[1]!, serial: reader.uint32(), body: [] };
  const fieldsEnd = fixedHeaderSize + reader.uint32();
  while (reader.offset < fieldsEnd) {
    const field = fields[bytes[reader.take(1, 8)]! - 1];
    const value = reader.variant();
    if (!field) continue;
    if (typeof value !== (field[1] === 'u' ? 'number' : 'string')) throw new RangeError(`bad ${field[0]} in a header`);
    (message as unknown as Record<string, unknown>)[field[0]] = value;
  }
  reader.take(0, 8);
  message.body = reader.values(message.signature ?? '');
  return message;
}
