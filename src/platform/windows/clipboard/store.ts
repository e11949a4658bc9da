// The system's clipboard, format by format. All but `whileOpen` and `restore` need it open.
import { GlasshandError } from '../../../base/errors.js';
import { failure, gdi32, kernel32, user32 } from '../native/api.js';
import * as C from '../native/constants.js';
import { bytesAt, wideText } from '../native/types.js';
import { createWindow } from '../windows/own-window.js';

export type Entry = [format: number, data: Uint8Array];

const maxCopyBytes = 128 << 20;

/** Password managers set one of these. Clipboard histories and monitors then keep off. */
export const secretMarks = ['ExcludeClipboardContentFromMonitorProcessing', 'Clipboard Viewer Ignore'];

export function formatNamed(name: string): number {
  return user32.RegisterClipboardFormatW(name);
}

/** Only one program has it open at a time, and Windows has no way to wait for it. */
export function whileOpen<T>(owner: number, work: () => T): T {
  for (const end = performance.now() + 2000; !user32.OpenClipboard(owner); kernel32.Sleep(5)) {
    if (performance.now() > end) throw failure('Another program holds the clipboard open', 'Try again in a moment.');
  }
  try {
    return work();
  } finally {
    user32.CloseClipboard();
  }
}

export function formatsOnOffer(): number[] {
  const formats = [];
  for (let format = 0; (format = user32.EnumClipboardFormats(format));) formats.push(format);
  return formats;
}

export function nameOf(format: number): string {
  const name = Buffer.alloc(512);
  if (user32.GetClipboardFormatNameW(format, name, 256)) return wideText(name);
  return Object.entries(C).find(([key, value]) => key.startsWith('CF_') && value === format)?.[0] ?? `#${format}`;
}

/** `opened` is for a caller that has not opened the clipboard. That is put off, since it makes another program's copy fail. */
export function holdsSecret(opened = (work: () => boolean): boolean => work()): boolean {
  if (secretMarks.some((mark) => user32.IsClipboardFormatAvailable(formatNamed(mark)))) return true;
  const history = formatNamed('CanIncludeInClipboardHistory');
  if (!user32.IsClipboardFormatAvailable(history)) return false;
  return opened(() => dataOf(history)?.subarray(0, 4).equals(Buffer.alloc(4)) ?? false);
}

export function dataOf(format: number): Buffer | undefined {
  const handle = user32.GetClipboardData(format);
  if (!handle) return undefined;
  if (format === C.CF_ENHMETAFILE) {
    const bits = Buffer.alloc(gdi32.GetEnhMetaFileBits(handle, 0, null));
    return gdi32.GetEnhMetaFileBits(handle, bits.length, bits) ? bits : undefined;
  }
  // A format may be a mere mark, and memory of no size cannot be locked.
  if (kernel32.GlobalSize(handle) === 0) return Buffer.alloc(0);
  const memory = kernel32.GlobalLock(handle);
  if (!memory) return undefined;
  const data = Buffer.from(bytesAt(memory, kernel32.GlobalSize(handle)));
  kernel32.GlobalUnlock(handle);
  return data;
}

/** The clipboard takes over the memory. */
export function put([format, data]: Entry): void {
  const handle = format === C.CF_ENHMETAFILE ? gdi32.SetEnhMetaFileBits(data.length, data) : globalCopy(data);
  if (handle && user32.SetClipboardData(format, handle)) return;
  const error = failure('The clipboard did not take the content');
  if (handle && format !== C.CF_ENHMETAFILE) kernel32.GlobalFree(handle);
  throw error;
}

function globalCopy(data: Uint8Array): number {
  const handle = kernel32.GlobalAlloc(C.GMEM_MOVEABLE, Math.max(data.length, 1));
  const memory = handle ? kernel32.GlobalLock(handle) : null;
  if (!memory) return 0;
  bytesAt(memory, data.length).set(data);
  kernel32.GlobalUnlock(handle);
  return handle;
}

export function replaceWith(entries: Entry[]): void {
  if (!user32.EmptyClipboard()) throw failure('The clipboard could not be emptied');
  entries.forEach(put);
}

/**
 * OLE's formats, which depend on the program that copied. Asked for a link, Word adds a bookmark to its document, and
 * asked for an object to embed, Outlook shows an error.
 */
const tiedToOwner = [
  'DataObject',
  'Ole Private Data',
  'Link',
  'Link Source',
  'Link Source Descriptor',
  'ObjectLink',
  'OwnerLink',
  'Native',
  'Embed Source',
];
/** Windows derives these from other formats. */
const derived = [C.CF_BITMAP, C.CF_PALETTE, C.CF_METAFILEPICT];

/** Everything on the clipboard, such that `replaceWith` brings it back. */
export function copyAll(): Entry[] {
  if (holdsSecret()) throw cannotBorrow('it holds a secret');
  const skipped = [...derived, ...tiedToOwner.map(formatNamed)];
  const offered = formatsOnOffer().filter((format) => !skipped.includes(format));
  let bytes = 0;
  const entries = offered.flatMap((format): Entry[] => {
    const isPrivate = format >= C.CF_OWNERDISPLAY && format <= C.CF_GDIOBJLAST && format !== C.CF_DSPTEXT;
    const data = isPrivate ? undefined : dataOf(format);
    if (!data && isContent(format, offered)) throw cannotBorrow(`its ${nameOf(format)} cannot be copied`);
    if ((bytes += data?.length ?? 0) > maxCopyBytes) throw cannotBorrow('it holds too much');
    return data ? [[format, data]] : [];
  });
  if (entries.length === 0 && offered.length > 0) throw cannotBorrow('its owner hands over nothing');
  return entries;
}

/** Notepad and Explorer offer formats of their own with no data. But a mail's attachment exists only as FileContents. */
function isContent(format: number, offered: number[]): boolean {
  return format <= C.CF_GDIOBJLAST || (format === formatNamed('FileContents') && !offered.includes(C.CF_HDROP));
}

function cannotBorrow(why: string): GlasshandError {
  return new GlasshandError('unsupported', `The clipboard cannot be borrowed: ${why}`, {
    hint: 'Type the text instead.',
  });
}

/** The guardian's undoer. A loan whose owner died leaves our mark and no owner; anything else is the user's newer copy. */
export function restore(entries: Entry[]): void {
  whileOpen(createWindow('Static', { parent: C.HWND_MESSAGE }), () => {
    if (user32.IsClipboardFormatAvailable(formatNamed(loanMark)) || formatsOnOffer().length === 0) replaceWith(entries);
  });
}

export const loanMark = 'glasshand loan';
