import type { CallToolResult } from '@modelcontextprotocol/server';
import type { Result } from '../runtime/result.js';
import { render } from './render.js';
import { trimToFit } from './trim.js';

const mostCharacters = 39_900;
/** Of 1,000,000, less the message around the result. */
const mostBytes = 998_000;
/** What the text may take beside a picture whose budget was lifted. */
const leastTextBytes = 140_000;

/** One text block and the picture, within the size that clients take. */
export function reply(
  { value, picture, rest }: Result,
  { json, isError }: { json: boolean; isError: boolean },
): CallToolResult {
  const data = picture?.data.toString('base64');
  const roomBytes = Math.max(leastTextBytes, mostBytes - (data?.length ?? 0));
  const textOf = json ? JSON.stringify : render;
  // On the wire the text is escaped once more, and with --json the value goes out twice.
  const fits = (text: string): boolean =>
    text.length <= mostCharacters && Buffer.byteLength(JSON.stringify(text)) * (json ? 2 : 1) <= roomBytes;

  let shown = value as Record<string, unknown>;
  let text = textOf(shown);
  if (!fits(text)) {
    shown = trimToFit(shown, (trimmed) => fits(textOf(trimmed)), rest);
    text = textOf(shown);
  }
  const image = picture && data ? [{ type: 'image', data, mimeType: picture.mimeType } as const] : [];
  return {
    content: [{ type: 'text', text }, ...image],
    ...(json && { structuredContent: shown }),
    ...(isError && { isError }),
  };
}
