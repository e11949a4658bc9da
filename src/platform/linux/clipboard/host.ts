// The clipboard host of a display. It owns the clipboard and the pins, which therefore outlast any server.
import type { EventEmitter } from 'node:events';
import { serveShared } from '../../../base/shared-process.js';
import type { Pin, Pins } from '../../../desktop/clipboard.js';
import type { Point } from '../../../desktop/geometry.js';
import type { Pixels } from '../../../desktop/screens.js';
import { pictureOffer, textOffer, type Offer } from './formats.js';

export interface HostedPin {
  describe(): Promise<Pin>;
  close(): void;
}

/** What a clipboard host needs of X11 or Wayland. */
export interface HostedDisplay {
  /** Emits `lost` or `idle` when `needed` may have turned false. */
  owner: Pick<EventEmitter, 'on'> & { needed: boolean; hold(offer: Offer): Promise<void> };
  lend(text: string, taker: number | undefined): Promise<{ end(timeoutMs: number): Promise<boolean> }>;
  pin(pixels: Pixels, place: Point & { scale: number }, onClose: () => void): Promise<HostedPin>;
  sync(): Promise<unknown>;
  closed: Promise<unknown>;
}

export interface ClipboardHostApi extends Pins {
  write(content: { text: string } | { png: Buffer }): Promise<void>;
  /** The loan lasts until `giveBack`, or until this connection closes. `taker` is the pid that will paste. */
  borrow(text: string, taker?: number): Promise<void>;
  /** Says whether the text was fetched. */
  giveBack(pasted: boolean): Promise<boolean>;
}

const fetchMs = 5000;
/** A paste that was broken off may have gone out all the same, and must not get the user's own content. */
const brokenOffMs = 400;

export function serveClipboardHost(display: HostedDisplay): void {
  const { owner } = display;
  const pins = new Map<string, HostedPin>();
  const [clipboardTurn, pinTurn] = [new Turns(), new Turns()];

  async function remove(key: string): Promise<Pin | undefined> {
    const pin = pins.get(key);
    const described = await pin?.describe();
    pin?.close();
    await display.sync();
    return described;
  }

  function connected(gone: AbortSignal): ClipboardHostApi {
    let endLoan: ((timeoutMs: number) => Promise<boolean>) | undefined;
    return {
      write: (content) =>
        clipboardTurn.run(() => owner.hold('text' in content ? textOffer(content.text) : pictureOffer(content.png))),
      async borrow(text, taker) {
        const release = await clipboardTurn.take();
        const loan = await display.lend(text, taker).catch((thrown: unknown) => {
          release();
          throw thrown;
        });
        let ending: Promise<boolean> | undefined;
        endLoan = (timeoutMs) => (ending ??= loan.end(timeoutMs).finally(release).finally(reconsider));
        const abandon = (): void => void endLoan!(brokenOffMs).catch(() => undefined);
        if (gone.aborted) abandon();
        else gone.addEventListener('abort', abandon);
      },
      giveBack: (pasted) => endLoan!(pasted ? fetchMs : brokenOffMs),
      show: (key, pixels, place) =>
        pinTurn.run(async () => {
          const pin: HostedPin = await display.pin(pixels, place, () => {
            for (const [name, other] of pins) if (other === pin) pins.delete(name);
            reconsider();
          });
          pins.get(key)?.close();
          pins.set(key, pin);
          return pin.describe();
        }),
      remove: (key) => pinTurn.run(() => remove(key)),
    };
  }

  const needed = (): boolean => owner.needed || pins.size > 0 || clipboardTurn.busy;
  const { reconsider, leave } = serveShared<ClipboardHostApi>({ connected, needed, idleMs: 2000 });
  owner.on('lost', reconsider).on('idle', reconsider);
  void display.closed.then(leave);
}

/** One at a time, in the order of asking. */
class Turns {
  private last: Promise<void> = Promise.resolve();
  private waiting = 0;

  get busy(): boolean {
    return this.waiting > 0;
  }

  /** Gives the way to end the turn. */
  async take(): Promise<() => void> {
    const before = this.last;
    let pass: () => void;
    this.last = new Promise((resolve) => (pass = resolve));
    this.waiting++;
    await before;
    return () => {
      this.waiting--;
      pass();
    };
  }

  async run<T>(work: () => Promise<T>): Promise<T> {
    const release = await this.take();
    return work().finally(release);
  }
}
