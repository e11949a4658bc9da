import { GlasshandError } from '../../base/errors.js';
import { centerOf, contains, isEmpty, type Rect, type Size } from '../../desktop/geometry.js';
import type { Screen } from '../../desktop/screens.js';
import type { Global, Proxy, Wire } from './wire/connection.js';

export interface Output extends Screen {
  proxy: Proxy<'wl_output'>;
  /** Quarter turns counter-clockwise, plus 4 if mirrored. */
  transform: number;
  /** By which programs enlarge what they draw. */
  scale: number;
}

type Announced = Pick<Output, 'proxy' | 'transform' | 'scale' | 'name' | 'rect'> & { mode: Size };

/** The monitors, which every compositor describes in the same way. */
export class Outputs {
  private readonly known = new Map<number, Announced>();

  constructor(private readonly wire: Wire) {}

  /** From left to right. */
  async list(): Promise<Output[]> {
    for (let complete = false; !complete;) {
      await this.wire.sync();
      const added = [...this.wire.globals.values()].filter(
        ({ type, name }) => type === 'wl_output' && !this.known.has(name),
      );
      for (const global of added) this.known.set(global.name, this.follow(global));
      complete = added.length === 0;
    }
    for (const name of this.known.keys()) if (!this.wire.globals.has(name)) this.known.delete(name);
    const shown = [...this.known.values()].filter(({ rect }) => !isEmpty(rect));
    if (shown.length === 0) {
      throw new GlasshandError('unavailable', 'The desktop has no screen', { hint: 'Switch a monitor on.' });
    }
    shown.sort((a, b) => a.rect.x - b.rect.x || a.rect.y - b.rect.y);
    // Wayland has no primary screen.
    const primary = shown.find(({ rect }) => rect.x === 0 && rect.y === 0) ?? shown[0];
    return shown.map((output, index) => {
      const { mode, ...rest } = output;
      const dpr = Math.round((100 * (rest.transform % 2 ? mode.height : mode.width)) / rest.rect.w) / 100;
      return { ...rest, index, dpr, primary: output === primary };
    });
  }

  async screens(): Promise<Screen[]> {
    return (await this.list()).map(({ index, name, rect, dpr, primary }) => ({ index, name, rect, dpr, primary }));
  }

  /** How many of the desktop's pixels one pixel of a window's program may be. */
  async scalesOf({ rect: area, xwayland }: { rect: Rect; xwayland: boolean }): Promise<number[]> {
    if ([...this.known.values()].every(({ scale }) => scale === 1) && this.known.size > 0) return [1];
    const outputs = await this.list();
    const output = outputs.find(({ rect }) => contains(rect, centerOf(area)));
    // Without fractional scaling, GNOME lays the desktop out in physical pixels, though programs count in logical ones.
    const native = output?.dpr === 1 ? output.scale : 1;
    if (!xwayland) return [native];
    // KDE enlarges XWayland's coordinates by the highest scale, and GNOME from 50 by the next whole number. Each X11
    // program then scales itself by that, by a whole number, or not at all.
    const highest = Math.max(...outputs.map(({ dpr }) => dpr));
    const factors = [1, highest, Math.ceil(highest)];
    return [...new Set([native, ...factors.flatMap((own) => factors.map((shrunk) => own / shrunk))])];
  }

  private follow(global: Global): Announced {
    const manager = this.wire.use('zxdg_output_manager_v1', 2);
    const output: Announced = {
      name: '',
      rect: { x: 0, y: 0, w: 0, h: 0 },
      mode: { width: 0, height: 0 },
      transform: 0,
      scale: 1,
      proxy: this.wire.bind(global, 'wl_output', 2, {
        geometry: (...fields) => (output.transform = fields[7]),
        scale: (scale) => (output.scale = scale),
        mode: (flags, width, height) => flags & 1 && (output.mode = { width, height }),
      }),
    };
    const logical = this.wire.create('zxdg_output_v1', {
      logical_position: (x, y) => (output.rect = { ...output.rect, x, y }),
      logical_size: (w, h) => (output.rect = { ...output.rect, w, h }),
      name: (name) => (output.name = name),
    });
    manager.send('get_xdg_output', logical, output.proxy);
    return output;
  }
}
