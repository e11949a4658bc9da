import type { Accessible } from './model.js';

/** Finds a fact once for each widget of a `Reading`. */
export function once<Fact>(
  known: WeakMap<Accessible, Promise<Fact>>,
  widget: Accessible,
  find: () => Promise<Fact>,
): Promise<Fact> {
  if (!known.has(widget)) known.set(widget, find());
  return known.get(widget)!;
}
