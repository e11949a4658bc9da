import type { Role } from '../../desktop/elements.js';
import type { Rect } from '../../desktop/geometry.js';

/** One with an `id` is an element. Any other is text. */
export interface Mark {
  mark: number;
  name: string;
  role?: Role;
  id?: string;
  rect: Rect;
}

/** A mark as it is stored, with the window that was marked and where that was. */
export interface StoredMark extends Mark {
  window: { hwnd: number; rect: Rect };
}

export interface MarkedShot {
  desktop: string;
  marks: StoredMark[];
}
