// The checks on the window that input would land in.
import { GlasshandError } from '../base/errors.js';
import { everyWindow, isListed, type TopLevel } from '../desktop/windows.js';
import { checkControllable, isCalled, withOwners, type AppLists } from './apps.js';
import type { Caller } from './caller.js';
import type { DesktopSession, LastAction } from './desktop-session.js';
import type { InputTransaction } from './input-transaction.js';
import { applyAppLists, describeWindow, shownWindow } from './seen-window.js';

/** The programs behind the Run box, the Start menu and its search. */
const windowsShell = /^(explorer|startmenuexperiencehost|searchhost|searchapp|searchui)$/;

/** Refuses a window that may not be controlled. A pop-up or dialog is also judged by the windows that own it. */
export async function checkTarget(transaction: InputTransaction, window: TopLevel | undefined): Promise<void> {
  const { settings, pid } = transaction.caller;
  transaction.app = window?.app;
  checkControllable(window, settings);
  if (!window) return;
  const { windows, programs } = transaction.desktop;
  if (window.owner !== undefined) {
    for (const each of withOwners(window, await windows.list())) checkControllable(each, { ...settings, allowApp: [] });
  }
  if (settings.allowClient || transaction.session.kind !== 'host') return;

  if (pid === process.pid && !(transaction.session.ancestors ??= await programs.ancestors(pid)).includes(window.pid))
    return;
  const ancestors = await programs.ancestors(pid);
  if (!ancestors.includes(window.pid)) return;
  const withWindows = new Set((await everyWindow(windows)).filter(isListed).map((other) => other.pid));
  if (ancestors.find((ancestor) => withWindows.has(ancestor)) !== window.pid) return;
  const client = describeWindow(applyAppLists(window, settings, []));
  throw new GlasshandError('app_denied', `${client} belongs to the program that started glasshand`, {
    hint: 'Name another window with hwnd or title. The user can lift this rule with --allow-client.',
  });
}

/** `all` is where the owners of both windows are sought, so it includes those that have closed since. */
export function focusChanged(
  expected: TopLevel | undefined,
  now: TopLevel | undefined,
  lists: AppLists,
  all: readonly TopLevel[],
): GlasshandError {
  const [from, to] = [expected, now].map((window) => window && applyAppLists(window, lists, all));
  return new GlasshandError('focus_changed', `Focus has moved from ${describeWindow(from)} to ${describeWindow(to)}`, {
    hint: 'Check which window you mean, and name it with hwnd or title.',
    expected: from && shownWindow({ ...from, active: false }),
    active: to && shownWindow(to),
  });
}

/** For keys that name no window: refuses if someone else has moved focus since our last action. */
export async function checkFocusKept(
  { session, caller, desktop, lastAction: last }: InputTransaction,
  active: TopLevel | undefined,
): Promise<void> {
  if (last?.takenOver) throw await takenOver(session, caller, last, active);
  if (!last || !session.activity || !active || active.hwnd === last.focus?.hwnd) return;
  const userWasHere = (await session.activity.idleMs()) < performance.now() - last.at;
  // Our own action moves focus too, a moment later, when it opens a dialog or closes a window.
  const all = await desktop.windows.list();
  const stillThere = all.some(({ hwnd, minimized }) => hwnd === last.focus?.hwnd && !minimized);
  const isNew = !last.windows.some(({ hwnd }) => hwnd === active.hwnd);
  const summoned = last.calledShell && isCalled(active, windowsShell);
  const ours = !stillThere || (isNew && (active.pid === last.focus?.pid || summoned));
  if (userWasHere || !ours) throw focusChanged(last.focus, active, caller.settings, [...last.windows, ...all]);
}

/** For any action that is meant for the active window: refuses if another client has made another one active. */
export async function checkWindowNotTakenOver(session: DesktopSession, caller: Caller): Promise<void> {
  const last = session.lastActions.get(caller.client);
  if (!last?.takenOver) return;
  const active = await session.desktop.windows.active();
  if (active?.hwnd !== last.focus?.hwnd) throw await takenOver(session, caller, last, active);
}

async function takenOver(
  { desktop }: DesktopSession,
  { settings }: Caller,
  last: LastAction,
  active: TopLevel | undefined,
): Promise<GlasshandError> {
  const { message, details } = focusChanged(last.focus, active, settings, [
    ...last.windows,
    ...(await desktop.windows.list()),
  ]);
  const other = 'Another client of this server has acted since your last action';
  return active?.hwnd === last.focus?.hwnd
    ? new GlasshandError('focus_changed', `${other}, and may have moved the focus in this window`, {
        ...details,
        hint: 'Click the field again, or use type_into_element.',
      })
    : new GlasshandError('focus_changed', `${other}. ${message}`, details);
}
