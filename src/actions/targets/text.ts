import { hasCode, ignoring } from '../../base/errors.js';
import type { Role, UiNode, UiTree } from '../../desktop/elements.js';
import type { Match } from '../../ocr/lines.js';
import type { SeenWindow } from '../../safety/seen-window.js';
import type { DesktopCall } from '../call.js';
import { isOperable } from '../elements/control.js';
import { findOne, matching, unreadPart } from '../elements/find.js';
import { paintedHits } from '../reading/painted.js';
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
  const read = (): Promise<UiTree> => call.eyes.elements.read(window, { offscreen: true });
  const tree = await read().catch(ignoring('unsupported', 'unavailable'));
  // The choice of source ignores `index`, so that an index always counts the candidates that `ambiguous` gave.
  const among = tree && (await elementsToSearch(call, window, tree, text, role));
  if (!among) return findOcrTarget(call, window, { text, index }).catch(tellingOfUnread(tree));
  const node = await findOne(call, { ...tree, nodes: among }, { name: text, role, index }, 'words');
  // A list that reuses its rows gives the name to another node as it scrolls. Among equals, the new one is not known.
  const twins = ({ nodes }: UiTree): UiNode[] =>
    nodes.filter((each) => each.role === node.role && each.name === node.name);
  const findAgain = async (): Promise<UiNode | undefined> => {
    const [again, second] = twins(await read());
    return second ? undefined : again;
  };
  return nodeTarget(call, node, twins(tree).length === 1 ? findAgain : undefined);
}

/** `undefined` where the pixels have the better answer. */
async function elementsToSearch(
  call: DesktopCall,
  window: SeenWindow,
  tree: UiTree,
  text: string,
  role: Role | undefined,
): Promise<UiNode[] | undefined> {
  // Pixels cannot tell a role, so they are asked only if the program tells none either.
  if (role) return tree.nodes.some(isOperable) ? tree.nodes : undefined;
  const clickable = tree.nodes.filter((node) => isOperable(node) || labelled.has(node.role));
  if (matching(clickable, { name: text, exact: true }).length > 0) return clickable;

  // In a longer piece of mere text, only the pixels tell where the word is.
  const controls = matching(clickable, { name: text }, 'words').filter(isOperable);
  return controls.length > 0 && (await paintedHits(call, window, tree, text)).length === 0 ? controls : undefined;
}

/** For `.catch()`: a text that is not on the screen may be in a row that was not read. */
function tellingOfUnread(tree: UiTree | undefined): (thrown: unknown) => never {
  return (thrown) => {
    const rowsUnread = tree?.omitted?.some(({ kind }) => kind === 'rows');
    throw tree && rowsUnread && hasCode(thrown, 'not_found') ? thrown.with({ hint: unreadPart(tree) }) : thrown;
  };
}

/** Where a text was found, as tools report it. */
export function textSource({ match }: Target): { source: 'elements' | 'ocr'; match?: Match } {
  return match ? { source: 'ocr', match } : { source: 'elements' };
}
