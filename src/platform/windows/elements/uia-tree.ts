// Makes nodes of fetched elements. A whole tree and one line of descent give the same node for the same element.
import { isEmpty } from '../../../desktop/geometry.js';
import * as C from '../native/constants.js';
import { maxValueLength, type Found } from './reader.js';
import { itemsOf, type Fetched } from './uia-fetch.js';
import { keyInRow, type ElementKeys } from './uia-keys.js';
import * as node from './uia-node.js';
import { allText, patternOf, textPatternOf } from './uia-text.js';

export type UiaNode = Found & { element: node.Element };

/** What an element hands down to its children. */
interface Place {
  parent?: UiaNode;
  row?: string;
  dropped?: boolean;
}

export function treeOf(all: Fetched[], window: number, keys: ElementKeys): UiaNode[] {
  const nodes = new Map<string, UiaNode>();
  const places = new Map<Fetched | undefined, Place>();
  for (const fetched of all) {
    const { element } = fetched;
    const place = places.get(fetched.parent) ?? {};
    // A title bar's Close is no button of a dialog.
    const isCaption = fetched.parent && node.isTitleBar(fetched.parent.element) && node.isCaptionControl(element);
    places.set(fetched, isCaption ? { dropped: true } : place);
    if (isCaption || place.dropped) continue;
    let holder = place.parent;
    if (!node.isTitleBar(element) && !isHidden(element)) {
      const [own, isRow] = [keys.keyOf(element, window), node.isRow(element)];
      const key = isRow ? own : keyInRow(element, own, place.row);
      holder = nodes.get(key) ?? { ...withValue(element, node.describe(element, key)), parent: holder?.key, element };
      if (!keys.hasOwnId(element)) holder.rectUncertain = true;
      nodes.set(key, holder);
      places.set(fetched, { parent: holder, row: isRow ? own : place.row });
    }
    if (holder && fetched.cut) holder.content = { cut: true };
  }
  return [...nodes.values()];
}

/** It is off the screen, and has neither a place nor a way to be scrolled to. */
export function isHidden(element: node.Element): boolean {
  return (
    isEmpty(node.rectOf(element)) && !(node.cached(element, 'offscreen') && node.cached(element, 'scrollsIntoView'))
  );
}

/** A value that is no property takes a request of its own. */
function withValue(element: node.Element, found: Found): Found {
  const { role, states } = found;
  if (states.includes('password') || !['combobox', 'document', 'terminal', 'textbox'].includes(role)) return found;
  if (node.cached(element, 'value') !== undefined) return found;
  const text = node.cached(element, 'hasText') ? textPatternOf(element) : undefined;
  if (text) return { ...found, value: allText(text, maxValueLength) };
  return role === 'combobox' ? { ...found, value: choiceOf(element) } : found;
}

function choiceOf(box: node.Element): string | undefined {
  const pattern = patternOf(box, C.UIA_SelectionPatternId, 'IUIAutomationSelectionPattern');
  const [first] = itemsOf(
    pattern?.scope.adopt('IUIAutomationElementArray', (out) => pattern.attempt('GetCurrentSelection', out)),
  );
  return first?.text('get_CurrentName');
}

interface Recorded extends Partial<Record<keyof typeof node.properties, unknown>> {
  children: Recorded[];
}

/** Every property that was fetched, except a password field's value. */
export function recordOf(all: Fetched[]): Recorded | undefined {
  const records = new Map<Fetched | undefined, Recorded>();
  for (const fetched of all) {
    const { element } = fetched;
    const names = Object.keys(node.properties) as (keyof typeof node.properties)[];
    const told = names.filter((name) => name !== 'value' || !node.isPassword(element));
    const record = { ...Object.fromEntries(told.map((name) => [name, node.cached(element, name)])), children: [] };
    records.set(fetched, record);
    records.get(fetched.parent)?.children.push(record);
  }
  return records.get(all[0]);
}
