import { GlasshandError, ignoring } from '../../base/errors.js';
import { quote, shorten } from '../../base/text.js';
import { timeLimits } from '../../base/time-limits.js';
import { poll } from '../../base/wait.js';
import type { Role, TextRange, UiNode } from '../../desktop/elements.js';
import type { Delivery } from '../../safety/hands.js';
import { isPassword, passwordRefusal } from '../../safety/passwords.js';
import type { SeenWindow } from '../../safety/seen-window.js';
import type { ControlCall, DesktopCall } from '../call.js';
import { describeNode, refreshed, type Control } from '../elements/control.js';
import { checkEnabled, checkUnblocked } from '../targets/obstacles.js';
import { findWindow } from '../windows/find.js';
import { giveFocus } from './focus.js';

export interface SelectRequest extends Partial<TextRange> {
  text?: string;
  index?: number;
}

const holdsText = new Set<Role>(['combobox', 'document', 'paragraph', 'terminal', 'text', 'textbox']);

export async function selectedText(call: DesktopCall, window: SeenWindow): Promise<string> {
  const selectedIn = async (node: UiNode): Promise<string> =>
    (await call.eyes.elements.selection(node).catch(ignoring('stale_element')))?.text ?? '';
  const focus = await call.eyes.elements.focused(window);
  if (typeof focus === 'object') {
    const text = await selectedIn(focus);
    // Other fields keep a selection that no longer shows.
    if (text !== '' || focus.states.includes('editable')) return text;
  }
  const { nodes, note } = await call.eyes.elements.read(window);
  if (note) throw new GlasshandError('unsupported', 'This window does not tell what is selected', { hint: note });
  const texts = await Promise.all(nodes.filter(({ role }) => holdsText.has(role)).map(selectedIn));
  return texts.find(Boolean) ?? '';
}

export async function focusedControl(call: DesktopCall): Promise<Control> {
  const focus = await call.eyes.elements.focused(await findWindow(call, {}));
  if (typeof focus === 'object') return refreshed(call, focus);
  throw new GlasshandError('not_found', 'No element is known to have the focus', {
    hint: 'Send the id of a field from list_ui_elements.',
    candidates: [],
  });
}

export async function selectText(
  call: ControlCall,
  control: Control,
  request: SelectRequest,
): Promise<Delivery & { effect: 'confirmed'; text: string }> {
  const { node, window } = control;
  const { hands, signal } = call;
  const { elements } = call.eyes;
  if (isPassword(node)) throw passwordRefusal();
  checkEnabled(node);
  await checkUnblocked(call, control);
  const whole = await elements.text(node);
  const range = rangeIn(whole, request);
  const text = [...whole].slice(range.start, range.end).join('');

  await hands.inWindow(window, async () => {
    if (node.states.includes('editable')) await giveFocus(call, node);
    await hands.selectText(node, range);
  });
  const selected = async (): Promise<boolean> => {
    const now = await elements.selection(node);
    return now?.start === range.start && now.text === text;
  };
  if (await poll(selected, { timeoutMs: timeLimits.selection, intervalMs: 10, signal }))
    return { route: 'accessibility', effect: 'confirmed', text };
  throw new GlasshandError('not_delivered', `${describeNode(node)} did not take the selection`, {
    hint: 'Select with drag, a double click, or shift and the arrow keys.',
  });
}

function rangeIn(whole: string, { text, index, start, end }: SelectRequest): TextRange {
  const { length } = [...whole];
  if (text === undefined) {
    const range = { start: start ?? 0, end: end ?? length };
    if (range.start <= range.end && range.end <= length) return range;
    throw new GlasshandError('invalid_argument', `${range.start} to ${range.end} is no part of its text`, {
      hint: `Keep start ≤ end ≤ ${length}.`,
    });
  }

  const places: number[] = [];
  for (let at = whole.indexOf(text); at >= 0; at = whole.indexOf(text, at + text.length)) places.push(at);
  const place = places[index ?? 0];
  if (place !== undefined && (index !== undefined || places.length === 1)) {
    const from = [...whole.slice(0, place)].length;
    return { start: from, end: from + [...text].length };
  }
  const message = `${quote(shorten(text, 100))} occurs ${places.length} times in its text`;
  throw new GlasshandError(place === undefined ? 'not_found' : 'ambiguous', message, {
    hint: places.length > 0 ? `Send an index from 0 to ${places.length - 1}.` : 'Letter case counts here.',
    candidates: places.slice(0, 20).map((at) => shorten(whole.slice(Math.max(0, at - 20)), 80).toWellFormed()),
  });
}
