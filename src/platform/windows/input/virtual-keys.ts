import { GlasshandError } from '../../../base/errors.js';
import { quote } from '../../../base/text.js';
import type { Key, NamedKey } from '../../../desktop/keys.js';
import { user32 } from '../native/api.js';
import * as C from '../native/constants.js';
import { convertsKeys } from './input-method.js';

/** A key of the keyboard. `extended` tells it from its twin on the number pad or on the left. */
export interface VirtualKey {
  code: number;
  extended?: boolean;
}

const plainKeys: Partial<Record<NamedKey, number>> = {
  Control: C.VK_LCONTROL,
  Alt: C.VK_LMENU,
  Shift: C.VK_LSHIFT,
  Enter: C.VK_RETURN,
  Tab: C.VK_TAB,
  Escape: C.VK_ESCAPE,
  Backspace: C.VK_BACK,
  CapsLock: C.VK_CAPITAL,
  ScrollLock: C.VK_SCROLL,
  Pause: C.VK_PAUSE,
  NumpadAdd: C.VK_ADD,
  NumpadSubtract: C.VK_SUBTRACT,
  NumpadMultiply: C.VK_MULTIPLY,
  NumpadDecimal: C.VK_DECIMAL,
};

const extendedKeys: Partial<Record<NamedKey, number>> = {
  Meta: C.VK_LWIN,
  AltGraph: C.VK_RMENU,
  Delete: C.VK_DELETE,
  Insert: C.VK_INSERT,
  Home: C.VK_HOME,
  End: C.VK_END,
  PageUp: C.VK_PRIOR,
  PageDown: C.VK_NEXT,
  ArrowUp: C.VK_UP,
  ArrowDown: C.VK_DOWN,
  ArrowLeft: C.VK_LEFT,
  ArrowRight: C.VK_RIGHT,
  NumLock: C.VK_NUMLOCK,
  PrintScreen: C.VK_SNAPSHOT,
  ContextMenu: C.VK_APPS,
  NumpadEnter: C.VK_RETURN,
  NumpadDivide: C.VK_DIVIDE,
  AudioVolumeUp: C.VK_VOLUME_UP,
  AudioVolumeDown: C.VK_VOLUME_DOWN,
  AudioVolumeMute: C.VK_VOLUME_MUTE,
  MediaPlayPause: C.VK_MEDIA_PLAY_PAUSE,
  MediaStop: C.VK_MEDIA_STOP,
  MediaTrackNext: C.VK_MEDIA_NEXT_TRACK,
  MediaTrackPrevious: C.VK_MEDIA_PREV_TRACK,
  BrowserBack: C.VK_BROWSER_BACK,
  BrowserForward: C.VK_BROWSER_FORWARD,
};

export function namedKey(key: NamedKey): VirtualKey {
  const [, family, number] = /^(F|Numpad)(\d+)$/.exec(key) ?? [];
  if (family) return { code: (family === 'F' ? C.VK_F1 - 1 : C.VK_NUMPAD0) + Number(number) };
  return key in plainKeys ? { code: plainKeys[key]! } : { code: extendedKeys[key]!, extended: true };
}

/** The key that bears a character, after the modifiers that it needs. */
export function keysBearing(character: string, layout: number): VirtualKey[] | undefined {
  const found = character.length === 1 ? user32.VkKeyScanExW(character.charCodeAt(0), layout) : -1;
  if (found >= 0 && found >> 8 < 8) {
    const modifiers = (['Shift', 'Control', 'Alt'] as const).filter((_, bit) => found & (0x100 << bit));
    return [...modifiers.map(namedKey), { code: found & 0xff }];
  }
  // A Russian or Greek layout has no Latin letters, but its keys keep their Latin codes for shortcuts.
  return /^[a-z\d]$/i.test(character) ? [{ code: character.toUpperCase().charCodeAt(0) }] : undefined;
}

/** The keys to hold for `key`, in order, or the character to send as itself where no key is sure to give it. */
export function keysFor(key: Key, layout: number, inChord: boolean, control: number): VirtualKey[] | string {
  if (typeof key === 'string') return [namedKey(key)];
  const { character } = key;
  const keys = keysBearing(character, layout);
  if (inChord) {
    if (keys) return keys;
    throw new GlasshandError('unsupported', `No key of the current layout gives ${quote(character)}`, {
      hint: 'Use another shortcut, or click the command.',
    });
  }
  if (!keys || (character !== ' ' && convertsKeys(control, layout))) return character;
  const unshifted = keys.filter(({ code }) => code !== C.VK_LSHIFT);
  const attempts = [unshifted, [namedKey('Shift'), ...unshifted]];
  return attempts.find((attempt) => characterOf(attempt, layout) === character) ?? character;
}

/** The codes by which programs know the modifiers. */
export const eitherSide: Record<number, number> = {
  [C.VK_LSHIFT]: C.VK_SHIFT,
  [C.VK_LCONTROL]: C.VK_CONTROL,
  [C.VK_LMENU]: C.VK_MENU,
};

/** The table of all keys that GetKeyboardState would give with these held. */
export function keyboardState(held: VirtualKey[]): Uint8Array {
  const state = new Uint8Array(256);
  for (const { code } of held) state[code] = state[eitherSide[code] ?? code] = 0x80;
  return state;
}

/** What these keys would type now, CapsLock included. Nothing for a dead key. */
function characterOf(keys: VirtualKey[], layout: number): string {
  const state = keyboardState(keys);
  state[C.VK_CAPITAL] = user32.GetKeyState(C.VK_CAPITAL) & 1;
  const { code } = keys.at(-1)!;
  const typed = Buffer.alloc(16);
  const leaveDeadKeysAlone = 4;
  const length = user32.ToUnicodeEx(code, scanCode(code, layout), state, typed, 8, leaveDeadKeysAlone, layout);
  return typed.toString('utf16le', 0, 2 * Math.max(length, 0));
}

export function scanCode(code: number, layout: number): number {
  return user32.MapVirtualKeyExW(code, C.MAPVK_VK_TO_VSC, layout);
}

/** The keyboard layout in which a thread reads keys. Its low half is the language. */
export function layoutOf(thread: number): number {
  // A console's window reports none.
  return user32.GetKeyboardLayout(thread) || user32.GetKeyboardLayout(0);
}
