import type { Point, Rect } from './geometry.js';
import type { Pixels } from './screens.js';
import type { ProgramNames } from './windows.js';

export interface ClipboardContent {
  /** The system's own names for the formats on offer. */
  formats: string[];
  text?: string;
  /** An encoded picture: PNG, JPEG or WebP. */
  picture?: Buffer;
  /** A password manager marked it. `text` and `picture` were not even read. */
  secret?: boolean;
}

/** `primary` is what was last selected, which the middle button pastes on Linux. */
export type Selection = 'clipboard' | 'primary';

/** Where a selection's content comes from. Finding that out reads none of it. */
export interface Origin {
  /** The program that put it there, under each of its names. None for an empty selection. */
  programs: ProgramNames[] | 'unknown';
  /** Whether a password manager marked it. The program that holds it may have to be asked. */
  isMarked(): Promise<boolean>;
}

export const emptyOrigin: Origin = { programs: [], isMarked: async () => false };

export interface Clipboard {
  origin(selection: Selection): Promise<Origin>;
  read(): Promise<ClipboardContent>;
  /** What is written stays after this process has ended. */
  write(content: { text: string } | { png: Buffer }): Promise<void>;
  /**
   * Offers `text` while `paste` runs and until a program has fetched it, then puts back what was there, in every
   * format, however it ends. Says whether it was fetched. Throws `unsupported`, before anything has changed, where the
   * old content could not be put back, as with a secret.
   */
  lend(text: string, paste: () => Promise<void>): Promise<boolean>;
}

export interface Pin {
  hwnd: number;
  rect: Rect;
}

/** Borderless pictures that stay on top and take no focus. Drag moves one, the wheel zooms, a double click closes it. */
export interface Pins {
  /** Replaces a pin that has the same key. It stays after this process has ended. */
  show(key: string, pixels: Pixels, place: Point & { scale: number }): Promise<Pin>;
  /** The pin that was removed, if there was one. */
  remove(key: string): Promise<Pin | undefined>;
}
