// A window's elements as the text that a person would read there.
import { ignoring } from '../../base/errors.js';
import type { Ref, Role, UiNode } from '../../desktop/elements.js';
import type { Rect } from '../../desktop/geometry.js';
import { plainLabel } from '../../desktop/labels.js';
import type { DesktopCall } from '../call.js';
import { childrenByParent, linesOf, sideBySide } from '../elements/reading-order.js';

interface Piece {
  text: string;
  rect: Rect;
  /** It shares its lines with nothing else. */
  block?: boolean;
}

const silent = new Set<Role>(['scrollbar', 'separator']);
const cells = new Set<Role>(['cell', 'columnheader', 'rowheader']);
const ticked = new Set<Role>(['checkbox', 'menuitemcheckbox', 'menuitemradio', 'radio', 'switch']);
const fields = new Set<Role>(['combobox', 'progressbar', 'slider', 'spinbutton', 'terminal', 'textbox']);
/** A node's value may stop here. */
const longValue = 1000;

/** `nodes` lists parents first. */
export async function textOfNodes(call: DesktopCall, nodes: readonly UiNode[]): Promise<string> {
  const inFull = async (node: UiNode): Promise<UiNode> => {
    if ((node.value ?? '').length < longValue) return node;
    return { ...node, value: (await call.eyes.elements.text(node).catch(ignoring('stale_element'))) ?? '' };
  };
  return new Layout(await Promise.all(nodes.map(inFull))).text();
}

class Layout {
  private readonly children: Map<Ref | undefined, UiNode[]>;
  private readonly labels: Set<string>;

  constructor(nodes: UiNode[]) {
    this.children = childrenByParent(nodes);
    this.labels = new Set(nodes.filter(({ role }) => role === 'text').map(({ name }) => plainLabel(name)));
  }

  text(): string {
    const tops = this.children.get(undefined) ?? [];
    return tops
      .map((top) => this.textOf(top, false))
      .filter(Boolean)
      .join('\n\n');
  }

  private textOf(node: UiNode, inDocument: boolean): string {
    const { role, name, value = '', states } = node;
    if (silent.has(role)) return '';
    const label = this.labels.has(plainLabel(name)) ? '' : name;
    if (fields.has(role) && (value !== '' || !this.children.has(node.ref)))
      return [label, value].filter(Boolean).join(value.includes('\n') ? ':\n' : ': ');
    if (ticked.has(role)) return `[${states.includes('checked') ? 'x' : ' '}] ${label}`.trim();

    const inner = this.contentOf(node, inDocument || role === 'document');
    if (cells.has(role) && states.includes('checked')) return `[x] ${name}`.trim();
    if (cells.has(role)) return node.value ?? (inner.includes(name) ? inner : `${name} ${inner}`.trim());
    if (role === 'text' || role === 'heading' || role === 'link' || role === 'button')
      return inner.includes(name) ? inner : `${value || name} ${inner}`.trim();
    // A group box draws its title itself.
    if (role === 'group' && !inDocument && !inner.includes(name)) return [label, inner].filter(Boolean).join('\n');
    if (role === 'tab') return [name, inner].filter(Boolean).join('\n');
    return inner || (role === 'window' || role === 'dialog' || role === 'paragraph' ? value : value || name);
  }

  private contentOf(parent: UiNode, inDocument: boolean): string {
    const children = this.children.get(parent.ref) ?? [];
    const inTable = children.filter(({ role }) => cells.has(role));
    const pieces = children
      .filter(({ role }) => !cells.has(role))
      .map((node): Piece => {
        const text = this.textOf(node, inDocument);
        return { text, rect: node.rect, block: text.includes('\n') || node.role === 'row' };
      })
      .filter(({ text }) => text !== '');
    const lines = (inDocument ? consecutiveLines(pieces) : linesOf(pieces)).map((line) =>
      line.reduce((text, piece, index) => text + separator(line[index - 1], piece, parent) + piece.text, ''),
    );
    const table = cells.has(parent.role)
      ? inTable.map((part) => this.textOf(part, inDocument)).join(' ')
      : this.tableOf(inTable, inDocument, parent.role === 'row');
    return [table, ...lines].filter((line) => line.trim() !== '').join('\n');
  }

  private tableOf(all: UiNode[], inDocument: boolean, oneRow: boolean): string {
    const rows = oneRow ? [all] : rowsOf(all);
    const texts = rows.map((row) => row.map((cell) => this.textOf(cell, inDocument).replace(/\s*[\t\r\n]\s*/g, ' ')));
    const width = Math.max(0, ...texts.map((row) => row.findLastIndex(Boolean) + 1));
    const height = texts.findLastIndex((row) => row.some(Boolean)) + 1;
    return texts
      .slice(0, height)
      .map((row) => row.slice(0, oneRow ? undefined : width).join('\t'))
      .join('\n');
  }
}

/** Cells that are scrolled out of view may have no true rect, so their place in the table comes first. */
function rowsOf(all: UiNode[]): UiNode[][] {
  const placed = new Map<number, UiNode[]>();
  for (const node of all) if (node.cell && !placed.get(node.cell.row)?.push(node)) placed.set(node.cell.row, [node]);
  const body = [...placed]
    .sort(([a], [b]) => a - b)
    .map(([, row]) => row.sort((a, b) => a.cell!.column - b.cell!.column));
  return [...linesOf(all.filter(({ cell }) => !cell)), ...body];
}

function consecutiveLines(pieces: Piece[]): Piece[][] {
  const lines: Piece[][] = [];
  for (const piece of pieces) {
    const line = lines.at(-1);
    if (line && sideBySide(line.at(-1)!.rect, piece.rect)) line.push(piece);
    else lines.push([piece]);
  }
  return lines;
}

function separator(before: Piece | undefined, piece: Piece, parent: UiNode): string {
  if (!before) return '';
  if (before.block || piece.block) return '\n';
  if (parent.role === 'toolbar') return ', ';
  const touching = piece.rect.x - (before.rect.x + before.rect.w) < 2;
  return touching && (/^[.,;:!?)，。；：！？）]/.test(piece.text) || before.text.endsWith('(')) ? '' : ' ';
}
