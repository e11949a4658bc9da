import { textFormats } from '../../linux/clipboard/formats.js';
import { Loan } from '../../linux/clipboard/loan.js';
import { ancestorsOf } from '../../linux/proc.js';
import { pidOfClient } from '../windows/clients.js';
import type { XConnection } from '../protocol/connection.js';
import { Op } from '../protocol/core.js';
import type { ClipboardOwner } from './owner.js';
import { copyClipboard, readClipboard } from './reader.js';

export async function lend(x: XConnection, owner: ClipboardOwner, text: string): Promise<Loan> {
  const focus = (await x.request(Op.GetInputFocus, 0)).readUInt32LE(8);
  const watch = (fetched: () => void): (() => void) => {
    const onFetch = (requestor: number, format: string): void => {
      if (!textFormats.includes(format)) return;
      hasFocus(x, requestor, focus).then(
        (yes) => yes && fetched(),
        () => undefined,
      );
    };
    owner.on('fetch', onFetch);
    return () => owner.off('fetch', onFetch);
  };
  return Loan.begin({ owner, read: () => readClipboard(x), copy: () => copyClipboard(x), watch }, text);
}

/** A clipboard manager fetches whatever is offered, so only the focused program counts, or a helper that it started. */
async function hasFocus(x: XConnection, requestor: number, focus: number): Promise<boolean> {
  if (((requestor ^ focus) & ~x.setup.idMask) === 0) return true;
  const [asking, focused] = await Promise.all([pidOfClient(x, requestor), pidOfClient(x, focus)]);
  return !!asking && !!focused && [asking, ...ancestorsOf(asking)].includes(focused);
}
