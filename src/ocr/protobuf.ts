// Just enough of Protocol Buffers to edit an ONNX file, and to leave all else in it as it was.

/** Lengths and fixed-width numbers stay bytes. */
type Value = bigint | Buffer;

interface Field {
  number: number;
  wireType: number;
  value: Value;
}

const [varint, delimited] = [0, 2];
const fixedWidths: Record<number, number> = { 1: 8, 5: 4 };

export class Message {
  private fields: Field[] = [];

  constructor(bytes: Buffer = Buffer.alloc(0)) {
    let at = 0;
    const readVarint = (): bigint => {
      let value = 0n;
      for (let shift = 0n, byte = 0x80; byte >= 0x80; shift += 7n)
        value |= BigInt((byte = bytes[at++]!) & 0x7f) << shift;
      return value;
    };
    const readBytes = (length: number): Buffer => bytes.subarray(at, (at += length));
    while (at < bytes.length) {
      const tag = Number(readVarint());
      const wireType = tag & 7;
      const value = wireType === varint ? readVarint() : readBytes(fixedWidths[wireType] ?? Number(readVarint()));
      this.fields.push({ number: tag >> 3, wireType, value });
    }
  }

  bytes(number: number): Buffer[] {
    return this.values(number).filter((value) => typeof value !== 'bigint');
  }

  integers(number: number): number[] {
    return this.values(number).map(Number);
  }

  strings(number: number): string[] {
    return this.bytes(number).map(String);
  }

  messages(number: number): Message[] {
    return this.bytes(number).map((bytes) => new Message(bytes));
  }

  /** Replaces every value of a field. */
  set(number: number, values: readonly (number | string | Buffer | Message)[]): this {
    this.fields = this.fields.filter((field) => field.number !== number);
    for (const value of values) {
      if (typeof value === 'number') this.fields.push({ number, wireType: varint, value: BigInt(value) });
      else this.fields.push({ number, wireType: delimited, value: bytesOf(value) });
    }
    return this;
  }

  encode(): Buffer {
    return Buffer.concat(
      this.fields.flatMap(({ number, wireType, value }) => {
        const tag = varintOf(BigInt(number * 8 + wireType));
        if (typeof value === 'bigint') return [tag, varintOf(value)];
        return wireType === delimited ? [tag, varintOf(BigInt(value.length)), value] : [tag, value];
      }),
    );
  }

  private values(number: number): Value[] {
    return this.fields.filter((field) => field.number === number).map(({ value }) => value);
  }
}

function bytesOf(value: string | Buffer | Message): Buffer {
  if (value instanceof Message) return value.encode();
  return typeof value === 'string' ? Buffer.from(value) : value;
}

function varintOf(value: bigint): Buffer {
  const bytes = [];
  for (; value >= 0x80n; value >>= 7n) bytes.push(Number(value & 0x7fn) | 0x80);
  return Buffer.from([...bytes, Number(value)]);
}
