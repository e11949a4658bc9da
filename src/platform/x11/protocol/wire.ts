const widths: Record<string, number> = { x: 1, B: 1, H: 2, h: 2, I: 4, i: 4 };

/**
 * Lays out little-endian fields, one letter each: `B`, `H` and `I` are 8, 16 and 32 bits without a sign, `h` and `i`
 * have one, and `x` is a byte of padding, which takes no value. Spaces are for the reader.
 */
export function pack(layout: string, ...values: number[]): Buffer {
  let size = 0;
  for (const field of layout) size += widths[field] ?? 0;
  const bytes = Buffer.allocUnsafe(size).fill(0);
  let offset = 0;
  let next = 0;
  for (const field of layout) {
    const width = widths[field] ?? 0;
    if (field === 'h' || field === 'i') bytes.writeIntLE(values[next++]!, offset, width);
    else if (width > 0 && field !== 'x') bytes.writeUIntLE(values[next++]!, offset, width);
    offset += width;
  }
  return bytes;
}

/** A list of 32-bit words. Negative values go as two's complement. */
export function words(...values: number[]): Buffer {
  const bytes = Buffer.allocUnsafe(values.length * 4);
  values.forEach((value, index) => bytes.writeUInt32LE(value >>> 0, index * 4));
  return bytes;
}

export function readWords(bytes: Buffer, offset = 0, count = (bytes.length - offset) >> 2): number[] {
  return Array.from({ length: count }, (_, index) => bytes.readUInt32LE(offset + index * 4));
}

/** Rounds up to the protocol's unit of four bytes. */
export function padded(length: number): number {
  return length + (-length & 3);
}

export function pad(bytes: Buffer): Buffer {
  return Buffer.concat([bytes], padded(bytes.length));
}

/** Cuts what the server sends into errors, replies and events. A large reply is copied once. */
export class PacketReader {
  private rest: Buffer = Buffer.alloc(0);
  private large: { bytes: Buffer; filled: number } | undefined;

  constructor(private readonly deliver: (packet: Buffer) => void) {}

  push(chunk: Buffer): void {
    if (this.large) {
      const { bytes } = this.large;
      const taken = chunk.copy(bytes, this.large.filled);
      if ((this.large.filled += taken) < bytes.length) return;
      this.large = undefined;
      this.deliver(bytes);
      chunk = chunk.subarray(taken);
    }
    let data = this.rest.length > 0 ? Buffer.concat([this.rest, chunk]) : chunk;
    while (data.length >= 32) {
      const hasBody = data[0] === 1 || (data[0]! & 0x7f) === 35;
      const size = 32 + (hasBody ? data.readUInt32LE(4) * 4 : 0);
      if (size > 2 ** 30) throw new RangeError(`a packet of ${size} bytes`);
      if (size <= data.length) this.deliver(data.subarray(0, size));
      else {
        const bytes = Buffer.allocUnsafeSlow(size);
        this.large = { bytes, filled: data.copy(bytes) };
      }
      data = data.subarray(size);
    }
    this.rest = data;
  }
}
