import { GlasshandError, hasCode } from '../../../base/errors.js';
import { poll } from '../../../base/wait.js';
import type { ClipboardContent } from '../../../desktop/clipboard.js';
import { passingOffer, type Offer } from './formats.js';

/** A program may fetch the text again for the same paste, as a web page's handler does, and does not say when it is done. */
const quietMs = 150;

export interface Lender {
  owner: { readonly offer: Offer | undefined; hold(offer: Offer): Promise<void> };
  read(): Promise<ClipboardContent>;
  /** The content in every format, or `undefined` if it is a secret. */
  copy(): Promise<Offer | undefined>;
  /** Calls `fetched` whenever the pasting program fetches the text, until the function that it gives is called. */
  watch(fetched: () => void): () => void;
}

/** The clipboard, borrowed for one paste. */
export class Loan {
  private lastFetch: number | undefined;
  private readonly unwatch: () => void;

  private constructor(
    private readonly lender: Lender,
    private readonly text: string,
    private readonly previous: Offer,
  ) {
    this.unwatch = lender.watch(() => (this.lastFetch = performance.now()));
  }

  static async begin(lender: Lender, text: string): Promise<Loan> {
    const previous = lender.owner.offer ?? (await lender.copy().catch(refuse)) ?? refuse('It holds a secret');
    await lender.owner.hold(passingOffer(text));
    return new Loan(lender, text, previous);
  }

  /** Waits for the program that has the focus to fetch the text, then puts back what was there. Says whether it did. */
  async end(timeoutMs: number): Promise<boolean> {
    const quiet = (): boolean => this.lastFetch !== undefined && performance.now() - this.lastFetch > quietMs;
    await poll(() => this.lastFetch !== undefined, { timeoutMs, intervalMs: 5 });
    if (this.lastFetch !== undefined) await poll(quiet, { timeoutMs: 2000, intervalMs: 5 });
    this.unwatch();
    const { owner } = this.lender;
    const taken = !owner.offer;
    if (!taken || (await this.merelyTakenOver())) await owner.hold(this.previous);
    if (!taken || this.lastFetch !== undefined) return this.lastFetch !== undefined;
    throw new GlasshandError('not_delivered', 'Another program took the clipboard during the paste', {
      hint: 'Look at what arrived before you type it again.',
    });
  }

  /** A clipboard manager that serves our text has copied nothing new, whereas what the user copied has to stay. */
  private async merelyTakenOver(): Promise<boolean> {
    return (await this.lender.read().catch(() => undefined))?.text === this.text;
  }
}

function refuse(reason: unknown): never {
  if (typeof reason !== 'string' && !hasCode(reason, 'app_unresponsive', 'too_large')) throw reason;
  const why = typeof reason === 'string' ? reason : reason.message;
  throw new GlasshandError('unsupported', `The clipboard cannot be borrowed, as it could not be put back. ${why}`, {
    hint: 'Type the text in shorter pieces.',
  });
}
