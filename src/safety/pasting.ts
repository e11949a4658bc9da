// The ways into a password field that need no key: the middle button, its own menu, and a Paste command elsewhere.
import { ignoring } from '../base/errors.js';
import { timeLimits } from '../base/time-limits.js';
import { within } from '../base/wait.js';
import type { UiNode } from '../desktop/elements.js';
import type { Point } from '../desktop/geometry.js';
import type { Button } from '../desktop/input.js';
import { plainLabel } from '../desktop/labels.js';
import type { TopLevel } from '../desktop/windows.js';
import type { InputTransaction } from './input-transaction.js';
import { focusIn, isPassword, passwordRefusal } from './passwords.js';

const clipboardCommand =
  /^(paste\b|(cut|copy)$|粘贴|貼上|复制$|複製$|剪切$|剪下$|貼り付け|붙여넣기|einfügen$|coller|pegar|вставить)/;

interface Click {
  window: TopLevel;
  point: Point;
  button: Button;
  /** What is there, where the caller knows. */
  node?: UiNode;
}

export async function checkClickPastesNoSecret(
  transaction: InputTransaction,
  { window, point, button, node }: Click,
): Promise<void> {
  const { desktop, session } = transaction;
  const target = async (): Promise<UiNode | undefined> =>
    node ?? desktop.elements.at(window, point).catch(ignoring('unsupported', 'unavailable'));
  if (window.kind === 'popup') {
    if (await passwordMenuIsOpen(transaction)) throw passwordRefusal();
  } else {
    const onPassword = button !== 'left' && isPassword(await target());
    if (onPassword && button === 'middle') throw passwordRefusal();
    session.contextMenu = button === 'right' ? { pid: window.pid, at: performance.now(), onPassword } : undefined;
    // Finding out what lies at a point costs more than the click itself, and seldom matters.
    if (!node && !(await passwordHasFocus(transaction, window))) return;
  }
  if (!clipboardCommand.test(plainLabel((await target())?.name ?? ''))) return;
  if (isPassword(await focusIn(desktop, await desktop.windows.active()))) throw passwordRefusal();
}

/** A click by coordinates is the way into a program that does not answer, so it does not wait for one. */
async function passwordHasFocus({ desktop }: InputTransaction, window: TopLevel): Promise<boolean> {
  const asking = focusIn(desktop, window).catch(() => undefined);
  return isPassword(await within(timeLimits.bestEffort, asking, () => undefined));
}

/** Some programs report the menu's item as focused, not the field that it acts on. */
export async function passwordMenuIsOpen(transaction: InputTransaction): Promise<boolean> {
  return !!transaction.session.contextMenu?.onPassword && contextMenuIsOpen(transaction);
}

/** Whether a right click of ours has left a menu open. Many such menus expose no elements. */
export async function contextMenuIsOpen({ session, desktop }: InputTransaction): Promise<boolean> {
  const menu = session.contextMenu;
  if (!menu) return false;
  const shown = (await desktop.windows.list()).some(({ kind, pid }) => kind === 'popup' && pid === menu.pid);
  if (!shown && performance.now() - menu.at > timeLimits.contextMenu) session.contextMenu = undefined;
  return shown;
}
