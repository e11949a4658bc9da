// Text from pixels, for programs that expose no elements.
import { hasCode } from '../../base/errors.js';
import { quote, shorten } from '../../base/text.js';
import { mapRect, rectOf, rectText, type Rect } from '../../desktop/geometry.js';
import { plainLabel, withoutShortcut } from '../../desktop/labels.js';
import type { View } from '../../desktop/screens.js';
import { unsureLines, whyUnreadable } from '../../ocr/limits.js';
import { legible, textOf, toMatch, type Line, type Match } from '../../ocr/lines.js';
import { findText, type Hit } from '../../ocr/match.js';
import type { Call } from '../call.js';
import { pictureRect } from '../capture/shot-picture.js';
import { findShot, shotPixels } from '../capture/shots.js';
import { recognised } from './indexer.js';

/** The text of a picture. Every rect that it gives is in the coordinates of `view.rect`. */
export class Reading<Seen extends View = View> {
  private readonly found: Line[];
  private readonly unsure: Line[];

  constructor(
    readonly view: Seen,
    lines: Line[],
  ) {
    this.found = legible(lines);
    this.unsure = unsureLines(lines);
  }

  /** A warning, if some of the picture was read badly or not at all. */
  get doubt(): string | undefined {
    if (this.unsure.length === 0) return undefined;
    const places = this.unsure
      .toSorted((a, b) => b.rect.w - a.rect.w)
      .slice(0, 3)
      .map(({ text, rect }) => `${text ? quote(shorten(text, 30)) : 'nothing'} at ${rectText(this.placed(rect))}`);
    const count = this.unsure.length === 1 ? 'one place' : `${this.unsure.length} places`;
    return `OCR is unsure of ${count}: it read ${places.join(', ')}. That may be icons, or a script other than Latin and simplified Chinese. A screenshot shows which.`;
  }

  /** In reading order, with tabs across wide gaps. */
  get text(): string {
    return textOf(this.found);
  }

  get lines(): Match[] {
    return this.found.map((line) => toMatch({ ...line, rect: this.placed(line.rect) }));
  }

  /** Every place where `wanted` stands, as tools return it. */
  matches(wanted: string): Match[] {
    return this.hits(wanted).map(toMatch);
  }

  hits(wanted: string): Hit[] {
    return findText(this.found, wanted).map((hit) => ({ ...hit, ...toMatch({ ...hit, rect: this.placed(hit.rect) }) }));
  }

  /** Where `name` is a whole label, apart from a shortcut after it, or an icon before it that was read as a character. */
  labels(name: string): Hit[] {
    const isAll = ({ label, text }: Hit): boolean =>
      [label, label.replace(/^\S /, '')].some((words) => plainLabel(words) === plainLabel(text));
    return this.hits(withoutShortcut(name)).filter((hit) => hit.fit === 'label' || (hit.fit === 'words' && isAll(hit)));
  }

  private placed(rect: Rect): Rect {
    return mapRect(rect, rectOf(this.view.pixels), this.view.rect);
  }
}

export interface Search {
  matches: Match[];
  /** Where nothing matched: why the text may be there all the same. */
  note?: string;
}

export async function searchOf(readings: readonly Reading[], text: string): Promise<Search> {
  const matches = readings.flatMap((reading) => reading.matches(text));
  if (matches.length > 0) return { matches };
  const unreadable = await whyUnreadable(text);
  return {
    matches,
    note: unreadable ? `${unreadable}. Look at a screenshot.` : readings.find(({ doubt }) => doubt)?.doubt,
  };
}

/** Reads what `captureWindow` or `captureArea` gave. */
export async function readView<Seen extends View>({ services, signal }: Call, view: Seen): Promise<Reading<Seen>> {
  return new Reading(view, await (await services.ocrWorker.get()).read(view.pixels, signal));
}

/** Reads a stored shot at full resolution. The rects are pixels of its picture as this server returns it. */
export async function readShot(call: Call, id: number): Promise<Reading> {
  return readView(call, { pixels: await shotPixels(call, id), rect: pictureRect(call, await findShot(call, id)) });
}

/** A shot's stored text, which is recognised now if need be. */
export async function shotText(call: Call, id: number): Promise<{ text: string; lines: Match[] }> {
  const [history, shot] = await Promise.all([call.services.history.get(), findShot(call, id)]);
  let known = history.ocr<Match>(id);
  // The indexer stores no text for a broken picture either. Reading it again tells that from a blank one.
  if (!known?.lines.length) {
    known = recognised(await (await call.services.ocrWorker.get()).read(await shotPixels(call, id), call.signal));
    try {
      history.setOcr(id, known);
    } catch (thrown) {
      // On a full disk the text is still good, and the shot stays pending.
      if (!hasCode(thrown, 'storage_error')) throw thrown;
    }
  }
  const shown = (line: Match): Match =>
    toMatch({ ...line, rect: mapRect(line.rect, rectOf(shot), pictureRect(call, shot)) });
  return { text: known.text, lines: known.lines.map(shown) };
}
