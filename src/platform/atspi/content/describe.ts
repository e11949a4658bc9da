import type { Ref, Role, State, UiNode } from '../../../desktop/elements.js';
import { intersection, isEmpty, sameRect } from '../../../desktop/geometry.js';
import { statesOf, type Kind } from '../bus/vocabulary.js';
import type { DescribedNode, PlacedNode, Scope } from '../model.js';
import { positionOf, type Position } from '../tree/tables.js';
import { identify } from './identity.js';
import { nameAndValue } from './names.js';
import { roleOf } from './roles.js';

const clippers = new Set<Kind>(['listBox', 'scrollPane', 'viewport', 'documentWeb', 'documentFrame', 'documentText']);
/** Their text and their icon are their name, and no elements of their own. */
// prettier-ignore
const namedByContent = new Set<Role>([
  'button', 'cell', 'checkbox', 'columnheader', 'combobox', 'heading', 'link', 'listitem', 'menuitem', 'menuitemcheckbox',
  'menuitemradio', 'option', 'radio', 'rowheader', 'switch', 'tab', 'text', 'treeitem',
]);

/** `position` is its place in its table, where the caller knows that already. */
export async function describe(placed: PlacedNode, position?: Position): Promise<DescribedNode> {
  const { object, scope, rect, shown } = placed;
  let role = await roleOf(placed);
  const identified = async (): Promise<{ cell?: Position; ref: Ref; contentHash?: string }> => {
    const cell = position ?? (role === 'cell' ? await positionOf(placed) : undefined);
    return { cell, ...(await identify(placed, role, cell)) };
  };
  const [words, { cell, ref, contentHash }] = await Promise.all([nameAndValue(placed, role), identified()]);
  const special = object.toolkit.isElement?.(placed, role, words.name);
  if (!special && words.name === '' && saysNothingUnnamed(placed, role)) role = 'generic';
  let node: UiNode | undefined;
  if (isNode(placed, role, words.name, special)) {
    const states = [...statesOf(placed.kind, role, placed.flags), ...furtherStates(placed, role)];
    if (words.secret) states.push('password');
    node = { ref, hwnd: scope.window.hwnd, role, name: words.name, rect, states };
    if (scope.owner) node.parent = scope.owner.ref;
    if (words.value !== undefined) node.value = words.value;
    if (shown && !sameRect(shown, rect)) node.visible = shown;
    if (cell) node.cell = cell;
    if (words.valueInPixels) node.valueInPixels = true;
    if (object.toolkit.isRectUncertain?.(placed)) node.rectUncertain = true;
    node.states = [...new Set((await object.toolkit.states?.(placed, node)) ?? states)];
  }
  return { ...placed, role, ref, node, inner: innerScope(placed, role, node, contentHash) };
}

function saysNothingUnnamed({ scope, kind }: PlacedNode, role: Role): boolean {
  return role === 'group' || role === 'text' || (kind === 'notification' && !scope.web);
}

function isNode(placed: PlacedNode, role: Role, name: string, special: boolean | undefined): boolean {
  const { owner, web } = placed.scope;
  if (role === 'generic') return web && placed.flags.has('focusable') && !isEmpty(placed.rect);
  if (isEmpty(placed.rect)) return false;
  if (owner?.hwnd !== placed.scope.window.hwnd) return true;
  if (special !== undefined) return special;
  if (!namedByContent.has(owner.role)) return true;
  if (role === 'cell' && owner.role === 'cell') return false;
  if (role === 'text' || role === 'img') return !owner.name.includes(name) && !owner.value?.includes(name);
  return true;
}

function furtherStates({ offscreen, kind, flags }: PlacedNode, role: Role): State[] {
  const states: State[] = offscreen ? ['offscreen'] : [];
  if (kind === 'menu' && role === 'menuitem' && flags.has('selected')) states.push('expanded');
  return states;
}

function innerScope(placed: PlacedNode, role: Role, node: UiNode | undefined, contentHash: string | undefined): Scope {
  const { scope, kind, object, rect } = placed;
  const clips =
    clippers.has(kind) || (!scope.web && (role === 'table' || role === 'tree' || object.toolkit.clips?.(placed)));
  const clip = clips && !isEmpty(rect) ? scope.clip && intersection(scope.clip, rect) : scope.clip;
  return {
    ...scope,
    clip,
    contentHash,
    owner: (!placed.expander && node) || scope.owner,
    choices: scope.choices || role === 'combobox',
  };
}
