import { GlasshandError, ignoring } from '../base/errors.js';
import type { Desktop } from '../desktop/desktop.js';
import type { UiNode } from '../desktop/elements.js';
import type { TopLevel } from '../desktop/windows.js';

export type Focus = UiNode | 'none' | 'unknown';

export async function focusIn(desktop: Desktop, window: TopLevel | undefined): Promise<Focus> {
  if (!window) return 'none';
  return (await desktop.elements.focused(window).catch(ignoring('unsupported', 'unavailable'))) ?? 'unknown';
}

export function isPassword(node: Focus | undefined): boolean {
  return typeof node === 'object' && node.states.includes('password');
}

export function passwordRefusal(): GlasshandError {
  return new GlasshandError('sensitive_focus', 'That is a password field: nothing is typed, pasted or copied there', {
    hint: 'Ask the user to fill it in. Tab, Shift+Tab, Escape, Enter and clicks still work.',
  });
}
