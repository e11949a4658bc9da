// Marks from pixels alone, held against the buttons and fields that the same programs expose as elements.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { centerOf, contains, type Rect } from '../src/desktop/geometry.js';
import type { Pixels } from '../src/desktop/screens.js';
import { decode, encodeJpeg, encodePng } from '../src/image/codec.js';
import { fittedSize } from '../src/image/fit.js';
import { drawMarks, mostMarks } from '../src/image/marks.js';
import { shrink } from '../src/image/shrink.js';
import { findPixelMarks } from '../src/ocr/marks/find.js';
import { Engine } from '../src/ocr/engine.js';
import { inReadingOrder } from '../src/ocr/lines.js';
import { loadModels } from '../src/ocr/models.js';
import { folder, scenesOf, type Scene } from './marks/scenes.js';
import { median, verdict } from './support/measure.js';

interface Result {
  kinds: string[];
  targets: number;
  reached: number;
  reachedByText: number;
  marks: number;
  ms: number;
}

export default async function marks() {
  const scenes = await scenesOf(process.env.MARKS_SET === 'tuning' ? 'tuning' : 'reported');
  const engine = new Engine(await loadModels(1));
  const results: Result[] = [];
  for (const scene of scenes) {
    const pixels = await decode(readFileSync(join(folder, scene.file)));
    const kinds = [`scale ${scene.scale}`, isDark(pixels) ? 'dark' : 'light'];
    results.push({ kinds: ['all', 'PNG', ...kinds], ...(await score(engine, scene, pixels, 'png')) });
    // JPEG does most harm to the smallest strokes.
    if (scene.scale > 1) continue;
    const lossy = await decode(await encodeJpeg(pixels, 70));
    results.push({ kinds: ['all', 'JPEG', ...kinds], ...(await score(engine, scene, lossy, 'jpeg')) });
  }

  console.log(`${new Set(scenes.map(({ program }) => program)).size} programs. The marked pictures are in ${folder}.`);
  for (const kind of ['all', 'light', 'dark', 'scale 1', 'scale 2', 'PNG', 'JPEG']) {
    const own = results.filter(({ kinds }) => kinds.includes(kind));
    const sum = (field: Exclude<keyof Result, 'kinds'>) => own.reduce((total, result) => total + result[field], 0);
    const [reach, each] = [sum('reached') / sum('targets'), sum('marks') / sum('targets')];
    console.log(
      `${kind}: ${own.length} pictures, ${sum('targets')} buttons and fields, ${(100 * reach).toFixed(1)}% reached ` +
        `with ${each.toFixed(2)} marks each (90%, 2.5: ${verdict(reach >= 0.9 && each <= 2.5)}); ` +
        `OCR's lines alone reach ${((100 * sum('reachedByText')) / sum('targets')).toFixed(1)}%`,
    );
  }
  const times = results.map(({ ms }) => ms);
  const slowest = Math.max(...times);
  console.log(
    `Added to the OCR: ${median(times).toFixed(0)} ms, and ${slowest.toFixed(0)} ms at worst (150: ${verdict(slowest < 150)})`,
  );
}

async function score(engine: Engine, { name, targets }: Scene, pixels: Pixels, format: string) {
  const lines = await engine.read(pixels, async () => undefined);
  const began = performance.now();
  const found = await findPixelMarks(pixels, lines);
  const ms = performance.now() - began;

  const size = fittedSize(pixels, 'standard');
  const boxes = inReadingOrder(found.slice(0, mostMarks(size))).map(({ rect }) => rect);
  const marked = await shrink(await drawMarks(pixels, boxes, pixels.width / size.width), size);
  writeFileSync(join(folder, `marked-${format}-${name}.png`), await encodePng(marked));
  const reachedBy = (rects: Rect[]) =>
    targets.filter(({ rect }) => rects.some((box) => contains(rect, centerOf(box)))).length;
  return {
    targets: targets.length,
    reached: reachedBy(boxes),
    reachedByText: reachedBy(lines.map(({ rect }) => rect)),
    marks: boxes.length,
    ms,
  };
}

function isDark({ data }: Pixels) {
  return median(Array.from({ length: 1000 }, (_, at) => data[Math.floor((at * data.length) / 1000)])) < 128;
}
