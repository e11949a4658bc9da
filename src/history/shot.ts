import type { Rect, Size } from '../desktop/geometry.js';

export type ShotKind = 'fullscreen' | 'region' | 'window' | 'element' | 'marks' | 'annotated' | 'imported';

export interface Shot extends Size {
  id: number;
  fileName: string;
  createdAt: string;
  kind: ShotKind;
  title?: string;
  app?: string;
}

/** Where a shot was taken, and which windows were there, topmost first. */
export interface ShotPlace {
  desktop: string;
  rect: Rect;
  windows: { hwnd: number; rect: Rect }[];
}

export interface ShotDetails {
  place?: ShotPlace;
  marks?: unknown[];
  /** Identifies the file that an imported shot came from. */
  digest?: string;
  /** Where its original was saved. Only the owner is told. */
  original?: string;
}

export interface NewShot extends Size, ShotDetails {
  png: Buffer;
  kind: ShotKind;
  title?: string;
  app?: string;
  /** Now, if absent. */
  createdAt?: string | Date;
  /** The name of an original that exists already. */
  fileName?: string;
}

/** Everything known about a shot but its picture and recognised text. */
export interface ShotRecord {
  shot: Shot;
  details: ShotDetails;
}

export interface Recognised<Line = unknown> {
  text: string;
  lines: Line[];
}

/** How much to keep: shots younger than `ms`, or the newest that fit in `bytes`. */
export type Retention = { ms: number } | { bytes: number };
