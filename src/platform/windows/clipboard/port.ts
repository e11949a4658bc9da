import { GlasshandError } from '../../../base/errors.js';
import type { Guardian } from '../../../base/guardian.js';
import { lock } from '../../../base/lock.js';
import { poll, sleep } from '../../../base/wait.js';
import {
  emptyOrigin,
  type Clipboard,
  type ClipboardContent,
  type Origin,
  type Selection,
} from '../../../desktop/clipboard.js';
import { decode, encodePng } from '../../../image/codec.js';
import { asBuffer, Thread } from '../threads/thread.js';
import type { ClipboardApi } from '../threads/clipboard.js';
import { fromDib, toDib } from './dib.js';
import type { Entry } from './store.js';

const ownerAnswers = {
  ms: 6000,
  late: () =>
    new GlasshandError('app_unresponsive', 'The program that copied does not hand over its content', {
      hint: 'Wait for it, and try again.',
    }),
};

/** A program keeps the clipboard open for as long as it takes to insert the text. */
async function giveBack(thread: Thread<ClipboardApi>, entries: Entry[]): Promise<void> {
  for (const end = performance.now() + 30_000; ;) {
    try {
      return await thread.run('giveBack', entries);
    } catch (thrown) {
      if (!thread.alive || performance.now() > end) throw thrown;
      await sleep(50);
    }
  }
}

export class WindowsClipboard implements Clipboard {
  private current: Thread<ClipboardApi> | undefined;

  constructor(private readonly guardian: Guardian) {}

  private get thread(): Thread<ClipboardApi> {
    if (!this.current?.alive) this.current = new Thread('clipboard');
    return this.current;
  }

  async origin(selection: Selection): Promise<Origin> {
    if (selection === 'primary') return emptyOrigin;
    const { empty, app } = await this.thread.ask(ownerAnswers, 'origin');
    if (empty) return emptyOrigin;
    return { programs: app ? [{ app }] : 'unknown', isMarked: () => this.thread.ask(ownerAnswers, 'isMarked') };
  }

  async read(): Promise<ClipboardContent> {
    const { png, dib, ...content } = await this.exclusively(() => this.thread.ask(ownerAnswers, 'read'));
    const pixels = dib && fromDib(asBuffer(dib));
    return { ...content, picture: png ? asBuffer(png) : pixels && (await encodePng(pixels)) };
  }

  async write(content: { text: string } | { png: Buffer }): Promise<void> {
    const raw = 'text' in content ? content : { ...content, dib: toDib(await decode(content.png)) };
    await this.exclusively(() => this.thread.run('write', raw));
  }

  lend(text: string, paste: () => Promise<void>): Promise<boolean> {
    return this.exclusively(async () => {
      const { thread } = this;
      const before = await thread.ask(ownerAnswers, 'copyAll');
      await this.guardian.ready();
      this.guardian.register('windows-clipboard', 'loan', before);
      // A paste that was broken off may have gone out all the same, and must not get the user's own content.
      let graceMs = 400;
      try {
        await thread.run('offer', text.replaceAll('\n', '\r\n'));
        const monitored = await thread.run('fetched');
        await paste();
        const fetched = await poll(() => thread.run('fetched'), { timeoutMs: 5000, intervalMs: 5 });
        // Only the first fetch is seen. A program may fetch again for the same paste, or come after a monitor.
        if (!monitored) graceMs = 150;
        return fetched ?? false;
      } finally {
        await sleep(graceMs);
        await giveBack(thread, before);
        this.guardian.unregister('windows-clipboard', 'loan');
      }
    });
  }

  close(): void {
    this.current?.close();
  }

  private async exclusively<T>(work: () => Promise<T>): Promise<T> {
    const release = await lock('windows clipboard');
    return work().finally(release);
  }
}
