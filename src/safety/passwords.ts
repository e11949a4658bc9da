import { GlasshandError, ignoring } from '../base/errors.js';
import type { Desktop } from '../desktop/desktop.js';
import type { UiNode } from '../desktop/elements.js';
import type { TopLevel } from '../desktop/windows.js';
import { terminalReads, type TerminalQuery } from './terminals.js';

export type Focus = UiNode | 'none' | 'unknown';

export async function focusIn(desktop: Desktop, window: TopLevel | undefined, brief = false): Promise<Focus> {
  if (!window) return 'none';
  return (await desktop.elements.focused(window, { brief }).catch(ignoring('unsupported', 'unavailable'))) ?? 'unknown';
}

export function isPassword(node: Focus | undefined): boolean {
  return typeof node === 'object' && node.states.includes('password');
}

export interface Inspection {
  focus: Focus;
  /** Set if keys would be read as a password. */
  password?: 'field' | 'terminal';
  /** Whether that could be told. */
  checked: boolean;
}

/** Where keys for `window` go, and whether that takes a password. `focus` is for a caller that knows the former. */
export async function inspectFocus(
  desktop: Desktop,
  window: TopLevel | undefined,
  query: TerminalQuery & { focus?: Focus } = {},
): Promise<Inspection> {
  const focus = query.focus ?? (await focusIn(desktop, window));
  if (isPassword(focus)) return { focus, password: 'field', checked: true };
  const reads = window && (await terminalReads(desktop, window, typeof focus === 'object' ? focus : undefined, query));
  if (reads === 'password') return { focus, password: 'terminal', checked: true };
  return { focus, checked: focus !== 'unknown' && reads !== 'unknown' };
}

export function passwordRefusal(where: Inspection['password'] = 'field'): GlasshandError {
  if (where === 'terminal') {
    return new GlasshandError(
      'sensitive_focus',
      'This terminal, or another tab of it, is reading a password: nothing is typed or pasted there',
      {
        hint: 'Ask the user to answer the prompt, with ask_user. Enter, Escape and ctrl+c still work.',
      },
    );
  }
  return new GlasshandError('sensitive_focus', 'That is a password field: nothing is typed, pasted or copied there', {
    hint: 'Ask the user to fill it in, with ask_user. Tab, Shift+Tab, Escape, Enter and clicks still work.',
  });
}
