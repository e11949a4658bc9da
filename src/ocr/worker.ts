import { GlasshandError, hasCode } from '../base/errors.js';
import { SideProcess } from '../base/side-process.js';
import { abortable, within } from '../base/wait.js';
import type { Pixels } from '../desktop/screens.js';
import type { Line } from './lines.js';
import { Memo } from './memo.js';

export interface OcrWorkerApi {
  /** A picture is pixels, or the bytes of a file. */
  read(job: number, picture: Pixels | Buffer): Promise<Line[]>;
  cancel(job: number): void;
  /** Holds all work at its next step, or lets it go on. */
  hold(held: boolean): void;
}

/** Two 8K screens. Each copy on the way to the other process takes three bytes a pixel. */
export const maxPixels = 2 * 7680 * 4320;

/**
 * Reads text from pictures, in processes that start when needed and end when idle. There is one for callers who wait and
 * one for the background, because a process that has lowered its priority may not raise it again.
 */
export class OcrWorker {
  private readonly live = new Lane('live', 45_000);
  private readonly background = new Lane('background', 10_000);
  private readonly known = new Memo<Line[]>(16);
  private holds = 0;

  /** The lines of a picture, in its own pixels and in reading order. Background work stands still meanwhile. */
  read(pixels: Pixels, signal?: AbortSignal): Promise<Line[]> {
    return this.known.of(pixels, async () => {
      checkSize(pixels);
      const resume = this.holdBackground();
      try {
        return await this.live.read(pixels, signal);
      } finally {
        resume();
      }
    });
  }

  /** Likewise for a picture file's bytes, which are decoded at low priority too. */
  readInBackground(file: Buffer, signal?: AbortSignal): Promise<Line[]> {
    return this.background.read(file, signal);
  }

  /** Stops background work until the function that it returns is called. */
  holdBackground(): () => void {
    if (this.holds++ === 0) this.background.hold(true);
    return () => {
      if (--this.holds === 0) this.background.hold(false);
    };
  }

  async close(): Promise<void> {
    await Promise.all([this.live.close(), this.background.close()]);
  }
}

export function checkSize({ width, height }: Pixels): void {
  if (width * height <= maxPixels) return;
  throw new GlasshandError('too_large', `${width}x${height} pixels are too many to read at once`, {
    hint: 'Read a smaller area.',
  });
}

/** Background work is no reason for this process to stay. */
class Unawaited extends SideProcess<OcrWorkerApi> {
  protected override holdOpen(): void {
    super.holdOpen(false);
  }
}

/** One OCR worker process, and its successors. */
class Lane {
  private process: SideProcess<OcrWorkerApi> | undefined;
  private idle: NodeJS.Timeout | undefined;
  private jobs = 0;
  private nextJob = 0;
  private held = false;
  private closed = false;

  constructor(
    private readonly priority: 'live' | 'background',
    private readonly idleMs: number,
  ) {}

  async read(picture: Pixels | Buffer, signal: AbortSignal | undefined): Promise<Line[]> {
    clearTimeout(this.idle);
    this.jobs++;
    try {
      return await this.attempt(picture, signal).catch((thrown: unknown) => {
        if (!hasCode(thrown, 'unavailable')) throw thrown;
        return this.attempt(picture, signal);
      });
    } finally {
      if (--this.jobs === 0) this.idle = setTimeout(() => void this.stop(), this.idleMs).unref();
    }
  }

  hold(held: boolean): void {
    this.held = held;
    if (this.process?.alive) this.process.call('hold', held).catch(() => undefined);
  }

  close(): Promise<void> {
    this.closed = true;
    clearTimeout(this.idle);
    return this.stop();
  }

  private async attempt(picture: Pixels | Buffer, signal: AbortSignal | undefined): Promise<Line[]> {
    signal?.throwIfAborted();
    const process = this.running();
    const job = this.nextJob++;
    try {
      return await abortable(process.call('read', job, picture), signal);
    } finally {
      if (signal?.aborted) void this.cancel(process, job);
    }
  }

  /** A process that cannot even answer this is stuck, and the next read should get a new one. */
  private async cancel(process: SideProcess<OcrWorkerApi>, job: number): Promise<void> {
    await within(10_000, process.call('cancel', job), () => process.kill()).catch(() => undefined);
  }

  private running(): SideProcess<OcrWorkerApi> {
    if (this.closed) throw new GlasshandError('cancelled', 'glasshand is closing', { hint: 'Start it again.' });
    if (!this.process?.alive) {
      this.process = new (this.priority === 'live' ? SideProcess<OcrWorkerApi> : Unawaited)('ocr-worker', {
        args: [this.priority],
      });
      if (this.held) this.hold(true);
    }
    return this.process;
  }

  /** It holds nothing worth saving, and at low priority it could take long to notice a polite request. */
  private async stop(): Promise<void> {
    const process = this.process;
    this.process = undefined;
    process?.kill();
    await process?.close();
  }
}
