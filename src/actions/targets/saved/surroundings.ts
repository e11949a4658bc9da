// What tells an element from its like. Describing and finding both ask here, so they cannot disagree.
import type { Ref, Role, UiNode } from '../../../desktop/elements.js';
import { centerOf } from '../../../desktop/geometry.js';
import { plainLabel } from '../../../desktop/labels.js';
import { isOperable } from '../../elements/control.js';
import { bestOf, matching } from '../../elements/find.js';
import { childrenByParent, inTreeOrder, sideBySide } from '../../elements/reading-order.js';
import { hasTwins, prefixes, wordsFirst, type Described, type Description } from './description.js';

const rowRoles = new Set<Role>(['listitem', 'row', 'treeitem']);
// prettier-ignore
const textRoles = new Set<Role>([
  'cell', 'checkbox', 'generic', 'heading', 'img', 'link', 'paragraph', 'radio', 'rowheader', 'text',
]);

/** What a node says. A sheet's cell has its address for a name. */
export function shownBy({ role, name, value }: UiNode): string {
  return role === 'cell' ? (value ?? name) : name;
}

/** The nodes of one window. */
export class Surroundings {
  private readonly byRef: Map<Ref | undefined, UiNode>;
  private readonly children: Map<Ref | undefined, UiNode[]>;
  private readonly rows = new Map<Ref, UiNode[]>();
  private order: { texts: UiNode[]; before: Map<Ref, number> } | undefined;

  constructor(readonly nodes: readonly UiNode[]) {
    this.byRef = new Map(nodes.map((node) => [node.ref, node]));
    this.children = childrenByParent(nodes);
  }

  /** All that fit the description. */
  find(description: Description): UiNode[] {
    return this.alike(description).filter((node) => this.anchors(node, description));
  }

  /** Those that fit it, wherever they stand. */
  alike({ role, name, value }: Description): UiNode[] {
    const ofRole = role ? this.nodes.filter((node) => node.role === role) : this.controlsNamed(name ?? value);
    const named = ofRole.filter((node) => same(node.name, name) && same(shownBy(node), value));
    const toTheLetter = named.filter((node) => node.name === name);
    return toTheLetter.length > 0 ? toTheLetter : named;
  }

  /** The nodes by which `node` stands where the description says. `undefined` if it does not. */
  anchors(node: UiNode, { row = [], in: group, under, after = [] }: Description): UiNode[] | undefined {
    const saying = (text: string, among: (UiNode | undefined)[]): UiNode | undefined =>
      among.find((each) => each && same(shownBy(each), text));
    const before = after.length > 0 ? this.textsBefore(node).slice(-after.length) : [];
    const found = [
      ...row.map((text) => saying(text, this.rowOf(node))),
      ...(group === undefined ? [] : [saying(group, this.ancestors(node))]),
      ...(under === undefined ? [] : [saying(under, [this.headingOf(node)])]),
      ...after.map((text, index) => saying(text, [before[index]])),
    ];
    return found.every((each) => each !== undefined) ? found : undefined;
  }

  /** The least that tells `node` from all others. `sought` is the text by which the caller named it. */
  describe(node: UiNode, sought?: string): Described {
    const dialog = this.ancestors(node).find(({ role, name, parent }) => role === 'dialog' && name && parent);
    const own = { ...identityOf(node, sought), ...(dialog && { in: dialog.name }) };
    const twins = this.find(own);
    const fitting = (place: Description): number => twins.filter((twin) => this.anchors(twin, place)).length;
    const rowTexts = wordsFirst(this.rowOf(node).map(shownBy));
    const rowKeys = (place: Description): string[] =>
      rowTexts.filter((text) => fitting({ ...place, row: [text] }) === 1);

    // The one Delete button of a list with one row still belongs to that row.
    const places = twins.length > 1 || this.dependsOnRow(node) ? this.places(node, rowTexts, twins) : [];
    let best = { place: {} as Description, count: twins.length > 1 ? twins.length : Infinity };
    for (const place of places) {
      const count = fitting(place);
      if (count < best.count) best = { place, count };
      if (count === 1) break;
    }
    return {
      description: { ...own, ...best.place },
      ...(best.place.row && { rowKeys: rowKeys(best.place) }),
      ...(twins.length > 1 && best.count > 1 && { doubt: hasTwins }),
    };
  }

  /** The ways to say where it stands, the most lasting first. */
  private places(node: UiNode, rowTexts: string[], twins: UiNode[]): Description[] {
    const rows = prefixes(rowTexts).map((row) => ({ row }));
    const groups = this.ancestors(node).flatMap(({ role, name, parent }) =>
      name && name.length <= 200 && parent && role !== 'document' && role !== 'cell' ? [{ in: name }] : [],
    );
    const heading = this.headingOf(node);
    const sections = [...groups, ...(heading ? [{ under: heading.name }] : [])];
    const before = this.textsBefore(node).slice(-5);
    // Where each card has its button above its title, the text before a button is another card's.
    const last = before.at(-1);
    const isOwn = last && twins.every((twin) => apart(last, twin) >= apart(last, node));
    return [
      ...(this.listedRow(node) ? [...rows, ...groups] : [...groups, ...rows]),
      ...sections.flatMap((section) => [section, ...rows.map((row) => ({ ...section, ...row }))]),
      ...prefixes(isOwn ? before.map(shownBy).reverse() : []).map((texts) => ({ after: texts.reverse() })),
    ];
  }

  /** Whether it is in a row that another text leads. */
  private dependsOnRow(node: UiNode): boolean {
    if (!isOperable(node) && node.role !== 'cell') return false;
    // An address says all.
    if (node.role === 'cell' && shownBy(node) !== node.name && !/\p{L}/u.test(shownBy(node))) return false;
    const texts = this.listedRow(node) ?? [];
    const [lead] = wordsFirst(texts.map(shownBy));
    return lead !== undefined && !same(lead, shownBy(node));
  }

  /** The other texts of its row: the row that its program reports, or else what is level with it. */
  private rowOf(node: UiNode): UiNode[] {
    let row = this.rows.get(node.ref);
    if (!row) {
      row = (this.listedRow(node) ?? this.levelWith(node)).filter((each) => !same(shownBy(each), shownBy(node)));
      this.rows.set(node.ref, row);
    }
    return row;
  }

  private listedRow(node: UiNode): UiNode[] | undefined {
    const lineage = [node, ...this.ancestors(node)];
    const row = lineage.slice(1).find(({ role }) => rowRoles.has(role));
    if (row) return [...this.textsIn(row), ...(row.name ? [row] : [])];
    const cell = lineage.findLast((each) => each.cell);
    const cells = cell && this.children.get(cell.parent)?.filter((each) => each.cell?.row === cell.cell!.row);
    return cells?.flatMap((each) => [...(isText(each) ? [each] : []), ...this.textsIn(each)]);
  }

  private levelWith(node: UiNode): UiNode[] {
    for (const holder of this.ancestors(node).slice(0, 2)) {
      const level = this.textsIn(holder).filter((each) => each.ref !== node.ref && sideBySide(each.rect, node.rect));
      if (level.some((each) => !same(shownBy(each), node.name))) return level.sort((a, b) => a.rect.x - b.rect.x);
    }
    return [];
  }

  /** Without those of the rows inside it. */
  private textsIn(holder: UiNode): UiNode[] {
    return (this.children.get(holder.ref) ?? []).flatMap((child) =>
      rowRoles.has(child.role)
        ? []
        : [...(isText(child) ? [child] : []), ...(isOperable(child) ? [] : this.textsIn(child))],
    );
  }

  private textsBefore(node: UiNode): UiNode[] {
    if (!this.order) {
      this.order = { texts: [], before: new Map() };
      for (const each of inTreeOrder(this.nodes)) {
        this.order.before.set(each.ref, this.order.texts.length);
        if (isText(each) && shownBy(each).length <= 200) this.order.texts.push(each);
      }
    }
    return this.order.texts.slice(0, this.order.before.get(node.ref) ?? 0);
  }

  private headingOf(node: UiNode): UiNode | undefined {
    return this.textsBefore(node).findLast(({ role }) => role === 'heading');
  }

  /** Innermost first. */
  private ancestors({ parent }: UiNode): UiNode[] {
    const found: UiNode[] = [];
    for (let next = this.byRef.get(parent); next && !found.includes(next); next = this.byRef.get(next.parent))
      found.push(next);
    return found;
  }

  /** For a description that a person wrote without a role: a field, and not its label as well. */
  private controlsNamed(name: string | undefined): UiNode[] {
    return bestOf(matching(this.nodes, { name, exact: true }), name);
  }
}

/** A sheet's cell that holds words is known by them, and a drop-down that is named after its choice by its role alone. */
function identityOf(node: UiNode, sought: string | undefined): Description {
  const { role, name, value } = node;
  const shown = shownBy(node);
  const byContent = sought === undefined ? /\p{L}/u.test(shown) : !same(name, sought);
  if (shown !== name && byContent && shown.length <= 200) return { role, value: shown };
  const changes = role === 'document' || role === 'terminal' || (role === 'combobox' && name === value);
  return changes || name.length > 1000 ? { role } : { role, name };
}

function isText(node: UiNode): boolean {
  return textRoles.has(node.role) && shownBy(node) !== '';
}

function same(text: string, wanted: string | undefined): boolean {
  return wanted === undefined || text === wanted || plainLabel(text) === plainLabel(wanted);
}

function apart(a: UiNode, b: UiNode): number {
  const [from, to] = [centerOf(a.rect), centerOf(b.rect)];
  return Math.hypot(from.x - to.x, from.y - to.y);
}
