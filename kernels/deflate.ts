// Deflate (RFC 1951) for scanlines. zlib searches at every byte. In a screenshot nearly every match is the pixel to the
// left or the row above, and runs for hundreds of bytes, which vectors compare 16 at a time.
import { makeCodes, reversed } from './huffman';

const windowBytes: usize = 32768;
const longestMatch: usize = 258;
const literalSymbols = 286;
const distanceSymbols = 30;
const endOfBlock = 256;
const hashBits = 13;

/** For the hash of six bytes, where they were last seen. */
const lastSeen = memory.data(4 << hashBits, 16);
/** First the count of each symbol, and then its code. */
const literals = memory.data((literalSymbols + distanceSymbols) * 4, 16);
const distances = literals + literalSymbols * 4;

let out: usize = 0;
let bits: u64 = 0;
let bitCount: u64 = 0;

/**
 * Packs `length` bytes, in lines of `line`, as blocks that end on a whole byte and are not marked as the last.
 * `matches` and `to` each need room for twice the length and 1,000 bytes more. Gives the packed length.
 */
export function deflate(from: usize, length: usize, line: usize, matches: usize, to: usize): usize {
  memory.fill(lastSeen, 0, 4 << hashBits);
  memory.fill(literals, 0, (literalSymbols + distanceSymbols) * 4);
  const end = from + length;
  const matchesEnd = findMatches(from, end, line, matches);
  count(literals, endOfBlock);
  // A code needs two symbols.
  count(distances, 0);
  count(distances, 1);
  makeCodes(literals, literalSymbols);
  makeCodes(distances, distanceSymbols);

  out = to;
  bits = bitCount = 0;
  writeHeader();
  for (let match = matches; match < matchesEnd; match += 8) {
    const start = load<u32>(match);
    writeLiterals(from, start);
    writeMatch(load<u16>(match, 4), load<u16>(match, 6));
    from = start + load<u16>(match, 4);
  }
  writeLiterals(from, end);
  writeSymbol(literals, endOfBlock);
  // An empty stored block, which starts on a whole byte.
  write(0, 3);
  write(0, -bitCount & 7);
  write(0xffff0000, 32);
  return out - to;
}

/** Notes each match as its place, length and distance, and counts the symbols. Gives the end of the notes. */
function findMatches(start: usize, end: usize, line: usize, matches: usize): usize {
  let unmatched = start;
  let lineEnd = start + line;
  for (let at = start + 3; at + 8 <= end;) {
    const most = min(longestMatch, end - at);
    let distance: usize = 3;
    let length = matchLength(at, distance, most);
    while (at >= lineEnd) lineEnd += line;
    // Only a photo's rows are filtered. Their bytes take so few bits that a short match costs more than it saves.
    if (load<u8>(lineEnd - line)) {
      if (length < 32) {
        at += 32;
        continue;
      }
    } else if (length < most) {
      const above = line <= windowBytes && at - start >= line ? matchLength(at, line, most) : 0;
      // The pixel to the left takes a dozen bits less to name.
      if (above > length + 1) {
        length = above;
        distance = line;
      }
      const slot = lastSeen + usize(((load<u64>(at) << 16) * 0x19e3779b185ebd) >> (64 - hashBits)) * 4;
      const back = at - load<u32>(slot);
      store<u32>(slot, at);
      const elsewhere = back <= windowBytes && back <= at - start ? matchLength(at, back, most) : 0;
      if (elsewhere > length + 1) {
        length = elsewhere;
        distance = back;
      }
    }
    if (length < (distance === 3 ? 4 : 6)) {
      // The longer nothing has matched, the likelier this is a photo, where looking is wasted.
      at += 1 + ((at - unmatched) >> 4);
      continue;
    }
    for (; at > unmatched && at - distance > start && length < longestMatch; at--, length++) {
      if (load<u8>(at - 1) !== load<u8>(at - 1 - distance)) break;
    }
    for (; unmatched < at; unmatched++) count(literals, load<u8>(unmatched));
    count(literals, lengthSymbol(length));
    count(distances, distanceSymbol(distance));
    store<u32>(matches, at);
    store<u16>(matches, length, 4);
    store<u16>(matches, distance, 6);
    matches += 8;
    unmatched = at += length;
  }
  for (; unmatched < end; unmatched++) count(literals, load<u8>(unmatched));
  return matches;
}

/** 0 for less than four bytes. */
function matchLength(at: usize, distance: usize, most: usize): usize {
  return load<u32>(at) === load<u32>(at - distance) ? commonLength(at, at - distance, most) : 0;
}

function commonLength(at: usize, earlier: usize, most: usize): usize {
  for (let length: usize = 0; length < most; length += 16) {
    const same = i8x16.bitmask(i8x16.eq(v128.load(at + length), v128.load(earlier + length)));
    if (same !== 0xffff) return min(most, length + ctz(~same));
  }
  return most;
}

function count(table: usize, symbol: usize): void {
  store<u32>(table + symbol * 4, load<u32>(table + symbol * 4) + 1);
}

function lengthExtraBits(length: usize): usize {
  return length === longestMatch ? 0 : 29 - clz((length - 3) | 4);
}

function lengthSymbol(length: usize): usize {
  const extra = lengthExtraBits(length);
  return length === longestMatch ? 285 : 257 + 4 * extra + ((length - 3) >> extra);
}

function distanceExtraBits(distance: usize): usize {
  return 30 - clz((distance - 1) | 2);
}

function distanceSymbol(distance: usize): usize {
  const extra = distanceExtraBits(distance);
  return 2 * extra + ((distance - 1) >> extra);
}

/** A block with codes of its own. Their lengths are written plainly, in four bits each. */
function writeHeader(): void {
  write(0b100, 3);
  write(literalSymbols - 257, 5);
  write(distanceSymbols - 1, 5);
  write(19 - 4, 4);
  for (let symbol = 0; symbol < 19; symbol++) write(symbol < 3 ? 0 : 4, 3);
  for (let symbol = 0; symbol < literalSymbols + distanceSymbols; symbol++) {
    write(reversed(load<i32>(literals + symbol * 4) & 15, 4), 4);
  }
}

function writeLiterals(at: usize, end: usize): void {
  for (; at + 3 <= end; at += 3) {
    const first = u64(load<u32>(literals + usize(load<u8>(at)) * 4));
    const second = u64(load<u32>(literals + usize(load<u8>(at, 1)) * 4));
    const third = u64(load<u32>(literals + usize(load<u8>(at, 2)) * 4));
    const rest = (second >> 4) | ((third >> 4) << (second & 15));
    write((first >> 4) | (rest << (first & 15)), (first & 15) + (second & 15) + (third & 15));
  }
  for (; at < end; at++) writeSymbol(literals, load<u8>(at));
}

function writeMatch(length: usize, distance: usize): void {
  writeSymbol(literals, lengthSymbol(length), length - 3, lengthExtraBits(length));
  writeSymbol(distances, distanceSymbol(distance), distance - 1, distanceExtraBits(distance));
}

/** The symbol's code, and then the lowest `extraBits` of `value`. */
function writeSymbol(table: usize, symbol: usize, value: u64 = 0, extraBits: u64 = 0): void {
  const entry = u64(load<u32>(table + symbol * 4));
  write((entry >> 4) | ((value & ((1 << extraBits) - 1)) << (entry & 15)), (entry & 15) + extraBits);
}

/** Up to 56 bits. */
function write(value: u64, length: u64): void {
  const pending = bits | (value << bitCount);
  const total = bitCount + length;
  store<u64>(out, pending);
  out += usize(total >> 3);
  bits = pending >> (total & ~7);
  bitCount = total & 7;
}
