import { once } from 'node:events';
import { serveClipboardHost } from '../../linux/clipboard/host.js';
import { Outputs } from '../outputs.js';
import { socketOf, Wire } from '../wire/connection.js';
import { DataControl } from './data-control.js';
import { lend } from './loan.js';
import { PinList } from '../pins/pin-list.js';
import { LayerPin } from '../pins/pin.js';

export async function serve(): Promise<void> {
  const socket = socketOf(process.env);
  const wire = await Wire.open(socket);
  const list = new PinList(socket);
  const [owner, outputs] = [new DataControl(wire), new Outputs(wire)];
  serveClipboardHost({
    owner,
    lend: (text, taker) => lend(owner, text, taker),
    pin: async (pixels, place, onClose) =>
      LayerPin.show(wire, await outputs.list(), pixels, place, (hwnd, rect) => {
        list.note(hwnd, rect);
        if (!rect) onClose();
      }),
    sync: () => wire.sync(),
    closed: once(wire.ended, 'abort'),
  });
}
