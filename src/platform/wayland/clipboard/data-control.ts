import { EventEmitter } from 'node:events';
import { closeSync, fstatSync } from 'node:fs';
import { Socket } from 'node:net';
import { GlasshandError } from '../../../base/errors.js';
import type { ClipboardContent, Selection } from '../../../desktop/clipboard.js';
import { contentOf, isContent, isSecret, type Item, type Offer } from '../../linux/clipboard/formats.js';
import type { Global, Proxy, Wire } from '../wire/connection.js';
import { pipe } from '../wire/libc.js';

const patienceMs = 4000;
const maxBytes = 256 << 20;

interface Offered {
  proxy: Proxy<'zwlr_data_control_offer_v1'>;
  formats: string[];
}

export function dataControlOf(wire: Wire): Global | undefined {
  return wire.offered('zwlr_data_control_manager_v1') ?? wire.offered('ext_data_control_manager_v1');
}

/**
 * The clipboard, as clipboard managers see it. Emits `fetch` with the format and the inode of the pipe, `lost` when
 * another program copies, `idle` after each transfer, and `changed` with each new selection and its formats.
 */
export class DataControl extends EventEmitter<{
  fetch: [format: string, pipe: number];
  lost: [];
  idle: [];
  changed: [selection: Selection, formats: string[] | undefined];
}> {
  /** What we hold. */
  offer: Offer | undefined;
  private selection: Offered | undefined;
  private transfers = 0;
  private readonly manager: Proxy<'zwlr_data_control_manager_v1'>;
  private readonly device: Proxy<'zwlr_data_control_device_v1'>;

  constructor(private readonly wire: Wire) {
    super();
    const type = 'zwlr_data_control_manager_v1';
    this.manager = wire.bind(dataControlOf(wire) ?? wire.needed(type), type, 2);
    const seat = wire.use('wl_seat', 3);
    let announced: Offered | undefined;
    this.device = wire.create('zwlr_data_control_device_v1', {
      data_offer: (id) => {
        const formats: string[] = [];
        const offer = (format: string): unknown =>
          isContent(format) && !formats.includes(format) && formats.push(format);
        announced = { formats, proxy: wire.adopt(id, 'zwlr_data_control_offer_v1', { offer }) };
      },
      selection: (id) => {
        this.selection?.proxy.send('destroy');
        this.selection = id ? announced : undefined;
        this.emit('changed', 'clipboard', this.selection?.formats);
      },
      primary_selection: (id) => {
        if (id) announced?.proxy.send('destroy');
        this.emit('changed', 'primary', id ? announced?.formats : undefined);
      },
    });
    this.manager.send('get_data_device', this.device, seat);
  }

  get needed(): boolean {
    return this.offer !== undefined || this.transfers > 0;
  }

  read(): Promise<ClipboardContent> {
    return this.readWhole(contentOf);
  }

  /** The content in every format, or `undefined` if it is a secret. */
  copy(): Promise<Offer | undefined> {
    return this.readWhole(async (formats, fetch) => {
      if (isSecret(formats)) return undefined;
      const offer: Offer = new Map();
      for (const format of formats) offer.set(format, await fetch(format));
      return offer;
    });
  }

  /** An offer without formats empties the clipboard. */
  async hold(content: Offer): Promise<void> {
    const offer = content.size > 0 ? new Map(content) : undefined;
    const source: Proxy<'zwlr_data_control_source_v1'> | undefined =
      offer &&
      this.wire.create('zwlr_data_control_source_v1', {
        send: (format, fd) => this.serve(format, offer.get(format), fd),
        cancelled: () => {
          source?.send('destroy');
          if (this.offer !== offer) return;
          this.offer = undefined;
          this.emit('lost');
        },
      });
    if (source) this.manager.send('create_data_source', source);
    for (const format of content.keys()) source?.send('offer', format);
    this.device.send('set_selection', source ?? null);
    this.offer = offer;
    await this.wire.sync();
  }

  private serve(format: string, item: Item | undefined, fd: number): void {
    const stats = fstatSync(fd);
    if (!item || !(stats.isFIFO() || stats.isSocket())) return closeSync(fd);
    this.emit('fetch', format, stats.ino);
    this.transfers++;
    const out = new Socket({ fd, readable: false });
    const drop = (): void => void out.destroy();
    out.on('error', drop).setTimeout(3 * patienceMs, drop);
    out.once('close', () => {
      this.transfers--;
      this.emit('idle');
    });
    out.write(item.data, drop);
  }

  /** Starts over if something was copied meanwhile: the result could be a mixture. */
  private async readWhole<T>(
    read: (formats: string[], fetch: (format: string) => Promise<Item>) => Promise<T>,
  ): Promise<T> {
    await this.wire.sync();
    const deadline = performance.now() + 15_000;
    for (;;) {
      const { selection } = this;
      const result = await read(selection?.formats ?? [], async (format) => {
        if (performance.now() > deadline) throw unresponsive();
        const data = selection === this.selection ? await fetchFrom(selection!, format) : Buffer.alloc(0);
        return { type: format, format: 8, data };
      });
      await this.wire.sync();
      if (selection === this.selection) return result;
    }
  }
}

async function fetchFrom({ proxy }: Offered, format: string): Promise<Buffer> {
  const { readEnd, writeEnd } = pipe();
  proxy.send('receive', format, writeEnd);
  const source = new Socket({ fd: readEnd, writable: false });
  source.setTimeout(patienceMs, () => source.destroy(unresponsive()));
  const parts: Buffer[] = [];
  let bytes = 0;
  for await (const part of source as AsyncIterable<Buffer>) {
    parts.push(part);
    if ((bytes += part.length) <= maxBytes) continue;
    throw new GlasshandError('too_large', `The clipboard holds more than ${maxBytes >> 20} MB`, { hint: 'Copy less.' });
  }
  return Buffer.concat(parts);
}

function unresponsive(): GlasshandError {
  return new GlasshandError('app_unresponsive', 'The program that holds the clipboard does not send its content', {
    hint: 'Wait for that program, or copy something else.',
  });
}
