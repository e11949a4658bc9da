// One declaration of an argument gives its JSON schema, its lenient reader and its types.
import { isDeepStrictEqual } from 'node:util';
import type { Call } from '../../actions/call.js';
import { GlasshandError } from '../../base/errors.js';
import { nearest, quote, shorten } from '../../base/text.js';

export interface Schema {
  type: 'string' | 'integer' | 'number' | 'boolean' | 'array' | 'object';
  description?: string;
  default?: unknown;
  enum?: readonly string[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  [keyword: string]: unknown;
}

interface Spec<Out> {
  schema: Schema;
  required: boolean;
  read: (raw: unknown, name: string) => Out;
  /** The audit log may quote it: it is never typed. */
  quotable?: boolean;
  /** The name of the desktop that a value of this argument remembers. */
  desktopOf?: (value: never, call: Call) => Promise<string | undefined> | string | undefined;
}

/** Callers send an `In`, and the tool gets an `Out`. */
export class Argument<In, Out = In> {
  declare readonly accepts: In;

  constructor(readonly spec: Spec<Out>) {}

  about(description: string): Argument<In, Out> {
    return new Argument({ ...this.spec, schema: { ...this.spec.schema, description } });
  }

  optional(): Argument<In | undefined, Out | undefined> {
    const read = (raw: unknown, name: string): Out | undefined =>
      raw === undefined ? undefined : this.spec.read(raw, name);
    return new Argument({ ...this.spec, required: false, read });
  }

  default(fallback: In): Argument<In | undefined, Out> {
    const read = (raw: unknown, name: string): Out => this.spec.read(raw ?? fallback, name);
    // That a switch is off or a list is empty goes without saying.
    const obvious = fallback === false || Array.isArray(fallback);
    return new Argument({
      ...this.spec,
      schema: { ...this.spec.schema, ...(!obvious && { default: fallback }) },
      required: false,
      read,
    });
  }

  /** Goes on to read the value, before anything happens. `convert` throws if it cannot be used. */
  map<Mapped>(convert: (value: Out, name: string) => Mapped): Argument<In, Mapped> {
    return new Argument({ ...this.spec, read: (raw, name) => convert(this.spec.read(raw, name), name) });
  }

  quotable(): Argument<In, Out> {
    return new Argument({ ...this.spec, quotable: true });
  }

  /** Makes a call that has this argument act on the desktop that its value came from. */
  remembers(
    desktopOf: (value: NonNullable<Out>, call: Call) => Promise<string | undefined> | string | undefined,
  ): Argument<In, Out> {
    return new Argument({ ...this.spec, desktopOf });
  }
}

export type Fields = Record<string, Argument<unknown, unknown>>;
export type Parsed<F extends Fields> = { [Name in keyof F]: ReturnType<F[Name]['spec']['read']> };
export type Accepted<F extends Fields> = {
  [Name in keyof F as undefined extends F[Name]['accepts'] ? never : Name]: F[Name]['accepts'];
} & { [Name in keyof F as undefined extends F[Name]['accepts'] ? Name : never]?: F[Name]['accepts'] };

function argument<In, Out = In>(schema: Schema, read: Spec<Out>['read']): Argument<In, Out> {
  return new Argument({ schema, required: true, read });
}

export function refuse(name: string, expected: string, raw: unknown): never {
  const got =
    typeof raw === 'string'
      ? quote(shorten(raw, 60))
      : typeof raw === 'object'
        ? Array.isArray(raw)
          ? 'a list'
          : raw && 'an object'
        : (raw as number);
  const message = raw === undefined ? `${name} is missing` : `${name} cannot be ${String(got)}`;
  throw new GlasshandError('invalid_argument', `${message}: expected ${expected}`, {
    hint: `Call again with ${name} as ${expected}.`,
  });
}

function tooLarge(name: string, limit: string): never {
  throw new GlasshandError('too_large', `${name} has more than ${limit}`, { hint: `Send at most ${limit} at a time.` });
}

function numeric(raw: unknown): number {
  if (
    typeof raw === 'string' &&
    raw.length < 40 &&
    /^\s*[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?\s*$|^0x[\da-f]+$/i.test(raw)
  )
    return Number(raw);
  return typeof raw === 'number' ? raw : NaN;
}

/** With `round`, as for coordinates, a fraction is taken to the nearest whole number. */
export function integer(minimum: number, maximum: number, { round = false } = {}): Argument<number> {
  return argument({ type: 'integer', minimum, maximum }, (raw, name) => {
    const value = (round ? Math.round(numeric(raw)) : numeric(raw)) + 0;
    const fits = Number.isInteger(value) && value >= minimum && value <= maximum;
    return fits ? value : refuse(name, `a whole number from ${minimum} to ${maximum}`, raw);
  });
}

export function number(minimum: number, maximum: number): Argument<number> {
  return argument({ type: 'number', minimum, maximum }, (raw, name) => {
    const value = numeric(raw);
    return value >= minimum && value <= maximum ? value : refuse(name, `a number from ${minimum} to ${maximum}`, raw);
  });
}

export function boolean(): Argument<boolean> {
  return argument({ type: 'boolean' }, (raw, name) => {
    const word = typeof raw === 'string' ? raw.trim().toLowerCase() : JSON.stringify(raw);
    if (word === 'true' || word === '1') return true;
    return word === 'false' || word === '0' ? false : refuse(name, 'true or false', raw);
  });
}

/** `most` counts code points. */
export function string({ most = 1000, mayBeEmpty = false } = {}): Argument<string> {
  return argument({ type: 'string' }, (raw, name) => {
    // Some clients send the text "42" or "true" as a number or a boolean.
    const value = typeof raw === 'number' || typeof raw === 'boolean' ? String(raw) : raw;
    if (typeof value !== 'string' || (value === '' && !mayBeEmpty)) return refuse(name, 'some text', raw);
    if (value.length > most && (value.length > 2 * most || [...value].length > most))
      tooLarge(name, `${most} characters`);
    if (value.isWellFormed() && !value.includes('\0')) return value;
    throw new GlasshandError('invalid_argument', `${name} holds a NUL or half of a surrogate pair`, {
      hint: 'Send whole Unicode characters.',
    });
  });
}

export function oneOf<const Option extends string>(options: readonly Option[]): Argument<Option> {
  return argument({ type: 'string', enum: options }, (raw, name) => {
    const word = typeof raw === 'string' ? raw.trim().toLowerCase() : undefined;
    return options.find((option) => option.toLowerCase() === word) ?? refuse(name, `one of ${options.join(', ')}`, raw);
  });
}

/** A list or an object may arrive as its JSON text. */
function unpacked(raw: unknown): unknown {
  try {
    return typeof raw === 'string' && /^\s*[[{]/.test(raw) ? JSON.parse(raw) : raw;
  } catch {
    return raw;
  }
}

export function list<In, Out>(
  item: Argument<In, Out>,
  { least = 0, most }: { least?: number; most: number },
): Argument<In[], Out[]> {
  return argument({ type: 'array', items: item.spec.schema, maxItems: most }, (raw, name) => {
    const items = unpacked(raw);
    if (!Array.isArray(items) || items.length < least)
      return refuse(name, least > 0 ? `a list of at least ${least}` : 'a list', raw);
    if (items.length > most) tooLarge(name, `${most} items`);
    return items.map((each: unknown, index) => item.spec.read(each ?? undefined, `${name}[${index}]`));
  });
}

/** An object whose keys are someone else's to check. */
export function record(): Argument<Record<string, unknown>> {
  return argument({ type: 'object', additionalProperties: true }, (raw, name) => {
    const value = unpacked(raw);
    const fits = typeof value === 'object' && value !== null && !Array.isArray(value);
    return fits ? (value as Record<string, unknown>) : refuse(name, 'an object', raw);
  });
}

/** Names that clients often send, and what each means where a tool has no argument of that name. */
const aliases = new Map([
  ['shot_id', ['shot', 'id']],
  ['query', ['keyword']],
  ['width', ['w']],
  ['height', ['h']],
]);

export function object<F extends Fields>(fields: F): Argument<Accepted<F>, Parsed<F>> {
  const names = Object.keys(fields);
  const required = names.filter((name) => fields[name]!.spec.required);
  const properties = Object.fromEntries(names.map((name) => [name, fields[name]!.spec.schema]));
  return argument({ type: 'object', properties, ...(required.length > 0 && { required }) }, (raw, path) => {
    const prefix = path && `${path}.`;
    const given = new Map<string, unknown>();
    for (const [key, value] of Object.entries(record().spec.read(raw, path || 'arguments'))) {
      const name = [key, ...(aliases.get(key) ?? [])].find((candidate) => names.includes(candidate));
      if (name === undefined) throw unknownArgument(prefix, key, names);
      if (value === null || value === undefined) continue;
      if (given.has(name) && given.get(name) !== value)
        refuse(prefix + name, 'one value, not two spellings that differ', value);
      given.set(name, value);
    }
    return Object.fromEntries(
      names.map((name) => [name, fields[name]!.spec.read(given.get(name), prefix + name)]),
    ) as Parsed<F>;
  });
}

/** Of arguments that have been read, those that say more than leaving them out would. */
export function withoutDefaults(fields: Fields, args: Record<string, unknown>): Record<string, unknown> {
  const isDefault = (name: string, value: unknown): boolean => {
    const { required, read } = fields[name]!.spec;
    return value === undefined || (!required && isDeepStrictEqual(value, read(undefined, name)));
  };
  return Object.fromEntries(Object.entries(args).filter(([name, value]) => !isDefault(name, value)));
}

function unknownArgument(prefix: string, key: string, names: string[]): GlasshandError {
  const meant = nearest(key, names);
  const expected = names.length > 0 ? `expected ${names.join(', ')}` : 'this tool takes none';
  return new GlasshandError(
    'invalid_argument',
    `There is no argument ${quote(prefix + shorten(key, 60))}: ${expected}`,
    {
      hint: meant ? `Did you mean ${meant}?` : 'Call again without it.',
    },
  );
}
