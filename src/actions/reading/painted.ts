import type { UiTree } from '../../desktop/elements.js';
import { contains, type Rect } from '../../desktop/geometry.js';
import type { Hit } from '../../ocr/match.js';
import type { SeenWindow } from '../../safety/seen-window.js';
import type { DesktopCall } from '../call.js';
import { captureWindow } from '../capture/views.js';
import { inView } from '../elements/control.js';
import { readView } from './ocr.js';

/** The parts of a window that show something, and have no elements for it. */
export function paintedAreas({ nodes, omitted = [] }: UiTree): Rect[] {
  const canvases = nodes.filter((node) => node.role === 'canvas' && inView(node));
  return [...canvases, ...omitted.filter(({ kind }) => kind === 'area')].map(({ rect }) => rect);
}

/** Where OCR finds `text` as whole words in those parts. A window that has none is not even captured. */
export async function paintedHits(call: DesktopCall, window: SeenWindow, tree: UiTree, text: string): Promise<Hit[]> {
  const areas = paintedAreas(tree);
  if (areas.length === 0) return [];
  const hits = (await readView(call, await captureWindow(call, window))).hits(text);
  return hits.filter(({ center, fit }) => fit !== 'part' && areas.some((area) => contains(area, center)));
}
