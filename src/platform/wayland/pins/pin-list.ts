// No compositor lists layer surfaces, so the clipboard host leaves a note of where its pins are. They take the clicks there.
import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import type { Pin } from '../../../desktop/clipboard.js';
import { statusOf } from '../../linux/proc.js';
import type { Described } from '../windows.js';

const fileOf = (socket: string): string => `${socket}.glasshand-pins`;

export class PinList {
  private readonly pins = new Map<number, Pin>();
  private readonly file: string;

  constructor(socket: string) {
    this.file = fileOf(socket);
  }

  /** Without a rect, the pin has closed. */
  note(hwnd: number, rect: Pin['rect'] | undefined): void {
    if (rect) this.pins.set(hwnd, { hwnd, rect });
    else this.pins.delete(hwnd);
    if (this.pins.size === 0) return rmSync(this.file, { force: true });
    writeFileSync(`${this.file}.new`, JSON.stringify({ keeper: process.pid, pins: [...this.pins.values()] }));
    renameSync(`${this.file}.new`, this.file);
  }
}

/** Topmost first. */
export function listPins(socket: string): Described[] {
  let noted: { keeper: number; pins: Pin[] };
  try {
    noted = JSON.parse(readFileSync(fileOf(socket), 'utf8')) as typeof noted;
  } catch {
    return [];
  }
  if (statusOf(noted.keeper)?.zombie !== false) return [];
  const state = { active: false, minimized: false, shown: true, xwayland: false };
  return noted.pins
    .reverse()
    .map((pin) => ({ ...pin, ...state, title: 'glasshand pin', appId: 'glasshand-pin', pid: 0, kind: 'shell' }));
}
