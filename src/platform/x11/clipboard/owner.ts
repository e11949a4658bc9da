// Holds the clipboard and serves it to other programs (ICCCM, section 2).
import { EventEmitter } from 'node:events';
import { GlasshandError } from '../../../base/errors.js';
import type { XConnection } from '../protocol/connection.js';
import { createHelperWindow } from '../protocol/helper-window.js';
import { Inbox } from '../protocol/inbox.js';
import { getProperty, selectEvents, sendEvent, setProperty, type Property } from '../protocol/properties.js';
import { EventCode, EventMask, Op } from '../protocol/core.js';
import { pack, readWords, words } from '../protocol/wire.js';
import type { Offer } from '../../linux/clipboard/formats.js';
import { selectionOwner } from './reader.js';

const partBytes = 240 << 10;
/** How long a program may take to ask for the next part. */
const patienceMs = 10_000;

interface Holding {
  offer: Offer;
  byAtom: Map<number, Property>;
  /** The server's time when it was taken. */
  since: number;
  /** Of the request that took it. */
  sequence: number;
}

/** Emits `fetch` with the asking window and the format, `lost` when another program copies, and `idle` after each transfer. */
export class ClipboardOwner extends EventEmitter<{ fetch: [requestor: number, format: string]; lost: []; idle: [] }> {
  private readonly window: number;
  private holding: Holding | undefined;
  private transfers = 0;

  constructor(private readonly x: XConnection) {
    super();
    this.window = createHelperWindow(x);
    x.onEvent(({ code, bytes, sequence }) => {
      // A program that vanishes during its request needs no answer.
      if (code === EventCode.SelectionRequest) this.answer(bytes).catch(() => undefined);
      if (code === EventCode.SelectionClear && this.holding && sequence >= this.holding.sequence) {
        this.holding = undefined;
        this.emit('lost');
      }
    });
  }

  get offer(): Offer | undefined {
    return this.holding?.offer;
  }

  get needed(): boolean {
    return this.holding !== undefined || this.transfers > 0;
  }

  /** An offer without formats empties the clipboard. */
  async hold(offer: Offer): Promise<void> {
    const { x } = this;
    const entries = [...offer].map(
      async ([name, item]) => [await x.atom(name), { ...item, type: await x.atom(item.type) }] as const,
    );
    const [byAtom, clipboard] = [new Map(await Promise.all(entries)), await x.atom('CLIPBOARD')];
    const since = await this.serverTime();
    const sequence = x.send(Op.SetSelectionOwner, 0, words(offer.size > 0 ? this.window : 0, clipboard, since));
    this.holding = offer.size > 0 ? { offer, byAtom, since, sequence } : undefined;
    let taken = false;
    const notice = (): void => void (taken = true);
    this.once('lost', notice);
    const owner = await selectionOwner(x).finally(() => this.off('lost', notice));
    // Some clipboard managers take over whatever is copied, and that is no failure.
    if (offer.size === 0 || owner === this.window || taken) return;
    this.holding = undefined;
    throw new GlasshandError('not_delivered', 'Another program took the clipboard at the same moment', {
      hint: 'Try again.',
    });
  }

  /** Only an event tells it. */
  private async serverTime(): Promise<number> {
    const { x, window } = this;
    const clock = await x.atom('GLASSHAND_CLOCK');
    const ticks = new Inbox(
      x,
      ({ code, bytes }) => code === EventCode.PropertyNotify && bytes.readUInt32LE(4) === window,
    );
    setProperty(x, window, clock, { type: clock, format: 8, data: Buffer.alloc(0) });
    await x.sync().finally(ticks.close);
    return (await ticks.next(0))!.readUInt32LE(12);
  }

  private async answer(request: Buffer): Promise<void> {
    const { x, holding } = this;
    const [time, , requestor, selection, target, named] = readWords(request, 4, 6) as [
      number,
      number,
      number,
      number,
      number,
      number,
    ];
    const slot = named || target;
    const done =
      holding &&
      (await (target === (await x.atom('MULTIPLE'))
        ? this.deliverEach(holding, requestor, slot)
        : this.deliver(holding, requestor, target, slot)));
    const notice = [
      pack('Bxxx', EventCode.SelectionNotify),
      words(time, requestor, selection, target, done ? slot : 0),
    ];
    sendEvent(x, requestor, 0, Buffer.concat(notice));
  }

  private async deliverEach(holding: Holding, requestor: number, slot: number): Promise<boolean> {
    const list = await getProperty(this.x, requestor, slot);
    if (list?.format !== 32) return false;
    const pairs = readWords(list.data);
    for (let at = 0; at + 1 < pairs.length; at += 2) {
      if (!(await this.deliver(holding, requestor, pairs[at]!, pairs[at + 1]!))) pairs[at + 1] = 0;
    }
    setProperty(this.x, requestor, slot, { ...list, data: words(...pairs) });
    return true;
  }

  private async deliver(
    { offer, byAtom, since }: Holding,
    requestor: number,
    target: number,
    slot: number,
  ): Promise<boolean> {
    const { x } = this;
    const [targets, timestamp, multiple] = await Promise.all([
      x.atom('TARGETS'),
      x.atom('TIMESTAMP'),
      x.atom('MULTIPLE'),
    ]);
    const list = async (type: string, ...values: number[]): Promise<Property> => ({
      type: await x.atom(type),
      format: 32,
      data: words(...values),
    });
    const content = byAtom.get(target);
    if (target === targets)
      setProperty(x, requestor, slot, await list('ATOM', targets, timestamp, multiple, ...byAtom.keys()));
    else if (target === timestamp) setProperty(x, requestor, slot, await list('INTEGER', since));
    else if (!content) return false;
    else {
      this.emit('fetch', requestor, [...offer.keys()][[...byAtom.keys()].indexOf(target)]!);
      if (content.data.length <= partBytes) setProperty(x, requestor, slot, content);
      else void this.sendInParts(requestor, slot, await list('INCR', content.data.length), content);
    }
    return true;
  }

  /** The requestor asks for each part by deleting the one before. */
  private async sendInParts(requestor: number, slot: number, announcement: Property, content: Property): Promise<void> {
    const { x } = this;
    const deletions = new Inbox(
      x,
      ({ code, bytes }) =>
        code === EventCode.PropertyNotify &&
        bytes.readUInt32LE(4) === requestor &&
        bytes.readUInt32LE(8) === slot &&
        bytes[16] === 1,
    );
    this.transfers++;
    selectEvents(x, requestor, EventMask.PropertyChange);
    setProperty(x, requestor, slot, announcement);
    for (let sent = 0; await deletions.next(patienceMs); sent += partBytes) {
      const data = content.data.subarray(sent, sent + partBytes);
      setProperty(x, requestor, slot, { ...content, data });
      if (data.length === 0) break;
    }
    deletions.close();
    this.transfers--;
    this.emit('idle');
  }
}
