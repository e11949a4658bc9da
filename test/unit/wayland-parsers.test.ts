import fc from 'fast-check';
import { expect, test } from 'vitest';
import { GlasshandError } from '../../src/base/errors.js';
import { cutOut } from '../../src/platform/wayland/frames.js';
import { parseFormat } from '../../src/platform/wayland/portal/pods.js';
import { decodeArguments, encodeMessage, splitMessages } from '../../src/platform/wayland/wire/messages.js';
import { Keymap } from '../../src/platform/wayland/wlroots/keymap.js';
import { Edges } from '../../src/platform/wayland/wlroots/outline.js';
import { Popups } from '../../src/platform/wayland/wlroots/popups.js';
import { chooseLayout, frameOf } from '../../src/platform/wayland/wlroots/shared-frame.js';
import { splitSwayMessages } from '../../src/platform/wayland/wlroots/sway-ipc.js';
import { fill, noise, solid } from '../support/pictures.js';

const runs = { seed: 9, numRuns: 500 };
const bytes = fc.uint8Array({ maxLength: 200 }).map((array) => Buffer.from(array));
const typed = <T>(letter: string, values: fc.Arbitrary<T>) => values.map((value) => ({ letter, value }));
const argument = fc.oneof(
  typed('i', fc.integer()),
  typed('u', fc.nat(2 ** 32 - 1)),
  typed(
    'f',
    fc.integer().map((value) => value / 256),
  ),
  typed('s', fc.string({ unit: 'grapheme' })),
  typed('a', bytes),
  typed('h', fc.nat(1000)),
);

/** Feeds `stream` to a splitter in pieces of `size` bytes. */
function inPieces<T>(split: (bytes: Buffer) => { messages: T[]; rest: Buffer }, stream: Buffer, size: number) {
  const all: T[] = [];
  let pending: Buffer = Buffer.alloc(0);
  for (let at = 0; at < stream.length; at += size) {
    const { messages, rest } = split(Buffer.concat([pending, stream.subarray(at, at + size)]));
    all.push(...messages);
    pending = rest;
  }
  return all;
}

test('a Wayland message has the bytes that the protocol gives it', () => {
  const { bytes } = encodeMessage(2, 0, 'usuo', [7, 'wl_shm', 1, { id: 3 }]);
  expect(bytes.toString('hex')).toBe(
    '02000000' + '00002000' + '07000000' + '07000000776c5f73686d0000' + '0100000003000000',
  );
});

test('Wayland messages survive being cut anywhere', () => {
  const messages = fc.array(fc.array(argument, { maxLength: 6 }), { maxLength: 5 });
  const property = fc.property(messages, fc.integer({ min: 1, max: 64 }), (sent, size) => {
    const signatures = sent.map((args) => args.map(({ letter }) => letter).join(''));
    const values = sent.map((args) => args.map(({ value }) => value));
    const encoded = values.map((args, index) => encodeMessage(index + 1, index, signatures[index], args));
    const fds = encoded.flatMap((message) => message.fds);
    const received = inPieces(splitMessages, Buffer.concat(encoded.map((message) => message.bytes)), size);
    expect(received.map(({ opcode, body }) => decodeArguments(signatures[opcode], body, fds))).toEqual(values);
  });
  fc.assert(property, runs);
});

test('garbage from a compositor gives values or a clear error', () => {
  const signature = fc.string({ unit: fc.constantFrom(...'iufsah'), maxLength: 6 });
  const property = fc.property(bytes, signature, (garbage, letters) => {
    for (const parse of [() => splitMessages(garbage), () => decodeArguments(letters, garbage, [])]) {
      try {
        parse();
      } catch (thrown) {
        expect(thrown).toBeInstanceOf(GlasshandError);
      }
    }
  });
  fc.assert(property, runs);
});

function swayMessage(body: Buffer, length = body.length) {
  return Buffer.concat([Buffer.from('i3-ipc'), Buffer.from(Uint32Array.of(length, 4).buffer), body]);
}

test("sway's messages survive being cut anywhere, and garbage is a syntax error", () => {
  const titles = fc.array(fc.string({ unit: 'grapheme' }), { maxLength: 5 });
  const whole = fc.property(titles, fc.integer({ min: 1, max: 64 }), (names, size) => {
    const stream = Buffer.concat(names.map((name) => swayMessage(Buffer.from(JSON.stringify({ name })))));
    expect(inPieces(splitSwayMessages, stream, size)).toEqual(names.map((name) => ({ type: 4, value: { name } })));
  });
  const broken = fc.property(bytes, fc.nat(300), (garbage, length) => {
    try {
      splitSwayMessages(swayMessage(garbage, length));
    } catch (thrown) {
      expect(thrown).toBeInstanceOf(SyntaxError);
    }
  });
  fc.assert(whole, runs);
  fc.assert(broken, runs);
});

test('a PipeWire format is read, plain or as a choice, and garbage is none or a sane one', () => {
  const size = [0x20003, 0, 8, 10, 640, 480];
  const plain = [0x20001, 0, 4, 3, 8, 0];
  const choice = [0x20001, 0, 20, 19, 0, 0, 4, 3, 7, 0];
  const parse = (...words: number[]) => parseFormat(Uint32Array.of(0, 15, 0x40003, 4, ...words));
  expect(parse(...plain, ...size)).toEqual({ width: 640, height: 480, shifts: [16, 8, 0] });
  expect(parse(...choice, ...size)).toEqual({ width: 640, height: 480, shifts: [0, 8, 16] });
  const word = fc.oneof(fc.constantFrom(...size, ...choice), fc.nat(2 ** 32 - 1));
  const property = fc.property(fc.array(word, { maxLength: 40 }), (words) => {
    const { width = 1, height = 1 } = parse(...words) ?? {};
    expect(Math.min(width, height)).toBeGreaterThan(0);
  });
  fc.assert(property, runs);
});

test('a frame that is bottom-up, padded and ten bits deep is set right', () => {
  const pixel = (red: number, green: number, blue: number) => (red << 22) | (green << 12) | (blue << 2);
  const words = Uint32Array.of(pixel(7, 8, 9), pixel(10, 11, 255), 0, pixel(1, 2, 3), pixel(4, 5, 6), 0);
  const frame = { data: Buffer.from(words.buffer), width: 2, height: 2, stride: 12, transform: 0, bottomUp: true };
  const rect = { x: -5, y: 9, w: 2, h: 2 };
  expect([...cutOut({ ...frame, shifts: [22, 12, 2] }, rect, rect).data]).toEqual([
    1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 255,
  ]);
});

test('every character of a burst gets a key of its own, whatever came before', () => {
  const burst = fc.array(
    fc.integer({ min: 0x20, max: 0x180 }).map((point) => String.fromCodePoint(point)),
    { maxLength: 24, size: 'max' },
  );
  const property = fc.property(fc.array(burst), (bursts) => {
    const keymap = new Keymap();
    for (const characters of bursts) {
      keymap.admit(characters);
      const strokes = characters.map((character) => JSON.stringify(keymap.strokeOf({ character })));
      expect(new Set(strokes).size).toBe(new Set(characters).size);
    }
  });
  fc.assert(property, { ...runs, numRuns: 100 });
});

test('an outline is found where it is, also against the rim, and not where the size is wrong', () => {
  const slack = { width: 10, height: 10 };
  for (const rect of [
    { x: 30, y: 40, w: 80, h: 50 },
    { x: 120, y: 100, w: 80, h: 50 },
  ]) {
    const picture = solid(200, 150, [250, 250, 250]);
    fill(picture, rect, [240, 240, 240]);
    expect(new Edges(picture, 12).find({ width: 76, height: 42 }, slack)).toEqual([rect]);
    expect(new Edges(picture, 12).find({ width: 76, height: 25 }, slack)).toEqual([]);
  }
  // A photograph has edges everywhere, so that no place stands out.
  expect(new Edges(noise(100, 80), 12).find({ width: 76, height: 42 }, slack).length).toBeGreaterThan(100);
});

test('a menu is listed where it is once its program has finished drawing', async () => {
  const screen = { x: 0, y: 0, w: 200, h: 150 };
  const [first, last] = [
    { x: 20, y: 10, w: 80, h: 50 },
    { x: 90, y: 80, w: 80, h: 48 },
  ];
  let menu = first;
  async function capture({ x, y, w, h }: typeof screen) {
    const picture = solid(w, h, [250, 250, 250]);
    fill(picture, { ...menu, x: menu.x - x, y: menu.y - y }, [240, 240, 240]);
    return picture;
  }
  const list = async () => [{ index: 0, name: '', rect: screen, dpr: 1, primary: true }];
  const popups = new Popups({ list, capture }, async () => void (menu = last));
  const window = { hwnd: 1, title: '', app: '', appId: '', pid: 1, rect: screen, kind: 'normal' } as const;
  const owner = { ...window, active: true, minimized: false, shown: true, xwayland: false };
  const hwnd = await popups.find(owner, { x: 50, y: 50, w: 76, h: 44 });
  expect(await popups.above([owner])).toMatchObject([{ hwnd, rect: last }]);
});

test.for([
  ['BG24', '010203040506'],
  ['RG24', '030201060504'],
])('three-byte pixels in %s, with padded rows, keep their colours', ([letters, bytes]) => {
  const layout = chooseLayout({ width: 2, height: 2 }, [
    Buffer.from('NV12').readUInt32LE(),
    Buffer.from(letters).readUInt32LE(),
  ]);
  const data = Buffer.alloc(2 * layout.stride);
  data.write(bytes, layout.stride, 'hex');
  const whole = { x: 0, y: 0, w: 2, h: 2 };
  const pixels = cutOut({ ...frameOf(data, layout), transform: 0, bottomUp: false }, whole, whole);
  expect(pixels.data.toString('hex')).toBe('000000000000010203040506');
});
