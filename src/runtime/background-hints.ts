import { GlasshandError } from '../base/errors.js';
import { offeredTools } from '../tools/catalog.js';
import type { Tool } from '../tools/framework/tool.js';

/** A hint may name a tool that would act on the user's desktop, where the same `hwnd` can be another window. */
export function hintedForBackground(thrown: unknown, desktop: string | undefined): unknown {
  if (!desktop || !(thrown instanceof GlasshandError)) return thrown;
  const named = (tool: Tool): boolean => tool.on === 'main' && new RegExp(`\\b${tool.name}\\b`).test(thrown.hint);
  if (!offeredTools(['all']).some(named)) return thrown;
  return thrown.with({ hint: `${thrown.hint} To do that here, use run_steps with desktop ${desktop}.` });
}

/** Unless it names the desktop, a request is about the user's own, and handing back does not answer it. */
export function hintedForAsking(thrown: unknown, desktop: string): unknown {
  if (!(thrown instanceof GlasshandError)) return thrown;
  return thrown.with({ hint: thrown.hint.replace(/\bask_user\b/, `ask_user (desktop ${desktop})`) });
}
