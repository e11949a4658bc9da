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
import { evenOut, FieldWatch, hasCaretAfter, reads, type FieldState } from './field-watch.js';
import { sendText, type SendOptions, type Sent } from './send.js';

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
  { append = false, ...how }: { append?: boolean } & Pick<SendOptions, 'atOnce' | 'delayMs'> = {},
): Promise<Delivery & { value: string; warnings?: string[] }> {
  const target = { window: await giveFocus(call, node), focusSeen: true };
  const press = (key: string): Promise<Delivery> => call.hands.press(parseChord(key), target);
  const field = new FieldWatch(call, node);
  const old = await call.eyes.elements.text(node);
  const expected = evenOut(append ? old + text : text);

  if (old !== '') await press(append ? 'ctrl+End' : 'ctrl+a');
  if (old !== '' && !append) {
    await completeSelection(call, node, old);
    // Text that is replaced by the same text would read as done before a key of it has landed.
    if (text === '' || reads(old, expected)) await press('Backspace');
    if (text !== '' && reads(old, expected))
      await field.settled(timeLimits.value, { isDone: (now) => now.text !== old, isUnderWay: () => true });
  }
  const sent: Sent =
    text === '' ? { route: 'input', delivered: 0 } : await sendText(call, text, { ...target, ...how, field: node });

  const isDone = async (now: FieldState): Promise<boolean> => {
    if (reads(now.text, expected)) return hasCaretAfter(now, expected);
    // An address bar or a file dialog completes what was typed, and selects its addition.
    const { start, end } = now.selection ?? {};
    const completed = now.text.startsWith(expected) && start === [...expected].length && end === [...now.text].length;
    if (completed) await press('Delete');
    return false;
  };
  const isUnderWay = (now: FieldState): boolean =>
    !reads(now.text, expected) && (now.text === old || expected.startsWith(evenOut(now.text)));
  const settled = await field.settled(timeLimits.value + text.length / 10, { isDone, isUnderWay });
  const value = settled?.text ?? (await call.eyes.elements.text(node));
  const { delivered, effect: _, ...delivery } = sent;
  if (reads(value, expected)) return { ...delivery, value };
  throw new GlasshandError('not_delivered', `${describeNode(node)} now reads ${quote(shorten(value, 200))}`, {
    hint: 'The program refused or rewrote some of the text. If this reading will do, go on; nothing was submitted.',
    delivered,
  });
}
