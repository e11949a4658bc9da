import { GlasshandError } from '../base/errors.js';
import type { Point } from '../desktop/geometry.js';
import type { Button, Direction, Input } from '../desktop/input.js';
import { isModifier, type Key, type Modifier, type NamedKey } from '../desktop/keys.js';

// prettier-ignore
const namedKeys: Record<number, NamedKey> = {
  0xff08: 'Backspace', 0xff09: 'Tab', 0xff0d: 'Enter', 0xff1b: 'Escape', 0xff50: 'Home', 0xff51: 'ArrowLeft',
  0xff52: 'ArrowUp', 0xff53: 'ArrowRight', 0xff54: 'ArrowDown', 0xff55: 'PageUp', 0xff56: 'PageDown', 0xff57: 'End',
  0xfe20: 'Tab', 0xff63: 'Insert', 0xff67: 'ContextMenu', 0xff8d: 'Enter', 0xffe1: 'Shift', 0xffe2: 'Shift', 0xffe3: 'Control',
  0xffe4: 'Control', 0xffe9: 'Alt', 0xffea: 'Alt', 0xffff: 'Delete',
  0xff95: 'Home', 0xff96: 'ArrowLeft', 0xff97: 'ArrowUp', 0xff98: 'ArrowRight', 0xff99: 'ArrowDown', 0xff9a: 'PageUp',
  0xff9b: 'PageDown', 0xff9c: 'End', 0xff9f: 'Delete',
  ...Object.fromEntries(Array.from({ length: 12 }, (_, at) => [0xffbe + at, `F${at + 1}`])),
};

/** By their bits in a pointer message. */
const buttons: Button[] = ['left', 'middle', 'right'];
const wheel: Direction[] = ['up', 'down', 'left', 'right'];

const unpaced = { proceed: async () => undefined, sent: () => undefined };

/**
 * Sends a VNC viewer's keys and pointer through a desktop's `Input`. x11vnc's own input loses a character's case, and
 * drops text once it has used up the spare keys.
 */
export class ViewerInput {
  /** Why the last input that failed was not delivered. */
  problem: string | undefined;
  private queue = Promise.resolve();
  /** Text that waits at the end of the queue, and can still grow. */
  private waiting: { text: string } | undefined;
  /** What the viewer holds, and what is down on the desktop. */
  private readonly held = new Set<Modifier>();
  private readonly down = new Set<Modifier>();
  private mask = 0;

  constructor(private readonly input: Input) {}

  key(keysym: number, down: boolean): void {
    const named = namedKeys[keysym];
    if (named && isModifier(named)) {
      this.held[down ? 'add' : 'delete'](named);
      // A modifier goes down only with what it modifies: the viewer's Shift is already in the character that it sends.
      if (!down && this.down.has(named)) this.enqueue([...this.held], async () => undefined);
      return;
    }
    if (!down) return;
    if (named) return this.tap(named);
    const character = characterOf(keysym);
    if (!character) return;
    if (this.held.has('Control') || this.held.has('Alt')) return this.tap({ character: character.toLowerCase() });
    // Alone, a space may be meant to press a button.
    if (character === ' ' && !this.waiting) return this.tap({ character });
    this.type(character);
  }

  pointer(point: Point, mask: number): void {
    const changed = mask ^ this.mask;
    this.mask = mask;
    this.enqueue(mask === 0 && changed === 0 ? [] : [...this.held], async () => {
      await this.input.move(point);
      for (const [bit, button] of buttons.entries()) {
        if (changed & (1 << bit)) await this.input.button(button, (mask & (1 << bit)) !== 0);
      }
      for (const [bit, direction] of wheel.entries())
        if (changed & mask & (8 << bit)) await this.input.scroll(direction);
    });
  }

  /** Sends what is still waiting, and lets go of everything. */
  async end(): Promise<void> {
    await this.queue;
    await this.input.end();
  }

  private tap(key: Key): void {
    this.enqueue([...this.held], async () => {
      for (const down of [true, false]) await this.input.key(key, down);
    });
  }

  private type(character: string): void {
    if (this.waiting) return void (this.waiting.text += character);
    const run = { text: character };
    this.enqueue([], () => {
      if (this.waiting === run) this.waiting = undefined;
      return this.input.type(run.text, unpaced);
    });
    this.waiting = run;
  }

  private enqueue(modifiers: Modifier[], send: () => Promise<void>): void {
    this.waiting = undefined;
    const changes = [...this.down, ...modifiers].filter((each) => this.down.has(each) !== modifiers.includes(each));
    for (const modifier of changes) this.down[modifiers.includes(modifier) ? 'add' : 'delete'](modifier);
    this.queue = this.queue
      .then(async () => {
        for (const modifier of changes) await this.input.key(modifier, modifiers.includes(modifier));
        await send();
      })
      .catch((thrown: unknown) => {
        this.waiting = undefined;
        this.problem = GlasshandError.from(thrown).message;
      });
  }
}

/** The page sends each character as Latin-1 or as Unicode, and never as one of X11's older keysyms. */
function characterOf(keysym: number): string | undefined {
  // The keypad's characters are ASCII with an offset.
  if (keysym >= 0xffaa && keysym <= 0xffb9) return String.fromCharCode(keysym - 0xff80);
  const code = keysym < 0x100 ? keysym : keysym - 0x1000000;
  return code >= 0x20 && code <= 0x10ffff ? String.fromCodePoint(code) : undefined;
}
