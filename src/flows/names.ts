export const flowEnding = /\.ya?ml$/i;

/** A file's name on every system, with no way to another folder. */
export function isFlowName(name: string): boolean {
  const isDevice = /^(con|prn|aux|nul|com\d|lpt\d)\s*(\.|$)/i.test(name);
  return /^[\p{L}\p{N}_][\p{L}\p{M}\p{N} _.()+-]{0,59}(?<![. ])$/u.test(name) && !name.includes('..') && !isDevice;
}
