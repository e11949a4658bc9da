// Every press of a key or button is asked here whether it would paste: a secret anywhere, or anything into a password field.
import { GlasshandError, ignoring } from '../base/errors.js';
import { timeLimits } from '../base/time-limits.js';
import { sleep, within } from '../base/wait.js';
import type { Selection } from '../desktop/clipboard.js';
import type { UiNode } from '../desktop/elements.js';
import { contains, type Point } from '../desktop/geometry.js';
import type { Button } from '../desktop/input.js';
import type { Chord } from '../desktop/keys.js';
import type { TopLevel } from '../desktop/windows.js';
import type { InputTransaction } from './input-transaction.js';
import { focusIn, inspectFocus, isPassword, passwordRefusal, type Focus } from './passwords.js';
import {
  isClipboardCommand,
  isMenuPart,
  isPasteCommand,
  keyInMenu,
  opensContextMenu,
  pastedByChord,
  pastesOnRightClick,
} from './paste-routes.js';
import { whyWithheld, type Patience } from './selections.js';
import { isTerminal } from './terminals.js';

export interface Landing {
  window: TopLevel;
  point: Point;
  /** The element or the text that is there, where the caller knows. */
  node?: UiNode;
  label?: string;
}

const both: Selection[] = ['clipboard', 'primary'];

/** Before a button goes down, and before it comes up at the end of a drag. */
export async function checkButton(transaction: InputTransaction, landing: Landing, button: Button): Promise<void> {
  const { desktop, session } = transaction;
  const { window } = landing;
  let asked: Promise<UiNode | undefined> | undefined;
  const target = (): Promise<UiNode | undefined> => (asked ??= elementAt(transaction, landing));
  if (window.kind === 'popup') return checkMenuChoice(transaction, window, landing.label ?? (await target())?.name);

  const onPassword = button !== 'left' && (await takesPassword(transaction, window, await target()));
  // Where its menu cannot be seen, nothing could guard the items.
  const menuUnguarded = button === 'right' && desktop.windows.hidesPopups === true;
  if (button === 'middle' || (button === 'right' && pastesOnRightClick(window)) || menuUnguarded) {
    if (onPassword) throw passwordRefusal();
    await refuseSecret(transaction, menuUnguarded ? ['clipboard'] : both, 'full');
  }
  const { node } = landing;
  const mayBeCommand = !node || isMenuPart(node) || isClipboardCommand(node.name);
  const [overPassword, secret] = await Promise.all([
    mayBeCommand && passwordHasFocus(transaction, window),
    button === 'left' ? secretRefusal(transaction, ['clipboard'], 'brief') : undefined,
  ]);
  session.contextMenu = button === 'right' ? { pid: window.pid, at: performance.now(), onPassword } : undefined;
  session.menuOverPassword = overPassword;
  // Finding out what lies at a point costs more than the click itself, and seldom matters.
  const known = landing.label ?? node?.name;
  if (known === undefined && !overPassword && !secret) return;
  const label = known ?? (await target())?.name ?? '';
  if (overPassword && isClipboardCommand(label)) throw passwordRefusal();
  if (isPasteCommand(label)) return refuseSecret(transaction, selectionsOf(label), 'full');
  if (secret && !label && contains(window.rect, landing.point) && mayBeButton(window, await target()))
    throw unsure(secret, 'what is at that point');
}

/** Before a drag starts, and again before it ends: the release drops whatever it carries. */
export async function checkDrop(transaction: InputTransaction, landing: Landing): Promise<void> {
  const { window, point } = landing;
  // A frozen program can still be moved by its title bar, and takes no drop.
  if (!contains(window.rect, point)) return;
  const node = await elementAt(transaction, landing).catch(ignoring('app_unresponsive'));
  if (await takesPassword(transaction, window, node))
    throw passwordRefusal(node && isPassword(node) ? 'field' : 'terminal');
}

/** Before a chord, or with `undefined` before text. `focus` is where it would go. */
export async function checkKey(
  transaction: InputTransaction,
  window: TopLevel | undefined,
  focus: Focus,
  chord: Chord | undefined,
): Promise<void> {
  const { session, desktop, signal } = transaction;
  const pasted = chord ? pastedByChord(chord, window) : [];
  if (pasted.length > 0) await refuseSecret(transaction, pasted, 'full');
  const inMenu = keyInMenu(chord);
  if (chord?.key !== 'Escape' && (await passwordMenuIsOpen(transaction))) throw passwordRefusal();
  if (inMenu === 'moves') return;

  const secret = await secretRefusal(transaction, window && isTerminal(window, focus) ? both : ['clipboard'], 'brief');
  if (!secret && !session.menuOverPassword) return;
  if (secret && chord && isMnemonic(chord) && !(window && isTerminal(window, focus)))
    throw unsure(secret, 'what Alt with a letter chooses');
  if (secret && chord && opensContextMenu(chord) && desktop.windows.hidesPopups) throw secret;
  const name = typeof focus === 'object' && !focus.states.includes('editable') ? focus.name : '';
  if (secret && isPasteCommand(name)) throw secret;
  // A menu that the last key or click opened may not be on the screen yet.
  await sleep(Math.max(0, session.focusMayMoveAt + timeLimits.focusLag - performance.now()), signal);
  const onItem = typeof focus === 'object' && isMenuPart(focus);
  if (!onItem && !(await hasPopup(transaction, window?.pid))) return;
  const highlighted = onItem || (typeof focus === 'object' && ['option', 'listitem', 'cell'].includes(focus.role));
  await checkMenuChoice(transaction, window, inMenu === 'chooses' && highlighted ? name : undefined);
}

/** Whether a right click of ours has left a menu open. Many such menus expose no elements. */
export async function contextMenuIsOpen(transaction: InputTransaction): Promise<boolean> {
  const { session } = transaction;
  const menu = session.contextMenu;
  if (!menu) return false;
  const shown = await hasPopup(transaction, menu.pid);
  if (!shown && performance.now() - menu.at > timeLimits.contextMenu) session.contextMenu = undefined;
  return shown;
}

/** An item without a known `label` may be Paste. */
async function checkMenuChoice(
  transaction: InputTransaction,
  window: TopLevel | undefined,
  label: string | undefined,
): Promise<void> {
  if (await passwordMenuIsOpen(transaction)) throw passwordRefusal();
  if (label && !isClipboardCommand(label)) return;
  const active = await transaction.desktop.windows.active();
  if (transaction.session.menuOverPassword) throw passwordRefusal();
  if (label && (await inspectFocus(transaction.desktop, active)).password) throw passwordRefusal();
  if (label) return isPasteCommand(label) ? refuseSecret(transaction, selectionsOf(label), 'full') : undefined;
  const secret = await secretRefusal(transaction, window && isTerminal(window) ? both : ['clipboard'], 'brief');
  if (secret) throw unsure(secret, 'which item of the open menu that would choose');
}

/** Some programs report the menu's item as focused, not the field that it acts on. */
async function passwordMenuIsOpen(transaction: InputTransaction): Promise<boolean> {
  return !!transaction.session.contextMenu?.onPassword && contextMenuIsOpen(transaction);
}

async function hasPopup({ desktop }: InputTransaction, pid: number | undefined): Promise<boolean> {
  return (await desktop.windows.list()).some((window) => window.kind === 'popup' && window.pid === pid);
}

async function elementAt({ desktop }: InputTransaction, { window, point, node }: Landing): Promise<UiNode | undefined> {
  return node ?? desktop.elements.at(window, point).catch(ignoring('unsupported', 'unavailable'));
}

/** A terminal takes what is pasted or dropped at its prompt, wherever the pointer is. */
async function takesPassword(
  { desktop }: InputTransaction,
  window: TopLevel,
  node: UiNode | undefined,
): Promise<boolean> {
  if (isPassword(node)) return true;
  if (node && !isTerminal(window, node)) return false;
  return (await inspectFocus(desktop, window, { focus: node ?? 'unknown' })).password !== undefined;
}

/** A click by coordinates is the way into a program that does not answer, so it does not wait for one. */
async function passwordHasFocus({ desktop }: InputTransaction, window: TopLevel): Promise<boolean> {
  const asking = focusIn(desktop, window, true)
    .then((focus) => inspectFocus(desktop, window, { focus }))
    .catch(() => undefined);
  return (await within(timeLimits.bestEffort, asking, () => undefined))?.password !== undefined;
}

function mayBeButton(window: TopLevel, node: UiNode | undefined): boolean {
  if (node) return node.role === 'button' || node.role === 'window';
  return window.kind !== 'shell' && !isTerminal(window);
}

function isMnemonic({ modifiers, key }: Chord): boolean {
  return typeof key !== 'string' && modifiers.includes('Alt');
}

function selectionsOf(label: string): Selection[] {
  return /selection|primary|auswahl|sélection|选区|选择|選択/i.test(label) ? both : ['clipboard'];
}

async function refuseSecret(transaction: InputTransaction, selections: Selection[], patience: Patience): Promise<void> {
  const refusal = await secretRefusal(transaction, selections, patience);
  if (refusal) throw refusal;
}

async function secretRefusal(
  { desktop, caller }: InputTransaction,
  selections: Selection[],
  patience: Patience,
): Promise<GlasshandError | undefined> {
  for (const selection of selections) {
    const why = await whyWithheld(desktop, caller.settings, selection, patience);
    if (!why) continue;
    const [what, instead] =
      selection === 'clipboard'
        ? ['clipboard', 'replace it with clipboard_set']
        : ['selected text', 'select other text'];
    return new GlasshandError('app_denied', `The ${what} may not be pasted. ${why}`, {
      hint: `Ask the user to paste it. To paste something else, ${instead}.`,
    });
  }
}

function unsure({ message, hint }: GlasshandError, what: string): GlasshandError {
  return new GlasshandError('app_denied', `It is not known ${what}, and it could be Paste. ${message}`, {
    hint: `Name the control with click_text or select_menu_item, or close the menu with Escape. ${hint}`,
  });
}
