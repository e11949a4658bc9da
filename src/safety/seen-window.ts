import { quote, shorten } from '../base/text.js';
import { publicWindow, type TopLevel, type Window } from '../desktop/windows.js';
import { isHidden, type AppLists } from './apps.js';

/** A window that has been through the app lists. Only such a window can be put into a reply or a message. */
export interface SeenWindow extends TopLevel {
  /** Nothing of it may be read, and its title is blank. */
  denied: boolean;
}

/** The window's owners are sought in `all`. */
export function applyAppLists(window: TopLevel, lists: AppLists, all: readonly TopLevel[]): SeenWindow {
  const denied = isHidden(window, lists, all);
  return { ...window, title: denied ? '' : window.title, denied };
}

/** The window as tools return it. */
export function shownWindow(window: SeenWindow): Window & { denied?: true } {
  return { ...publicWindow(window), ...(window.denied && { denied: true }) };
}

export function describeWindow(window: SeenWindow | undefined): string {
  return window ? `${quote(shorten(window.title || window.app, 100))} (hwnd ${window.hwnd})` : 'no window';
}
