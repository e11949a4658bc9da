import { GlasshandError } from '../../../base/errors.js';
import { isListed } from '../../../desktop/windows.js';
import { shownWindow, type SeenWindow } from '../../../safety/seen-window.js';
import type { ControlCall } from '../../call.js';
import { retryUntilFound } from '../../retry.js';
import { findWindow, type WindowQuery } from '../../windows/find.js';
import { awaitButtons, dialogsOver, readDialog } from '../dialog.js';
import { means } from '../words.js';
import { fileDialogByElements } from './by-elements.js';
import { fileDialogByOcr } from './by-ocr.js';
import type { FileDialog } from './file-dialog.js';
import { nautilusChooser } from './nautilus.js';

export function awaitFileDialog(call: ControlCall, query: WindowQuery, timeoutMs: number): Promise<FileDialog> {
  return retryUntilFound(call, timeoutMs, async () => {
    const all = await call.eyes.windows.list();
    const owner = await findWindow(call, query, { withDialogs: true });
    for (const window of await dialogsOver(call, owner)) {
      const dialog = window.denied ? undefined : await asFileDialog(call, window);
      if (dialog) return dialog;
    }
    throw new GlasshandError('not_found', 'No file dialog is open', {
      hint: 'Open one first, for instance with select_menu_item, or name its window.',
      candidates: all.filter(isListed).map(shownWindow),
    });
  });
}

async function asFileDialog(call: ControlCall, window: SeenWindow): Promise<FileDialog | undefined> {
  const isDialog =
    window.kind === 'dialog' || window.modal || window.owner !== undefined || means(window.title, 'open', 'save');
  const dialog = await (isDialog ? awaitButtons(call, window) : readDialog(call, window));
  if (dialog.note === undefined) return nautilusChooser(call, dialog) ?? fileDialogByElements(call, dialog);
  return isDialog ? fileDialogByOcr(call, window) : undefined;
}
