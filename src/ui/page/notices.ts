// What the page says about its own connection, and about what went wrong.
import { Locked, Refused } from './api.js';
import { byId, setText } from './dom.js';
import { say } from './words.js';

const readingMs = 10_000;
let clearing: number | undefined;

/** In words for the owner. */
export function reasonOf(error: unknown): string {
  return error instanceof Refused ? error.message : say('noAnswer');
}

export function showError(error: unknown): void {
  if (error instanceof Locked) return lock();
  if (error instanceof DOMException && error.name === 'AbortError') return;
  setText('error', reasonOf(error));
  clearTimeout(clearing);
  clearing = window.setTimeout(() => setText('error', ''), readingMs);
}

export function showOffline(offline: boolean): void {
  byId('offline').hidden = !offline;
  document.body.classList.toggle('offline', offline);
}

export const isLocked = (): boolean => !byId('locked').hidden;

function lock(): void {
  for (const dialog of document.querySelectorAll('dialog')) dialog.close();
  byId('main').hidden = true;
  byId('locked').hidden = false;
  showOffline(false);
  setText('error', '');
}
