import { GlasshandError, ignoring } from '../../base/errors.js';
import type { UiNode } from '../../desktop/elements.js';
import type { SeenWindow } from '../../safety/seen-window.js';
import type { DesktopCall } from '../call.js';
import { captureWindow } from '../capture/views.js';
import { textOfNodes } from './element-text.js';
import { readView } from './ocr.js';

export const textSources = ['auto', 'elements', 'ocr'] as const;

/** In UTF-16 units. Even in Chinese, a page stays within what clients take. */
const pageLength = 16_000;

export async function windowText(
  call: DesktopCall,
  window: SeenWindow,
  source: (typeof textSources)[number],
): Promise<{ text: string; source: 'elements' | 'ocr'; note?: string }> {
  if (source !== 'ocr') {
    const reading = call.eyes.elements.read(window, { offscreen: true });
    const tree = await (source === 'auto' ? reading.catch(ignoring('unsupported', 'unavailable')) : reading);
    const text = await textOfNodes(call, tree?.nodes ?? []);
    const told = text !== '' && !tree?.nodes.some((node) => isMostlyPicture(window, node));
    if (told || source === 'elements') return { text, source: 'elements', note: tree?.note };
  }
  return { text: (await readView(call, await captureWindow(call, window))).text, source: 'ocr' };
}

function isMostlyPicture({ rect: whole }: SeenWindow, { role, rect, visible = rect, states }: UiNode): boolean {
  return role === 'canvas' && !states.includes('offscreen') && visible.w * visible.h > (whole.w * whole.h) / 2;
}

/** A page ends with a whole line where it can. */
export function pageOf(text: string, offset: number): { text: string; truncated?: true; more?: string } {
  if (offset > text.length) {
    throw new GlasshandError('invalid_argument', `offset ${offset} is past the end of the text`, {
      hint: `It has ${text.length} characters now.`,
    });
  }
  const most = text.slice(offset, offset + pageLength);
  if (offset + most.length === text.length) return { text: most };
  const lineEnd = most.lastIndexOf('\n') + 1;
  const page = lineEnd > pageLength / 2 ? most.slice(0, lineEnd) : most.replace(/[\ud800-\udbff]$/, '');
  const more = `It has ${text.length} characters. Call again with offset ${offset + page.length}.`;
  return { text: page, truncated: true, more };
}
