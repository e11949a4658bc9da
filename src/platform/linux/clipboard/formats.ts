import type { ClipboardContent } from '../../../desktop/clipboard.js';

/** The clipboard's content in one format. `type` is the name of an atom, and `format` the bits an item. */
export interface Item {
  type: string;
  format: number;
  data: Buffer;
}

/** Content by the name of its format. */
export type Offer = Map<string, Item>;

/** Each list has the best first. */
export const textFormats = [
  'UTF8_STRING',
  'text/plain;charset=utf-8',
  'text/plain;charset=UTF-8',
  'STRING',
  'text/plain',
  'TEXT',
];
export const pictureFormats = ['image/png', 'image/jpeg', 'image/webp'];

const secretMark = 'x-kde-passwordManagerHint';
const secretMarks = [secretMark, 'application/x-nspasteboard-concealed-type', 'org.nspasteboard.ConcealedType'];

/** Targets that are questions or commands to the owner. To ask for `DELETE` would empty the user's selection. */
const notContent = new Set([
  'TARGETS',
  'MULTIPLE',
  'TIMESTAMP',
  'SAVE_TARGETS',
  'TARGET_SIZES',
  'DELETE',
  'INSERT_SELECTION',
  'INSERT_PROPERTY',
]);

export function isContent(target: string): boolean {
  return !notContent.has(target);
}

export function isSecret(formats: string[]): boolean {
  return formats.some((format) => secretMarks.includes(format));
}

function entry(name: string, data: Buffer, type = name): [string, Item] {
  return [name, { type, format: 8, data }];
}

export function textOffer(text: string): Offer {
  const utf8 = Buffer.from(text);
  const offer = new Map([
    entry('UTF8_STRING', utf8),
    entry('text/plain;charset=utf-8', utf8),
    entry('TEXT', utf8, 'UTF8_STRING'),
  ]);
  // The older formats are offered only where they lose nothing.
  if (!/[\u0100-\uffff]/.test(text)) offer.set(...entry('STRING', Buffer.from(text, 'latin1')));
  if (utf8.length === text.length) offer.set(...entry('text/plain', utf8));
  return offer;
}

export function pictureOffer(png: Buffer): Offer {
  return new Map([entry('image/png', png)]);
}

/** Text that only passes through. Clipboard managers keep what is marked as a secret out of their history. */
export function passingOffer(text: string): Offer {
  return textOffer(text).set(...entry(secretMark, Buffer.from('secret')));
}

export function decodeText({ type, data }: Item): string {
  return data.toString(type === 'STRING' ? 'latin1' : 'utf8');
}

/** Fetches the best text and the best picture among `formats`, unless they are a secret. */
export async function contentOf(
  formats: string[],
  fetch: (format: string) => Promise<Item | undefined>,
): Promise<ClipboardContent> {
  if (isSecret(formats)) return { formats, secret: true };
  const first = async (wanted: string[]): Promise<Item | undefined> => {
    for (const format of wanted.filter((name) => formats.includes(name))) {
      const item = await fetch(format);
      if (item) return item;
    }
  };
  const [text, picture] = [await first(textFormats), await first(pictureFormats)];
  return { formats, ...(text && { text: decodeText(text) }), ...(picture && { picture: picture.data }) };
}
