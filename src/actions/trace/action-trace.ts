// The small picture that `--trace` keeps of an action.
import { boundsOf, grow, mapRect, rectOf, subtract, type Point, type Rect } from '../../desktop/geometry.js';
import type { View } from '../../desktop/screens.js';
import { familyOf } from '../../desktop/windows.js';
import { encodeJpeg, resize } from '../../image/codec.js';
import { mosaic } from '../../image/obscure.js';
import { drawShapes, type Shape } from '../../image/shapes.js';
import type { Aim } from '../../safety/hands.js';
import type { SeenWindow } from '../../safety/seen-window.js';
import type { DesktopCall, Onlooker, Subject } from '../call.js';
import { captureArea, desktopBounds } from '../capture/views.js';
import { controlNow, inView, isOperable, visiblePart } from '../elements/control.js';
import { readView } from '../reading/ocr.js';
import { listedOwner } from '../windows/find.js';
import type { TypedText } from './typed-text.js';

const longestEdge = 880;
const mosaicPx = 14;

interface Scene extends View {
  target?: Rect;
  point?: Point;
  /** Where elements show typed text. Absent where only OCR can tell. */
  typed?: Rect[];
}

/**
 * A press is shown just before it goes out. Any other action is shown once it is done, or, if its window has closed by
 * then, before it began. No failure here fails the action: it leaves the line without a picture.
 */
export class ActionTrace implements Onlooker {
  private call: DesktopCall | undefined;
  private subject: Subject = {};
  private window: SeenWindow | undefined;
  private before: Scene | undefined;
  private atPress: Scene | undefined;

  constructor(private readonly typed: TypedText) {}

  entered(call: DesktopCall): void {
    this.call = call;
  }

  async acting(call: DesktopCall, subject: Subject): Promise<void> {
    const { where, node } = (this.subject = subject);
    const { windows } = call.eyes;
    const look = async (): Promise<Scene | undefined> => {
      const window = where && 'hwnd' in where ? where : await (where ? windows.at(where) : windows.active());
      this.window = window && (listedOwner(window, await windows.list()) ?? window);
      return (where && !('hwnd' in where)) || node ? undefined : this.scene(call);
    };
    this.before = await look().catch(() => undefined);
  }

  async aimed(call: DesktopCall, { point, node }: Aim, text?: Rect): Promise<void> {
    const target = node ? visiblePart(node) : text;
    this.atPress = await this.scene(call, { target, point }).catch(() => undefined);
  }

  /** The JPEG, once the action has ended. A failure is shown as it was left. */
  async picture(failed: boolean): Promise<Buffer | undefined> {
    const { call } = this;
    if (!call) return undefined;
    const draw = async (): Promise<Buffer> => {
      const scene = (!failed && this.atPress) || (await this.after(call));
      return render(scene, scene.typed ?? (await this.typedInPixels(call, scene)));
    };
    return draw().catch(() => undefined);
  }

  private async after(call: DesktopCall): Promise<Scene> {
    const all = await call.eyes.windows.list();
    const showing = all.find(({ hwnd, minimized }) => hwnd === this.window?.hwnd && !minimized);
    if (!showing && this.before) return this.before;
    this.window = showing ?? all.find(({ active }) => active);
    const control = this.subject.node && (await controlNow(call, this.subject.node).catch(() => undefined));
    return this.scene(call, { target: control && inView(control.node) ? visiblePart(control.node) : undefined });
  }

  private async scene(call: DesktopCall, marks: Pick<Scene, 'target' | 'point'> = {}): Promise<Scene> {
    const family = this.window ? familyOf(this.window, await call.eyes.windows.list()) : [];
    const areas = family.map(({ frame, rect }) => frame ?? rect);
    const typed = await this.typedInElements(call, family);
    const { pixels, rect } = await captureArea(call, areas.length > 0 ? boundsOf(areas) : await desktopBounds(call));
    return { pixels, rect, typed, ...marks };
  }

  private async typedInElements(call: DesktopCall, family: SeenWindow[]): Promise<Rect[] | undefined> {
    if (this.typed.isEmpty) return [];
    const tree = this.window && (await call.eyes.elements.read(this.window).catch(() => undefined));
    if (!tree?.nodes.some(isOperable)) return undefined;
    const titleBars = family.flatMap(({ title, frame, rect }) =>
      frame && this.typed.standsIn(title) ? subtract(frame, rect) : [],
    );
    return [...titleBars, ...tree.nodes.filter((node) => this.typed.isShownBy(node)).map(visiblePart)];
  }

  private async typedInPixels(call: DesktopCall, scene: Scene): Promise<Rect[]> {
    const { lines } = await readView(call, scene);
    return lines.filter(({ text }) => this.typed.standsIn(text)).map(({ rect }) => grow(rect, 3));
  }
}

async function render({ pixels, rect, target, point }: Scene, hidden: Rect[]): Promise<Buffer> {
  for (const area of hidden)
    mosaic(pixels, mapRect(area, rect, rectOf(pixels)), Math.round((mosaicPx * pixels.width) / rect.w));
  const scale = Math.min(1, longestEdge / Math.max(pixels.width, pixels.height));
  const [width, height] = [pixels.width, pixels.height].map((side) => Math.max(1, Math.round(side * scale)));
  const small = await resize(pixels, { width: width!, height: height! });
  const marked = target ?? (point && { ...point, w: 0, h: 0 });
  if (marked) {
    const shape = {
      type: target ? 'rect' : 'ellipse',
      box: grow(mapRect(marked, rect, rectOf(small)), target ? 2 : 12),
    } as const;
    // The white edge keeps the outline visible on red.
    const strokes: Shape[] = [
      { ...shape, thickness: 6, colour: { rgb: [255, 255, 255], alpha: 0.85 } },
      { ...shape, thickness: 3, colour: { rgb: [255, 59, 48], alpha: 1 } },
    ];
    await drawShapes(small, strokes);
  }
  return encodeJpeg(small, 72);
}
