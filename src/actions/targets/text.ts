import { ignoring } from '../../base/errors.js';
import type { Role, UiNode, UiTree } from '../../desktop/elements.js';
import { contains } from '../../desktop/geometry.js';
import { plainLabel } from '../../desktop/labels.js';
import type { Match } from '../../ocr/lines.js';
import { holdsWords } from '../../ocr/match.js';
import type { SeenWindow } from '../../safety/seen-window.js';
import type { DesktopCall } from '../call.js';
import { captureWindow } from '../capture/views.js';
import { inView, isOperable } from '../elements/control.js';
import { findOne, matching } from '../elements/find.js';
import { readView } from '../reading/ocr.js';
import { nodeTarget } from './element.js';
import { findOcrTarget, type TextQuery } from './ocr.js';
import type { Target } from './target.js';

/** What shows its own name. A dialog or a page only has it for a title, and its middle is something else. */
const labelled = new Set<Role>(['cell', 'generic', 'heading', 'img', 'listitem', 'paragraph', 'rowheader', 'text']);

/** The element that has this text, or else the text itself. */
export async function textTarget(
  call: DesktopCall,
  window: SeenWindow,
  { text, index, role }: TextQuery & { role?: Role },
): Promise<Target> {
  const tree = await call.eyes.elements.read(window, { offscreen: true }).catch(ignoring('unsupported', 'unavailable'));
  // The choice of source ignores `index`, so that an index always counts the candidates that `ambiguous` gave.
  const among = tree && (await elementsToSearch(call, window, tree, text, role));
  if (!among) return findOcrTarget(call, window, { text, index });
  return nodeTarget(call, await findOne(call, { ...tree, nodes: among }, { name: text, role, index }));
}

/** `undefined` where the pixels have the better answer. */
async function elementsToSearch(
  call: DesktopCall,
  window: SeenWindow,
  { nodes }: UiTree,
  text: string,
  role: Role | undefined,
): Promise<UiNode[] | undefined> {
  // Pixels cannot tell a role, so they are asked only if the program tells none either.
  if (role) return nodes.some(isOperable) ? nodes : undefined;
  const clickable = nodes.filter((node) => isOperable(node) || labelled.has(node.role));
  const matches = matching(clickable, { name: text });
  const says = ({ name, value }: UiNode): string[] => [name, value ?? ''];
  if (matches.some((node) => says(node).map(plainLabel).includes(plainLabel(text)))) return clickable;

  // In a longer piece of mere text, only the pixels tell where the word is.
  const controls = matches.filter((node) => isOperable(node) && says(node).some((words) => holdsWords(words, text)));
  if (controls.length === 0) return undefined;
  const canvases = nodes.filter((node) => node.role === 'canvas' && inView(node));
  const hits = canvases.length > 0 ? (await readView(call, await captureWindow(call, window))).hits(text) : [];
  const painted = hits.some(({ center }) => canvases.some(({ rect }) => contains(rect, center)));
  return painted ? undefined : controls;
}

/** Where a text was found, as tools report it. */
export function textSource({ match }: Target): { source: 'elements' | 'ocr'; match?: Match } {
  return match ? { source: 'ocr', match } : { source: 'elements' };
}
