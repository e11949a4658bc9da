import { EventEmitter, once } from 'node:events';
import { readdirSync, writeFileSync } from 'node:fs';
import { availableParallelism, constants, getPriority, setPriority } from 'node:os';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { CpuBudget } from '../base/cpu-budget.js';
import { GlasshandError } from '../base/errors.js';
import { Lazy } from '../base/lazy.js';
import { serveSide } from '../base/side-process.js';
import { decode } from '../image/codec.js';
import { Engine } from '../ocr/engine.js';
import { loadModels } from '../ocr/models.js';
import { checkSize, type OcrWorkerApi } from '../ocr/worker.js';

const background = process.argv[2] === 'background';
if (background) lowerPriority();

// The runtime's threads spin while they wait for each other, so they must not have to share cores with the desktop.
const threads = background ? 1 : Math.min(4, Math.ceil(availableParallelism() / 2));
const engine = new Lazy(async () => new Engine(await loadModels(threads)));
/** Low priority leaves an idle machine's core fully used, and its fan on. */
const budget = new CpuBudget(0.2);
const jobs = new Set<number>();
const orders = new EventEmitter().setMaxListeners(0);
let held = false;

serveSide<OcrWorkerApi>({
  async read(job, picture) {
    const breathe = async (): Promise<void> => {
      await (background ? sleep(budget.restMs()) : nextTurn());
      while (held && jobs.has(job)) await once(orders, 'order');
      if (!jobs.has(job)) throw new GlasshandError('cancelled', 'The read was cancelled', { hint: 'Call again.' });
    };
    jobs.add(job);
    try {
      await breathe();
      const pixels = Buffer.isBuffer(picture) ? await decode(picture) : picture;
      checkSize(pixels);
      return await (await engine.get()).read(pixels, breathe);
    } finally {
      jobs.delete(job);
    }
  },
  cancel(job) {
    jobs.delete(job);
    orders.emit('order');
  },
  hold(now) {
    held = now;
    orders.emit('order');
  },
});

function lowerPriority(): void {
  // The very lowest would never finish beside a long build. This one gets a tenth of a contested core.
  const low = Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL);
  try {
    setPriority(low);
    if (process.platform !== 'linux') return;
    // On Linux a priority belongs to one thread, and counts only within the session, of which this process has its own.
    for (const thread of readdirSync('/proc/self/task')) setPriority(Number(thread), low);
    writeFileSync('/proc/self/autogroup', String(low));
  } catch {
    // Not every kernel groups by session. The server also holds this process while it has calls to answer.
  }
}
