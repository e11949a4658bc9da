// Marks for the parts of a window that expose no elements.
import { shorten } from '../../base/text.js';
import { centerOf, contains, mapRect, rectOf, type Rect } from '../../desktop/geometry.js';
import { crop } from '../../image/pixels.js';
import { findPixelMarks } from '../../ocr/marks/find.js';
import { thumbnailOf } from '../../ocr/marks/thumbnail.js';
import type { Call } from '../call.js';
import type { StoredMark } from './mark.js';
import type { CapturedView } from './views.js';

export type Unnumbered = Omit<StoredMark, 'mark' | 'window'>;

/** Those whose middle is in one of `areas`. The likeliest controls come first. */
export async function pixelMarks({ services, signal }: Call, view: CapturedView, areas: Rect[]): Promise<Unnumbered[]> {
  const { pixels } = view;
  const placed = (rect: Rect): Rect => mapRect(rect, rectOf(pixels), view.rect);
  const lines = await (await services.ocrWorker.get()).read(pixels, signal);
  const marks: Unnumbered[] = [];
  for (const { name, rect, label, drawing } of await findPixelMarks(pixels, lines)) {
    if (!areas.some((area) => contains(area, centerOf(placed(rect))))) continue;
    const shown = drawing && crop(pixels, mapRect(placed(drawing), view.rect, rectOf(pixels)));
    marks.push({
      name: shorten(name, 200),
      rect: placed(rect),
      label: label && { text: label.text, line: label.line.text, rect: placed(label.rect) },
      drawing: shown && { rect: placed(drawing), thumbnail: await thumbnailOf(shown) },
    });
  }
  return marks;
}
