// Text that was found in pixels. Reading takes time, so the pixels are looked at again just before the press.
import { GlasshandError } from '../../base/errors.js';
import { nearest, quote, shorten } from '../../base/text.js';
import { contains, intersection, mapRect, rectOf, type Point } from '../../desktop/geometry.js';
import type { Pixels } from '../../desktop/screens.js';
import { familyOf } from '../../desktop/windows.js';
import { crop } from '../../image/pixels.js';
import { whyUnreadable } from '../../ocr/limits.js';
import { toMatch, type Match } from '../../ocr/lines.js';
import { bestHits, fits, type Hit } from '../../ocr/match.js';
import type { Aim } from '../../safety/hands.js';
import { describeWindow, type SeenWindow } from '../../safety/seen-window.js';
import type { ControlCall, DesktopCall } from '../call.js';
import { captureArea, captureWindow, type CapturedView } from '../capture/views.js';
import { readView, type Reading } from '../reading/ocr.js';
import { Retry } from '../retry.js';
import type { Described } from './saved/description.js';
import { describeText } from './saved/painted.js';
import type { Target } from './target.js';

export interface TextQuery {
  text: string;
  index?: number;
}

/** Chooses what to click from a reading of the window, or throws. */
export type Choice = (reading: Reading<CapturedView>) => Hit;

const mostCandidates = 30;
const tries = 3;

/** The one place in `window` that `query` means. */
export async function findOcrTarget(call: DesktopCall, window: SeenWindow, query: TextQuery): Promise<OcrTarget> {
  const unreadable = await whyUnreadable(query.text);
  return OcrTarget.find(call, window, (reading) => chooseHit(reading, query, unreadable));
}

interface Found {
  reading: Reading<CapturedView>;
  hit: Hit;
}

/** Text that moves or changes before the press is looked for afresh. */
export class OcrTarget implements Target {
  readonly limit = { attempts: tries, intervalMs: 0 };
  private aimed = false;

  private constructor(
    private readonly window: SeenWindow,
    private readonly look: () => Promise<Found>,
    private found: Found,
  ) {}

  /** `capture` gives the part of the window to read. */
  static async find(
    call: DesktopCall,
    window: SeenWindow,
    choose: Choice,
    capture = (): Promise<CapturedView> => captureWindow(call, window),
  ): Promise<OcrTarget> {
    if (window.minimized) throw unreachable(window, `${describeWindow(window)} is minimized`);
    const look = async (): Promise<Found> => {
      const reading = await readView(call, await capture());
      return { reading, hit: choose(reading) };
    };
    return new OcrTarget(window, look, await look());
  }

  get where(): Point {
    return this.found.hit.center;
  }

  get match(): Match {
    return toMatch(this.found.hit);
  }

  get label(): string {
    return this.found.hit.label;
  }

  describe(sought?: string): Described {
    return describeText(this.found.reading, this.found.hit, sought);
  }

  async aim(call: ControlCall): Promise<Aim> {
    if (this.aimed) this.found = await this.look();
    this.aimed = true;
    const { reading, hit } = this.found;
    return { point: hit.center, label: hit.label, verify: () => checkStillThere(call, this.window, reading.view, hit) };
  }
}

function chooseHit(reading: Reading, { text, index }: TextQuery, unreadable: string | undefined): Hit {
  const hits = reading.hits(text);
  const wanted = quote(shorten(text, 100));
  const candidates = hits.map((hit, index) => ({ index, ...toMatch(hit), label: hit.label })).slice(0, mostCandidates);
  const [chosen, rival] = index === undefined ? bestHits(hits) : [hits[index]];
  if (hits.length === 0 && unreadable) {
    throw new GlasshandError('not_found', `${wanted} may be in the window, but ${unreadable}`, {
      hint: 'Call screenshot_with_marks, find it in the picture, and call click_mark.',
    });
  }
  if (hits.length === 0) {
    const { lines } = reading;
    const texts = lines.map((line) => line.text);
    const close = nearest(text, texts);
    const advice = close
      ? `Did you mean ${quote(close)}?`
      : 'Scroll to it, or call read_window_text to see what is there.';
    throw new GlasshandError('not_found', `The window does not show ${wanted}`, {
      hint: [advice, reading.doubt].filter(Boolean).join(' '),
      candidates: lines.slice(0, mostCandidates).map(({ text, rect }) => ({ text, rect })),
    });
  }
  if (!chosen) {
    const message = `index ${index} is past the last of ${hits.length} matches of ${wanted}`;
    throw new GlasshandError('not_found', message, { hint: 'Use the index of a candidate.', candidates });
  }
  // "OK" is also a part of "Bookmarks".
  if (index === undefined && chosen.fit === 'part') {
    const message = `The window shows ${wanted} only as a part of a longer word or number`;
    const hint = 'Name all of it, or pick a candidate by its index.';
    throw new GlasshandError(rival ? 'ambiguous' : 'not_found', message, { hint, candidates });
  }
  if (rival) {
    const hint = 'Pick a candidate by its index, or name more of its text.';
    throw new GlasshandError('ambiguous', `The window shows ${wanted} ${hits.length} times`, { hint, candidates });
  }
  return chosen;
}

export async function checkReachable(
  call: DesktopCall,
  window: SeenWindow,
  hit: Pick<Hit, 'center' | 'text'>,
): Promise<void> {
  const { windows } = call.eyes;
  const [all, there] = await Promise.all([windows.list(), windows.at(hit.center)]);
  const family = familyOf(window, all);
  const owner = family.find(({ rect }) => contains(rect, hit.center));
  if (!owner) throw moved(hit);
  const what = quote(shorten(hit.text, 100));
  if (there?.hwnd !== owner.hwnd) throw unreachable(window, `${what} is covered by ${describeWindow(there)}`);
  const dialog = family.slice(0, family.indexOf(owner)).find(({ modal }) => modal);
  if (dialog) {
    const message = `${what} is behind the dialog ${describeWindow(dialog)}`;
    throw new GlasshandError('not_actionable', message, { hint: 'Answer that dialog first.' });
  }
}

/** Passes once the screen shows the very pixels in which the text was read, or shows it there three readings in a row. */
async function checkStillThere(call: DesktopCall, window: SeenWindow, view: CapturedView, hit: Hit): Promise<void> {
  // With room at the sides, so that "Save" is seen to have become "Save As".
  const { x, y, w, h } = hit.rect;
  const around = { x: x - 2 * h, y: y - Math.ceil(h / 2), w: w + 4 * h, h: h + 2 * Math.ceil(h / 2) };
  const area = intersection(around, view.rect)!;
  let known: Pixels | undefined;
  for (let left = tries; left > 0; left--) {
    await checkReachable(call, window, hit);
    const now = await captureArea(call, area);
    known ??= crop(view.pixels, mapRect(now.rect, view.rect, rectOf(view.pixels)));
    if (now.pixels.data.equals(known.data)) return;
    // A highlight, a caret or a see-through window changes pixels and leaves the text.
    const hits = (await readView(call, now)).hits(hit.text);
    if (!hits.some((each) => contains(each.rect, hit.center) && fits.indexOf(each.fit) <= fits.indexOf(hit.fit)))
      throw moved(hit);
    known = now.pixels;
  }
  await checkReachable(call, window, hit);
}

function moved({ text }: Pick<Hit, 'text'>): Retry {
  const message = `${quote(shorten(text, 100))} was no longer there, so nothing was clicked`;
  return new Retry(new GlasshandError('stale_element', message, { hint: 'Call wait_for_ui_idle, and try again.' }));
}

export function unreachable({ hwnd }: SeenWindow, message: string): GlasshandError {
  return new GlasshandError('not_actionable', message, { hint: `Call activate_window with hwnd ${hwnd} first.` });
}
