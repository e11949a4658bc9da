import { shorten } from '../../base/text.js';
import { timeLimits } from '../../base/time-limits.js';
import { poll } from '../../base/wait.js';
import type { UiNode } from '../../desktop/elements.js';
import { familyOf, isListed } from '../../desktop/windows.js';
import type { SeenWindow } from '../../safety/seen-window.js';
import type { DesktopCall } from '../call.js';
import { inView, subtreeOf } from '../elements/control.js';
import { inReadingOrder } from '../elements/reading-order.js';
import { textOfNodes } from '../reading/element-text.js';
import { saying } from './words.js';

export interface Dialog {
  window: SeenWindow;
  /** Its own top node first. */
  nodes: UiNode[];
  /** In reading order, without those of its title bar. */
  buttons: UiNode[];
}

const titleBarHeight = 48;

/** The dialogs that belong to a window, topmost first, and last the window itself. */
export async function dialogsOver(call: DesktopCall, window: SeenWindow): Promise<SeenWindow[]> {
  const all = await call.eyes.windows.list();
  const family = familyOf(window, all);
  const belongs = (other: SeenWindow): boolean =>
    family.includes(other) || (other.kind === 'dialog' && family.some(({ hwnd }) => hwnd === other.owner));
  return [...all.filter((each) => each.hwnd !== window.hwnd && isListed(each) && belongs(each)), window];
}

export async function readDialog(call: DesktopCall, window: SeenWindow): Promise<Dialog & { note?: string }> {
  const { nodes, note } = await call.eyes.elements.read(window, { offscreen: window.kind === 'dialog' });
  return {
    ...dialogOf(
      window,
      nodes.filter(({ hwnd }) => hwnd === window.hwnd),
    ),
    note,
  };
}

/** As `readDialog`, but gives a new dialog time to report its buttons. */
export async function awaitButtons(call: DesktopCall, window: SeenWindow): Promise<Dialog & { note?: string }> {
  let dialog = await readDialog(call, window);
  const reported = async (): Promise<boolean> => (dialog = await readDialog(call, window)).buttons.length > 0;
  if (dialog.buttons.length === 0) await poll(reported, { timeoutMs: timeLimits.dialogButtons, signal: call.signal });
  return dialog;
}

/** A dialog that is drawn inside a window, as a web page's is. */
export function dialogWithin({ window, nodes }: Dialog): Dialog | undefined {
  const found = nodes
    .filter((node) => (node.role === 'dialog' || node.role === 'alert') && inView(node))
    .map((root) => dialogOf(window, subtreeOf(root, nodes)))
    .filter(({ buttons }) => buttons.length > 0);
  return found.findLast((dialog) => dialog.nodes[0]!.role === 'dialog') ?? found.at(-1);
}

function dialogOf(window: SeenWindow, nodes: UiNode[]): Dialog {
  const all = inReadingOrder(nodes.filter(({ role }) => role === 'button'));
  const { y: top } = nodes[0]?.rect ?? window.rect;
  const lowest = Math.max(...all.map(({ rect }) => rect.y));
  const inTitleBar = (button: UiNode): boolean =>
    saying('frame')(button) && button.rect.y < top + titleBarHeight && button.rect.y + button.rect.h <= lowest;
  return { window, nodes, buttons: all.filter((button) => !inTitleBar(button)) };
}

export async function wordingOf(call: DesktopCall, dialog: Dialog): Promise<{ text: string; buttons: string[] }> {
  const message = dialog.nodes.filter(({ role }) => role !== 'button' && role !== 'img');
  return {
    text: shorten(await textOfNodes(call, message), 2000),
    buttons: dialog.buttons.map(({ name }) => name),
  };
}

export async function hasClosed(call: DesktopCall, { hwnd }: SeenWindow, timeoutMs: number): Promise<boolean> {
  const gone = async (): Promise<boolean> => !(await call.eyes.windows.list()).some((each) => each.hwnd === hwnd);
  return (await poll(gone, { timeoutMs, intervalMs: 10, signal: call.signal })) ?? false;
}
