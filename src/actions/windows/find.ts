import { GlasshandError } from '../../base/errors.js';
import { quote, shorten } from '../../base/text.js';
import { familyOf, isListed } from '../../desktop/windows.js';
import { describeWindow, shownWindow, type SeenWindow } from '../../safety/seen-window.js';
import type { DesktopCall } from '../call.js';

export interface WindowQuery {
  hwnd?: number;
  title?: string;
}

export function namesWindow({ hwnd, title }: WindowQuery): boolean {
  return hwnd !== undefined || title !== undefined;
}

/**
 * The window that a tool's `hwnd` or `title` means, or the active one. Refuses one that may not be read, and one on
 * another workspace unless the caller `willActivate` it.
 */
export async function findWindow(
  call: DesktopCall,
  query: WindowQuery,
  { willActivate = false, withDialogs = false } = {},
): Promise<SeenWindow> {
  const { hwnd, title } = query;
  await call.eyes.windows.requireListing();
  const all = await call.eyes.windows.list();
  const named = namesWindow(query);
  const matching = (windows: SeenWindow[]): SeenWindow[] => {
    const pool = windows.filter((window) =>
      hwnd !== undefined ? window.hwnd === hwnd : named ? isListed(window) : window.active,
    );
    const found = title === undefined ? pool : call.eyes.windows.titled(pool, title);
    // KDE ends a dialog's title with its program's name. A caller that looks at the dialogs too needs only their owner.
    return withDialogs ? found.filter(({ owner }) => !found.some((other) => other.hwnd === owner)) : found;
  };
  const here = matching(all);
  const matches = here.length === 0 && named ? matching(await call.eyes.windows.elsewhere()) : here;
  const [window, second] = matches;
  if (!window) {
    const wanted = [hwnd !== undefined && `hwnd ${hwnd}`, title !== undefined && `title ${quote(shorten(title, 100))}`];
    const message = named ? `No window has ${wanted.filter(Boolean).join(' and ')}` : 'No window is active';
    throw new GlasshandError('not_found', message, {
      hint: 'Name one of the candidates by its hwnd, or start the program with launch_app.',
      candidates: all.filter(isListed).map(shownWindow),
    });
  }
  if (second) {
    throw new GlasshandError('ambiguous', `${matches.length} windows have that title`, {
      hint: 'Name one of the candidates by its hwnd.',
      candidates: matches.map(shownWindow),
    });
  }
  await call.eyes.windows.checkReadable(window);
  if (!window.otherWorkspace || willActivate) return window;
  throw new GlasshandError('not_actionable', `${describeWindow(window)} is on another workspace`, {
    hint: `Call activate_window with hwnd ${window.hwnd}, which switches to that workspace.`,
  });
}

/** For keys: as `findWindow`, but `undefined` where the query names none. */
export async function namedWindow(call: DesktopCall, query: WindowQuery): Promise<SeenWindow | undefined> {
  return namesWindow(query) ? findWindow(call, query, { willActivate: true }) : undefined;
}

/** The window as it is now, or `undefined` once it has closed. */
export async function windowNow(call: DesktopCall, hwnd: number): Promise<SeenWindow | undefined> {
  return (await call.eyes.windows.list()).find((window) => window.hwnd === hwnd);
}

/** The window or dialog that a pop-up belongs to. One that is listed is its own. */
export function listedOwner(window: SeenWindow, all: readonly SeenWindow[]): SeenWindow | undefined {
  if (isListed(window)) return window;
  const owners = all.filter((each) => isListed(each) && familyOf(each, all).some(({ hwnd }) => hwnd === window.hwnd));
  return owners.find(({ hwnd }) => hwnd === window.owner) ?? owners.find(({ active }) => active) ?? owners[0];
}
