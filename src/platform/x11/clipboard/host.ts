import { serveClipboardHost } from '../../linux/clipboard/host.js';
import { lend } from './loan.js';
import { ClipboardOwner } from './owner.js';
import { XConnection } from '../protocol/connection.js';
import { PinWindow } from '../pins/pin-window.js';

export async function serve(): Promise<void> {
  const x = await XConnection.open(process.env);
  const owner = new ClipboardOwner(x);
  serveClipboardHost({
    owner,
    lend: (text) => lend(x, owner, text),
    pin: (pixels, place, onClose) => PinWindow.show(x, pixels, place, onClose),
    sync: () => x.sync(),
    closed: x.closed,
  });
}
