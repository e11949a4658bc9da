import type { Rect } from '../../../desktop/geometry.js';
import type { Output } from '../outputs.js';
import type { Proxy, Wire } from '../wire/connection.js';

const overlayLayer = 3;
const anchorTopLeft = 1 | 4;

/** A surface above all windows that never takes the keyboard. Its picture is stretched to its size. */
export class Overlay {
  readonly surface: Proxy<'wl_surface'>;
  private readonly layer: Proxy<'zwlr_layer_surface_v1'>;
  private readonly viewport: Proxy<'wp_viewport'>;
  private readonly configured: Promise<void>;

  constructor(
    private readonly wire: Wire,
    readonly output: Output,
    closed?: () => void,
  ) {
    const shell = wire.use('zwlr_layer_shell_v1');
    const viewporter = wire.use('wp_viewporter');
    const compositor = wire.use('wl_compositor');
    this.surface = wire.create('wl_surface');
    compositor.send('create_surface', this.surface);
    this.viewport = wire.create('wp_viewport');
    viewporter.send('get_viewport', this.viewport, this.surface);
    let configured: () => void;
    this.configured = new Promise((resolve) => (configured = resolve));
    this.layer = wire.create('zwlr_layer_surface_v1', {
      configure: (serial) => {
        this.layer.send('ack_configure', serial);
        configured();
      },
      closed,
    });
    // KWin takes the window's type from this name, and a click activates any type but a few.
    const scope = wire.offered('org_kde_plasma_shell') ? 'dock' : 'glasshand';
    shell.send('get_layer_surface', this.layer, this.surface, output.proxy, overlayLayer, scope);
    this.layer.send('set_anchor', anchorTopLeft);
    // Measured from the edge of the screen, not from the panels.
    this.layer.send('set_exclusive_zone', -1);
  }

  async show(buffer: Proxy<'wl_buffer'>, rect: Rect): Promise<void> {
    this.place(rect);
    await this.wire.answer(this.configured);
    this.surface.send('attach', buffer, 0, 0);
    this.place(rect);
    await this.wire.sync();
  }

  /** In desktop coordinates. */
  place({ x, y, w, h }: Rect): void {
    this.layer.send('set_size', w, h);
    this.layer.send('set_margin', y - this.output.rect.y, 0, 0, x - this.output.rect.x);
    this.viewport.send('set_destination', w, h);
    this.surface.send('damage', 0, 0, w, h);
    this.surface.send('commit');
  }

  destroy(): void {
    this.viewport.send('destroy');
    this.layer.send('destroy');
    this.surface.send('destroy');
  }
}
