import type { Rect } from './geometry.js';

/** A longer text beside a field is no label of it. */
export const maxLabelLength = 80;

/** A label as a person would say it: in lower case, without its shortcut, its "(S)", and a closing ellipsis or colon. */
export function plainLabel(label: string): string {
  const spaced = label.normalize('NFKC').toLowerCase().trim();
  const plain = withoutShortcut(spaced)
    .replace(/\s+/g, ' ')
    .replace(/ ?(?:\.{3}|:)$/, '')
    .replace(/(?<=[^ -~]) ?\([&_]?[a-z\d]\)$/, '')
    .replace(/\.{3}$/, '');
  return plainMarks(plain || spaced);
}

/** With the quotation marks and the dash that a keyboard has. */
export function plainMarks(text: string): string {
  return text
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/[‐–—−]/g, '-');
}

/** Qt and Windows put a menu item's key after a tab, in the user's language. Others put a chord after spaces. */
export function withoutShortcut(label: string): string {
  return label.trim().replace(/(?:\s+(?:ctrl|alt|shift)\+\S+|\t(?:\p{L}\S*|\S))$/iu, '');
}

/** Whether a cut between `left` and `right` would go through a number, as in 3.|50, 1|,000 or -|75. */
export function splitsNumber(left: string, right: string): boolean {
  const end = left.slice(-4);
  if (/\d$/.test(end)) return /^[.,:]?\d/.test(right);
  const signed = /(^|[^\p{L}\p{N}])[-−]\p{Sc}?$/u.test(end) && /^\p{Sc}?\.?\d/u.test(right);
  return signed || (/(\d[.,:]|(^|[^\p{L}.])\.)$/u.test(end) && /^\d/.test(right));
}

/** Whether a character belongs to a script that puts no spaces between words. */
export function isUnspaced(character: string): boolean {
  return /[\u2e80-\u9fff\uf900-\ufaff\uff00-\uff60]/.test(character);
}

export function isWordCharacter(character: string | undefined): boolean {
  return character !== undefined && /[\p{L}\p{N}]/u.test(character) && !isUnspaced(character);
}

/** Whether `part` stands in `text` without cutting a number in two, nor with `words` a word. */
export function holds(text: string, part: string, whole: 'numbers' | 'words'): boolean {
  const cleanCut = (at: number): boolean =>
    !splitsNumber(text.slice(Math.max(0, at - 4), at), text.slice(at, at + 4)) &&
    (whole === 'numbers' || !isWordCharacter(text[at - 1]) || !isWordCharacter(text[at]));
  if (part === '') return true;
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) {
    if (cleanCut(at) && cleanCut(at + part.length)) return true;
  }
  return false;
}

/** How far a field is from something on its left or, counting for less, close above it. */
export function labelDistance(other: Rect, field: Rect): number {
  const middle = other.y + other.h / 2;
  const left = field.x - (other.x + other.w);
  if (other.w <= 0) return Infinity;
  if (middle >= field.y - 4 && middle <= field.y + field.h + 4 && left >= -2) return left;
  const above = field.y - (other.y + other.h);
  return above >= -2 && above <= other.h && Math.abs(other.x - field.x) <= other.h ? 10_000 + above : Infinity;
}
