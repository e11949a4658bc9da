import type { Rect } from '../../../desktop/geometry.js';
import type { Delivery } from '../../../safety/hands.js';
import type { SeenWindow } from '../../../safety/seen-window.js';
import { means } from '../words.js';

/** `unknown` is treated with the caution due to `save`. */
export type Purpose = 'open' | 'save' | 'folder' | 'unknown';

/** A message that a file dialog has put up. */
export interface Question {
  window: SeenWindow;
  wording: { text: string; buttons: string[] };
  /** Clicks the button that has this name in `wording`. */
  press(button: string): Promise<unknown>;
}

/** A file dialog, worked through its elements or by OCR. */
export interface FileDialog {
  readonly window: SeenWindow;
  readonly purpose: Purpose;
  /** Set where the path cannot be read back exactly. */
  readonly warning?: string;
  /** What its name field holds, and whether it lists a file of that name. */
  currentName(): Promise<{ name: string; listed: boolean } | undefined>;
  writePath(path: string): Promise<Delivery>;
  pressAccept(): Promise<unknown>;
  pressCancel(): Promise<unknown>;
  /** `undefined` while the window shows no buttons yet. */
  readQuestion(window: SeenWindow): Promise<Question | undefined>;
  /** A message that it draws inside its own window. */
  questionWithin?(): Promise<Question | undefined>;
}

/** No system says that a window is a file dialog, so it is known by its buttons. */
export function acceptButton<Button extends { name: string; rect: Rect }>(
  buttons: Button[],
  cancel: Button,
): Button | undefined {
  // Drop-downs have buttons called Open too. The true one stands next to Cancel.
  const distance = ({ rect }: Button): number =>
    Math.abs(rect.x - cancel.rect.x) + 20 * Math.abs(rect.y - cancel.rect.y);
  const accepts = ({ name, rect }: Button): boolean => means(name, 'open', 'save', 'choose', 'ok') && rect.w > rect.h;
  return buttons.filter(accepts).sort((a, b) => distance(a) - distance(b))[0];
}

export function purposeOf(accept: string, title: string, fieldName: string | undefined): Purpose {
  if (means(accept, 'save')) return 'save';
  if (means(fieldName ?? '', 'folder') || (means(accept, 'choose', 'ok') && means(title, 'folder'))) return 'folder';
  return means(accept, 'open') || fieldName === undefined || means(title, 'open') ? 'open' : 'unknown';
}
