// The keys, buttons and commands by which programs paste.
import type { Selection } from '../desktop/clipboard.js';
import type { UiNode } from '../desktop/elements.js';
import type { Chord } from '../desktop/keys.js';
import { plainLabel } from '../desktop/labels.js';
import type { TopLevel } from '../desktop/windows.js';
import { isCalled } from './apps.js';

const paste =
  /(^| )(paste|einfügen|coller|pegar|colar|incolla|plakken|wklej|vložit|yapıştır|klistra in|lim inn|sæt ind|indsæt|liitä|beillesztés|вставить|вставити|dán|tempel)(?!\p{L})|from clipboard|粘贴|貼上|貼り付け|붙여넣기|لصق|הדבק/u;
const copyOrCut = /^(cut|copy|复制|複製|剪切|剪下)$/;
/** A longer text is a sentence that mentions pasting. */
const longestCommand = 40;

export function isPasteCommand(label: string): boolean {
  return label.length <= longestCommand && paste.test(plainLabel(label));
}

export function isClipboardCommand(label: string): boolean {
  return isPasteCommand(label) || copyOrCut.test(plainLabel(label));
}

export function isMenuPart({ role }: UiNode): boolean {
  return role.startsWith('menu');
}

/** The selections that a chord pastes in one program or another. */
export function pastedByChord({ modifiers, key }: Chord, window: TopLevel | undefined): Selection[] {
  if (key === 'Insert' || key === 'Numpad0') return modifiers.includes('Shift') ? ['clipboard', 'primary'] : [];
  if (key === 'F18') return ['clipboard'];
  if (typeof key === 'string' || modifiers.every((modifier) => modifier === 'Shift')) return [];
  const character = key.character.toLowerCase();
  if (character === 'y' && window && isCalled(window, /emacs/)) return ['clipboard', 'primary'];
  // Programs find a shortcut by its key, and these share the V key in the Cyrillic, Greek, Hebrew and Arabic layouts.
  return 'vмωהر'.includes(character) ? ['clipboard'] : [];
}

export function pastesOnRightClick(window: TopLevel): boolean {
  return isCalled(window, /^(conhost|openconsole|windowsterminal|cmd|powershell|pwsh|putty|mintty)$/);
}

export function opensContextMenu({ modifiers, key }: Chord): boolean {
  return key === 'ContextMenu' || (key === 'F10' && modifiers.includes('Shift'));
}

/** What a key does in an open menu: it moves the highlight or leaves, `chooses` the highlighted item, or may choose any. */
export function keyInMenu(chord: Chord | undefined): 'moves' | 'chooses' | 'any' {
  const key = typeof chord?.key === 'object' ? chord.key.character : chord?.key;
  if (/^(Escape|Tab|Home|End|Arrow.*|Page.*)$/.test(key ?? '')) return 'moves';
  return key === ' ' || key === 'Enter' || key === 'NumpadEnter' ? 'chooses' : 'any';
}
