// A pop-up list that scrolls may go on reporting where its items were before, so a click could pick another.
import { GlasshandError } from '../../base/errors.js';
import { timeLimits } from '../../base/time-limits.js';
import { poll } from '../../base/wait.js';
import type { UiNode } from '../../desktop/elements.js';
import type { Delivery } from '../../safety/hands.js';
import type { SeenWindow } from '../../safety/seen-window.js';
import type { ControlCall, DesktopCall } from '../call.js';
import { describeNode, inView, isMenuItem, type Control } from '../elements/control.js';
import { Retry, retrying } from '../retry.js';
import { hostOf } from '../windows/popups.js';

/** Moves the highlight to an item of such a list with the arrow keys, and presses Enter. `undefined` for anything else. */
export async function pickFromLongList(call: ControlCall, { node, window }: Control): Promise<Delivery | undefined> {
  if (window.kind !== 'popup' || !(node.role === 'option' || (isMenuItem(node) && !inView(node)))) return undefined;
  const host = await hostOf(call, window);
  let items = host ? await siblingsOf(call, host, node) : [];
  if (!host || items.every(inView)) return undefined;

  const { hands, signal } = call;
  const missed = new GlasshandError('not_actionable', `The arrow keys did not reach ${describeNode(node)}`, {
    hint: 'Nothing was chosen. Scroll the list, and use click_ocr_text.',
  });
  const attempt = async (): Promise<Delivery> => {
    const [from, to] = [highlighted(items), items.findIndex(({ ref }) => ref === node.ref)];
    if (to < 0) throw missed;
    if (from === to) return hands.press({ modifiers: [], key: 'Enter' }, { window: host });
    const key = from < 0 ? 'Home' : from < to ? 'ArrowDown' : 'ArrowUp';
    await hands.press({ modifiers: [], key }, { window: host, repeat: from < 0 ? 1 : Math.abs(to - from) });
    const arrived = async (): Promise<boolean> => {
      items = await siblingsOf(call, host, node);
      return from < 0 ? highlighted(items) >= 0 : items[highlighted(items)]?.ref === node.ref;
    };
    await poll(arrived, { timeoutMs: timeLimits.highlight, signal });
    throw new Retry(missed);
  };
  return hands.together(() => retrying(call, { attempts: 5, intervalMs: 0 }, attempt));
}

/** The items that the arrow keys stop at. */
async function siblingsOf(call: DesktopCall, host: SeenWindow, item: UiNode): Promise<UiNode[]> {
  const { nodes } = await call.eyes.elements.read(host, { offscreen: true, skipRows: true });
  return nodes.filter(
    (node) =>
      node.hwnd === item.hwnd && (node.role === 'option' || isMenuItem(node)) && !node.states.includes('disabled'),
  );
}

function highlighted(items: UiNode[]): number {
  const focused = items.findIndex(({ states }) => states.includes('focused'));
  return focused >= 0 ? focused : items.findIndex(({ states }) => states.includes('selected'));
}
