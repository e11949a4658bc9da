import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { parseAuthority } from '../../src/platform/x11/protocol/authority.js';
import { XConnection } from '../../src/platform/x11/protocol/connection.js';
import { parseDisplay } from '../../src/platform/x11/protocol/handshake.js';
import { toRgb } from '../../src/platform/x11/capture/images.js';
import { Keymap } from '../../src/platform/x11/input/keymap.js';
import { pack, PacketReader } from '../../src/platform/x11/protocol/wire.js';

const seeded = { seed: 11, numRuns: 200 };
const bytes = (minLength: number, maxLength: number) =>
  fc.uint8Array({ minLength, maxLength, size: 'max' }).map((array) => Buffer.from(array));

test('packets come out whole however the stream is cut', () => {
  const event = bytes(31, 31).map((rest) => Buffer.concat([Buffer.of(22), rest]));
  const reply = fc
    .nat(40)
    .map((length) => Buffer.concat([pack('Bxxx I', 1, length), Buffer.alloc(24 + length * 4, length)]));
  fc.assert(
    fc.property(
      fc.array(fc.oneof(event, reply)),
      fc.array(fc.integer({ min: 1, max: 90 }), { minLength: 1 }),
      (packets, cuts) => {
        const got: Buffer[] = [];
        const reader = new PacketReader((packet) => got.push(packet));
        const stream = Buffer.concat(packets);
        for (let at = 0, turn = 0; at < stream.length; turn++) {
          reader.push(stream.subarray(at, (at += cuts[turn % cuts.length])));
        }
        expect(got).toEqual(packets);
      },
    ),
    seeded,
  );
});

test('an authority file gives its whole entries, wherever it is cut and whatever it holds', () => {
  const counted = (field: Buffer) => Buffer.concat([Buffer.of(0, field.length), field]);
  const entry = (cookie: Buffer) =>
    Buffer.concat([
      Buffer.of(1, 0),
      ...['host', '0', 'MIT-MAGIC-COOKIE-1'].map((text) => counted(Buffer.from(text))),
      counted(cookie),
    ]);
  fc.assert(
    fc.property(fc.array(bytes(16, 16)), fc.nat(300), bytes(0, 200), (cookies, cut, junk) => {
      const entries = parseAuthority(Buffer.concat(cookies.map(entry)).subarray(0, cut));
      expect(entries.map(({ cookie }) => cookie)).toEqual(cookies.slice(0, Math.floor(cut / 49)));
      expect(parseAuthority(junk).length).toBeLessThanOrEqual(junk.length / 10);
    }),
    seeded,
  );
});

test('a display name is read, or refused with a code', () => {
  expect(parseDisplay('unix:3.1')).toEqual({ host: '', number: 3, screen: 1 });
  expect(parseDisplay('localhost:10.0')).toEqual({ host: 'localhost', number: 10, screen: 0 });
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...':.01a/-') }), (name) => {
      if (/:\d{1,9}(\.\d{1,3})?$/.test(name)) expect(parseDisplay(name).number).toBeGreaterThanOrEqual(0);
      else expect(() => parseDisplay(name)).toThrow(expect.objectContaining({ code: 'unavailable' }));
    }),
    seeded,
  );
});

test('a damaged keymap is refused, or yields only keys that it has', () => {
  const smallBytes = fc.uint8Array({ minLength: 40, maxLength: 400, max: 3, size: 'max' });
  fc.assert(
    fc.property(smallBytes, fc.nat(3), (array, group) => {
      let keymap: Keymap;
      try {
        keymap = new Keymap(Buffer.from(array));
      } catch (thrown) {
        expect(thrown).toBeInstanceOf(RangeError);
        return;
      }
      for (const [keysym, { keycode }] of keymap.strokes(group, 0)) expect(keymap.keysymsAt(keycode)).toContain(keysym);
      expect(keymap.widestKey(group, 0).levels[0]).toEqual([]);
    }),
    seeded,
  );
});

test('pixels become RGB at any width and alignment', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 23 }), fc.nat(3), bytes(200, 200), (width, offset, noise) => {
      const source = Buffer.from(new Uint8Array(noise).buffer, offset, width * 8);
      const expected = Array.from({ length: width * 6 }, (_, at) => source[Math.floor(at / 3) * 4 + 2 - (at % 3)]);
      const { data } = toRgb(source, { width, height: 2 }, 4, { depth: 24, masks: [0xff0000, 0xff00, 0xff] });
      expect([...data]).toEqual(expected);
    }),
    seeded,
  );
});

/** A server of our own on loopback, which sends `script()` to each client and hangs up. */
async function scriptedServer(script: () => Buffer) {
  const server = createServer((socket) => socket.on('error', () => undefined).once('data', () => socket.end(script())));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { DISPLAY: `127.0.0.1:${(server.address() as AddressInfo).port - 6000}`, XAUTHORITY: '/dev/null' };
}

test('whatever a server says, the end is a coded error', async () => {
  let script = Buffer.alloc(0);
  const env = await scriptedServer(() => script);
  const greeting = bytes(0, 120).map((body) => Buffer.concat([pack('Bx xxxx H', 1, body.length >> 2), body]));
  const oneScreen = Buffer.concat([pack('Bx xxxx H', 1, 18), Buffer.alloc(18), pack('H B', 0xffff, 1)], 80);
  const opens = bytes(0, 200).map((junk) => Buffer.concat([oneScreen, junk]));
  await fc.assert(
    fc.asyncProperty(fc.oneof(bytes(0, 60), greeting, opens), async (said) => {
      script = said;
      const asked = XConnection.open(env).then((x) => x.sync());
      await expect(asked).rejects.toMatchObject({ code: 'unavailable', hint: expect.any(String) });
    }),
    seeded,
  );
});

test("a server's reason for refusing is passed on", async () => {
  const env = await scriptedServer(() =>
    Buffer.concat([pack('BB xxxx H', 0, 14, 4), Buffer.from('Invalid cookie\0\0')]),
  );
  await expect(XConnection.open(env)).rejects.toThrow('Invalid cookie');
});
