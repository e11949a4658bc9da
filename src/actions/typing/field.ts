import { GlasshandError } from '../../base/errors.js';
import { quote, shorten } from '../../base/text.js';
import { timeLimits } from '../../base/time-limits.js';
import { poll } from '../../base/wait.js';
import type { UiNode } from '../../desktop/elements.js';
import { parseChord } from '../../desktop/keys.js';
import type { Delivery } from '../../safety/hands.js';
import type { ControlCall } from '../call.js';
import { giveFocus } from '../controls/focus.js';
import { describeNode } from '../elements/control.js';
import { sendText } from './send.js';

/** In a one-line field, Enter would submit and Tab would leave. */
export function checkFits(node: UiNode, text: string): void {
  if (node.states.includes('multiline') || !/[\t\r\n]/.test(text)) return;
  throw new GlasshandError('invalid_argument', `${describeNode(node)} holds one line, without tabs`, {
    hint: 'Leave out line breaks and tabs. To press Enter afterwards, send submit: true.',
  });
}

/** An old kind of field does not know Ctrl+A. */
async function completeSelection(call: ControlCall, node: UiNode, text: string): Promise<void> {
  const selected = async (): Promise<boolean> => (await call.eyes.elements.selection(node))?.text !== '';
  if (await poll(selected, { timeoutMs: timeLimits.selectAll, intervalMs: 5, signal: call.signal })) return;
  await call.hands.selectText(node, { start: 0, end: [...text].length });
}

/** Replaces or extends a field's text with real keys, and throws unless the field then reads as it should. */
export async function writeText(
  call: ControlCall,
  node: UiNode,
  text: string,
  { append = false, atOnce = false } = {},
): Promise<Delivery & { value: string }> {
  const { hands, signal } = call;
  const { elements } = call.eyes;
  const target = { window: await giveFocus(call, node), focusSeen: true };
  const press = (key: string): Promise<Delivery> => hands.press(parseChord(key), target);
  const old = await elements.text(node);
  const expected = evenOut(append ? old + text : text);

  if (old !== '') await press(append ? 'ctrl+End' : 'ctrl+a');
  if (old !== '' && !append) await completeSelection(call, node, old);
  let delivery: Delivery = { route: 'input' };
  if (text !== '') delivery = await sendText(call, text, { ...target, field: node, atOnce });
  else if (old !== '' && !append) await press('Backspace');

  let value = old;
  const arrived = async (): Promise<boolean> => {
    value = await elements.text(node);
    if (reads(value, expected)) return true;
    // An address bar or a file dialog completes what was typed, and selects its addition.
    const added = value.startsWith(expected) && (await elements.selection(node));
    if (added && added.text !== '' && expected + added.text === value) await press('Delete');
    return false;
  };
  if (await poll(arrived, { timeoutMs: timeLimits.value + text.length / 10, intervalMs: 10, signal }))
    return { route: delivery.route, sensitiveCheck: delivery.sensitiveCheck, value };
  throw new GlasshandError('not_delivered', `${describeNode(node)} now reads ${quote(shorten(value, 200))}`, {
    hint: 'The program refused or rewrote some of the text. If this reading will do, go on; nothing was submitted.',
    delivered: [...text].length,
  });
}

/** An editor in a web page hardens spaces, and keeps a line break of its own at the end. */
function reads(value: string, expected: string): boolean {
  return [expected, `${expected}\n`].includes(evenOut(value));
}

function evenOut(text: string): string {
  return text.replace(/\r\n?|[\u2028\u2029]/g, '\n').replaceAll('\u00a0', ' ');
}
