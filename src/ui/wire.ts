// What the control page and its server say to each other, as JSON.
import type { ErrorValue } from '../base/errors.js';
import type { Shot } from '../history/shot.js';
import type { SwitchState } from '../safety/master-switch.js';
import type { OwnerEntry } from '../safety/owner-log.js';

export type { Listing, OpenRequest, RunningDesktop } from '../owner/protocol.js';
export type { Answer } from '../safety/caller.js';

export interface Switch extends SwitchState {
  stopKey: string;
}

export type HistoryTotals = { count: number; bytes: number; newest?: number; pendingOcr: number };

export interface Overview {
  switch: Switch;
  /** Changes whenever the activity does. */
  activity: string;
  history: HistoryTotals | { error: ErrorValue };
}

/** An agent's call. */
export interface CallRow {
  key: string;
  time: string;
  tool: string;
  said: { en: string; zh: string };
  outcome: 'done' | 'refused' | 'failed';
  result: string;
  desktop?: string;
  /** The name of its trace picture. */
  picture?: string;
}

export type ActivityRow = CallRow | (OwnerEntry & { key: string });

export interface Activity {
  /** Newest first. */
  rows: ActivityRow[];
  more: boolean;
}

export interface ListedShot extends Shot {
  snippet?: string;
}

export interface ShotPage {
  shots: ListedShot[];
  more: boolean;
}

export interface ShotFacts extends Shot {
  /** Absent until it has been recognised. */
  text?: string;
}

export interface OriginalFile {
  /** Absent unless the original is still there, as it was saved. */
  path?: string;
}
