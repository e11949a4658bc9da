// Where a picture's colour changes, whatever its theme.
import type { Pixels } from '../../desktop/screens.js';
import { workspace } from '../../image/kernels.js';
import type { Mask } from './components.js';

export interface Edges {
  /** All but gradients and grain: the faintest border of a field is here. */
  borders: Mask;
  /** The strokes of icons and letters. */
  ink: Mask;
  /** For each row, its pixels on a border, as `kernels/edges.ts` lists them. */
  rows: Uint32Array[];
}

/** Differences in one channel, out of 255. */
const [faintestBorder, faintestInk] = [9, 18];
/** JPEG leaves ripples around a stroke, in its block of 8×8, of up to about this share of the stroke's contrast. */
const ripple = 1 / 6;
const [left, above] = [1, 2];

const xOf = (edge: number): number => edge >>> 10;
const stepOf = (edge: number): number => (edge >> 2) & 255;

export function edgesOf(pixels: Pixels): Edges {
  const { width, height } = pixels;
  const rows = edgeRows(pixels);
  const blank = (): Mask => ({ data: Buffer.alloc(width * height), width, height });
  const edges = { borders: blank(), ink: blank(), rows };
  for (let top = 0; top < height; top += 8) paintBlocks(edges, top);
  return edges;
}

function edgeRows({ data, width, height }: Pixels): Uint32Array[] {
  const stride = width * 3;
  const { kernels, memory, at } = workspace({ rows: 2 * stride, edges: 4 * width });
  return Array.from({ length: height }, (_, y) => {
    if (y === 0) return new Uint32Array();
    data.copy(memory, at.rows, (y - 1) * stride, (y + 1) * stride);
    const count = kernels.findEdges(at.rows + stride, width, faintestBorder, at.edges);
    return new Uint32Array(memory.buffer, at.edges, count).slice();
  });
}

function paintBlocks({ borders, ink, rows }: Edges, top: number): void {
  const strongest = new Uint8Array((ink.width >> 3) + 1);
  const own = rows.slice(top, top + 8);
  for (const row of own) {
    for (const edge of row) strongest[xOf(edge) >> 3] = Math.max(strongest[xOf(edge) >> 3]!, stepOf(edge));
  }
  for (const [y, row] of own.entries()) {
    for (const edge of row) {
      const pixel = (top + y) * ink.width + xOf(edge);
      borders.data[pixel] = 1;
      ink.data[pixel] = Number(stepOf(edge) >= Math.max(faintestInk, ripple * strongest[xOf(edge) >> 3]!));
    }
  }
}

/** Takes the straight lines of at least `length` out of the ink, which parts an icon from the borders that it touches. */
export function eraseRules({ ink: { data, width }, rows }: Edges, length: number): void {
  // For each column, the first row of its latest line, and the row after the last.
  const [starts, ends] = [new Int32Array(width), new Int32Array(width)];
  rows.forEach((row, y) => {
    let [start, end] = [0, 0];
    for (const edge of row) {
      const x = xOf(edge);
      const pixel = y * width + x;
      if (edge & above) {
        if (end !== x) start = x;
        end = x + 1;
        if (end - start === length) data.fill(0, pixel - length + 1, pixel);
        if (end - start >= length) data[pixel] = 0;
      }
      if (edge & left) {
        if (ends[x] !== y) starts[x] = y;
        const down = (ends[x] = y + 1) - starts[x]!;
        if (down === length) for (let back = 1; back < length; back++) data[pixel - back * width] = 0;
        if (down >= length) data[pixel] = 0;
      }
    }
  });
}
