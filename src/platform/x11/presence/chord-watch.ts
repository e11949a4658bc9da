import { modifiers, type Chord } from '../../../desktop/keys.js';
import { keysymOf, keysymsOf } from '../../linux/keysyms.js';
import { xtestKeyboard, type Xkb } from '../input/xkb.js';

export interface KeyEvent {
  device: number;
  keycode: number;
  down: boolean;
  ours: boolean;
}

/** Spots a chord in raw key events. Our keys and the user's are kept apart, so that our typing cannot mask theirs. */
export class ChordWatch {
  private readonly held = { ours: new Set<number>(), theirs: new Set<number>() };
  /** What we held during their keys. VNC and its like share our keyboard, where a modifier that is down makes no second event. */
  private readonly masked = new Set<number>();

  constructor(
    private readonly xkb: Xkb,
    private readonly chord: Chord,
    private readonly listener: () => void,
  ) {}

  hear({ device, keycode, down, ours }: KeyEvent): void {
    const held = this.held[ours ? 'ours' : 'theirs'];
    held.delete(keycode);
    if (this.held.theirs.size === 0) this.masked.clear();
    if (!down) return;
    if (!ours && device === xtestKeyboard) for (const code of this.held.ours) this.masked.add(code);
    if (ours && this.held.theirs.size > 0) this.masked.add(keycode);
    const masked = !ours && device === xtestKeyboard ? [...this.masked] : [];
    if (held.size + masked.length >= this.chord.modifiers.length) {
      this.matches(device, keycode, [...held], masked).then(
        (matches) => matches && this.listener(),
        // The keyboard was unplugged, or the display has gone.
        () => undefined,
      );
    }
    held.add(keycode);
  }

  private async matches(device: number, keycode: number, held: number[], masked: number[]): Promise<boolean> {
    const keymap = await this.xkb.keymap(device);
    const { key, modifiers: wanted } = this.chord;
    const keysyms = keymap.keysymsAt(keycode);
    if (!keysyms.includes(keysymOf(key))) return false;
    return modifiers.every((modifier) => {
      const isAmong = (codes: number[]): boolean =>
        codes.some((code) => keymap.keysymsAt(code).some((keysym) => keysymsOf(modifier).includes(keysym)));
      const mayBeNeeded = modifier === 'Shift' && keysyms[0] !== keysymOf(key);
      return wanted.includes(modifier) ? isAmong([...held, ...masked]) : !isAmong(held) || mayBeNeeded;
    });
  }
}
