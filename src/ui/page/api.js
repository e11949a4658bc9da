import { byId, setText } from './dom.js';
import { say } from './words.js';

export class Locked extends Error {}
class Refused extends Error {}

/** Takes the link's token out of the address bar, and exchanges it for a secret that only this tab has. */
export async function enter() {
  const token = location.hash.slice(1);
  if (!token) return;
  history.replaceState(null, '', '/');
  const response = await fetch('/api/session', { method: 'POST', headers: bearing(token) });
  if (response.ok) sessionStorage.secret = (await response.json()).secret;
}

/** Gives JSON, or a picture as a blob. */
export async function ask(path, { method = 'GET', signal = AbortSignal.timeout(10_000) } = {}) {
  const response = await fetch(`/api/${path}`, { method, signal, headers: bearing(sessionStorage.secret ?? '') });
  if (response.status === 401) throw new Locked();
  if (response.headers.get('Content-Type').startsWith('image/')) return response.blob();
  const value = await response.json();
  if (!response.ok) throw new Refused(`${value.error.message}. ${value.error.hint}`);
  return value;
}

let errorUntil = 0;

export function showError(error) {
  if (error.name === 'AbortError') return;
  if (error instanceof Locked) {
    byId('viewer').close();
    document.querySelector('main').hidden = true;
    byId('locked').hidden = false;
    return;
  }
  setText('error', error instanceof Refused ? error.message : say('offline'));
  byId('error').hidden = false;
  errorUntil = error instanceof Refused ? Date.now() + 10_000 : 0;
}

/** The server has answered. What it refused stays up long enough to be read. */
export function clearError() {
  if (Date.now() > errorUntil) byId('error').hidden = true;
}

function bearing(token) {
  return { Authorization: `Bearer ${encodeURIComponent(token)}` };
}
