import { existsSync } from 'node:fs';
import { dirname, isAbsolute } from 'node:path';
import { GlasshandError, ignoring } from '../../base/errors.js';
import { absolutePath, isFolder } from '../../base/folders.js';
import { quote } from '../../base/text.js';
import { timeLimits } from '../../base/time-limits.js';
import { poll } from '../../base/wait.js';
import type { UiNode } from '../../desktop/elements.js';
import { intersection } from '../../desktop/geometry.js';
import type { Delivery } from '../../safety/hands.js';
import type { SeenWindow } from '../../safety/seen-window.js';
import type { ControlCall } from '../call.js';
import { giveFocus } from '../controls/focus.js';
import { refreshed } from '../elements/control.js';
import { Retry, retrying } from '../retry.js';
import { clickNode } from '../targets/element.js';
import { checkUnblocked } from '../targets/obstacles.js';
import { writeText } from '../typing/field.js';
import { closePopups, popupsOf } from '../windows/popups.js';
import { dialogsOver, hasClosed, readDialog, wordingOf, type Dialog } from './dialog.js';
import { pathField, type FileDialog } from './file-dialog.js';
import { means, saying } from './words.js';

type Answered = Delivery & { effect: 'confirmed'; path?: string };

/** A relative path would depend on the folder that the dialog happens to show. */
export function fullPath(path: string): string {
  if ((isAbsolute(path) || /^~($|[\\/])/.test(path)) && !/\p{Cc}/u.test(path)) return absolutePath(path, '/');
  throw new GlasshandError('invalid_argument', `path ${quote(path)} is no absolute path`, {
    hint: 'Send the whole path, from the root or from ~.',
  });
}

export async function cancelFileDialog(call: ControlCall, dialog: FileDialog): Promise<Answered> {
  const { window, cancel } = dialog;
  await call.hands.inWindow(window, async () => {
    await closePopups(call, window);
    await clickNode(call, cancel);
  });
  if (!(await hasClosed(call, window, timeLimits.fileDialogClosing))) throw stillOpen();
  return { route: 'input', effect: 'confirmed' };
}

/** Without a path, it accepts what the dialog already has. */
export async function acceptFileDialog(
  call: ControlCall,
  dialog: FileDialog,
  { path, overwrite }: { path?: string; overwrite: boolean },
): Promise<Answered> {
  const { window, field } = dialog;
  const chosen = path ?? (field && (await call.eyes.elements.text(field)));
  if (chosen) checkPath(dialog, chosen, overwrite);
  const { route, typedIn } = await call.hands.inWindow(window, async () => {
    if (path === undefined) return { route: 'input', typedIn: undefined } as const;
    const typedIn = await pathField(call, dialog);
    return { ...(await writePath(call, typedIn, path)), typedIn };
  });

  // A press is lost while the dialog still checks the path, or when it only closes the list of completions.
  return retrying(call, { attempts: 4, intervalMs: 0 }, async (round) => {
    const pressing = pressAccept(call, dialog, typedIn);
    // The last press may have worked after all.
    await (round === 0 ? pressing : pressing.catch(ignoring('stale_element', 'not_actionable', 'not_found')));
    const answer = await answerTo(call, dialog, round === 0 ? timeLimits.firstAccept : timeLimits.laterAccept);
    if (typeof answer === 'object') await settleQuestion(call, answer, overwrite);
    if (answer && (await hasClosed(call, window, timeLimits.fileDialogClosing)))
      return { route, effect: 'confirmed', path: chosen };
    // Given a folder, a dialog goes there, and another press would take whatever name it then offers.
    throw answer || !chosen || isFolder(chosen) ? stillOpen() : new Retry(stillOpen());
  });
}

/** A completion that the dialog worked out for the first letters may arrive late, and land among the later ones. */
async function writePath(call: ControlCall, field: UiNode, path: string): Promise<Delivery> {
  const typed = await writeText(call, field, path).catch(ignoring('not_delivered'));
  return typed ?? writeText(call, field, path, { atOnce: true });
}

function checkPath({ purpose, nodes }: FileDialog, path: string, overwrite: boolean): void {
  const absolute = isAbsolute(path);
  const exists = absolute ? existsSync(path) : nodes.some(({ role, name }) => role !== 'textbox' && name === path);
  // Not every program asks before it overwrites.
  if (exists && purpose !== 'open' && !overwrite && !isFolder(path)) throw wouldOverwrite(`${quote(path)} exists`);
  const needed = purpose === 'open' ? path : dirname(path);
  if (!absolute || existsSync(needed)) return;
  throw new GlasshandError('not_found', `${quote(needed)} does not exist`, {
    hint: 'The dialog is still open. Call again with another path, or with action "cancel".',
    candidates: [],
  });
}

async function pressAccept(call: ControlCall, dialog: FileDialog, typedIn: UiNode | undefined): Promise<void> {
  const { window, accept, purpose } = dialog;
  const ready = async (): Promise<boolean> => !(await refreshed(call, accept)).node.states.includes('disabled');
  await poll(ready, { timeoutMs: timeLimits.acceptEnabled, signal: call.signal });
  // Some Open buttons prefer the file that is marked in the list. But when saving, Enter could come too late and
  // answer the question whether to replace a file.
  if (typedIn && purpose === 'open') {
    await checkUnblocked(call, await refreshed(call, typedIn));
    await call.hands.press({ modifiers: [], key: 'Enter' }, { window: await giveFocus(call, typedIn) });
  } else await clickPastCompletions(call, window, accept);
}

async function clickPastCompletions(call: ControlCall, window: SeenWindow, button: UiNode): Promise<void> {
  if ((await popupsOf(call, window)).some(({ rect }) => intersection(rect, button.rect)))
    await closePopups(call, window);
  await clickNode(call, button);
}

function answerTo(
  call: ControlCall,
  { window }: FileDialog,
  timeoutMs: number,
): Promise<'closed' | Dialog | undefined> {
  const look = async (): Promise<'closed' | Dialog | undefined> => {
    if (await hasClosed(call, window, 0)) return 'closed';
    const [top = window] = await dialogsOver(call, window);
    const question = top.hwnd === window.hwnd ? undefined : await readDialog(call, top);
    return question?.buttons.length ? question : undefined;
  };
  return poll(look, { timeoutMs, signal: call.signal });
}

/** Answers only the question whether to replace a file. Any other is the caller's to decide. */
async function settleQuestion(call: ControlCall, question: Dialog, overwrite: boolean): Promise<void> {
  const wording = await wordingOf(call, question);
  const replace = means(wording.text, 'exists') ? question.buttons.find(saying('replace')) : undefined;
  const answer: UiNode | undefined = replace && (overwrite ? replace : question.buttons.find(saying('no', 'cancel')));
  if (!answer) {
    throw new GlasshandError('not_delivered', 'The file dialog answered with a message, which is still open', {
      hint: 'Read it, and answer it with dismiss_dialog or click_text.',
      ...wording,
    });
  }
  await clickNode(call, answer);
  if (overwrite) return;
  await hasClosed(call, question.window, timeLimits.fileDialogClosing);
  throw wouldOverwrite('The file exists').with(wording);
}

function wouldOverwrite(why: string): GlasshandError {
  return new GlasshandError('unsafe_dialog', `${why}, so nothing was saved`, {
    hint: 'The dialog is still open. Call again with another path, with overwrite: true, or with action "cancel".',
  });
}

function stillOpen(): GlasshandError {
  return new GlasshandError('not_delivered', 'The file dialog is still open', {
    hint: 'It may want a file where a folder was given, or another type of file. Look at it with read_window_text.',
  });
}
