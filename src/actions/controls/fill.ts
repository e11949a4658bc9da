import { GlasshandError } from '../../base/errors.js';
import { quote, shorten } from '../../base/text.js';
import { timeLimits } from '../../base/time-limits.js';
import { poll } from '../../base/wait.js';
import type { Role, UiNode } from '../../desktop/elements.js';
import type { Delivery } from '../../safety/hands.js';
import { isPassword, passwordRefusal } from '../../safety/passwords.js';
import type { ControlCall } from '../call.js';
import { describeNode, refreshed, subtreeOf, type Control } from '../elements/control.js';
import { clickNode } from '../targets/element.js';
import { checkEnabled, checkUnblocked } from '../targets/obstacles.js';
import { checkFits, writeText } from '../typing/field.js';
import { chooseOption } from './choose.js';
import { isMoment, momentSetter, partsOf } from './dates.js';
import { giveFocus } from './focus.js';
import { setNumber, stayed } from './numbers.js';

export interface FillRequest {
  text: string;
  append?: boolean;
  submit?: boolean;
  delayMs?: number;
}

/** `value` is what was read back. */
export interface Filled extends Delivery {
  value: string;
  warnings?: string[];
}

const toggles = new Set<Role>(['checkbox', 'menuitemcheckbox', 'menuitemradio', 'radio', 'switch']);
const longestValue = 1000;

/** `nodes` is the window that it is in. */
export function isFillable(node: UiNode, nodes: readonly UiNode[], text: string): boolean {
  if (isMoment(text) && partsOf(node, nodes).length > 1) return true;
  return isField(node) || toggles.has(node.role) || ['combobox', 'listbox', 'slider', 'textbox'].includes(node.role);
}

/** A spreadsheet is editable too, but has no one text that could be replaced and read back. */
function isField({ role, states }: UiNode): boolean {
  return (
    role === 'spinbutton' || (states.includes('editable') && (role !== 'document' || states.includes('multiline')))
  );
}

/** Gives a control a value, in the way that its kind takes one, and reads it back. */
export async function fill(
  call: ControlCall,
  found: Control,
  request: FillRequest,
): Promise<Filled & { effect: 'confirmed'; truncated?: true; more?: string }> {
  const control = await fieldWithin(call, found);
  const { node, window } = control;
  if (isPassword(node)) throw passwordRefusal();
  checkEnabled(node);
  const set = await setterFor(call, control, request);
  if (!window.minimized) await checkUnblocked(call, control);

  const filled = await call.hands.inWindow(window, async () => {
    const done = await set();
    if (request.submit) await submit(call, node, done);
    return done;
  });
  const value = shorten(filled.value, longestValue);
  const cut = value !== filled.value && ({ truncated: true, more: 'read_window_text gives all of it.' } as const);
  return { ...filled, effect: 'confirmed', value, ...cut };
}

async function submit(call: ControlCall, node: UiNode, { value }: Filled): Promise<void> {
  try {
    await call.hands.press({ modifiers: [], key: 'Enter' }, { window: await giveFocus(call, node) });
  } catch (thrown) {
    const { code, message, details } = GlasshandError.from(thrown);
    const fields = { ...details, value: shorten(value, longestValue), delivered: [...value].length };
    throw new GlasshandError(code, `The value was set, but Enter was not pressed. ${message}`, fields);
  }
}

/** A combobox that can be typed into may keep its text in a field of its own. */
async function fieldWithin(call: ControlCall, control: Control): Promise<Control> {
  const { node, window } = control;
  if (node.role !== 'combobox' || node.states.includes('editable')) return control;
  const inside = subtreeOf(node, (await call.eyes.elements.read(window, { offscreen: true })).nodes);
  const field = inside.find(({ states, hwnd }) => states.includes('editable') && hwnd === node.hwnd);
  return { window, node: field ?? node };
}

/** Refuses text that the control cannot take, before anything is touched. */
async function setterFor(call: ControlCall, control: Control, request: FillRequest): Promise<() => Promise<Filled>> {
  const { node } = control;
  const { text, append = false, delayMs } = request;
  const moment = await momentSetter(call, control, text);
  if (moment) return moment;
  if (node.role === 'slider' || (node.role === 'spinbutton' && !append)) {
    const range = await call.eyes.elements.range(node);
    if (range && range.max > range.min) {
      const number = text.trim() === '' ? NaN : Number(text);
      if (number >= range.min && number <= range.max) return () => setNumber(call, node, number);
      throw unfit(node, `a number from ${range.min} to ${range.max}`, text);
    }
  }
  if (isField(node)) {
    checkFits(node, text);
    return () => writeText(call, node, text, { append, delayMs });
  }
  if (node.role === 'combobox' || node.role === 'listbox') return () => chooseOption(call, node, text);
  if (toggles.has(node.role)) {
    const word = text.trim().toLowerCase();
    if (word !== 'true' && word !== 'false') throw unfit(node, 'true or false', text);
    if (word === 'false' && node.role.endsWith('radio') && node.states.includes('checked'))
      throw unfit(node, 'true, set on another of its group', text);
    return () => setChecked(call, node, word === 'true');
  }
  const why = node.role === 'textbox' ? 'is read-only' : 'takes no value';
  throw new GlasshandError('not_actionable', `${describeNode(node)} ${why}`, {
    hint: 'For a cell, a document, a terminal or a canvas: click it, then use type_text.',
  });
}

function unfit(node: UiNode, expected: string, text: string): GlasshandError {
  return new GlasshandError('invalid_argument', `${describeNode(node)} cannot be set to ${quote(shorten(text, 60))}`, {
    hint: `It takes ${expected}.`,
  });
}

async function setChecked(call: ControlCall, node: UiNode, wanted: boolean): Promise<Filled> {
  const state = async (): Promise<string> => {
    const { states } = (await refreshed(call, node)).node;
    return states.includes('mixed') ? 'mixed' : String(states.includes('checked'));
  };
  let value = await state();
  // A box with three states may need a second click.
  for (let clicks = 0; value !== String(wanted); clicks++) {
    const before = value;
    if (clicks < 2) await clickNode(call, node);
    const changed = async (): Promise<boolean> => (value = await state()) !== before;
    if (!(await poll(changed, { timeoutMs: timeLimits.value, intervalMs: 10, signal: call.signal })))
      throw stayed(node, value);
  }
  return { route: 'input', value };
}
