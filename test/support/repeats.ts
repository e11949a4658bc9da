// What `npm run acceptance` does beyond `npm test`.
import { test } from 'vitest';

export const inAcceptance = process.env.MODE === 'acceptance';

/** How often a case runs: `times` in `npm run acceptance`, and once in `npm test`. */
export function repeats(times: number) {
  return inAcceptance ? times : 1;
}

/** A case that takes too long for `npm test`, and shares its set-up with quicker ones. */
export const acceptanceTest = (inAcceptance ? test : () => {}) as typeof test;
