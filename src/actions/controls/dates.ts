// A browser's date and time fields, which are a row of spin buttons in the order of the user's locale.
import { GlasshandError } from '../../base/errors.js';
import { quote, shorten } from '../../base/text.js';
import { timeLimits } from '../../base/time-limits.js';
import { poll } from '../../base/wait.js';
import type { NumberRange, UiNode } from '../../desktop/elements.js';
import { plainLabel } from '../../desktop/labels.js';
import type { Delivery } from '../../safety/hands.js';
import type { ControlCall } from '../call.js';
import { describeNode, refreshed, subtreeOf, type Control } from '../elements/control.js';
import { sideBySide } from '../elements/reading-order.js';
import { Retry, retrying } from '../retry.js';
import { giveFocus } from './focus.js';
import { numberIn, setNumber, stayed } from './numbers.js';

type Unit = 'year' | 'month' | 'week' | 'day' | 'half' | 'hour' | 'minute' | 'second';

/** The forms of ISO 8601 that HTML uses. */
const isoForm =
  /^(?:(?<year>\d{4})-(?:W(?<week>\d\d)|(?<month>\d\d)(?:-(?<day>\d\d))?))?(?:(?:^|(?<=-\d\d-\d\d)[T ])(?<hour>\d\d?):(?<minute>\d\d)(?::(?<second>\d\d))?)?$/;

/** What a part's name begins with. In other languages, its range tells. */
const unitNames: [Unit, RegExp][] = [
  ['half', /^(am\/pm|上午\/下午)/],
  ['year', /^(year|年)/],
  ['month', /^(month|月)/],
  ['week', /^(week|周|週)/],
  ['day', /^(day|日|天)/],
  ['hour', /^(hour|小?[时時])/],
  ['minute', /^(minute|分)/],
  ['second', /^(second|秒)/],
];

export function isMoment(text: string): boolean {
  return text.trim() !== '' && isoForm.test(text.trim());
}

/** The spin buttons that a group consists of. Firefox has a text field for AM or PM among them. */
export function partsOf(node: UiNode, nodes: readonly UiNode[]): UiNode[] {
  if (node.role !== 'group' && node.role !== 'generic') return [];
  const parts = subtreeOf(node, nodes).filter(({ role }) => role === 'spinbutton' || role === 'textbox');
  if (parts.filter(({ role }) => role === 'textbox').length > Math.min(1, parts.length - 2)) return [];
  return parts.every(({ rect }) => sideBySide(rect, parts[0]!.rect)) ? parts : [];
}

/** `undefined` if the control is no date or time field. Refuses a text that does not fit it, before anything is touched. */
export async function momentSetter(
  call: ControlCall,
  { node, window }: Control,
  text: string,
): Promise<(() => Promise<Delivery & { value: string }>) | undefined> {
  if (node.role !== 'group' && node.role !== 'generic') return undefined;
  const parts = partsOf(node, (await call.eyes.elements.read(window, { offscreen: true })).nodes);
  if (parts.length < 2) return undefined;
  const ranges = await Promise.all(parts.map((part) => call.eyes.elements.range(part)));
  const units = parts.map((part, index) => unitOf(part, ranges, index));
  const numbers = numbersFor(text, units);
  const inRange = (wanted: number, index: number): boolean => {
    const range = ranges[index];
    return !range || range.max <= range.min || (wanted >= range.min && wanted <= range.max);
  };
  if (!numbers?.every(inRange)) {
    throw new GlasshandError('invalid_argument', `${describeNode(node)} cannot be set to ${quote(shorten(text, 60))}`, {
      hint: `It takes a valid ${units.filter((unit) => unit && unit !== 'half').join(', ')} in ISO form, as in 2031-03-09, 14:05 or 2031-03-09T14:05.`,
    });
  }
  return async () => {
    for (const [index, part] of parts.entries()) await setPart(call, part, units[index]!, numbers[index]!);
    // A later part may have changed an earlier one.
    for (const [index, part] of parts.entries()) {
      const now = await numberIn(call, part);
      if (units[index] !== 'half' && now !== numbers[index]) throw stayed(part, String(now));
    }
    return { route: 'input', value: text.trim() };
  };
}

function unitOf({ name, role }: UiNode, ranges: (NumberRange | undefined)[], index: number): Unit | undefined {
  const named = unitNames.find(([, words]) => words.test(plainLabel(name)));
  if (named) return named[0];
  if (role === 'textbox') return undefined;
  const [before, max = 0, after] = [index - 1, index, index + 1].map((each) => ranges[each]?.max);
  if (max === 59) return before === 59 ? 'second' : 'minute';
  if (after === 59) return 'hour';
  return max > 999 ? 'year' : ({ 2: 'half', 12: 'month', 31: 'day', 53: 'week' } as const)[max];
}

/** A number for each unit, where 1 is the morning. `undefined` unless `text` is a real moment with just these units. */
function numbersFor(text: string, units: (Unit | undefined)[]): number[] | undefined {
  const groups = Object.entries(isoForm.exec(text.trim())?.groups ?? {});
  const given = new Map(groups.flatMap(([unit, digits]) => (digits ? [[unit as Unit, Number(digits)]] : [])));
  const { year = 2000, month = 1, day = 1, hour } = Object.fromEntries(given);
  if ((hour ?? 0) > 23 || new Date(Date.UTC(year, month - 1, day)).getUTCDate() !== day) return undefined;
  if (hour !== undefined && units.includes('half')) given.set('hour', hour % 12 || 12).set('half', hour < 12 ? 1 : 2);
  if (hour !== undefined && units.includes('second') && !given.has('second')) given.set('second', 0);
  const fits = given.size === units.length && units.every((unit) => unit && given.has(unit));
  return fits ? units.map((unit) => given.get(unit!)!) : undefined;
}

async function setPart(call: ControlCall, part: UiNode, unit: Unit, wanted: number): Promise<void> {
  if (unit !== 'half') return void (await setNumber(call, part, wanted, unit === 'year' ? 4 : 2));
  // The words for morning and afternoon depend on the language, and Up goes from one to the other.
  const target = { window: await giveFocus(call, part), focusSeen: true };
  await retrying(call, { attempts: 3, intervalMs: 0 }, async () => {
    const before = await halfIn(call, part);
    if (before === wanted) return;
    await call.hands.press({ modifiers: [], key: 'ArrowUp' }, target);
    const changed = async (): Promise<boolean> => (await halfIn(call, part)) !== before;
    await poll(changed, { timeoutMs: timeLimits.value, intervalMs: 10, signal: call.signal });
    if ((await halfIn(call, part)) !== wanted) throw new Retry(stayed(part, 'the other half of the day'));
  });
}

async function halfIn(call: ControlCall, part: UiNode): Promise<number | undefined> {
  const { value = '' } = (await refreshed(call, part)).node;
  return /^(a\.? ?m|上午|午前)/i.test(value) ? 1 : /^(p\.? ?m|下午|午後)/i.test(value) ? 2 : numberIn(call, part);
}
