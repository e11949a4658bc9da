// A command line for the audit log. No pattern finds every secret, so only what is known to be none is kept.

/** An option that takes a secret as the next word, whatever that looks like. */
const takesSecret = /^(-[pPkua]|--?[\w-]*(pass|pw|secret|token|key|auth|cred|pin|cookie|user|header)[\w-]*)$/i;
const longOption = /^--[a-z][a-z\d-]{0,40}$/;
/** A path, or a name with a short extension. */
const fileName = /^(([a-z]:\\|\\\\|~?\/|\.\.?[\\/])[^=@:?\n]*|[\p{L}\d_ ./\\-]+\.[a-z][a-z\d]{0,3})$/iu;

/** Keeps the names of options, file names, and the host of an address. The rest becomes `…`. */
export function withoutSecrets(words: readonly string[]): string[] {
  return words.map((word, index) =>
    takesSecret.test(words[index - 1] ?? '') && !longOption.test(word) ? '…' : mask(word),
  );
}

function mask(word: string): string {
  if (longOption.test(word) || /^(-[a-z]?|--|)$/i.test(word)) return word;
  const [name = ''] = word.split('=');
  if (longOption.test(name)) return `${name}=…`;
  if (/^-[a-z]/i.test(word)) return `${word.slice(0, 2)}…`;
  if (word.includes('://') && URL.canParse(word)) {
    const { protocol, host, pathname } = new URL(word);
    return protocol === 'file:' ? `file://${pathname}` : `${protocol}//${host}/…`;
  }
  return fileName.test(word) && !/\s-/.test(word) ? word : '…';
}

/** A program's name or path, which a caller may have sent with its arguments attached. */
export function programWithoutSecrets(app: string): string {
  if (app.includes('://')) return mask(app);
  const [program = '', ...rest] = app.split(/\s+/);
  return /[=@]|\s[-/]/.test(app) ? [program.replace(/=.*/s, '=…'), ...withoutSecrets(rest)].join(' ') : app;
}
