import { closeSync, existsSync, readdirSync, readFileSync, readSync } from 'node:fs';
import { GlasshandError } from '../../../base/errors.js';
import { poll } from '../../../base/wait.js';
import { hasUnknownInputMethod } from '../../linux/input-methods/find.js';
import type { Wire } from '../wire/connection.js';
import { capsLock, Layout, numLock, type KeyboardState } from './layout.js';

const [hasPointer, hasKeyboard] = [1, 2];

/** The compositor sends its keymap, and each change of it, to every client that has a keyboard. */
export class SeatWatch {
  private layout: Layout | undefined;
  private capabilities = 0;

  constructor(private readonly wire: Wire) {
    const seat = wire.bind(wire.needed('wl_seat'), 'wl_seat', 3, {
      capabilities: (all) => {
        const appeared = all & ~this.capabilities;
        this.capabilities = all;
        if (!(appeared & hasKeyboard)) return;
        seat.send('get_keyboard', wire.create('wl_keyboard', { keymap: (_, fd, size) => this.take(fd, size) }));
      },
    });
  }

  async hasDevices(): Promise<boolean> {
    await this.wire.sync();
    return (this.capabilities & hasPointer) !== 0 && (this.capabilities & hasKeyboard) !== 0;
  }

  async keymap(): Promise<Layout> {
    const layout = await poll(() => this.wire.sync().then(() => this.layout), { timeoutMs: 2000, intervalMs: 5 });
    if (layout) return layout;
    throw new GlasshandError('unavailable', 'The desktop has no keyboard', { hint: 'Plug one in.' });
  }

  private take(fd: number, size: number): void {
    const text = Buffer.alloc(size);
    readSync(fd, text, 0, size, 0);
    closeSync(fd);
    this.layout = new Layout(text.toString().replace(/\0.*/s, ''));
  }
}

function isLit(light: string): boolean {
  const folder = '/sys/class/leds';
  const lights = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(`::${light}`)) : [];
  return lights.some((name) => parseInt(readFileSync(`${folder}/${name}/brightness`, 'utf8')) > 0);
}

/** What can be told where the shell does not report the keyboard. */
export function keyboardFromOutside(env: NodeJS.ProcessEnv): KeyboardState {
  return {
    locks: (isLit('capslock') ? capsLock : 0) | (isLit('numlock') ? numLock : 0),
    composing: hasUnknownInputMethod(env),
    takesText: false,
  };
}
