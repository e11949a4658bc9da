import type { Role } from '../../desktop/elements.js';
import type { Rect } from '../../desktop/geometry.js';

/** One with an `id` is an element. Any other was found in the pixels. */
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
  /** Its text, and all of the line that has it. A mark with no `id`, `label` or `drawing` is the line that `name` says. */
  label?: { text: string; line: string; rect: Rect };
  /** Its icon, or the inside of its empty field. */
  drawing?: { rect: Rect; thumbnail: string };
}

export function published({ mark, name, role, id, rect }: StoredMark): Mark {
  return { mark, name, role, id, rect };
}

export interface MarkedShot {
  desktop: string;
  marks: StoredMark[];
}
