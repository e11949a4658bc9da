import { GlasshandError, ignoring } from '../../base/errors.js';
import type { UiNode, UiTree } from '../../desktop/elements.js';
import { centerOf, contains, type Rect } from '../../desktop/geometry.js';
import { plainLabel } from '../../desktop/labels.js';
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
  const nodes = [...values.nodes];
  areas.forEach(({ ref, hwnd, rect }, index) => {
    const control = tree.nodes.findLast((node) => (node.ref === ref || node.parent === ref) && isDrawnIn(rect, node));
    const name = withoutRepeats(texts[index] ?? '', control);
    if (!name) return;
    // What is drawn into a field or a row is read before it, as its label or its heading.
    const at = control ? nodes.findIndex((node) => node.ref === control.ref) : nodes.length;
    const parent = control?.parent ?? ref;
    nodes.splice(at, 0, { ref: `${ref} area ${index}`, parent, hwnd, role: 'text', name, rect, states: [] });
  });
  const unread = omitted.filter((omission) => texts[areas.indexOf(omission)] === undefined);
  const byOcr =
    nodes.length > values.nodes.length
      ? 'A part of the window exposes no elements. What it has in view was read by OCR.'
      : undefined;
  return {
    text: await textOfNodes(call, nodes),
    source: 'elements',
    note: await noteOn(call, { ...tree, omitted: unread }, values.note, byOcr),
  };
}

function isDrawnIn(area: Rect, { role, rect }: UiNode): boolean {
  return (role === 'spinbutton' || role === 'listitem') && contains(rect, centerOf(area));
}

/** Without the lines that only repeat the control's name or value. */
function withoutRepeats(text: string, control: UiNode | undefined): string {
  const repeats = (line: string): boolean =>
    !!control && (plainLabel(line) === plainLabel(control.name) || Number(line) === Number(control.value));
  return text
    .split('\n')
    .filter((line) => !repeats(line))
    .join('\n');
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
