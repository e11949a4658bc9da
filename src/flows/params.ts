// Parameters: `${name}` in a flow's texts.
import { GlasshandError } from '../base/errors.js';
import { nearest, quote, shorten } from '../base/text.js';
import { isWordCharacter, splitsNumber } from '../desktop/labels.js';

export interface Param {
  name: string;
  value: string;
}

export function isParamName(name: string): boolean {
  return /^[\p{L}_][\p{L}\p{N}_-]{0,59}$/u.test(name);
}

/** What `${file.name}` and `${file.stem}` give of a path. A title shows those, and seldom the whole. */
const partsOfPath = new Map<string, (path: string) => string>([
  ['name', fileName],
  ['stem', (path) => fileName(path).replace(/(?<=.)\.[^.]*$/, '')],
]);

function fileName(path: string): string {
  return path.split(/[\\/]/).at(-1)!;
}

/** One pass, so a value is never read as more than text. Before a `{`, `$$` is a dollar sign. `refuse` throws. */
export function fillIn(
  template: string,
  values: Map<string, string | undefined>,
  refuse: (problem: string) => never,
): string {
  if (!template.includes('${')) return template;
  return template.replace(/(\$+)(\{[^${}]*\}?)?/g, (all, dollars: string, braces?: string) => {
    if (!braces) return all;
    const literal = '$'.repeat(dollars.length >> 1);
    if (dollars.length % 2 === 0) return literal + braces;
    const [, name = '', part] = /^\{\s*([^.\s]*)(?:\.(\w+))?\s*\}$/.exec(braces) ?? [];
    const pick = part === undefined ? String : partsOfPath.get(part);
    if (values.has(name) && pick) return literal + pick(values.get(name) ?? name);
    const meant = nearest(name, [...values.keys()]);
    const advice = meant && pick ? `did you mean \${${meant}}?` : 'for the text itself, write $${';
    return refuse(`$${shorten(braces, 60)} is no parameter; ${advice}`);
  });
}

export function paramsByName(params: Param[]): Map<string, string> {
  const byName = new Map(params.map(({ name, value }) => [name, value]));
  const twice = params.find(({ name, value }) => byName.get(name) !== value);
  if (!twice) return byName;
  throw new GlasshandError('invalid_argument', `The parameter ${quote(twice.name)} is given twice`, {
    hint: 'Give each once.',
  });
}

/** Turns the texts of remembered steps into templates. */
export class Templates {
  /** The parameters that have been put in somewhere. */
  readonly used = new Set<string>();
  /** Those whose value was left as it is inside a longer word or number. */
  readonly embedded = new Set<string>();

  /** With `anywhere`, a value counts inside a word too. */
  constructor(
    readonly params: Map<string, string>,
    private readonly anywhere = new Set<string>(),
  ) {}

  /** For what is typed or passed to a program. */
  given(text: string): string {
    return this.replace(text, [], true);
  }

  /** For what a program shows. */
  shown(text: string): string {
    return this.replace(text, ['name'], false);
  }

  title(text: string): string {
    return this.replace(text, ['name', 'stem'], false);
  }

  private replace(text: string, parts: string[], given: boolean): string {
    const forms = [...this.params].flatMap(([name, value]) => [
      { name, key: name, value },
      ...(/^(~|[a-z]:)?[\\/]/i.test(value) ? parts : []).map((part) => ({
        name,
        key: `${name}.${part}`,
        value: partsOfPath.get(part)!(value),
      })),
    ]);
    const found: { start: number; end: number; key: string }[] = [];
    for (const { name, key, value } of forms.sort((a, b) => b.value.length - a.value.length)) {
      for (let start = value ? text.indexOf(value) : -1; start >= 0; start = text.indexOf(value, start + 1)) {
        const end = start + value.length;
        if (found.some((other) => other.start < end && start < other.end)) continue;
        if ((given && this.anywhere.has(name)) || (isCut(text, start) && isCut(text, end))) {
          found.push({ start, end, key });
          this.used.add(name);
        } else if (given) this.embedded.add(name);
      }
    }
    let [template, from] = ['', 0];
    for (const { start, end, key } of found.sort((a, b) => a.start - b.start)) {
      template += `${escaped(`${text.slice(from, start)}{`).slice(0, -1)}\${${key}}`;
      from = end;
    }
    return template + escaped(text.slice(from));
  }
}

/** A text that `fillIn` gives back as it is. */
export function escaped(text: string): string {
  return text.replace(/(\$+)(\{?)/g, (all, dollars: string, brace: string) => (brace ? dollars + all : all));
}

/** Whether no word or number runs on across `at`. In `report7`, one ends where the other begins. */
function isCut(text: string, at: number): boolean {
  const [before, after] = [text[at - 1], text[at]];
  const isDigit = (character = ''): boolean => /\d/.test(character);
  if (isWordCharacter(before) && isWordCharacter(after)) return isDigit(before) !== isDigit(after);
  // In a sum or a date a minus is no sign, so only a decimal or a grouped number is kept whole.
  return /[-−]/.test(before ?? '') || !splitsNumber(text.slice(Math.max(0, at - 4), at), text.slice(at, at + 4));
}
