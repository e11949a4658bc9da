import type { ErrorValue } from '../../base/errors.js';

/** This tab has no secret, or one that the server does not know. */
export class Locked extends Error {}

/** The server has answered, with an error. */
export class Refused extends Error {
  constructor(readonly value: ErrorValue) {
    super(`${value.message}. ${value.hint}`);
  }
}

export const secret = (): string => sessionStorage.getItem('secret') ?? '';

/** Takes the link's token out of the address bar, and exchanges it for a secret that only this tab has. */
export async function enter(): Promise<void> {
  const token = location.hash.slice(1);
  if (!token) return;
  history.replaceState(null, '', '/');
  const response = await fetch('/api/session', { method: 'POST', headers: bearing(token) });
  if (response.ok) sessionStorage.setItem('secret', ((await response.json()) as { secret: string }).secret);
}

export async function get<Value>(path: string, signal?: AbortSignal): Promise<Value> {
  return (await send(path, { signal })).json() as Promise<Value>;
}

/** Pictures need the secret, which a plain `src` cannot send. */
export async function getPicture(path: string, signal?: AbortSignal): Promise<Blob> {
  return (await send(path, { signal })).blob();
}

/** It has no deadline and outlives the tab: a stalled server still does what it was asked. */
export async function change<Value>(path: string, method = 'POST'): Promise<Value> {
  return (await send(path, { method, keepalive: true })).json() as Promise<Value>;
}

async function send(path: string, options: RequestInit): Promise<Response> {
  const response = await fetch(`/api/${path}`, { ...options, headers: bearing(secret()) });
  if (response.status === 401) throw new Locked();
  if (!response.ok) throw new Refused(((await response.json()) as { error: ErrorValue }).error);
  return response;
}

function bearing(token: string): HeadersInit {
  return { Authorization: `Bearer ${encodeURIComponent(token)}` };
}
