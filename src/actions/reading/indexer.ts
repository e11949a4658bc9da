import { hasCode } from '../../base/errors.js';
import { tryLock } from '../../base/lock.js';
import { BrokenCopy } from '../../history/errors.js';
import type { History, Recognised } from '../../history/history.js';
import { legible, textOf, toMatch, type Line, type Match } from '../../ocr/lines.js';
import type { OcrWorker } from '../../ocr/worker.js';

/** Calls come in bursts. With few cores, even work of low priority slows the next one. */
const pauseMs = 400;
/** When to look again at shots that another server is working on, that could not be read, or that wait for mains power. */
const retryMs = 10_000;
/** A read takes seconds, but stands still whenever there is anything else to do. */
const patienceMs = 15 * 60_000;
const triesPerShot = 2;

export interface IndexerParts {
  /** `undefined` while there is no history: looking for work must not create one. */
  history(): Promise<History | undefined>;
  ocrWorker(): Promise<OcrWorker>;
  onBattery(): Promise<boolean>;
  /** The same for all servers that share the history. */
  lockName: string;
}

export function recognised(lines: readonly Line[]): Recognised<Match> {
  return { text: textOf(legible(lines)), lines: legible(lines).map(toMatch) };
}

/** Recognises the text of stored shots whenever the server has nothing better to do. The queue is the history's own. */
export class Indexer {
  private readonly closing = new AbortController();
  private readonly failures = new Map<number, number>();
  private calls = 0;
  private timer: NodeJS.Timeout | undefined;
  private working: Promise<void> | undefined;
  private ocrWorker: OcrWorker | undefined;
  private resume: (() => void) | undefined;

  constructor(private readonly parts: IndexerParts) {}

  /** Stands still during `call` and a pause after it, and then looks for work. */
  async giveWayTo<T>(call: () => Promise<T>): Promise<T> {
    this.calls++;
    clearTimeout(this.timer);
    this.timer = undefined;
    this.resume ??= this.ocrWorker?.holdBackground();
    try {
      return await call();
    } finally {
      this.calls--;
      this.wake();
    }
  }

  /** Looks for work soon, and holds up none that is under way. */
  wake(afterMs = pauseMs): void {
    if (this.calls > 0 || this.timer || this.closing.signal.aborted) return;
    this.timer = setTimeout(() => {
      this.timer = undefined;
      this.resume?.();
      this.resume = undefined;
      this.working ??= this.work()
        // The shots stay pending, which `search_shots` shows, and `get_shot_ocr_text` gives the error itself.
        .catch(() => false)
        .then((more) => {
          this.working = undefined;
          if (more) this.wake(retryMs);
        });
    }, afterMs).unref();
  }

  async close(): Promise<void> {
    this.closing.abort();
    clearTimeout(this.timer);
    await this.working;
  }

  /** Says whether to come back without being woken. */
  private async work(): Promise<boolean> {
    const history = await this.parts.history();
    if (!history || this.next(history) === undefined) return false;
    const release = await tryLock(this.parts.lockName);
    if (!release) return true;
    try {
      this.ocrWorker = await this.parts.ocrWorker();
      for (let id = this.next(history); id !== undefined; id = this.next(history)) {
        if (await this.parts.onBattery()) return true;
        // A call that came meanwhile wakes this again when it is over.
        if (this.calls > 0 || this.resume || this.closing.signal.aborted) return false;
        if (!(await this.recognise(history, this.ocrWorker, id))) return true;
      }
      return false;
    } finally {
      release();
    }
  }

  private next(history: History): number | undefined {
    return history.pendingIds(this.failures.size + 1).find((id) => (this.failures.get(id) ?? 0) < triesPerShot);
  }

  /** False if the disk or the OCR worker failed. */
  private async recognise(history: History, ocrWorker: OcrWorker, id: number): Promise<boolean> {
    const stop = new AbortController();
    const abort = (): void => stop.abort();
    const deadline = setTimeout(abort, patienceMs).unref();
    this.closing.signal.addEventListener('abort', abort);
    try {
      this.closing.signal.throwIfAborted();
      history.setOcr(id, recognised(await ocrWorker.readInBackground(await history.png(id), stop.signal)));
    } catch (thrown) {
      if (!(thrown instanceof BrokenCopy || hasCode(thrown, 'invalid_argument', 'too_large', 'not_found'))) {
        this.failures.set(id, (this.failures.get(id) ?? 0) + 1);
        return false;
      }
      // Nobody will ever read this picture, so it leaves the queue. Its name and title can still be searched.
      history.setOcr(id, recognised([]));
    } finally {
      clearTimeout(deadline);
      this.closing.signal.removeEventListener('abort', abort);
    }
    return true;
  }
}
