import { GlasshandError } from '../../base/errors.js';
import { quote, shorten } from '../../base/text.js';
import { timeLimits } from '../../base/time-limits.js';
import { poll } from '../../base/wait.js';
import type { UiNode } from '../../desktop/elements.js';
import type { Delivery } from '../../safety/hands.js';
import { isPassword } from '../../safety/passwords.js';
import type { SeenWindow } from '../../safety/seen-window.js';
import type { ControlCall } from '../call.js';
import type { Effect } from '../observe/outcome.js';
import { sendText } from './send.js';

interface Field {
  window: SeenWindow;
  node: UiNode;
  text: string;
  /** What it would hold with the new text at its caret. */
  expected: string;
}

/** Types at the caret, and reads the field back where that can tell anything. */
export async function typeAndCheck(
  call: ControlCall,
  text: string,
  window: SeenWindow | undefined,
): Promise<Delivery & { delivered: number; effect?: Effect }> {
  const typed = text.replace(/\r\n?/g, '\n');
  const [field, delivery] = await call.hands.inWindow(window, async () => {
    return [await fieldFor(call, typed).catch(() => undefined), await sendText(call, text, { window })] as const;
  });
  if (!field) return delivery;

  let now: string | undefined;
  const arrived = async (): Promise<boolean> => {
    now = await call.eyes.elements.text(field.node).catch(() => undefined);
    return now === undefined || now === field.expected || (now !== field.text && now.includes(typed));
  };
  const settled = await poll(arrived, { timeoutMs: timeLimits.typedText, intervalMs: 5, signal: call.signal });
  if (now === field.expected) return { ...delivery, effect: 'confirmed' };
  // Enter and Tab do what the program makes of them, and so does a field that passes focus on when it is full.
  if (settled || /[\n\t]/.test(typed)) return delivery;
  const focus = await call.eyes.elements.focused(field.window).catch(() => undefined);
  if (typeof focus !== 'object' || focus.ref !== field.node.ref) return delivery;
  throw new GlasshandError(
    'not_delivered',
    `The keys went out, but the field reads ${quote(shorten(now ?? '', 200))}`,
    {
      hint: 'The program refused or rewrote some of the text. Do not type it again on top: replace it with type_into_element.',
      delivered: delivery.delivered,
    },
  );
}

async function fieldFor(call: ControlCall, typed: string): Promise<Field | undefined> {
  const { windows, elements } = call.eyes;
  const window = await windows.active();
  if (!window || !typed || typed.includes('\t')) return undefined;
  const node = await call.eyes.elements.focused(window);
  if (typeof node !== 'object' || node.role !== 'textbox' || isPassword(node)) return undefined;
  // A calculator's display has the focus too, and shows what came of the keys.
  if (!node.states.includes('editable')) return undefined;
  // Editors and terminals in a web page take keys through a tiny field that they keep emptying.
  if (node.rect.w < 20 || node.rect.h < 8 || (typed.includes('\n') && !node.states.includes('multiline')))
    return undefined;
  const [text, caret] = await Promise.all([elements.text(node), elements.selection(node)]);
  const points = [...text];
  const { start, end } = caret ?? { start: points.length, end: points.length };
  return { window, node, text, expected: points.slice(0, start).join('') + typed + points.slice(end).join('') };
}
