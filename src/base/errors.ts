export const errorCodes = [
  'invalid_argument',
  'too_large',
  'not_found',
  'ambiguous',
  'stale_element',
  'not_actionable',
  'mode_forbids',
  'not_armed',
  'sensitive_focus',
  'user_active',
  'app_denied',
  'focus_changed',
  'not_delivered',
  'unsafe_dialog',
  'timeout',
  'app_unresponsive',
  'unsupported',
  'unavailable',
  'storage_error',
  'cancelled',
  'internal',
] as const;

export type ErrorCode = (typeof errorCodes)[number];

/** The key under which an error's details carry a picture for the reply. JSON never shows it. */
export const errorPicture = Symbol('picture');

/** `hint` says what to do next. Any other field, such as `candidates` or `delivered`, reaches the caller too. */
export interface ErrorDetails {
  hint: string;
  [errorPicture]?: object;
  [field: string]: unknown;
}

export interface ErrorValue extends ErrorDetails {
  code: ErrorCode;
  message: string;
}

/** The one error that glasshand throws on purpose. */
export class GlasshandError extends Error {
  override readonly name = 'GlasshandError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly details: ErrorDetails,
  ) {
    super(message);
  }

  /** Gives a code to whatever was thrown. */
  static from(thrown: unknown): GlasshandError {
    if (thrown instanceof GlasshandError) return thrown;
    if (isDiskFull(thrown))
      return new GlasshandError('storage_error', 'The disk is full', { hint: 'Free some space.' });
    const error = new GlasshandError('internal', messageOf(thrown), {
      hint: 'This is a fault in glasshand. Look at the screen before you try again, and please report it.',
    });
    error.cause = thrown;
    return error;
  }

  static fromJSON({ code, message, ...details }: ErrorValue): GlasshandError {
    return new GlasshandError(code, message, details);
  }

  get hint(): string {
    return this.details.hint;
  }

  /** The same error with more fields. */
  with(fields: Record<string, unknown>): GlasshandError {
    return new GlasshandError(this.code, this.message, { ...this.details, ...fields });
  }

  toJSON(): ErrorValue {
    const { [errorPicture]: _, ...details } = this.details;
    return { code: this.code, message: this.message, ...details };
  }
}

export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}

export function hasCode(thrown: unknown, ...codes: ErrorCode[]): thrown is GlasshandError {
  return thrown instanceof GlasshandError && codes.includes(thrown.code);
}

/** The `ENOENT` or the like of a failed system call. */
export function errnoOf(thrown: unknown): string | undefined {
  return (thrown as NodeJS.ErrnoException | undefined)?.code;
}

export function isDiskFull(thrown: unknown): boolean {
  return errnoOf(thrown) === 'ENOSPC' || errnoOf(thrown) === 'EDQUOT';
}

/** For `.catch()`: turns the errors that have one of these codes into `undefined`. */
export function ignoring(...codes: ErrorCode[]): (thrown: unknown) => undefined {
  return (thrown) => {
    if (!hasCode(thrown, ...codes)) throw thrown;
  };
}
