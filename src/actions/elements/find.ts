import { GlasshandError } from '../../base/errors.js';
import { nearest, quote, shorten } from '../../base/text.js';
import type { Role, UiNode, UiTree } from '../../desktop/elements.js';
import { holds, plainLabel } from '../../desktop/labels.js';
import type { DesktopCall } from '../call.js';
import { retryUntilFound } from '../retry.js';
import { findWindow, type WindowQuery } from '../windows/find.js';
import { inView, isOperable, publish, refreshed, type Control } from './control.js';
import { inReadingOrder } from './reading-order.js';

export interface ElementQuery {
  name?: string;
  role?: Role;
  /** `name` is the whole name. */
  exact?: boolean;
}

/** What a part of a name may not cut in two. Only a list takes any part: for an action or a wait, 50 is not 3.50. */
type Whole = 'nothing' | 'numbers' | 'words';

const mostCandidates = 20;

export function namesElement({ name, role }: ElementQuery): boolean {
  return name !== undefined || role !== undefined;
}

export function describeQuery({ name, role }: ElementQuery): string {
  return [role ?? 'element', name !== undefined && quote(shorten(name, 100))].filter(Boolean).join(' ');
}

/** All that have the role, and `name` as a part of what they say, in reading order. */
export function matching(
  nodes: readonly UiNode[],
  { name, role, exact }: ElementQuery,
  whole: Whole = 'nothing',
): UiNode[] {
  const part = plainLabel(name ?? '');
  const says = (words: string): boolean =>
    exact && name !== undefined
      ? words === part
      : whole === 'nothing'
        ? words.includes(part)
        : holds(words, part, whole);
  const found = nodes.filter(
    (node) =>
      (role === undefined ? node.role !== 'window' : node.role === role) &&
      wordsOf(node).some((words) => says(plainLabel(words))),
  );
  // A field's label, and the cell around a link, only repeat the control.
  const controls = found.filter(isOperable);
  const labels = new Set(controls.map((control) => plainLabel(control.name)));
  const wrappers = new Set(controls.map((control) => `${control.parent} ${control.name}`));
  const repeats = (node: UiNode): boolean =>
    node.role === 'text' ? labels.has(plainLabel(node.name)) : wrappers.has(`${node.ref} ${node.name}`);
  return inReadingOrder(found.filter((node) => isOperable(node) || !repeats(node)));
}

/** The closest of the matches: exact ones beat the others, and among those a control beats mere text. */
export function bestOf(matches: UiNode[], name: string | undefined): UiNode[] {
  if (name === undefined) return matches;
  const exact = matches.filter((node) => wordsOf(node).some((words) => plainLabel(words) === plainLabel(name)));
  const controls = exact.filter(isOperable);
  const toTheLetter = controls.filter((node) => node.name === name);
  return [toTheLetter, controls, exact].find((tier) => tier.length > 0) ?? matches;
}

/** The one node that an action is meant for. Else `not_found` or `ambiguous`, with candidates. */
export async function findOne(
  call: DesktopCall,
  tree: UiTree,
  query: ElementQuery & { index?: number },
  whole: Whole = 'numbers',
): Promise<UiNode> {
  const matches = matching(tree.nodes, query, whole);
  if (matches.length === 0) throw await noSuchElement(call, tree, query);
  const [node, second] = query.index === undefined ? bestOf(matches, query.name) : [matches[query.index]];
  if (node && !second) return node;
  throw new GlasshandError(node ? 'ambiguous' : 'not_found', `${matches.length} match ${describeQuery(query)}`, {
    hint: `Use a candidate's id, or its index from 0 to ${matches.length - 1}.`,
    candidates: await publish(call, matches.slice(0, mostCandidates)),
  });
}

/** Waits for a window, and for the one element in it that an action is meant for. */
export function awaitControl(
  call: DesktopCall,
  query: WindowQuery & ElementQuery & { index?: number; timeoutMs: number },
  suits: (node: UiNode, nodes: readonly UiNode[]) => boolean,
): Promise<Control> {
  return retryUntilFound(call, query.timeoutMs, async () => {
    const tree = await call.eyes.elements.read(await findWindow(call, query), { offscreen: true });
    return refreshed(
      call,
      await findOne(call, { ...tree, nodes: tree.nodes.filter((node) => suits(node, tree.nodes)) }, query),
    );
  });
}

export async function noSuchElement(call: DesktopCall, tree: UiTree, query: ElementQuery): Promise<GlasshandError> {
  const { name, role } = query;
  const ofRole = tree.nodes.filter((node) => (role ? node.role === role : isOperable(node)));
  const meant = nearest(
    name ?? '',
    ofRole.map((node) => node.name),
  );
  const likely = new Set([
    ...(name === undefined ? [] : matching(tree.nodes, { name })),
    ...ofRole.filter((node) => node.name === meant),
    ...ofRole.filter(inView),
  ]);
  const unread = unreadPart(tree);
  return new GlasshandError(
    'not_found',
    `There is no ${describeQuery(query)}${unread ? ' in the part of the window that could be read' : ''}`,
    {
      hint: tree.note ?? unread ?? 'Use one of the candidates, or call list_ui_elements.',
      candidates: await publish(call, [...likely].slice(0, mostCandidates)),
    },
  );
}

/** Why an element that the tree lacks may still be in the window, and how to get to it. */
export function unreadPart({ omitted = [] }: UiTree): string | undefined {
  if (omitted.some(({ kind }) => kind === 'rows'))
    return 'A list has more rows than could be read. Scroll it, or use its search.';
  if (omitted.some(({ kind }) => kind === 'area'))
    return 'A part of the window exposes no elements. click_text and wait_for_text read that part by OCR.';
  return undefined;
}

/** What was typed into a field is not its name, but what a cell or a display shows is. */
function wordsOf({ name, value, states }: UiNode): string[] {
  return value === undefined || states.includes('editable') ? [name] : [name, value];
}
