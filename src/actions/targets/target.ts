import type { UiNode } from '../../desktop/elements.js';
import type { Point } from '../../desktop/geometry.js';
import type { Match } from '../../ocr/lines.js';
import type { Aim, Delivery } from '../../safety/hands.js';
import type { SeenWindow } from '../../safety/seen-window.js';
import type { ControlCall } from '../call.js';
import type { RetryLimit } from '../retry.js';
import type { Described } from './saved/description.js';

export interface TargetAim extends Aim {
  /** Names a fallback that was taken to find the point. */
  warning?: string;
}

/** Something to point at: an element, a text that was found in pixels, or a bare point. */
export interface Target {
  /** The window that it is in, or a point in that window. */
  readonly where: SeenWindow | Point;
  /** The element that it is, or the text as it was last read. */
  readonly node?: UiNode;
  readonly match?: Match;
  /** All of the label that the text is in. */
  readonly label?: string;
  /** How long `reach` keeps trying. */
  readonly limit: RetryLimit;
  /**
   * Finds it as it is now, brings it into view, and gives a point at which the pointer meets it and nothing else.
   * This, and the aim's `verify`, throw a `Retry` for an obstacle that may pass.
   */
  aim(call: ControlCall): Promise<TargetAim>;
  /** Its lasting description, where that takes no further look at the screen. */
  describe?(sought?: string): Described;
  /** Picks it with keys where its place on the screen is not known. `undefined` where the pointer will do. */
  pickByKeys?(call: ControlCall): Promise<Delivery | undefined>;
}
