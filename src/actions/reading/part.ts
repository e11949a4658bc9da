// The part of a window that a reading tool was asked for, and what its answer leaves out.
import { GlasshandError } from '../../base/errors.js';
import type { Omission, UiNode, UiTree } from '../../desktop/elements.js';
import type { SeenWindow } from '../../safety/seen-window.js';
import type { DesktopCall } from '../call.js';
import { controlById, describeNode, publish, subtreeOf } from '../elements/control.js';
import { findWindow, type WindowQuery } from '../windows/find.js';
import { hostOf } from '../windows/popups.js';
import { withoutBlankAreas } from './shown-values.js';

export interface PartQuery extends WindowQuery {
  /** An element's id. */
  within?: string;
}

export interface Part {
  window: SeenWindow;
  /** Without it, the whole window. */
  root?: UiNode;
}

const mostOmissions = 5;

export async function findPart(call: DesktopCall, query: PartQuery): Promise<Part> {
  if (query.within === undefined) return { window: await findWindow(call, query) };
  const { node, window } = await controlById(call, query.within);
  if ((query.hwnd ?? query.title) !== undefined) return { window: await findWindow(call, query), root: node };
  return { window: (window.kind === 'popup' && (await hostOf(call, window))) || window, root: node };
}

export async function readPart(call: DesktopCall, { window, root }: Part, offscreen: boolean): Promise<UiTree> {
  const whole = await call.eyes.elements.read(window, { offscreen: offscreen || !!root?.states.includes('offscreen') });
  const tree = await withoutBlankAreas(call, window, whole);
  if (!root) return tree;
  const nodes = subtreeOf(root, tree.nodes);
  if (nodes.length === 0) {
    throw new GlasshandError('not_found', `${describeNode(root)} is not in the part of that window that can be read`, {
      hint: 'Leave out hwnd and title, or scroll the element into view.',
    });
  }
  const refs = new Set(nodes.map(({ ref }) => ref));
  return { ...tree, nodes, omitted: tree.omitted?.filter(({ ref }) => refs.has(ref)) };
}

/** The tree's own note, and a sentence for each part that it lacks. */
export async function noteOn(
  call: DesktopCall,
  { nodes, note, omitted = [] }: UiTree,
  ...more: (string | undefined)[]
): Promise<string | undefined> {
  const told = omitted.slice(0, mostOmissions);
  const holders = told.map((omission) => nodes.find(({ ref }) => ref === omission.ref)!);
  const elements = await publish(call, holders);
  const sentences = told.map((omission, index) =>
    sentenceOn(omission, `${describeNode(holders[index]!)} (${elements[index]!.id})`),
  );
  const others = omitted.length > told.length ? `${omitted.length - told.length} more parts were left out.` : undefined;
  return [...new Set([note, ...sentences, others, ...more])].filter(Boolean).join(' ') || undefined;
}

function sentenceOn({ kind, count, rect: { x, y, w, h } }: Omission, holder: string): string {
  if (kind === 'area')
    return `The area ${x},${y} ${w}x${h} exposes no elements: read_window_text, click_text and screenshot_with_marks read it by OCR.`;
  const what =
    kind === 'text'
      ? 'the text in view was'
      : count
        ? `${count.read} of ${count.total} rows were`
        : 'the rows and columns near the view were';
  return `Of ${holder}, only ${what} read. For the rest, scroll it and read again.`;
}
