// What a dialog or a menu that has just opened says and offers. No event tells of all that.
import { timeLimits } from '../../base/time-limits.js';
import { poll, within } from '../../base/wait.js';
import type { UiNode } from '../../desktop/elements.js';
import { isListed } from '../../desktop/windows.js';
import type { SeenWindow } from '../../safety/seen-window.js';
import type { DesktopCall } from '../call.js';
import { isOperable } from '../elements/control.js';
import { inTreeOrder } from '../elements/reading-order.js';
import { visibleControls } from '../reading/list.js';
import { hostOf } from '../windows/popups.js';

export interface NewContent {
  nodes: UiNode[];
  /** It holds more than `nodes`. */
  cut: boolean;
  note?: string;
}

const mostNodes = 40;
/** A smaller pop-up is taken for a tooltip. */
const leastMenuHeight = 40;

export async function newContent(call: DesktopCall, before: SeenWindow[], now: SeenWindow[]): Promise<NewContent> {
  const opened = now.filter((window) => !window.denied && !before.some(({ hwnd }) => hwnd === window.hwnd));
  const dialog = opened.find((window) => isListed(window) && (window.kind === 'dialog' || window.modal));
  const window = dialog ?? opened.find(({ kind }) => kind === 'popup');
  const host = dialog ?? (window && (await hostOf(call, window)));
  if (!window || !host) return { nodes: [], cut: false };

  const read = async (): Promise<UiNode[] | undefined> => {
    const tree = await call.eyes.elements.read(host, { skipRows: !dialog, forMenu: !dialog });
    const own = visibleControls(inTreeOrder(tree.nodes.filter(({ hwnd }) => hwnd === window.hwnd)));
    const nodes = own.filter(({ role }) => role !== 'dialog' && role !== 'img' && role !== 'tooltip');
    return nodes.length > 0 || tree.note ? nodes : undefined;
  };
  const expected = dialog !== undefined || window.rect.h >= leastMenuHeight;
  // It is on screen a moment before its program reports it.
  const reading = poll(read, { timeoutMs: expected ? timeLimits.lateMenuItem : 0, signal: call.signal });
  const nodes =
    (await within(
      timeLimits.newContent,
      reading.catch(() => undefined),
      () => undefined,
    )) ?? [];
  if (!dialog && !nodes.some(isOperable) && (nodes.length > 0 || !expected)) return { nodes: [], cut: false };
  if (nodes.length === 0) {
    const what = dialog ? 'The new dialog' : 'A menu or other pop-up opened. It';
    return {
      nodes,
      cut: true,
      note: `${what} has reported no elements: read_window_text and click_text use OCR then.`,
    };
  }
  if (nodes.length <= mostNodes) return { nodes, cut: false };
  const kept = new Set(nodes.toSorted((a, b) => rank(a) - rank(b)).slice(0, mostNodes));
  const note = `The new ${dialog ? 'dialog' : 'menu'} has ${nodes.length} elements. list_ui_elements gives them all.`;
  return { nodes: nodes.filter((node) => kept.has(node)), cut: true, note };
}

/** What is chosen in a dialog decides what its buttons will do. */
function rank(node: UiNode): number {
  const { role, name, value, states } = node;
  if (states.includes('checked') || (states.includes('selected') && role === 'tab')) return 0;
  if (role === 'button' && name) return 1;
  if (isOperable(node) && (value || states.includes('editable'))) return 2;
  return isOperable(node) && name ? 3 : 4;
}
