import { sleep } from '../../../base/wait.js';
import type { Point, Rect } from '../../../desktop/geometry.js';
import type { Direction } from '../../../desktop/input.js';
import type { Key } from '../../../desktop/keys.js';
import { monotonicMs } from '../idle.js';
import type { Proxy, Wire } from '../wire/connection.js';
import { memoryFile } from '../wire/libc.js';
import { Keymap, modifierMask } from './keymap.js';

const [hasPointer, hasKeyboard] = [1, 2];
/** Absolute positions are fractions of the desktop. A hair past the pixel's edge, rounding cannot fall short of it. */
const subpixels = 1024;
const eventTime = (): number => Math.floor(monotonicMs()) % 2 ** 32;

/** Waits for the program that is about to get input. */
type Ready = () => Promise<void>;

/** Plugs in a device. If it is the seat's first of its kind, programs miss its input until they have asked for it. */
async function plugIn<Device>(
  wire: Wire,
  capability: number,
  ready: Ready | undefined,
  make: () => Device,
): Promise<Device> {
  let capabilities = 0;
  wire.bind(wire.needed('wl_seat'), 'wl_seat', 1, { capabilities: (now) => (capabilities = now) });
  await wire.sync();
  const first = !(capabilities & capability);
  const device = make();
  await wire.sync();
  // Nothing tells when other clients have done that.
  if (first) await sleep(200).then(ready);
  return device;
}

export class VirtualPointer {
  private constructor(private readonly device: Proxy<'zwlr_virtual_pointer_v1'>) {}

  static plugIn(wire: Wire, ready?: Ready): Promise<VirtualPointer> {
    return plugIn(wire, hasPointer, ready, () => {
      const [manager, seat] = [wire.use('zwlr_virtual_pointer_manager_v1'), wire.use('wl_seat', 3)];
      const device = wire.create('zwlr_virtual_pointer_v1');
      manager.send('create_virtual_pointer', seat, device);
      return new VirtualPointer(device);
    });
  }

  move({ x, y }: Point, desktop: Rect): void {
    // In two steps, because entering a surface makes no motion event, and some programs wait for one.
    for (const past of [subpixels / 4, 1]) {
      const [across, down] = [(x - desktop.x) * subpixels + past, (y - desktop.y) * subpixels + past];
      this.device.send('motion_absolute', eventTime(), across, down, desktop.w * subpixels, desktop.h * subpixels);
      this.device.send('frame');
    }
  }

  button(code: number, down: boolean): void {
    if (down) this.reenter();
    this.device.send('button', eventTime(), code, Number(down));
    this.device.send('frame');
  }

  scroll(direction: Direction): void {
    const horizontal = direction === 'left' || direction === 'right';
    const notch = direction === 'up' || direction === 'left' ? -1 : 1;
    this.reenter();
    this.device.send('axis_discrete', eventTime(), Number(horizontal), 15 * notch, notch);
    this.device.send('axis_source', 0);
    this.device.send('frame');
  }

  /** When the surface under the pointer has gone, sway gives input to none until the pointer moves, even by nothing. */
  private reenter(): void {
    this.device.send('motion', eventTime(), 0, 0);
    this.device.send('frame');
  }
}

/** It has a layout and lock keys of its own, so the user's are neither in the way nor changed. */
export class VirtualKeyboard {
  private readonly keymap = new Keymap();
  /** The modifiers that each held key brings. */
  private readonly held = new Map<number, number>();
  private mask = 0;

  private constructor(private readonly device: Proxy<'zwp_virtual_keyboard_v1'>) {
    this.upload();
  }

  static plugIn(wire: Wire, ready?: Ready): Promise<VirtualKeyboard> {
    return plugIn(wire, hasKeyboard, ready, () => {
      const [manager, seat] = [wire.use('zwp_virtual_keyboard_manager_v1'), wire.use('wl_seat', 3)];
      const device = wire.create('zwp_virtual_keyboard_v1');
      manager.send('create_virtual_keyboard', seat, device);
      return new VirtualKeyboard(device);
    });
  }

  get heldKeys(): number[] {
    return [...this.held.keys()];
  }

  /** Gives these characters keys. Says whether that took a new keymap. */
  prepare(characters: string[]): boolean {
    const changed = this.keymap.admit(characters);
    if (changed) this.upload();
    return changed;
  }

  key(key: Key, down: boolean): void {
    if (typeof key !== 'string') this.prepare([key.character]);
    const { code, mask } = this.keymap.strokeOf(key);
    if (!down) return this.release(code);
    this.setModifiers(mask);
    this.device.send('key', eventTime(), code, 1);
    this.held.set(code, mask | modifierMask(key));
    this.setModifiers();
  }

  release(code: number): void {
    this.device.send('key', eventTime(), code, 0);
    this.held.delete(code);
    this.setModifiers();
  }

  private setModifiers(extra = 0): void {
    const mask = [...this.held.values()].reduce((all, one) => all | one, extra);
    if (mask !== this.mask) this.device.send('modifiers', mask, 0, 0, 0);
    this.mask = mask;
  }

  private upload(): void {
    const text = Buffer.from(`${this.keymap.toString()}\0`);
    this.device.send('keymap', 1, memoryFile(text), text.length);
  }
}
