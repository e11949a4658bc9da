import { dismissDialog as dismiss } from '../actions/dialogs/dismiss.js';
import { acceptFileDialog, cancelFileDialog, fullPath } from '../actions/dialogs/files/choose.js';
import { awaitFileDialog } from '../actions/dialogs/files/find.js';
import { observing } from '../actions/observe/outcome.js';
import { findWindow } from '../actions/windows/find.js';
import { observe, timeoutMs, windowQuery } from './common-arguments.js';
import { boolean, oneOf, string } from './framework/argument.js';
import { defineTool } from './framework/tool.js';

export const dismissDialog = defineTool({
  name: 'dismiss_dialog',
  level: 'control',
  description: 'Close a dialog that only informs. Refuses one that asks for a decision.',
  input: { ...windowQuery, observe },
  async run({ observe, ...query }, call) {
    const window = await findWindow(call, query);
    return observing(call, observe, { where: window }, () => dismiss(call, window));
  },
});

export const handleFileDialog = defineTool({
  name: 'handle_file_dialog',
  level: 'control',
  description: 'Wait for an Open or Save dialog, give it an absolute path, and check that it closed.',
  input: {
    path: string({ most: 4096 }).map(fullPath).optional(),
    action: oneOf(['accept', 'cancel']).default('accept'),
    overwrite: boolean().default(false),
    ...windowQuery,
    timeoutMs,
    observe,
  },
  async run({ action, observe, timeoutMs, ...request }, call) {
    const dialog = await awaitFileDialog(call, request, timeoutMs);
    return observing(call, observe, { where: dialog.window }, () =>
      action === 'cancel' ? cancelFileDialog(call, dialog) : acceptFileDialog(call, dialog, request),
    );
  },
});
