// A terminal marks no password field. Its modes tell, and failing those the line that the cursor is in.
import { ignoring } from '../base/errors.js';
import type { Desktop } from '../desktop/desktop.js';
import type { UiNode } from '../desktop/elements.js';
import type { TopLevel } from '../desktop/windows.js';
import { isCalled } from './apps.js';

const terminals =
  /term(inal|inator|ite)?(-server|-gui)?$|konsole|rxvt|^(alacritty|kitty|tilix|ghostty|ptyxis|guake|yakuake|tilda|foot|kgx|st|conhost|openconsole|cmd|powershell|pwsh|putty|mintty)$/;
const passwordPrompt =
  /(pass(word|phrase|code|wort)|\bpin\b|verification code|mot de passe|contraseña|senha|пароль|密码|密碼|口令|パスワード|암호)[^\n]{0,120}[:：]\s*$/i;
const shellPrompt = /[$#%>❯➜]( |$)/;

export function isTerminal(window: TopLevel, focus?: UiNode | string): boolean {
  if (typeof focus !== 'object') return isCalled(window, terminals);
  // xterm.js, as in VS Code, takes its keys through a text field.
  if (focus.role === 'terminal' || (focus.role === 'textbox' && /^Terminal (\d|input)/.test(focus.name))) return true;
  return isCalled(window, terminals) && ['document', 'text', 'generic', 'canvas', 'window'].includes(focus.role);
}

export interface TerminalQuery {
  /** Enter has just been sent, and the command may not have started yet. */
  afterEnter?: boolean;
  /** The cursor's line holds what we have typed, which is no prompt. */
  midLine?: boolean;
}

/** Whether what is typed into `focus` would be read as a password. `undefined` if that is no terminal. */
export async function terminalReads(
  desktop: Desktop,
  window: TopLevel,
  focus: UiNode | undefined,
  { afterEnter = false, midLine = false }: TerminalQuery,
): Promise<'password' | 'shown' | 'unknown' | undefined> {
  if (focus && !isTerminal(window, focus)) return undefined;
  const input =
    (await desktop.programs.terminalInput?.(window, afterEnter)) ?? (isTerminal(window, focus) ? 'unknown' : undefined);
  if (input !== 'unknown' && input !== 'perhaps-password') return input;
  const line = focus ? await lineBeforeCursor(desktop, focus) : '';
  if (input === 'perhaps-password')
    return shellPrompt.test(line) && (midLine || !passwordPrompt.test(line)) ? 'unknown' : 'password';
  return !midLine && passwordPrompt.test(line) && !shellPrompt.test(line) ? 'password' : 'unknown';
}

async function lineBeforeCursor({ elements }: Desktop, { ref }: UiNode): Promise<string> {
  const asking = Promise.all([elements.text(ref), elements.selection(ref)]);
  const [text = '', caret] = (await asking.catch(ignoring('stale_element', 'unsupported'))) ?? [];
  // With text selected, the cursor is not reported. It is then most likely at the end.
  const before = caret && caret.start === caret.end ? [...text].slice(0, caret.end).join('') : text.trimEnd();
  return before.slice(before.lastIndexOf('\n') + 1).slice(-300);
}
