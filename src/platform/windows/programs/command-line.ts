// A Windows program gets its arguments as one string, and takes it apart by the C runtime's rules.

export function joinArguments(args: string[]): string {
  const quoted = (arg: string): string =>
    `"${arg.replace(/(\\*)("|$)/g, (_, slashes: string, quote: string) => slashes + slashes + (quote && '\\"'))}"`;
  return args.map((arg) => (/^[^\s"]+$/.test(arg) ? arg : quoted(arg))).join(' ');
}

export function splitArguments(line: string): string[] {
  const words = line.match(/(?:\\\\|\\"|"(?:\\\\|\\"|[^"])*"?|[^ \t])+/g) ?? [];
  const unquote = (_: string, slashes: string): string =>
    '\\'.repeat(slashes.length >> 1) + (slashes.length & 1 ? '"' : '');
  return words.map((word) => word.replace(/(\\*)"/g, unquote));
}
