import { errnoOf, GlasshandError, messageOf } from '../base/errors.js';

const fullCodes = /^(ENOSPC|EDQUOT|SQLITE_(FULL|IOERR_SHMSIZE))/;

const reasons: [codes: RegExp, reason: string, hint: string][] = [
  [fullCodes, 'the disk is full', 'Free some space, for example with `glasshand history prune`.'],
  [/^(EROFS|EACCES|EPERM|SQLITE_(READONLY|PERM))/, 'its folder is read-only', 'Ask the user to make it writable.'],
  [/^(ENOENT|ENOTDIR|EEXIST|SQLITE_CANTOPEN)/, 'its folder cannot be used', 'Ask the user to run `glasshand doctor`.'],
  [/^SQLITE_(BUSY|LOCKED)/, 'another process keeps the history locked', 'Try again in a moment.'],
];

/** Says what `failed` and why. A system error's own message is left out, because it names a folder. */
export function storageError(failed: string, thrown: unknown): GlasshandError {
  if (thrown instanceof GlasshandError) return thrown;
  const code = errnoOf(thrown);
  const [, reason, hint] = reasons.find(([codes]) => codes.test(code ?? '')) ?? [];
  return new GlasshandError('storage_error', `${failed}: ${reason ?? (code || messageOf(thrown))}`, {
    hint: hint ?? 'Ask the user to check the disk, and to run `glasshand doctor`.',
  });
}

/** Unlike other file errors, this does not pass. */
export class BrokenCopy extends GlasshandError {}

export function brokenCopy(id: number, state: 'damaged' | 'gone'): GlasshandError {
  return new BrokenCopy('storage_error', `The internal copy of shot ${id} is ${state}`, {
    hint: 'Take a new screenshot; delete_shot removes this entry. The original may still be in the save folder.',
    copy: state,
  });
}

/** An error as a warning: what went wrong, and what to do about it. */
export function adviceOn(thrown: unknown): string {
  const { message, hint } = GlasshandError.from(thrown);
  return `${message}. ${hint}`;
}

export function isFull(thrown: unknown): boolean {
  return fullCodes.test(errnoOf(thrown) ?? '');
}

/** Whether the database's own content is at fault, so that trying again cannot help. */
export function isDamage(thrown: unknown): boolean {
  if (thrown instanceof GlasshandError) return false;
  const symptoms =
    /malformed|not a database|no such (table|column)|unsupported file format|vtable constructor|fts5 file format/i;
  return (
    thrown instanceof SyntaxError ||
    /^SQLITE_(CORRUPT|NOTADB)/.test(errnoOf(thrown) ?? '') ||
    symptoms.test(messageOf(thrown))
  );
}
