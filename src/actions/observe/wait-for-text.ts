import { GlasshandError, ignoring } from '../../base/errors.js';
import { quote, shorten } from '../../base/text.js';
import { holds, plainMarks } from '../../desktop/labels.js';
import { whyUnreadable } from '../../ocr/limits.js';
import type { Hit } from '../../ocr/match.js';
import type { SeenWindow } from '../../safety/seen-window.js';
import type { DesktopCall } from '../call.js';
import { captureWindow } from '../capture/views.js';
import { unreadPart } from '../elements/find.js';
import { textOfNodes } from '../reading/element-text.js';
import { readView } from '../reading/ocr.js';
import { paintedAreas } from '../reading/painted.js';
import { findWindow, type WindowQuery } from '../windows/find.js';
import { waitFor } from './waits.js';

export interface TextWait extends WindowQuery {
  text: string;
  state: 'visible' | 'gone';
  timeoutMs: number;
}

type Source = 'elements' | 'ocr';

/** `shown` is all the text that was looked through. */
interface Look {
  found: boolean;
  source: Source;
  shown: string;
  /** Why the text may be there without having been found. */
  doubt?: string;
}

const lastLines = 10;

export function awaitText(call: DesktopCall, request: TextWait): Promise<{ source: Source; waitedMs: number }> {
  const { text, state } = request;
  return waitFor(call, request, async () => {
    const finding = findWindow(call, request);
    const window = await (state === 'gone' ? finding.catch(ignoring('not_found')) : finding);
    if (!window) return { source: 'elements' };
    const { found, source, shown, doubt } = await lookForText(call, window, text);
    if (state === 'visible' ? found : !found && !doubt) return { source };
    const what = quote(shorten(text, 100));
    const message = found ? `The window still shows ${what}` : `${what} is not in what could be read of the window`;
    throw new GlasshandError('not_found', message, {
      hint: (!found && doubt) || 'Only whole words and numbers match. Wait again if the program is still at work.',
      candidates: shown
        .trimEnd()
        .split('\n')
        .slice(-lastLines)
        .map((line) => shorten(line, 200)),
    });
  });
}

async function lookForText(call: DesktopCall, window: SeenWindow, text: string): Promise<Look> {
  const reading = call.eyes.elements.read(window, { offscreen: true });
  const tree = await reading.catch(ignoring('unsupported', 'unavailable'));
  const shown = await textOfNodes(call, tree?.nodes ?? []);
  // Capitals tell a command's output from the command itself, so a text in capitals alone has to be in capitals.
  const capitals = /\p{Lu}{3}/u.test(text) && !/\p{Ll}/u.test(text);
  const plain = (words: string): string => {
    const spaced = plainMarks(words.normalize('NFKC')).replace(/\s+/g, ' ').trim();
    return capitals ? spaced : spaced.toLowerCase();
  };
  if (holds(plain(shown), plain(text), 'words')) return { found: true, source: 'elements', shown };

  const doubt = tree?.omitted?.some(({ kind }) => kind === 'rows') ? unreadPart(tree) : undefined;
  const allRead = tree && !tree.note && shown !== '' && paintedAreas(tree).length === 0;
  if (allRead) return { found: false, source: 'elements', shown, doubt };
  const pixels = await readView(call, await captureWindow(call, window));
  // OCR cannot tell the case of letters whose two forms differ only in size.
  const inCase = (hit: Hit): boolean => !capitals || !/[abdefghmnqrt]/.test(hit.text);
  const found = pixels.hits(text).some((hit) => hit.fit !== 'part' && inCase(hit));
  return { found, source: 'ocr', shown: pixels.text, doubt: (await whyUnreadable(text)) ?? doubt };
}
