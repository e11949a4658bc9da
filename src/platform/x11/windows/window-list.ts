import { GlasshandError } from '../../../base/errors.js';
import { poll } from '../../../base/wait.js';
import type { Point } from '../../../desktop/geometry.js';
import type { XConnection, XEvent } from '../protocol/connection.js';
import type { Extensions } from '../protocol/extensions.js';
import { queryPointer } from '../input/pointer.js';
import { selectEvents } from '../protocol/properties.js';
import { EventCode, EventMask, Op } from '../protocol/core.js';
import { subtract } from '../capture/region.js';
import { watchedProperties, WindowReader, type Atoms, type Scene, type XWindow } from './window-reader.js';
import { pack } from '../protocol/wire.js';

const structureEvents: number[] = [
  EventCode.DestroyNotify,
  EventCode.UnmapNotify,
  EventCode.MapNotify,
  EventCode.ReparentNotify,
  EventCode.ConfigureNotify,
  EventCode.GravityNotify,
  EventCode.CirculateNotify,
];
const focusFollowsPointer = 1;
const animationMs = 600;

/** The windows as they are now. A reading is kept until an event outdates it, and every question first drains the events. */
export class WindowList {
  private readonly reader: WindowReader;
  private readonly watched: Set<number>;
  private reading: Promise<Scene> | undefined;
  private focus: { window: number; frame: number | undefined; scene: Scene } | undefined;
  /** Windows that their frame does not enclose even at rest, such as a rolled-up one. */
  private misfits = new Set<number>();

  constructor(
    private readonly x: XConnection,
    extensions: Extensions,
    atoms: Atoms,
  ) {
    this.reader = new WindowReader(x, extensions, atoms);
    this.watched = new Set(watchedProperties.map((name) => atoms[name]));
    x.onEvent((event) => {
      const changed = this.changedBy(event);
      if (changed === undefined) return;
      this.reader.forget(changed);
      this.reading = undefined;
    });
    selectEvents(x, x.root, EventMask.StructureNotify | EventMask.SubstructureNotify | EventMask.PropertyChange);
  }

  /** With the window that has the keyboard's focus. The server is asked: the window manager's word for it lags. */
  async current(): Promise<Scene & { active: XWindow | undefined }> {
    const window = (await this.x.request(Op.GetInputFocus, 0)).readUInt32LE(8);
    const scene = await this.scene();
    const frame = await this.frameOfFocus(window, scene);
    return { ...scene, active: scene.windows.find((other) => other.frame.id === frame && !other.top.minimized) };
  }

  async at({ x, y }: Point): Promise<{ window: XWindow | undefined; active: XWindow | undefined }> {
    const { root } = this.x;
    const [reply, { windows, active }] = await Promise.all([
      this.x.request(Op.TranslateCoordinates, 0, pack('II hh', root, root, in16Bits(x), in16Bits(y))),
      this.current(),
    ]);
    return { window: windows.find(({ frame }) => frame.id === reply.readUInt32LE(8)), active };
  }

  async find(hwnd: number, { anyWorkspace = false } = {}): Promise<{ window: XWindow; scene: Scene }> {
    const scene = await this.current();
    const window = [...scene.windows, ...(anyWorkspace ? scene.elsewhere : [])].find(({ top }) => top.hwnd === hwnd);
    if (window) return { window, scene };
    throw windowGone(hwnd);
  }

  private async frameOfFocus(window: number, scene: Scene): Promise<number | undefined> {
    if (window === 0) return undefined;
    if (window === focusFollowsPointer || window === this.x.root) return (await queryPointer(this.x)).child;
    if (this.focus?.window === window && this.focus.scene === scene) return this.focus.frame;
    const frame = await this.reader.frameOf(window);
    this.focus = { window, frame, scene };
    return frame;
  }

  private scene(): Promise<Scene> {
    return (this.reading ??= this.readAtRest().catch((thrown: unknown) => {
      this.reading = undefined;
      throw thrown;
    }));
  }

  /** A window manager animates a window by shrinking its frame. Meanwhile the window is not where it will be. */
  private async readAtRest(): Promise<Scene> {
    let scene!: Scene;
    let moving: number[] = [];
    const rests = async (): Promise<boolean> => {
      scene = await this.reader.read();
      moving = scene.windows.filter(overflows).map(({ top }) => top.hwnd);
      return moving.every((hwnd) => this.misfits.has(hwnd));
    };
    await poll(rests, { timeoutMs: animationMs, intervalMs: 10 });
    this.misfits = new Set(moving);
    return scene;
  }

  /** The window whose reading this event outdates. */
  private changedBy({ code, bytes }: XEvent): number | undefined {
    if (code !== EventCode.PropertyNotify) return structureEvents.includes(code) ? bytes.readUInt32LE(8) : undefined;
    return this.watched.has(bytes.readUInt32LE(8)) ? bytes.readUInt32LE(4) : undefined;
  }
}

function overflows({ client, frame }: XWindow): boolean {
  return frame.viewable && subtract([client.rect], [frame.rect]).length > 0;
}

export function windowGone(hwnd: number): GlasshandError {
  return new GlasshandError('not_found', `Window ${hwnd} has closed, or is on another workspace`, {
    hint: 'Call list_visible_windows to see what is open now.',
    candidates: [],
  });
}

/** No screen reaches as far as either end. */
function in16Bits(coordinate: number): number {
  return Math.max(-0x8000, Math.min(0x7fff, coordinate));
}
