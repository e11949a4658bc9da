// Fetches the clipboard's content from the program that owns it (ICCCM, section 2).
import { GlasshandError } from '../../../base/errors.js';
import type { ClipboardContent } from '../../../desktop/clipboard.js';
import type { XConnection } from '../protocol/connection.js';
import { createHelperWindow, destroyWindow } from '../protocol/helper-window.js';
import { Inbox } from '../protocol/inbox.js';
import { getProperty, type Property } from '../protocol/properties.js';
import { EventCode, ifRefused, Op } from '../protocol/core.js';
import { readWords, words } from '../protocol/wire.js';
import { contentOf, isContent, isSecret, type Item, type Offer } from '../../linux/clipboard/formats.js';

const answerMs = 4000;
const wholeMs = 15_000;
const maxBytes = 256 << 20;

/** Items of these types are only the ids of things that their owner may free. */
const handles = ['PIXMAP', 'BITMAP', 'DRAWABLE', 'COLORMAP', 'WINDOW'];

/** The window that owns a selection, or 0. */
export async function selectionOwner(x: XConnection, selection = 'CLIPBOARD'): Promise<number> {
  return (await x.request(Op.GetSelectionOwner, 0, words(await x.atom(selection)))).readUInt32LE(8);
}

export function readClipboard(x: XConnection): Promise<ClipboardContent> {
  return readWhole(x, (formats, deadline) => contentOf(formats, (format) => fetchItem(x, format, deadline)));
}

/** The content in every format, or `undefined` if it is a secret. */
export function copyClipboard(x: XConnection): Promise<Offer | undefined> {
  return readWhole(x, async (formats, deadline) => {
    if (isSecret(formats)) return undefined;
    const offer: Offer = new Map();
    let bytes = 0;
    for (const format of formats) {
      const item = await fetchItem(x, format, deadline);
      if (item && !handles.includes(item.type)) offer.set(format, item);
      if ((bytes += item?.data.length ?? 0) > maxBytes) throw tooLarge();
    }
    return offer;
  });
}

/** Starts over if something was copied meanwhile: the result could be a mixture, or hold a secret. */
async function readWhole<T>(x: XConnection, read: (formats: string[], deadline: number) => Promise<T>): Promise<T> {
  const deadline = performance.now() + wholeMs;
  const look = async (): Promise<{ owner: number; formats: string[] }> => {
    const owner = await selectionOwner(x);
    return { owner, formats: owner ? await formatsOf(x, 'CLIPBOARD', deadline) : [] };
  };
  for (let before = await look(); ;) {
    const result = await read(before.formats, deadline);
    const after = await look();
    if (after.owner === before.owner && after.formats.join() === before.formats.join()) return result;
    before = after;
  }
}

export async function formatsOf(x: XConnection, selection: string, deadline = Infinity): Promise<string[]> {
  const targets = await fetchItem(x, 'TARGETS', deadline, selection);
  // The simplest programs do not list their formats, and have only text.
  if (targets?.format !== 32) return ['UTF8_STRING', 'STRING'];
  const names = await Promise.all(
    [...new Set(readWords(targets.data))].map((atom) => x.atomName(atom).catch(ifRefused)),
  );
  return names.filter((name) => name !== undefined).filter(isContent);
}

/** `undefined` if the owner declines. Each transfer has a window of its own, which a late answer cannot confuse. */
async function fetchItem(
  x: XConnection,
  format: string,
  deadline: number,
  selection = 'CLIPBOARD',
): Promise<Item | undefined> {
  const [source, target, slot, incr] = await Promise.all([
    x.atom(selection),
    x.atom(format),
    x.atom('GLASSHAND_CLIPBOARD'),
    x.atom('INCR'),
  ]);
  const window = createHelperWindow(x);
  const answers = new Inbox(
    x,
    ({ code, bytes }) => code === EventCode.SelectionNotify && bytes.readUInt32LE(8) === window,
  );
  const writes = new Inbox(
    x,
    ({ code, bytes }) => code === EventCode.PropertyNotify && bytes.readUInt32LE(4) === window && bytes[16] === 0,
  );
  const next = async (inbox: Inbox): Promise<Buffer> => {
    const event = performance.now() < deadline ? await inbox.next(answerMs) : undefined;
    if (event) return event;
    await x.sync();
    throw new GlasshandError('app_unresponsive', 'The program that holds the clipboard does not hand it over', {
      hint: 'Wait for that program, or copy something else.',
    });
  };
  const take = (): Promise<Property | undefined> =>
    getProperty(x, window, slot, { remove: true, maxBytes: maxBytes + 4 });
  try {
    x.send(Op.ConvertSelection, 0, words(window, source, target, slot, 0));
    if ((await next(answers)).readUInt32LE(20) === 0) return undefined;
    const first = await take();
    const whole = first?.type === incr ? await joinParts(() => next(writes).then(take)) : first;
    if (whole && whole.data.length > maxBytes) throw tooLarge();
    return whole && { ...whole, type: await x.atomName(whole.type) };
  } finally {
    answers.close();
    writes.close();
    destroyWindow(x, window);
  }
}

/** A large item comes in parts, the last of them empty. A notice may find its part taken already. */
async function joinParts(nextPart: () => Promise<Property | undefined>): Promise<Property> {
  const parts: Buffer[] = [];
  for (let bytes = 0; bytes <= maxBytes;) {
    const part = await nextPart();
    if (!part) continue;
    if (part.data.length === 0) return { ...part, data: Buffer.concat(parts) };
    parts.push(part.data);
    bytes += part.data.length;
  }
  throw tooLarge();
}

function tooLarge(): GlasshandError {
  return new GlasshandError('too_large', `The clipboard holds more than ${maxBytes >> 20} MB`, {
    hint: 'Copy a smaller part.',
  });
}
