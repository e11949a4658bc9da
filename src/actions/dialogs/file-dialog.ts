// Recognises a file dialog by what it holds, since no system says that it is one.
import { GlasshandError } from '../../base/errors.js';
import { timeLimits } from '../../base/time-limits.js';
import { poll } from '../../base/wait.js';
import type { UiNode } from '../../desktop/elements.js';
import { parseChord } from '../../desktop/keys.js';
import { isListed } from '../../desktop/windows.js';
import { shownWindow } from '../../safety/seen-window.js';
import type { ControlCall, DesktopCall } from '../call.js';
import { inView } from '../elements/control.js';
import { retryUntilFound } from '../retry.js';
import { findWindow, type WindowQuery } from '../windows/find.js';
import { dialogsOver, readDialog, type Dialog } from './dialog.js';
import { means, saying } from './words.js';

export interface FileDialog extends Dialog {
  accept: UiNode;
  cancel: UiNode;
  /** Where the name goes. A dialog that opens files may show none until asked. */
  field?: UiNode;
  /** `unknown` is treated with the caution due to `save`. */
  purpose: 'open' | 'save' | 'unknown';
}

export function awaitFileDialog(call: DesktopCall, query: WindowQuery, timeoutMs: number): Promise<FileDialog> {
  return retryUntilFound(call, timeoutMs, async () => {
    const all = await call.eyes.windows.list();
    const owner = await findWindow(call, query);
    for (const window of await dialogsOver(call, owner)) {
      const dialog = window.denied ? undefined : asFileDialog(await readDialog(call, window));
      if (dialog) return dialog;
    }
    throw new GlasshandError('not_found', 'No file dialog is open', {
      hint: 'Open one first, for instance with select_menu_item, or name its window.',
      candidates: all.filter(isListed).map(shownWindow),
    });
  });
}

function asFileDialog(dialog: Dialog): FileDialog | undefined {
  const { window, nodes, buttons } = dialog;
  const cancel = buttons.findLast(saying('cancel'));
  const listsFiles = nodes.some(({ role }) => ['list', 'listbox', 'table', 'tree'].includes(role));
  if (!cancel || !listsFiles || nodes.some(({ role }) => role === 'document' || role === 'menubar')) return undefined;
  // Drop-downs have buttons called Open too. The true one stands next to Cancel.
  const distance = ({ rect }: UiNode): number =>
    Math.abs(rect.x - cancel.rect.x) + 20 * Math.abs(rect.y - cancel.rect.y);
  const [accept] = buttons
    .filter((button) => saying('open', 'save', 'choose', 'ok')(button) && button.rect.w > button.rect.h)
    .sort((a, b) => distance(a) - distance(b));
  if (!accept) return undefined;

  const fields = nodes.filter(takesPath);
  const field = fields.findLast(saying('fileName')) ?? fields.find(({ states }) => states.includes('focused'));
  const said = (['save', 'open'] as const).find((purpose) => means(accept.name, purpose));
  const purpose = said ?? (fields.length === 0 || means(window.title, 'open') ? 'open' : 'unknown');
  return { ...dialog, accept, cancel, field: field ?? (fields.length === 1 ? fields[0] : undefined), purpose };
}

function takesPath(node: UiNode): boolean {
  return node.states.includes('editable') && node.role !== 'spinbutton' && inView(node) && !saying('search')(node);
}

export async function pathField(call: ControlCall, { field, window }: FileDialog): Promise<UiNode> {
  if (field) return field;
  await call.hands.press(parseChord('ctrl+l'), { window });
  const appeared = async (): Promise<UiNode | undefined> => {
    const focus = await call.eyes.elements.focused(window);
    return typeof focus === 'object' && takesPath(focus) ? focus : undefined;
  };
  const location = await poll(appeared, { timeoutMs: timeLimits.pathField, signal: call.signal });
  if (location) return location;
  throw new GlasshandError('not_actionable', 'This dialog has no field for a path', {
    hint: 'Work it with list_ui_elements and click_element_by_id.',
  });
}
