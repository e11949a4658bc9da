import { access, readlink } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { TopLevel } from '../../../desktop/windows.js';

const terminals =
  /term|konsole|rxvt|alacritty|kitty|tilix|ghostty|ptyxis|guake|yakuake|tilda|^(foot(client)?|kgx|st|st-256color)$/i;

/** Ctrl+V is no paste there. */
export function isTerminal({ app, aliases = [] }: Pick<TopLevel, 'app' | 'aliases'>): boolean {
  return [app, ...aliases].some((name) => terminals.test(name));
}

/** Chrome, its relatives and every Electron program keep this file beside their executable. */
export async function isChromium(pid: number): Promise<boolean> {
  try {
    const folder = dirname(await readlink(`/proc/${pid}/exe`));
    await access(join(`/proc/${pid}/root`, folder, 'resources.pak'));
    return true;
  } catch {
    return false;
  }
}
