import { Loan } from '../../linux/clipboard/loan.js';
import { textFormats } from '../../linux/clipboard/formats.js';
import { openFiles } from '../../linux/proc.js';
import type { DataControl } from './data-control.js';

/** A clipboard manager fetches whatever is offered, so only a pipe that leads to the pasting program counts. */
function leadsTo(taker: number | undefined, pipe: number): boolean {
  const files = taker ? openFiles(taker) : [];
  return files.length === 0 || files.includes(`pipe:[${pipe}]`);
}

export function lend(owner: DataControl, text: string, taker: number | undefined): Promise<Loan> {
  const watch = (fetched: () => void): (() => void) => {
    const onFetch = (format: string, pipe: number): void => {
      if (textFormats.includes(format) && leadsTo(taker, pipe)) fetched();
    };
    owner.on('fetch', onFetch);
    return () => owner.off('fetch', onFetch);
  };
  return Loan.begin({ owner, read: () => owner.read(), copy: () => owner.copy(), watch }, text);
}
