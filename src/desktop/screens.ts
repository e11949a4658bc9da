import { GlasshandError, ignoring } from '../base/errors.js';
import { contains, rectText, type Point, type Rect, type Size } from './geometry.js';

export interface Screen {
  index: number;
  name: string;
  rect: Rect;
  /** Physical pixels per logical one. */
  dpr: number;
  primary: boolean;
}

/** Three bytes a pixel, red first, in rows without padding. */
export interface Pixels extends Size {
  data: Buffer;
}

/** Pixels at full physical resolution, and the desktop area that they show. */
export interface View {
  pixels: Pixels;
  rect: Rect;
}

/** Collects what happens from its creation until `close`. */
export interface Watch<Change> {
  /** What happened since the last `take`. Cheap enough to ask every few milliseconds. */
  take(): Promise<Change[]>;
  close(): void;
}

/** Every point and rect is in logical pixels of the virtual desktop. */
export interface Screens {
  list(): Promise<Screen[]>;
  /** Throws `unsupported` where the system hides it. */
  cursor(): Promise<Point>;
  /** `rect` lies within the bounds of the screens. Parts on no screen are black, and the cursor is left out. */
  capture(rect: Rect): Promise<Pixels>;
  /** Reports the parts of `area` that were repainted. Absent where the system does not tell; pixels are compared then. */
  watch?(area: Rect): Promise<Watch<Rect>>;
}

/** The screen that a point is on. There has to be one. */
export function screenAt(screens: readonly Screen[], point: Point): Screen {
  const screen = screens.find(({ rect }) => contains(rect, point));
  if (!screen) throw offScreen(`${point.x},${point.y}`, screens);
  return screen;
}

/** The first screen stands in where the system hides the cursor. */
export async function screenUnderCursor(port: Pick<Screens, 'cursor'>, screens: readonly Screen[]): Promise<Screen> {
  const cursor = screens.length > 1 ? await port.cursor().catch(ignoring('unsupported')) : undefined;
  return (cursor && screens.find(({ rect }) => contains(rect, cursor))) ?? screens[0]!;
}

export function offScreen(what: string, screens: readonly Screen[]): GlasshandError {
  return new GlasshandError('invalid_argument', `${what} is on no screen`, {
    hint: `The screens are ${screens.map(({ rect }) => rectText(rect)).join(' and ')}.`,
  });
}
