// Holds what the server reports against the pixels. Nothing here asks the server to judge itself.
import { centerOf, contains, grow, intersection, rectText, type Point, type Rect } from '../src/desktop/geometry.js';
import type { Element, Line, Scene } from './scene.js';

/** Controls that are one line of text high, so that a press has to be level with the label. */
const oneLine = /^(menuitem.*|option|columnheader)$/;
/** Controls whose name, if it is drawn at all, is drawn inside them. */
const ownLabel = /^(button|checkbox|radio|tab|link|listitem|treeitem|menuitem.*|option|columnheader)$/;
const otherControls = /^(switch|combobox|textbox|spinbutton|slider|cell)$/;
const shortcut = /\b(?:(?:Ctrl|Shift|Alt|Meta|Super)\s?[+-]\s?)+.*$/i;
/** Below this, OCR has usually read an icon. */
const leastConfidence = 0.9;

export function isNamedControl({ role, name, states }: Element): boolean {
  return name !== '' && !states.includes('offscreen') && (ownLabel.test(role) || otherControls.test(role));
}

export function describe({ role, name, rect }: Element): string {
  return `${role} ${JSON.stringify(name)} ${rectText(rect)}`;
}

/** Letters and digits only, with those that OCR confuses made alike. */
export function folded(text: string): string {
  const letters = text.normalize('NFKD').toLowerCase();
  return letters
    .replace(/[^\p{L}\p{N}]/gu, '')
    .replace(/[i1]/g, 'l')
    .replace(/[0q]/g, 'o')
    .replaceAll('rn', 'm');
}

const labelOf = (text: string): string => folded(text.replace(shortcut, ''));

/**
 * Where the control's name is drawn: `inside` its rect, or `elsewhere` with no other element there to account for it.
 * Neither is set for an icon, or for a field whose label stands beside it.
 */
export function findLabel(control: Element, { elements, lines }: Scene): { inside?: Line; elsewhere?: Line } {
  const name = labelOf(control.name);
  if (name.length < 2) return {};
  const isName = ({ text }: Line): boolean =>
    labelOf(text).length === name.length && nearlyIncludes(labelOf(text), name);
  const holds = ({ rect }: Element, line: Line): boolean =>
    // OCR joins neighbours, such as the entries of a menu bar, into one line.
    isName(line)
      ? contains(grow(rect, 2), centerOf(line.rect))
      : isLevel(rect, centerOf(line.rect)) && intersection(rect, line.rect) !== undefined;
  const inside = lines.find((line) => nearlyIncludes(folded(line.text), name) && holds(control, line));
  if (inside || !ownLabel.test(control.role)) return { inside };
  const accountedFor = (line: Line): boolean =>
    elements.some((other) => folded(other.name + (other.value ?? '')).includes(name) && holds(other, line));
  // An icon at the end of a row is named after the row's text.
  const isBeside = ({ rect }: Line): boolean => control.rect.w < rect.w && isLevel(control.rect, centerOf(rect));
  return { elsewhere: lines.find((line) => isName(line) && !accountedFor(line) && !isBeside(line)) };
}

/** Whether a press at `point` is on the control. Where the label is drawn, that decides; otherwise `rect` has to. */
export function pressIsOn(control: Element, rect: Rect, point: Point, scene: Scene): boolean {
  const { inside, elsewhere } = findLabel(control, scene);
  const label = inside ?? elsewhere;
  if (label && oneLine.test(control.role) && !isLevel(grow(label.rect, 4), point)) return false;
  if (elsewhere) {
    // A rect that is only too high or too low still has the right width.
    const row = { ...grow(elsewhere.rect, 4), x: rect.x, w: rect.w };
    return contains(contains(row, centerOf(elsewhere.rect)) ? row : grow(elsewhere.rect, 8), point);
  }
  return contains(rect, point);
}

/** The lines that are drawn, and most of whose words are neither in the reading nor in a listed control. */
export function omittedLines(lines: Line[], { elements, reading }: Scene): Line[] {
  const said = elements.filter(isNamedControl).flatMap(({ name, value }) => [name, value ?? '']);
  const known = folded([reading, ...said].join(' '));
  return lines.filter((line) => {
    const { text, confidence } = line;
    if (elements.some((element) => isMisreadLabel(line, element))) return false;
    const words = (text.replace(shortcut, '').match(/[\p{L}\p{N}]{3,}/gu) ?? []).filter((word) => /\p{L}/u.test(word));
    const missing = words.filter((word) => !nearlyIncludes(known, folded(word)));
    return confidence >= leastConfidence && missing.join('').length > words.join('').length / 2;
  });
}

/** Whether a reply owned up to leaving out this line. A note on rows that are out of view does not cover what is drawn. */
export function isNoted({ rect }: Line, { note = '', cut }: Scene): boolean {
  const areas = [...note.matchAll(/(-?\d+),(-?\d+) (\d+)x(\d+)/g)].map((match) => match.slice(1).map(Number));
  return cut === true || areas.some(([x, y, w, h]) => contains({ x, y, w, h }, centerOf(rect)));
}

/** The lines of `scene` that `before` does not have in the same place. */
export function newLines(scene: Scene, before: Scene): Line[] {
  const same = (a: Line, b: Line): boolean =>
    a.text === b.text && Math.abs(a.rect.x - b.rect.x) <= 3 && Math.abs(a.rect.y - b.rect.y) <= 3;
  return scene.lines.filter((line) => !before.lines.some((old) => same(old, line)));
}

/** A menu's second column holds shortcuts, some of which are plain words such as Delete. */
export function withoutShortcutColumn(lines: Line[]): Line[] {
  const isWorded = ({ text }: Line): boolean => /\p{L}{2}/u.test(text);
  const leftOf = (line: Line) => (other: Line) =>
    other.rect.x < line.rect.x && isLevel(other.rect, centerOf(line.rect));
  return lines.filter((line) => !lines.filter(isWorded).some(leftOf(line)));
}

/** OCR misreads the lower half of a row that the edge of its list cuts through. Most letters still agree. */
function isMisreadLabel({ text, rect }: Line, element: Element): boolean {
  const [seen, name] = [[...folded(text)], [...folded(element.name)]];
  if (seen.length !== name.length || !contains(element.rect, centerOf(rect))) return false;
  return seen.filter((letter, at) => letter === name[at]).length >= 0.7 * name.length;
}

function isLevel({ y, h }: Rect, point: Point): boolean {
  return point.y >= y && point.y < y + h;
}

/** OCR may misread or drop one letter of a longer word, or take a neighbouring icon for one. */
function nearlyIncludes(text: string, word: string): boolean {
  if (word.length < 4) return text.includes(word);
  // The underline of a mnemonic turns F into E, and T into I.
  if (word.length === 4) return text.includes(word.slice(1), 1);
  const letters = [...word];
  const variants = letters.flatMap((letter, at) => [letters.with(at, '.?'), letters.with(at, `.${letter}`)]);
  return new RegExp(variants.map((variant) => variant.join('')).join('|'), 'u').test(text);
}
