// What came of text that was typed at the caret.
import { GlasshandError } from '../../base/errors.js';
import { quote, shorten } from '../../base/text.js';
import { timeLimits } from '../../base/time-limits.js';
import type { DesktopCall } from '../call.js';
import { evenOut, hasCaretAfter, type FieldState, type FieldWatch } from './field-watch.js';

export type Verdict = { exact: true } | { exact: false; warning?: string };

/**
 * Reads the field, for a piece of text that is about to be typed. What it returns judges the field afterwards, and
 * throws `not_delivered` if the text is not there. With `more` to come, a field that only reformats it passes.
 */
export async function expectText(
  call: DesktopCall,
  field: FieldWatch,
  piece: string,
): Promise<((more: boolean) => Promise<Verdict>) | undefined> {
  const { role } = field.node;
  const before = role === 'textbox' || role === 'combobox' ? await field.state() : undefined;
  // A drop-down may keep its text in a field of its own.
  if (!before || (role === 'combobox' && !before.selection)) return undefined;
  const typed = evenOut(piece);
  const old = [...before.text];
  const { start, end } = before.selection ?? { start: old.length, end: old.length };
  const [head, tail] = [old.slice(0, start).join(''), old.slice(end).join('')];
  const expected = evenOut(head + typed + tail);
  const onlyEnter = /^\n+$/.test(typed);

  const isExact = (now: FieldState): boolean => evenOut(now.text) === expected;
  const count = (text: string): number => evenOut(text).split(typed).length;
  const hasMore = ({ text }: FieldState): boolean => text !== before.text && count(text) > count(head + tail);
  const focusLeft = async (): Promise<boolean> => {
    const focus = await call.eyes.elements.focused(await call.eyes.windows.active()).catch(() => undefined);
    return typeof focus !== 'object' || focus.ref !== field.node.ref;
  };
  const isDone = (now: FieldState): boolean | Promise<boolean> =>
    isExact(now)
      ? hasCaretAfter(now, head + typed)
      : hasMore(now) || (onlyEnter && now.text !== before.text) || focusLeft();
  const isUnderWay = (now: FieldState): boolean => {
    const soFar = evenOut(now.text.slice(0, now.text.length - tail.length));
    return !onlyEnter && !isExact(now) && (now.text === before.text || expected.startsWith(soFar));
  };

  return async (more) => {
    const now = await field.settled(timeLimits.typedText, { isDone, isUnderWay });
    if (now && isExact(now)) return { exact: true };
    // Enter does what the program makes of it.
    if (onlyEnter) return { exact: false };
    if (!now || (await focusLeft()))
      return { exact: false, warning: 'The text was not read back: the field lost the focus or did not answer.' };
    const reading = `the field reads ${quote(excerpt(evenOut(now.text), expected))}`;
    if (hasMore(now)) return { exact: false, warning: `The program added text of its own: ${reading}.` };
    if (typed.includes('\n') && lineCount(now.text) <= lineCount(before.text) && !isUnderWay(now))
      return { exact: false, warning: `Enter made no new line, and may have sent the text: ${reading}.` };
    if (more && !typed.includes('\n') && letters(now.text) === letters(expected))
      return { exact: false, warning: `The program reformatted the text: ${reading}.` };
    throw new GlasshandError(
      'not_delivered',
      `${more ? 'Typing stopped, because' : 'The keys went out, but'} ${reading}`,
      {
        hint: 'The program refused or rewrote some of the text. Do not type it again on top: replace it with type_into_element.',
      },
    );
  };
}

/** The part of a long text where it begins to differ. */
function excerpt(text: string, expected: string): string {
  let same = 0;
  while (same < text.length && text[same] === expected[same]) same++;
  return shorten(text.length > 200 && same > 100 ? `…${text.slice(same - 100).toWellFormed()}` : text, 200);
}

function lineCount(text: string): number {
  return evenOut(text).split('\n').length;
}

export function letters(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}
