// UI Automation's text pattern has no offsets, only ranges that can be moved and read.
import type { TextRange } from '../../../desktop/elements.js';
import { iidOf, type Com, type InterfaceName } from '../native/com.js';
import * as C from '../native/constants.js';
import { plainLength, rawPrefix } from './reader.js';
import type { Element } from './uia-node.js';

type Range = Com<'IUIAutomationTextRange'>;
type Pattern = Com<'IUIAutomationTextPattern'>;

const [start, end] = [C.TextPatternRangeEndpoint_Start, C.TextPatternRangeEndpoint_End];

export function patternOf<Name extends InterfaceName>(element: Element, id: number, name: Name): Com<Name> | undefined {
  return element.scope.adopt(name, (out) => element.attempt('GetCurrentPatternAs', id, iidOf(name), out));
}

export function textPatternOf(element: Element): Pattern | undefined {
  return patternOf(element, C.UIA_TextPatternId, 'IUIAutomationTextPattern');
}

function wholeOf(pattern: Pattern): Range | undefined {
  return pattern.object('IUIAutomationTextRange', 'get_DocumentRange');
}

function textOf(range: Range | undefined, maxLength = -1): string {
  return range?.requiredText('GetText', maxLength) ?? '';
}

export function allText(pattern: Pattern, maxLength?: number): string {
  return textOf(wholeOf(pattern), maxLength);
}

export function selectionOf(pattern: Pattern): [string, string] | undefined {
  const ranges = pattern.scope.adopt('IUIAutomationTextRangeArray', (out) => pattern.attempt('GetSelection', out));
  const selected = ranges?.number('get_Length') ? ranges.object('IUIAutomationTextRange', 'GetElement', 0) : undefined;
  const before = selected && wholeOf(pattern);
  if (!before) return undefined;
  before.call('MoveEndpointByRange', end, selected, start);
  return [textOf(before), textOf(selected)];
}

/** The first `count` code points. Programs disagree on what a character is, so each move is measured and corrected. */
function prefixOf(pattern: Pattern, whole: string, count: number): Range | undefined {
  const range = wholeOf(pattern);
  if (!range) return undefined;
  const { length } = rawPrefix(whole, count);
  range.call('MoveEndpointByRange', end, range, start);
  for (let tries = 0; tries < 24; tries++) {
    const text = textOf(range);
    const missing = count - plainLength(text);
    // Half of a surrogate pair or of a CR LF is no place to stop.
    if (missing === 0 && text.length >= length) return range;
    if (range.number('MoveEndpointByUnit', end, C.TextUnit_Character, missing || 1) === 0) break;
  }
  return undefined;
}

export function select(pattern: Pattern, wanted: TextRange): boolean {
  const whole = allText(pattern);
  const [before, range] = [wanted.start, wanted.end].map((count) => prefixOf(pattern, whole, count));
  if (!before || !range) return false;
  range.call('MoveEndpointByRange', start, before, end);
  return range.attempt('Select') >= 0;
}
