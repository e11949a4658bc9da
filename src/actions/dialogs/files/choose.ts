import { existsSync } from 'node:fs';
import { dirname, isAbsolute } from 'node:path';
import { GlasshandError, ignoring } from '../../../base/errors.js';
import { absolutePath, isFolder } from '../../../base/folders.js';
import { quote } from '../../../base/text.js';
import { timeLimits } from '../../../base/time-limits.js';
import { poll } from '../../../base/wait.js';
import type { Delivery } from '../../../safety/hands.js';
import { describeWindow } from '../../../safety/seen-window.js';
import type { ControlCall } from '../../call.js';
import { Retry, retrying } from '../../retry.js';
import { closePopups } from '../../windows/popups.js';
import { dialogsOver, hasClosed } from '../dialog.js';
import { means, type Meaning } from '../words.js';
import type { FileDialog, Purpose, Question } from './file-dialog.js';

type Answered = Delivery & { effect: 'confirmed' | 'changed'; path?: string; warnings?: string[] };

/** A relative path would depend on the folder that the dialog happens to show. */
export function fullPath(path: string): string {
  if ((isAbsolute(path) || /^~($|[\\/])/.test(path)) && !/\p{Cc}/u.test(path)) return absolutePath(path, '/');
  throw new GlasshandError('invalid_argument', `path ${quote(path)} is no absolute path`, {
    hint: 'Send the whole path, from the root or from ~.',
  });
}

export async function cancelFileDialog(call: ControlCall, dialog: FileDialog): Promise<Answered> {
  const { window } = dialog;
  await call.hands.inWindow(window, async () => {
    await closePopups(call, window);
    await dialog.pressCancel();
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
  const { window, purpose, warning } = dialog;
  const chosen = path === undefined ? await dialog.currentName() : { name: path, listed: false };
  if (chosen) checkPath(purpose, chosen, overwrite);
  const { route } = await call.hands.inWindow<Delivery>(window, async () =>
    path === undefined ? { route: 'input' } : dialog.writePath(path),
  );
  const answered: Answered = {
    route,
    path: chosen?.name,
    ...(warning ? { effect: 'changed', warnings: [warning] } : { effect: 'confirmed' }),
  };
  // Given a folder in place of a file, a dialog goes there, and another press would take whatever name it then offers.
  const mayPressAgain = chosen && (purpose === 'folder' || !isFolder(chosen.name));

  // A press is lost while the dialog still checks the path, or when it only closes the list of completions.
  return retrying(call, { attempts: 4, intervalMs: 0 }, async (round) => {
    const pressing = dialog.pressAccept();
    // The last press may have worked after all.
    await (round === 0 ? pressing : pressing.catch(ignoring('stale_element', 'not_actionable', 'not_found')));
    let answer = await answerTo(call, dialog, round === 0 ? timeLimits.firstAccept : timeLimits.laterAccept);
    if (typeof answer === 'object' && !asksForOptions(answer)) {
      await settleQuestion(call, answer, overwrite);
      answer = (await answerTo(call, dialog, timeLimits.fileDialogClosing)) ?? answer;
    }
    if (answer === 'closed') return answered;
    if (answer && asksForOptions(answer)) {
      const pending = `The path was taken, but the program waits for an answer in ${describeWindow(answer.window)}.`;
      return { ...answered, effect: 'changed', warnings: [...(answered.warnings ?? []), pending] };
    }
    throw !answer && mayPressAgain ? new Retry(stillOpen()) : stillOpen();
  });
}

function checkPath(
  purpose: Purpose,
  { name: path, listed }: { name: string; listed: boolean },
  overwrite: boolean,
): void {
  const absolute = isAbsolute(path);
  const exists = absolute ? existsSync(path) : listed;
  // Not every program asks before it overwrites.
  if (exists && purpose !== 'open' && !overwrite && !isFolder(path)) throw wouldOverwrite(`${quote(path)} exists`);
  const needed = purpose === 'open' ? path : dirname(path);
  if (!absolute || existsSync(needed)) return;
  throw new GlasshandError('not_found', `${quote(needed)} does not exist`, {
    hint: 'The dialog is still open. Call again with another path, or with action "cancel".',
    candidates: [],
  });
}

function answerTo(call: ControlCall, dialog: FileDialog, timeoutMs: number): Promise<'closed' | Question | undefined> {
  const { window } = dialog;
  const look = async (): Promise<'closed' | Question | undefined> => {
    if (await hasClosed(call, window, 0)) return 'closed';
    const [top = window] = await dialogsOver(call, window);
    return top.hwnd === window.hwnd
      ? dialog.questionWithin?.().catch(ignoring('not_found', 'stale_element'))
      : dialog.readQuestion(top);
  };
  return poll(look, { timeoutMs, signal: call.signal });
}

/** Some programs keep the file dialog open behind their options for the format. */
function asksForOptions({ wording }: Question): boolean {
  const { buttons } = wording;
  return buttons.some((name) => means(name, 'save', 'open')) && !buttons.some((name) => means(name, 'replace'));
}

/** Answers only the question whether to replace a file. Any other is the caller's to decide. */
async function settleQuestion(call: ControlCall, question: Question, overwrite: boolean): Promise<void> {
  const { wording } = question;
  const button = (...meanings: Meaning[]): string | undefined =>
    wording.buttons.find((name) => means(name, ...meanings));
  const replace = means(wording.text, 'exists') ? button('replace') : undefined;
  const answer = replace && (overwrite ? replace : button('no', 'cancel'));
  if (!answer) {
    throw new GlasshandError('not_delivered', 'The file dialog answered with a message, which is still open', {
      hint: 'Read it, and answer it with dismiss_dialog or click_text.',
      ...wording,
    });
  }
  await question.press(answer);
  await hasClosed(call, question.window, timeLimits.fileDialogClosing);
  if (!overwrite) throw wouldOverwrite('The file exists').with(wording);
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
