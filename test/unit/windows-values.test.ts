// The parts of the Windows back end that are plain arithmetic, above all the scaling that Wine cannot show.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { boundsOf, centerOf, contains, intersection, rectOf, type Rect } from '../../src/desktop/geometry.js';
import { planCapture } from '../../src/platform/windows/capture/capture-screen.js';
import { fromDib, toDib } from '../../src/platform/windows/clipboard/dib.js';
import { joinArguments, splitArguments } from '../../src/platform/windows/programs/command-line.js';
import { plainText, rawPrefix } from '../../src/platform/windows/elements/reader.js';
import { absolutePoint, Scale } from '../../src/platform/windows/capture/scale.js';

fc.configureGlobal({ seed: 6, numRuns: 500 });

/** One to four monitors side by side, at mixed scales and heights, starting anywhere left of the origin. */
const scales = fc
  .tuple(
    fc.integer({ min: -8000, max: 0 }),
    fc.array(
      fc.record({
        w: fc.integer({ min: 800, max: 3840 }),
        h: fc.integer({ min: 600, max: 2160 }),
        y: fc.integer({ min: -1500, max: 1500 }),
        dpr: fc.constantFrom(1, 1.1, 1.25, 1.5, 1.75, 2, 2.25, 3, 3.5),
      }),
      { minLength: 1, maxLength: 4 },
    ),
  )
  .map(([left, sizes]) => {
    let x = left;
    return new Scale(
      sizes.map(({ dpr, ...size }, index) => {
        const physical = { ...size, x: (x += size.w) - size.w };
        return { name: `${index}`, primary: index === 0, dpr, physical };
      }),
    );
  });

/** A rect within one monitor, in one of its two spaces. */
const placed = (space: 'logical' | 'physical') =>
  fc.tuple(scales, fc.array(fc.nat(), { minLength: 5, maxLength: 5 })).map(([scale, [which, ...numbers]]) => {
    const monitor = scale.monitors[which % scale.monitors.length];
    const area = monitor[space];
    const [x, y] = [numbers[0] % area.w, numbers[1] % area.h];
    const rect: Rect = {
      x: area.x + x,
      y: area.y + y,
      w: 1 + (numbers[2] % (area.w - x)),
      h: 1 + (numbers[3] % (area.h - y)),
    };
    return { scale, monitor, rect, point: { x: rect.x, y: rect.y } };
  });

describe('scaling', () => {
  test('a screen keeps its origin and has its size divided', () => {
    const scale = new Scale([
      { name: 'a', primary: true, dpr: 1.5, physical: { x: 0, y: 0, w: 3840, h: 2160 } },
      { name: 'b', primary: false, dpr: 1.25, physical: { x: -1920, y: -200, w: 1920, h: 1080 } },
    ]);
    expect(scale.screens().map(({ rect }) => rect)).toEqual([
      { x: 0, y: 0, w: 2560, h: 1440 },
      { x: -1920, y: -200, w: 1536, h: 864 },
    ]);
    expect(scale.physicalPoint({ x: 100, y: 100 })).toEqual({ x: 150, y: 150 });
    expect(scale.physicalPoint({ x: -1820, y: -100 })).toEqual({ x: -1795, y: -75 });
  });

  test('no two screens overlap', () => {
    fc.assert(
      fc.property(scales, (scale) => {
        const rects = scale.screens().map(({ rect }) => rect);
        rects.forEach((rect, at) =>
          expect(rects.slice(0, at).filter((other) => intersection(rect, other))).toEqual([]),
        );
      }),
    );
  });

  test('a logical point or rect stays on its monitor and comes back as it was', () => {
    fc.assert(
      fc.property(placed('logical'), ({ scale, monitor, rect, point }) => {
        expect(contains(monitor.physical, scale.physicalPoint(point))).toBe(true);
        expect(scale.logicalPoint(scale.physicalPoint(point))).toEqual(point);
        expect(scale.logicalRect(scale.physicalRect(rect))).toEqual(rect);
      }),
    );
  });

  test('every physical pixel is on its own screen', () => {
    fc.assert(
      fc.property(placed('physical'), ({ scale, monitor, point }) =>
        contains(monitor.logical, scale.logicalPoint(point)),
      ),
    );
  });

  test("a click at the middle of a control's rect hits it, from three logical pixels up", () => {
    fc.assert(
      fc.property(placed('physical'), ({ scale, monitor, rect }) => {
        fc.pre(Math.min(rect.w, rect.h) >= 3 * monitor.dpr);
        return contains(rect, scale.physicalPoint(centerOf(scale.logicalRect(rect))));
      }),
    );
  });

  test("SendInput's coordinates name the pixel, whether Windows rounds or truncates", () => {
    fc.assert(
      fc.property(placed('physical'), ({ scale, point }) => {
        const all = boundsOf(scale.monitors.map(({ physical }) => physical));
        const { x, y } = absolutePoint(point, all);
        for (const whole of [Math.floor, Math.round]) {
          expect({ x: all.x + whole((x * all.w) / 65536), y: all.y + whole((y * all.h) / 65536) }).toEqual(point);
        }
      }),
    );
  });

  test('a capture on one screen is a copy, pixel for pixel', () => {
    fc.assert(
      fc.property(placed('logical'), ({ scale, rect }) => {
        const { size, parts } = planCapture(scale, rect);
        expect(parts).toEqual([{ source: scale.physicalRect(rect), target: rectOf(size) }]);
        expect(parts[0].source).toMatchObject({ w: size.width, h: size.height });
      }),
    );
  });

  test('a capture of all screens holds each whole, and shrinks none', () => {
    fc.assert(
      fc.property(scales, (scale) => {
        const { size, parts } = planCapture(scale, boundsOf(scale.screens().map(({ rect }) => rect)));
        expect(parts.map(({ source }) => source)).toEqual(scale.monitors.map(({ physical }) => physical));
        for (const { source, target } of parts) {
          expect(intersection(target, rectOf(size))).toEqual(target);
          expect(target.w / source.w).toBeGreaterThan(0.99);
        }
      }),
    );
  });
});

describe('the command line', () => {
  // The examples in Microsoft's "Parsing C command-line arguments".
  test.for([
    ['"a b c" d e', ['a b c', 'd', 'e']],
    ['"ab\\"c" "\\\\" d', ['ab"c', '\\', 'd']],
    ['a\\\\\\b d"e f"g h', ['a\\\\\\b', 'de fg', 'h']],
    ['a\\\\\\"b c d', ['a\\"b', 'c', 'd']],
    ['a\\\\\\\\"b c" d e', ['a\\\\b c', 'd', 'e']],
  ] as const)('%s is split as the C runtime does', ([line, args]) => {
    expect(splitArguments(line)).toEqual(args);
  });

  test('any arguments come through it unchanged', () => {
    const argument = fc.string({ unit: fc.constantFrom(...'a \t"\\&ü'), maxLength: 8 });
    fc.assert(
      fc.property(fc.array(argument), (args) => void expect(splitArguments(joinArguments(args))).toEqual(args)),
    );
  });
});

describe('clipboard pictures', () => {
  const dib = (width: number, height: number, bits: number, compression: number, ...rest: number[]) =>
    Buffer.from(Uint32Array.of(40, width, height, 1 | (bits << 16), compression, 0, 0, 0, 0, 0, ...rest).buffer);

  test('come back as they were, at any width', () => {
    for (let width = 1; width <= 5; width++) {
      const pixels = { width, height: 3, data: Buffer.from(Array.from({ length: width * 9 }, (_, at) => at * 5)) };
      expect(fromDib(toDib(pixels))).toEqual(pixels);
    }
  });

  test.for([
    ['32 bits with masks, bottom first', dib(1, 2, 32, 3, 0xff0000, 0xff00, 0xff, 0xff0000ff, 0xffff0000)],
    ['32 bits, top first', dib(1, -2, 32, 0, 0xff0000, 0xff)],
    ['16 bits', dib(1, 2, 16, 0, 0x1f, 0x7c00)],
    ['a palette', dib(1, 2, 1, 0, 0xff, 0xff0000, 0, 0x80)],
  ] as const)('are read with %s', ([, bytes]) => {
    expect(fromDib(bytes)?.data.toString('hex')).toBe('ff00000000ff');
  });

  test('are not guessed at when cut short or compressed', () => {
    expect([dib(9, 9, 32, 0), dib(1, 1, 8, 1, 0), Buffer.alloc(3)].map(fromDib)).toEqual([
      undefined,
      undefined,
      undefined,
    ]);
  });
});

test("an offset in the ports' text finds its place in Windows' own", () => {
  const raw = fc.array(fc.constantFrom('a', '\r\n', '\r', '🙂', '中')).map((parts) => parts.join(''));
  fc.assert(
    fc.property(raw, fc.nat(12), (text, count) => {
      expect(plainText(rawPrefix(text, count))).toBe([...plainText(text)].slice(0, count).join(''));
    }),
  );
});
