import { GlasshandError } from '../../../base/errors.js';
import { chordText, type Chord } from '../../../desktop/keys.js';
import type { Connection } from '../../linux/dbus/connection.js';

const shortcuts = { destination: 'org.kde.kglobalaccel', path: '/kglobalaccel', interface: 'org.kde.KGlobalAccel' };
const pressed = { path: '/component/glasshand', member: 'globalShortcutPressed' };
const [setPresent, noAutoloading] = [2, 4];

/** The values of `Qt::KeyboardModifier` and `Qt::Key`. */
const qtModifiers = { Shift: 0x2000000, Control: 0x4000000, Alt: 0x8000000, Meta: 0x10000000 };
const qtKeys: Record<string, number> = {
  ...{ Escape: 0, Tab: 1, Backspace: 3, Enter: 4, Insert: 6, Delete: 7, Pause: 8, PrintScreen: 9 },
  ...{ Home: 0x10, End: 0x11, ArrowLeft: 0x12, ArrowUp: 0x13, ArrowRight: 0x14, ArrowDown: 0x15 },
  ...{ PageUp: 0x16, PageDown: 0x17, ScrollLock: 0x26, ContextMenu: 0x55 },
  ...Object.fromEntries(Array.from({ length: 24 }, (_, index) => [`F${index + 1}`, 0x30 + index])),
};

function qtCodeOf({ modifiers, key }: Chord): number {
  const held = modifiers.reduce((sum, name) => sum | qtModifiers[name], 0);
  if (typeof key === 'object') return held | key.character.toUpperCase().codePointAt(0)!;
  if (key in qtKeys) return held | 0x1000000 | qtKeys[key]!;
  throw new GlasshandError('unsupported', `On KDE it cannot be ${key}`, { hint: 'Choose another stop key.' });
}

/**
 * Makes the chord a global shortcut. A script's `registerShortcut` would tell only one server of a press, and be taken
 * from all of them when one ends. KGlobalAccel's signal reaches every server.
 */
export async function watchShortcut(bus: Connection, chord: Chord, listener: () => void): Promise<void> {
  const [name, code] = [chordText(chord), qtCodeOf(chord)];
  const action = ['glasshand', name, 'glasshand', 'Stop glasshand'];
  await bus.call({ ...shortcuts, member: 'doRegister', signature: 'as', body: [action] });
  const body = [action, [code], setPresent | noAutoloading];
  const [granted] = await bus.call<[number[]]>({ ...shortcuts, member: 'setShortcut', signature: 'asaiu', body });
  if (!granted.includes(code)) {
    throw new GlasshandError('unsupported', `Another program has the shortcut ${name}`, {
      hint: 'Choose another stop key, or free that one in System Settings.',
    });
  }
  await bus.subscribe(pressed, ({ body: [, which] }) => which === name && listener());
}
