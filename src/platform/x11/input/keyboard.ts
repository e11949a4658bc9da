import { GlasshandError } from '../../../base/errors.js';
import { chordText, isModifier, type Key } from '../../../desktop/keys.js';
import type { Setup } from '../protocol/handshake.js';
import { plainKey, type Keymap, type Stroke } from './keymap.js';
import { keysymOf } from '../../linux/keysyms.js';
import type { HeldInput, Press } from './held-input.js';
import { ifRefused } from '../protocol/core.js';
import { xtestKeyboard, type Xkb } from './xkb.js';
import { Fake } from './xtest.js';

/** The keyboard during one run of input. What the layout lacks is lent to keys that have no meaning. */
export class Keyboard {
  private keymap: Keymap | undefined;
  private layout = new Map<number, Stroke>();
  private layoutFor = '';
  private widest = plainKey;
  private lent = new Map<number, Stroke>();
  /** A key of the layout that has been lent another meaning. */
  private displaced: number | undefined;
  /** The keycodes that went down for each keysym that is held. */
  private readonly pressed = new Map<number, number[]>();

  constructor(
    private readonly xkb: Xkb,
    private readonly heldInput: HeldInput,
    private readonly setup: Setup,
    /** Waits until the focused program has looked up every key that it was sent. */
    private readonly keysTaken: () => Promise<void>,
  ) {}

  /** Reads the layout that is active now. `unlock` also turns off CapsLock and its like, until the run ends. */
  async prepare({ unlock }: { unlock: boolean }): Promise<void> {
    const [state, keymap] = await Promise.all([this.xkb.state(), this.keymap ?? this.xkb.keymap(xtestKeyboard)]);
    this.keymap = keymap;
    const numLock = state.locked & (keymap.modifier(keysymOf('NumLock'), state.group)?.mask ?? 0);
    if (unlock && (state.locked !== numLock || state.latched !== 0)) this.heldInput.unlock(state.locked & ~numLock);
    if (this.layoutFor === `${state.group} ${numLock}`) return;
    this.layoutFor = `${state.group} ${numLock}`;
    this.layout = keymap.strokes(state.group, numLock);
    this.widest = keymap.widestKey(state.group, numLock);
  }

  inLayout(keysym: number): boolean {
    return this.layout.has(keysym);
  }

  get canLend(): boolean {
    return this.keymap!.spare.length > 0;
  }

  strokeOf(keysym: number): Stroke | undefined {
    const stroke = this.lent.get(keysym);
    if (stroke) return stroke;
    const own = this.layout.get(keysym);
    return own?.keycode === this.displaced ? undefined : own;
  }

  async press(key: Key): Promise<void> {
    const keysym = keysymOf(key);
    const isCharacter = typeof key !== 'string';
    if (key === 'CapsLock') this.heldInput.relock();
    await this.prepare({ unlock: isCharacter });
    const stroke = this.strokeOf(keysym);
    // Shift would change what a named key does, as it does for the number pad.
    if (!stroke || (!isCharacter && stroke.held.length > 0)) {
      if (isModifier(key) || key === 'AltGraph' || key === 'CapsLock' || key === 'NumLock') {
        throw new GlasshandError(
          'unsupported',
          `This keyboard layout has no ${chordText({ modifiers: [], key })} key`,
          {
            hint: 'Reach the command another way, such as through its menu.',
          },
        );
      }
      await this.lend([keysym], isCharacter ? qwertyKeycode(key.character) : undefined);
    }
    const { keycode, held } = this.strokeOf(keysym)!;
    const codes = [...held.filter((code) => !this.heldInput.keysDown.includes(code)), keycode];
    this.pressed.set(keysym, codes);
    this.heldInput.send(codes.map((code) => [Fake.keyDown, code]));
  }

  release(key: Key): void {
    const codes = this.pressed.get(keysymOf(key)) ?? [];
    this.pressed.delete(keysymOf(key));
    this.heldInput.send(codes.toReversed().map((code) => [Fake.keyUp, code]));
  }

  /** Presses and releases each. A modifier stays down while the next one needs it too. */
  tap(strokes: Stroke[]): void {
    const presses = strokes.flatMap(({ keycode, held }, index): Press[] => [
      ...held.filter((code) => !strokes[index - 1]?.held.includes(code)).map((code): Press => [Fake.keyDown, code]),
      [Fake.keyDown, keycode],
      [Fake.keyUp, keycode],
      ...held.filter((code) => !strokes[index + 1]?.held.includes(code)).map((code): Press => [Fake.keyUp, code]),
    ]);
    this.heldInput.send(presses);
  }

  /** Puts as many of these as fit on the spare keys, or on `keycode`, in place of what was lent before. */
  async lend(keysyms: Iterable<number>, keycode?: number): Promise<void> {
    const keymap = this.keymap!;
    const { keysDown } = this.heldInput;
    const free = (keycode ? [keycode] : keymap.spare).filter((code) => !keysDown.includes(code));
    if (free.length === 0) throw cannotLend('has no unused key');
    const wanted = new Set<number>();
    for (const keysym of keysyms) if (wanted.add(keysym).size === free.length * this.widest.levels.length) break;
    // Every program on the display reloads the keymap at each change, so one change carries as much as it can.
    const shape = wanted.size > free.length ? this.widest : plainKey;
    const lent = new Map([...this.lent].filter(([, { keycode, held }]) => keysDown.includes(keycode) && !held.length));
    [...wanted].forEach((keysym, index) => {
      lent.set(keysym, { keycode: free[index % free.length]!, held: shape.levels[Math.floor(index / free.length)]! });
    });
    const byKeycode = new Map<number, number[]>();
    for (const [keysym, { keycode }] of lent) byKeycode.set(keycode, [...(byKeycode.get(keycode) ?? []), keysym]);

    if (this.lent.size > 0) await this.keysTaken();
    const changed = keymap.withLent(this.xkb.lender, this.setup, byKeycode, shape);
    const original = keymap.withLent(this.xkb.lender, this.setup, new Map());
    await this.heldInput.remap(changed, original).catch((thrown: unknown) => {
      ifRefused(thrown);
      throw cannotLend('cannot be changed');
    });
    this.lent = lent;
    this.displaced = keycode;
  }
}

/** Chromium knows a shortcut by where its key is, so a Latin letter goes where a US keyboard has it. */
function qwertyKeycode(character: string): number | undefined {
  for (const [row, first] of Object.entries({ qwertyuiop: 24, asdfghjkl: 38, zxcvbnm: 52 })) {
    if (row.includes(character.toLowerCase())) return first + row.indexOf(character.toLowerCase());
  }
  return undefined;
}

function cannotLend(reason: string): GlasshandError {
  return new GlasshandError('unsupported', `The keyboard layout lacks a character, and its keymap ${reason}`, {
    hint: 'Put the text on the clipboard with clipboard_set, and paste it.',
  });
}
