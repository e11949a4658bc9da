// One state of a program, seen twice: as the server reports it, and as it is drawn.
import { writeFileSync } from 'node:fs';
import { moved, type Rect } from '../src/desktop/geometry.js';
import type { Agent } from '../test/support/client.js';

export interface Element {
  id: string;
  role: string;
  name: string;
  value?: string;
  rect: Rect;
  states: string[];
}

/** A piece of text that OCR found, in desktop coordinates. */
export interface Line {
  text: string;
  rect: Rect;
  confidence: number;
}

export interface Scene {
  elements: Element[];
  /** What `read_window_text` gave. */
  reading: string;
  /** What the two replies said about leaving something out, and whether the reading was cut short. */
  note?: string;
  cut?: boolean;
  lines: Line[];
}

/** Reads window `hwnd` and the pixels of `area`. Keeps both, as `<record>.json` and `<record>.png`. */
export async function readScene(agent: Agent, hwnd: number | undefined, area: Rect, record: string): Promise<Scene> {
  const listing = await agent.call('list_ui_elements', { hwnd, limit: 1000 });
  const { value: shot, picture } = await agent.attempt('screenshot_region', { ...area });
  const [reading, { lines }] = await Promise.all([
    agent.call('read_window_text', { hwnd }),
    agent.call('get_shot_ocr_text', { id: shot.id }),
  ]);
  const scene = {
    elements: listing.elements,
    reading: reading.text,
    note: [reading.note, listing.note].filter(Boolean).join(' '),
    cut: reading.truncated,
    lines: (lines as Line[]).map(({ text, rect, confidence }) => ({
      text,
      confidence,
      rect: moved(rect, shot.rect.x, shot.rect.y),
    })),
  };
  writeFileSync(`${record}.png`, picture!);
  writeFileSync(`${record}.json`, JSON.stringify({ area: shot.rect, ...scene }, null, 1));
  return scene;
}
