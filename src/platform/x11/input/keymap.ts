import type { Setup } from '../protocol/handshake.js';
import { keysymOf } from '../../linux/keysyms.js';
import { pack, readWords, words } from '../protocol/wire.js';

export const MapPart = { types: 1, keysyms: 2, modifiers: 4 };
/** The main block of keys ends with the space bar. */
const lastMainKeycode = 65;

/** Which level of a key each set of modifiers chooses. */
interface KeyType {
  mask: number;
  width: number;
  levels: Map<number, number>;
}

interface KeyEntry {
  /** An index into the types, for each group. */
  types: number[];
  groupInfo: number;
  width: number;
  keysyms: number[];
  /** As the server sent it, which is also how it takes it. */
  bytes: Buffer;
}

/** A key, and the modifier keys to hold around it. */
export interface Stroke {
  keycode: number;
  held: number[];
}

/** A kind of key, and what to hold for each of its levels that can be reached, from the first on. */
export interface KeyShape {
  type: number;
  levels: number[][];
}

/** The first type of every keymap has one level. */
export const plainKey: KeyShape = { type: 0, levels: [[]] };

/** A keyboard's XKB map, from the reply to XkbGetMap. */
export class Keymap {
  private readonly types: KeyType[] = [];
  private readonly keys = new Map<number, KeyEntry>();
  /** The modifier bits that each key sets. */
  private readonly modifiers = new Map<number, number>();

  constructor(reply: Buffer) {
    let offset = 40;
    for (let left = reply.readUInt8(15); left > 0; left--) {
      const [count, preserves] = [reply.readUInt8(offset + 5), reply.readUInt8(offset + 6)];
      const type: KeyType = { mask: reply.readUInt8(offset), width: reply.readUInt8(offset + 4), levels: new Map() };
      for (let entry = offset + 8; entry < offset + 8 + count * 8; entry += 8) {
        const [mask, level] = [reply.readUInt8(entry + 1), reply.readUInt8(entry + 2)];
        if (reply[entry] && !type.levels.has(mask)) type.levels.set(mask, level);
      }
      this.types.push(type);
      offset += 8 + count * (preserves ? 12 : 8);
    }
    for (let index = 0; index < reply.readUInt8(20); index++) {
      const bytes = reply.subarray(offset, offset + 8 + reply.readUInt16LE(offset + 6) * 4);
      const entry = { types: [...bytes.subarray(0, 4)], groupInfo: bytes[4]!, width: bytes[5]!, bytes };
      this.keys.set(reply.readUInt8(17) + index, { ...entry, keysyms: readWords(bytes, 8) });
      offset += bytes.length;
    }
    for (let left = reply.readUInt8(33); left > 0; left--, offset += 2) {
      this.modifiers.set(reply.readUInt8(offset), reply.readUInt8(offset + 1));
    }
  }

  /** Keys that mean nothing, and so can be lent a meaning. Keycode 8 stands for "no key" in some programs. */
  get spare(): number[] {
    const unused = [...this.keys].filter(([code, key]) => key.keysyms.length === 0 && !this.modifiers.has(code));
    return unused.map(([code]) => code).filter((code) => code > 8);
  }

  /** Every keysym of a key, in any group and at any level. */
  keysymsAt(keycode: number): number[] {
    return this.keys.get(keycode)?.keysyms ?? [];
  }

  /** The key that sets a modifier, and the bits that it sets. */
  modifier(keysym: number, group: number): { keycode: number; mask: number } | undefined {
    const found = [...this.modifiers].find(([keycode]) => this.keysymAt(keycode, group, 0) === keysym);
    return found && { keycode: found[0], mask: found[1] };
  }

  /** How to make each keysym that the layout has, while `group` is active and the modifiers in `locked` are on. */
  strokes(group: number, locked: number): Map<number, Stroke> {
    const holds = this.holds(group, locked);
    const codes = [...this.keys.keys()];
    const strokes = new Map<number, Stroke>();
    // Viewers of other machines pass on the key and not its meaning, so the key that a person would press comes first.
    for (const block of [codes.filter((code) => code <= lastMainKeycode), codes]) {
      for (const { mask, held } of holds) {
        for (const keycode of block) {
          const keysym = this.keysymAt(keycode, group, mask);
          if (keysym && !strokes.has(keysym)) strokes.set(keysym, { keycode, held });
        }
      }
    }
    return strokes;
  }

  /** The kind of key that carries the most keysyms. */
  widestKey(group: number, locked: number): KeyShape {
    const holds = this.holds(group, locked);
    const shapes = this.types.map(({ mask, levels }, type): KeyShape => {
      const miss = holds.findIndex((hold, level) => (levels.get(hold.mask & mask) ?? 0) !== level);
      return { type, levels: holds.slice(0, miss < 0 ? undefined : miss).map(({ held }) => held) };
    });
    const whole = shapes.filter(({ type, levels }) => levels.length === this.types[type]!.width);
    return whole.reduce((best, shape) => (shape.levels.length > best.levels.length ? shape : best), plainKey);
  }

  /** The body of an XkbSetMap that gives keys these keysyms, level by level, and leaves all else as it was read. */
  withLent(device: number, setup: Setup, lent: ReadonlyMap<number, number[]>, { type } = plainKey): Buffer {
    const { minKeycode, maxKeycode } = setup;
    const { width } = this.types[type]!;
    const range = [...this.keys];
    const entries = range.map(([code, { bytes }]) =>
      lent.has(code)
        ? Buffer.concat([pack('Bxxx BBH', type, 1, width, width), words(...lent.get(code)!)], 8 + 4 * width)
        : bytes,
    );
    const total = entries.reduce((sum, entry) => sum + entry.readUInt16LE(6), 0);
    // The server refuses keysyms that come without a type.
    const oneLevel = pack('xxxx Bxxx', 1);
    const parts = MapPart.types | MapPart.keysyms;
    const header = pack(
      'HHH BB BB BBH',
      device,
      parts,
      0,
      minKeycode,
      maxKeycode,
      0,
      1,
      range[0]![0],
      range.length,
      total,
    );
    return Buffer.concat([header, Buffer.alloc(18), oneLevel, ...entries]);
  }

  /** Nothing, Shift, AltGr and both, as far as the layout has them, each with the modifiers that are then on. */
  private holds(group: number, locked: number): { held: number[]; mask: number }[] {
    const shift = this.modifier(keysymOf('Shift'), group);
    const third = this.modifier(keysymOf('AltGraph'), group);
    return [[], shift && [shift], third && [third], shift && third && [shift, third]]
      .filter((keys) => keys !== undefined)
      .map((keys) => ({
        held: keys.map(({ keycode }) => keycode),
        mask: keys.reduce((bits, key) => bits | key.mask, locked),
      }));
  }

  private keysymAt(keycode: number, activeGroup: number, modifiers: number): number | undefined {
    const key = this.keys.get(keycode);
    if (!key) return undefined;
    const group = groupWithin(key.groupInfo, activeGroup);
    const type = this.types[key.types[group] ?? -1];
    return type && key.keysyms[group * key.width + (type.levels.get(modifiers & type.mask) ?? 0)];
  }
}

/** A key that has fewer groups than the keyboard says which one stands in: by clamping, redirecting or wrapping. */
function groupWithin(groupInfo: number, group: number): number {
  const count = groupInfo & 0xf;
  if (group < count) return group;
  if (groupInfo & 0x40) return count - 1;
  const redirected = (groupInfo >> 4) & 3;
  if (groupInfo & 0x80) return redirected < count ? redirected : 0;
  return group % count;
}
