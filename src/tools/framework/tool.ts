import type { Call, ControlCall, DesktopCall } from '../../actions/call.js';
import type { Level } from '../../safety/caller.js';
import { object, type Argument, type Fields, type Parsed } from './argument.js';

/**
 * Where a tool acts. `main`: the user's desktop, or the one that its id or shot came from. `background`: the background
 * desktop that its `desktop` argument names. `none`: it works without a display.
 */
export type Stage = 'main' | 'background' | 'none';

type CallOf<L extends Level, S extends Stage> = S extends 'none'
  ? Call
  : L extends 'control'
    ? ControlCall
    : DesktopCall;

export interface Declaration<
  Name extends string,
  L extends Level,
  S extends Stage,
  F extends Fields,
  Value extends object,
> {
  name: Name;
  /** Only `control` gets hands. */
  level: L;
  /** It can destroy something, as every tool of level `control` can. */
  destructive?: boolean;
  on?: S;
  /** For the model: short, since all of `tools/list` has to stay under 40 KB. */
  description: string;
  input: F;
  /** Refuses arguments that do not go together. `run_steps` asks it of every step before the first one runs. */
  check?: (args: Parsed<F>) => unknown;
  /** Returns a plain value. A picture goes under the `picture` key. */
  run: (args: Parsed<F>, call: CallOf<L, S>) => Promise<Value>;
  /** How to get the rest, when only the first `shown` items or characters fit the reply. */
  rest?: (args: Parsed<F>, shown: number) => string;
  /** What the audit log may say of the arguments. It reduces `text` to its length by itself, unless that is `quotable`. */
  audited?: (args: Parsed<F>) => Record<string, unknown>;
}

/** A value as callers get it, with the picture taken out. */
type Plain<Value> = Value extends object
  ? { [Key in keyof Value as Key extends string ? Key : never]: Value[Key] }
  : never;

export interface Tool {
  name: string;
  level: Level;
  destructive?: boolean;
  on: Stage;
  description: string;
  input: Fields;
  arguments: Argument<unknown, Record<string, unknown>>;
  check?: (args: never) => unknown;
  run: (args: never, call: never) => Promise<object>;
  rest?: (args: never, shown: number) => string;
  audited?: (args: never) => Record<string, unknown>;
}

/** One declaration gives a tool's schema, annotations, library types and entry in the reference. */
export function defineTool<
  const Name extends string,
  L extends Level,
  F extends Fields,
  Value extends object,
  S extends Stage = 'main',
>(
  declaration: Declaration<Name, L, S, F, Value>,
): Declaration<Name, L, S, F, Plain<Value>> & Pick<Tool, 'on' | 'arguments'> {
  const run = declaration.run as (...args: unknown[]) => Promise<object> as (
    ...args: unknown[]
  ) => Promise<Plain<Value>>;
  return { ...declaration, run, on: (declaration.on ?? 'main') as S, arguments: object(declaration.input) };
}
