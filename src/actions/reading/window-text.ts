import { GlasshandError, ignoring } from '../../base/errors.js';
import type { UiNode, UiTree } from '../../desktop/elements.js';
import type { Rect } from '../../desktop/geometry.js';
import type { DesktopCall } from '../call.js';
import { captureWindow } from '../capture/views.js';
import { inView, unusable, visiblePart } from '../elements/control.js';
import { textOfNodes } from './element-text.js';
import { readView } from './ocr.js';
import { findPart, noteOn, readPart, type Part, type PartQuery } from './part.js';
import { readAreas, withShownValues } from './shown-values.js';

export const textSources = ['auto', 'elements', 'ocr'] as const;

/** In UTF-16 units. Even in Chinese, a page stays within what clients take. */
const pageLength = 16_000;

interface WindowText {
  text: string;
  source: 'elements' | 'ocr';
  note?: string;
}

export async function windowText(
  call: DesktopCall,
  query: PartQuery,
  source: (typeof textSources)[number],
): Promise<WindowText> {
  const part = await findPart(call, query);
  if (source === 'ocr') return textByOcr(call, part);
  const reading = readPart(call, part, true);
  const tree = await (source === 'auto' ? reading.catch(ignoring('unsupported', 'unavailable')) : reading);
  const text = await textOfNodes(call, tree?.nodes ?? []);
  if (source === 'elements') return { text, source, note: await noteOn(call, tree!) };
  const whole = (part.root ?? part.window).rect;
  if (!tree || (text === '' && !part.root) || tree.nodes.some((node) => isMostlyPicture(whole, node)))
    return textByOcr(call, part);
  if (!tree.nodes.some((node) => node.valueInPixels) && !tree.omitted?.some(({ kind }) => kind === 'area'))
    return { text, source: 'elements', note: await noteOn(call, tree) };
  return completedByOcr(call, part, tree);
}

async function textByOcr(call: DesktopCall, { window, root }: Part): Promise<WindowText> {
  if (!root) {
    const { text, doubt } = await readView(call, await captureWindow(call, window));
    return { text, source: 'ocr', note: doubt };
  }
  const [text] = inView(root) ? await readAreas(call, window, [{ hwnd: root.hwnd, rect: visiblePart(root) }]) : [];
  if (text !== undefined) return { text, source: 'ocr' };
  throw unusable(
    root,
    'is covered or out of view, so OCR cannot read it',
    'Uncover it, or call scroll_element_into_view.',
  );
}

async function completedByOcr(call: DesktopCall, { window }: Part, tree: UiTree): Promise<WindowText> {
  const { omitted = [] } = tree;
  const areas = omitted.filter(({ kind }) => kind === 'area');
  const values = await withShownValues(call, window, tree.nodes, { numbers: true });
  const texts = await readAreas(call, window, areas);
  const found = areas.flatMap(({ ref, hwnd, rect }, index): UiNode[] => {
    const name = texts[index];
    return name ? [{ ref: `${ref} area ${index}`, parent: ref, hwnd, role: 'text', name, rect, states: [] }] : [];
  });
  const unread = omitted.filter((omission) => texts[areas.indexOf(omission)] === undefined);
  const byOcr =
    found.length > 0 ? 'A part of the window exposes no elements. What it has in view was read by OCR.' : undefined;
  return {
    text: await textOfNodes(call, [...values.nodes, ...found]),
    source: 'elements',
    note: await noteOn(call, { ...tree, omitted: unread }, values.note, byOcr),
  };
}

function isMostlyPicture(whole: Rect, { role, rect, visible = rect, states }: UiNode): boolean {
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
