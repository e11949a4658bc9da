import { GlasshandError } from '../../base/errors.js';
import { timeLimits } from '../../base/time-limits.js';
import { poll } from '../../base/wait.js';
import type { UiNode } from '../../desktop/elements.js';
import type { Delivery } from '../../safety/hands.js';
import type { ControlCall, DesktopCall } from '../call.js';
import { describeNode, refreshed } from '../elements/control.js';
import { writeText } from '../typing/field.js';
import { sendText } from '../typing/send.js';
import { giveFocus } from './focus.js';

/** Sets a slider or a spin button, and reads it back. With `digits`, it is a part of a date, which takes keys alone. */
export async function setNumber(
  call: ControlCall,
  node: UiNode,
  wanted: number,
  digits?: number,
): Promise<Delivery & { value: string }> {
  let value: number | undefined;
  const reads = async (): Promise<boolean> => {
    value = await numberIn(call, node);
    // Some programs keep the number in single precision.
    return value !== undefined && Math.fround(value) === Math.fround(wanted);
  };
  const arrived = (timeoutMs: number = timeLimits.value): Promise<boolean | undefined> =>
    poll(reads, { timeoutMs, intervalMs: 10, signal: call.signal });
  if (digits === undefined) {
    const accepted = await call.hands.setNumber(node, wanted);
    // The parts of a date accept the request, and ignore it.
    const mayIgnore = node.role === 'spinbutton' && !node.states.includes('editable');
    if (await arrived(accepted ? (mayIgnore ? timeLimits.focusLag : undefined) : 0))
      return { route: 'accessibility', value: String(wanted) };
    if (node.states.includes('editable')) return writeText(call, node, String(wanted));
  }
  if (node.role === 'spinbutton') {
    const text = String(wanted).padStart(digits ?? 0, '0');
    await sendText(call, text, { window: await giveFocus(call, node), focusSeen: true });
    if (await arrived()) return { route: 'input', value: String(wanted) };
  }
  throw stayed(node, String(value));
}

/** Firefox gives the number of a part of a date only as its text. */
export async function numberIn(call: DesktopCall, node: UiNode): Promise<number | undefined> {
  const number = (await call.eyes.elements.range(node))?.value;
  if (number || node.role !== 'spinbutton' || node.states.includes('editable')) return number;
  const { value = '' } = (await refreshed(call, node)).node;
  return /^\d+$/.test(value) ? Number(value) : number;
}

export function stayed(node: UiNode, value: string): GlasshandError {
  return new GlasshandError('not_delivered', `${describeNode(node)} is now ${value}, not as asked`, {
    hint: 'The program refused that value, or allows only certain steps. Look before you try again.',
    value,
  });
}
