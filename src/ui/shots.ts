import { rm } from 'node:fs/promises';
import { GlasshandError } from '../base/errors.js';
import { Lazy } from '../base/lazy.js';
import { storageError } from '../history/errors.js';
import { History } from '../history/history.js';
import type { Settings } from '../settings/settings.js';
import type { OriginalFile, Overview, ShotFacts, ShotPage } from './wire.js';

const pageLength = 48;

/** The history, as the page uses it. */
export class Shots {
  readonly history;

  constructor(private readonly settings: Settings) {
    this.history = new Lazy(() => History.open(settings.folders.historyHome));
  }

  /** An error from the history is only reported: it must not take the switch away. */
  async totals(): Promise<Overview['history']> {
    try {
      const history = await this.history.get();
      const newest = history.recent(1)[0]?.id;
      return { count: history.count(), bytes: history.bytes(), newest, pendingOcr: history.pendingOcr() };
    } catch (thrown) {
      return { error: GlasshandError.from(thrown).toJSON() };
    }
  }

  async page(keyword: string | undefined, before: number | undefined): Promise<ShotPage> {
    const history = await this.history.get();
    const shots = keyword ? history.search(keyword, pageLength + 1, before) : history.recent(pageLength + 1, before);
    return { shots: shots.slice(0, pageLength), more: shots.length > pageLength };
  }

  async facts(id: number): Promise<ShotFacts> {
    const history = await this.history.get();
    const { place, marks, ...shot } = history.get(id);
    return { ...shot, text: history.ocr(id)?.text };
  }

  async png(id: number): Promise<Buffer> {
    return (await this.history.get()).png(id);
  }

  async original(id: number): Promise<OriginalFile> {
    return { path: await (await this.history.get()).originalOf(id, this.settings.saveDir) };
  }

  /** The original goes first, since without the shot there is no finding it again. */
  async delete(id: number, withOriginal: boolean): Promise<object> {
    if (withOriginal) {
      const { path } = await this.original(id);
      if (!path) {
        throw new GlasshandError('not_found', 'The original has been changed or moved', {
          hint: 'Nothing was deleted.',
        });
      }
      await rm(path).catch((thrown: unknown) => Promise.reject(storageError('Nothing was deleted', thrown)));
    }
    return (await this.history.get()).delete(id);
  }

  async close(): Promise<void> {
    (await this.history.take())?.close();
  }
}
