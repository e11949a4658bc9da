import { grow, intersection, rectOf, sameRect, type Rect, type Size } from '../desktop/geometry.js';
import type { Pixels } from '../desktop/screens.js';
import { offsetOf } from './pixels.js';
import { pipelineOf, pixelsOf } from './sharp.js';

/** A box and its number share a colour, which tells neighbours apart. */
const onLight = {
  digits: 'white',
  colours: ['#d1001f', '#0b57d0', '#13712f', '#8e24aa', '#a84300', '#00707c', '#c2006b'],
};
const onDark = {
  digits: 'black',
  colours: ['#ff8a80', '#8ab4f8', '#6ddc8b', '#dba6ff', '#ffc14d', '#5fe0e8', '#ff9ed2'],
};

/** More than this hide a picture of that size. */
export function mostMarks({ width, height }: Size): number {
  return Math.max(30, Math.min(300, Math.floor((width * height) / 500)));
}

/** In pixels of the returned picture. Among many marks, the numbers are smaller. */
function badgeFor(boxes: readonly Rect[]): Record<'fontPx' | 'digit' | 'padding' | 'height', number> {
  return boxes.length < 60
    ? { fontPx: 12, digit: 8.4, padding: 2, height: 13 }
    : { fontPx: 10, digit: 6.6, padding: 0.6, height: 10 };
}

/**
 * A copy of `pixels` with an outline around each box, and its number, from 1, beside it.
 * `scale` is how many times larger `pixels` is than the picture that will be looked at.
 */
export async function drawMarks(pixels: Pixels, boxes: readonly Rect[], scale: number): Promise<Pixels> {
  const fontPx = badgeFor(boxes).fontPx * scale;
  const palettes = boxes.map(({ x, y }) => (pixels.data[offsetOf(pixels, x, y) + 1]! < 100 ? onDark : onLight));
  const colour = (index: number): string => palettes[index]!.colours[index % onLight.colours.length]!;
  const box = ({ x, y, w, h }: Rect): string => `x="${x}" y="${y}" width="${w}" height="${h}"`;
  const outlines = boxes.map((rect, index) => `<rect ${box(grow(rect, -scale / 2))} stroke="${colour(index)}"/>`);
  const numbers = placeBadges(pixels, boxes, scale).map((rect, index) => {
    const place = `x="${rect.x + rect.w / 2}" y="${rect.y + rect.h / 2 + 0.37 * fontPx}"`;
    return `<rect ${box(rect)} fill="${colour(index)}"/><text ${place} fill="${palettes[index]!.digits}">${index + 1}</text>`;
  });
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${pixels.width}" height="${pixels.height}">
    <g fill="none" stroke-width="${scale}">${outlines.join('')}</g>
    <g font-family="DejaVu Sans, Verdana, sans-serif" font-weight="bold" font-size="${fontPx}"
      text-anchor="middle">${numbers.join('')}</g></svg>`;
  const overlay = { input: Buffer.from(svg), limitInputPixels: false, left: 0, top: 0 };
  return pixelsOf((await pipelineOf(pixels)).composite([overlay]));
}

/** Puts each number in or against its box, where it covers no other number, the least ink, and the least of other boxes. */
export function placeBadges(pixels: Pixels, boxes: readonly Rect[], scale: number): Rect[] {
  const whole = rectOf(pixels);
  const badge = badgeFor(boxes);
  const placed: Rect[] = [];
  // Small boxes have the fewest good places, so they choose first.
  for (const [index, box] of [...boxes.entries()].sort(([, a], [, b]) => a.w * a.h - b.w * b.h)) {
    const w = Math.ceil((String(index + 1).length * badge.digit + 2 * badge.padding) * scale);
    const h = Math.ceil(badge.height * scale);
    const near = (other: Rect): boolean => !!intersection(grow(box, w + h), other);
    const badges = placed.filter(near);
    const others = boxes.filter((other) => near(other) && !sameRect(intersection(other, box) ?? whole, box));
    // A flat or faint icon has few corners, and is no less hidden by a number.
    const icons = [box, ...others].filter(({ w, h }) => w < 2 * h && w < 40 * scale).map((icon) => grow(icon, -2));
    const cost = (spot: Rect, rank: number): number =>
      50 * overlap(grow(spot, 1), badges) +
      8 * inkIn(pixels, spot) +
      12 * inkIn(pixels, intersection(spot, grow(box, -3))) +
      overlap(grow(spot, 2), others) / 2 +
      4 * overlap(spot, icons) +
      3 * rank;
    const spots = spotsAround(box, w, h).map((spot) => ({
      ...spot,
      x: Math.max(0, Math.min(whole.w - w, spot.x)),
      y: Math.max(0, Math.min(whole.h - h, spot.y)),
    }));
    const costs = spots.map(cost);
    placed[index] = spots[costs.indexOf(Math.min(...costs))]!;
  }
  return placed;
}

/** The clearest first: the inner corners, the sides, and then astride or against the top and bottom. */
function spotsAround(box: Rect, w: number, h: number): Rect[] {
  const [left, right, middle] = [box.x, box.x + box.w - w, box.x + Math.round((box.w - w) / 2)];
  const [top, bottom, level] = [box.y, box.y + box.h - h, box.y + Math.round((box.h - h) / 2)];
  const grid = (xs: number[], ys: number[]): Rect[] => ys.flatMap((y) => xs.map((x) => ({ x, y, w, h })));
  return [
    // Clear of a rounded border, which would count as ink.
    ...grid([left + 4, right - 4], [top + Math.min(4, level - top), bottom - Math.min(4, level - top)]),
    ...grid([left, right], [top, bottom]),
    ...grid([left - w, right + w], [level, top, bottom]),
    ...grid([left, right, middle], [top - (h >> 1), bottom + (h >> 1), top - h, bottom + h]),
  ];
}

function overlap(rect: Rect, others: readonly Rect[]): number {
  return others.flatMap((other) => intersection(rect, other) ?? []).reduce((sum, { w, h }) => sum + w * h, 0);
}

/** Counts corners, of which letters and icons have many, and plain borders hardly any. */
function inkIn({ data, width, height }: Pixels, rect: Rect | undefined): number {
  if (!rect) return 0;
  const stride = width * 3;
  let corners = 0;
  for (let y = Math.max(1, rect.y); y < Math.min(height, rect.y + rect.h + 1); y++) {
    for (let x = Math.max(1, rect.x); x < Math.min(width, rect.x + rect.w + 1); x++) {
      const green = y * stride + x * 3 + 1;
      if (Math.abs(data[green]! - data[green - 3]! - data[green - stride]! + data[green - stride - 3]!) > 24) corners++;
    }
  }
  return corners;
}
