import { GlasshandError, ignoring } from '../../../base/errors.js';
import { isFolder } from '../../../base/folders.js';
import { timeLimits } from '../../../base/time-limits.js';
import { poll } from '../../../base/wait.js';
import type { UiNode } from '../../../desktop/elements.js';
import { intersection } from '../../../desktop/geometry.js';
import { parseChord } from '../../../desktop/keys.js';
import type { Delivery } from '../../../safety/hands.js';
import type { SeenWindow } from '../../../safety/seen-window.js';
import type { ControlCall } from '../../call.js';
import { giveFocus } from '../../controls/focus.js';
import { inView, refreshed } from '../../elements/control.js';
import { clickNode } from '../../targets/element.js';
import { checkUnblocked } from '../../targets/obstacles.js';
import { writeText } from '../../typing/field.js';
import { closePopups, popupsOf } from '../../windows/popups.js';
import { readDialog, wordingOf, type Dialog } from '../dialog.js';
import { saying } from '../words.js';
import { acceptButton, purposeOf, type FileDialog, type Question } from './file-dialog.js';

export function fileDialogByElements(call: ControlCall, { window, nodes, buttons }: Dialog): FileDialog | undefined {
  const cancel = buttons.findLast(saying('cancel'));
  const listsFiles = nodes.some(({ role }) => ['list', 'listbox', 'table', 'tree'].includes(role));
  if (!cancel || !listsFiles || nodes.some(({ role }) => role === 'document' || role === 'menubar')) return undefined;
  const accept = acceptButton(buttons, cancel);
  if (!accept) return undefined;

  // A dialog that opens files may show no field until asked.
  const fields = nodes.filter(takesPath);
  const named = fields.findLast(saying('fileName')) ?? fields.find(({ states }) => states.includes('focused'));
  const field = named ?? (fields.length === 1 ? fields[0] : undefined);
  const purpose = purposeOf(accept.name, window.title, (field ?? fields[0])?.name);
  let typedIn: UiNode | undefined;
  return {
    window,
    purpose,
    async currentName() {
      const name = field && (await call.eyes.elements.text(field));
      return name ? { name, listed: nodes.some((node) => node.role !== 'textbox' && node.name === name) } : undefined;
    },
    async writePath(path) {
      // While GTK's chooser shows the recent files, it accepts no folder that is typed.
      if (!field && isFolder(path)) await call.hands.press(parseChord('alt+Home'), { window });
      typedIn = field ?? (await locationField(call, window));
      return writePathInto(call, typedIn, path);
    },
    async pressAccept() {
      const ready = async (): Promise<boolean> => !(await refreshed(call, accept)).node.states.includes('disabled');
      await poll(ready, { timeoutMs: timeLimits.acceptEnabled, signal: call.signal });
      // Some Open buttons prefer the file that is marked in the list. But when saving, Enter could come too late and
      // answer the question whether to replace a file.
      if (!typedIn || purpose !== 'open') return clickPastCompletions(call, window, accept);
      await checkUnblocked(call, await refreshed(call, typedIn));
      return call.hands.press({ modifiers: [], key: 'Enter' }, { window: await giveFocus(call, typedIn) });
    },
    pressCancel: () => clickNode(call, cancel),
    readQuestion: async (over) => questionOf(call, await readDialog(call, over)),
  };
}

export async function writePathInto(call: ControlCall, field: UiNode, path: string): Promise<Delivery> {
  // A completion that the dialog worked out for the first letters may arrive late, and land among the later ones.
  const typed = await writeText(call, field, path).catch(ignoring('not_delivered'));
  return typed ?? writeText(call, field, path, { atOnce: true });
}

export async function questionOf(call: ControlCall, question: Dialog): Promise<Question | undefined> {
  if (question.buttons.length === 0) return undefined;
  const press = (button: string): Promise<Delivery> =>
    clickNode(
      call,
      question.buttons.find(({ name }) => name === button)!,
    );
  return { window: question.window, wording: await wordingOf(call, question), press };
}

function takesPath(node: UiNode): boolean {
  return node.states.includes('editable') && node.role !== 'spinbutton' && inView(node) && !saying('search')(node);
}

/** `fits` tells it from another field, which may have the focus until the program gets to our keys. */
export async function locationField(call: ControlCall, window: SeenWindow, fits = takesPath): Promise<UiNode> {
  await call.hands.press(parseChord('ctrl+l'), { window });
  const appeared = async (): Promise<UiNode | undefined> => {
    const focus = await call.eyes.elements.focused(window);
    return typeof focus === 'object' && fits(focus) ? focus : undefined;
  };
  const location = await poll(appeared, { timeoutMs: timeLimits.pathField, signal: call.signal });
  if (location) return location;
  throw new GlasshandError('not_actionable', 'This dialog has no field for a path', {
    hint: 'Work it with list_ui_elements and click_element_by_id.',
  });
}

async function clickPastCompletions(call: ControlCall, window: SeenWindow, button: UiNode): Promise<void> {
  if ((await popupsOf(call, window)).some(({ rect }) => intersection(rect, button.rect)))
    await closePopups(call, window);
  await clickNode(call, button);
}
