import { GlasshandError } from '../../../base/errors.js';
import { boundsOf, intersection, type Point, type Rect } from '../../../desktop/geometry.js';
import type { Pixels, Screen, Screens, Watch } from '../../../desktop/screens.js';
import type { XConnection } from '../protocol/connection.js';
import { onDamage } from './damage.js';
import type { Extensions } from '../protocol/extensions.js';
import type { Images } from './images.js';
import { queryPointer } from '../input/pointer.js';
import { ifRefused, Op } from '../protocol/core.js';
import { readRect, relativeTo, subtract } from './region.js';
import { words } from '../protocol/wire.js';

const getMonitors = 42;
/** Past this many, a watch keeps only the bounds of what was repainted. */
const maxChanges = 512;

export class X11Screens implements Screens {
  private readonly names = new Map<number, string>();

  constructor(
    private readonly x: XConnection,
    private readonly extensions: Extensions,
    private readonly images: Images,
  ) {}

  async list(): Promise<Screen[]> {
    const [geometry, monitors] = await Promise.all([
      this.x.request(Op.GetGeometry, 0, words(this.x.root)),
      this.monitors(),
    ]);
    const root = readRect(geometry, 12);
    const shown = monitors.flatMap((monitor) => {
      const rect = intersection(monitor.rect, root);
      return rect ? [{ ...monitor, rect }] : [];
    });
    if (shown.length === 0) shown.push({ name: 'screen', rect: root, primary: true });
    const primary = shown.find((monitor) => monitor.primary) ?? shown[0];
    return shown.map((monitor, index) => ({ index, ...monitor, dpr: 1, primary: monitor === primary }));
  }

  async cursor(): Promise<Point> {
    return (await queryPointer(this.x)).point;
  }

  async capture(rect: Rect): Promise<Pixels> {
    const [screens, pixels] = await Promise.all([
      this.list(),
      this.images.read(this.x.root, rect, this.x.setup.rootVisual).catch(ifRefused),
    ]);
    if (!pixels) {
      throw new GlasshandError('unavailable', 'The screen changed its size during the capture', { hint: 'Try again.' });
    }
    const shown = screens.map((screen) => screen.rect);
    for (const gap of subtract([rect], shown)) blacken(pixels, relativeTo(rect, gap));
    return pixels;
  }

  async watch(area: Rect): Promise<Watch<Rect>> {
    let changes: Rect[] = [];
    const close = onDamage(this.x, this.extensions, this.x.root, (repainted) => {
      const part = intersection(repainted, area);
      if (part && changes.push(part) > maxChanges) changes = [boundsOf(changes)];
    });
    await this.x.sync();
    const take = async (): Promise<Rect[]> => {
      await this.x.sync();
      return changes.splice(0);
    };
    return { take, close };
  }

  /** None where the server is older than RandR 1.5. */
  private async monitors(): Promise<Pick<Screen, 'name' | 'rect' | 'primary'>[]> {
    if (!this.extensions.has('RANDR')) return [];
    const { opcode } = this.extensions.get('RANDR');
    const reply = await this.x.request(opcode, getMonitors, words(this.x.root, 1)).catch(ifRefused);
    const monitors = [];
    for (let offset = 32; reply && offset < reply.length; offset += 24 + reply.readUInt16LE(offset + 6) * 4) {
      const atom = reply.readUInt32LE(offset);
      if (!this.names.has(atom)) this.names.set(atom, await this.x.atomName(atom));
      monitors.push({
        name: this.names.get(atom)!,
        rect: readRect(reply, offset + 8),
        primary: reply[offset + 4] === 1,
      });
    }
    return monitors;
  }
}

function blacken({ data, width }: Pixels, { x, y, w, h }: Rect): void {
  for (let row = y; row < y + h; row++) data.fill(0, (row * width + x) * 3, (row * width + x + w) * 3);
}
