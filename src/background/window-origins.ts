import { GlasshandError } from '../base/errors.js';
import type { DesktopSession } from '../safety/desktop-session.js';

/** Window numbers repeat from one desktop to the next. This keeps a background window's from reaching one of the user's. */
export class WindowOrigins {
  /** The numbers that the agent last saw on a background desktop. */
  private readonly origins = new Map<number, string>();

  /** Runs a call, unless its `hwnd` belongs to another desktop. */
  async tracking(
    session: DesktopSession,
    args: { hwnd?: number; title?: string },
    call: () => Promise<object>,
  ): Promise<object> {
    this.check(session, args);
    try {
      const value = await call();
      this.note(session, value);
      return value;
    } catch (thrown) {
      this.note(session, GlasshandError.from(thrown).details);
      throw thrown;
    }
  }

  /** Takes note of every `hwnd` in what a call returns. */
  private note(session: DesktopSession, returned: unknown): void {
    if (typeof returned !== 'object' || returned === null) return;
    if (session.kind !== 'background' && this.origins.size === 0) return;
    for (const [key, field] of Object.entries(returned) as [string, unknown][]) {
      if (key !== 'hwnd' || typeof field !== 'number') this.note(session, field);
      else if (session.kind === 'background') this.origins.set(field, session.name);
      else this.origins.delete(field);
    }
  }

  /** With a title beside it, a number cannot be mistaken. */
  private check(session: DesktopSession, { hwnd, title }: { hwnd?: number; title?: string }): void {
    const origin = hwnd === undefined || title !== undefined ? undefined : this.origins.get(hwnd);
    if (origin === undefined || session.kind === 'background') return;
    throw new GlasshandError('invalid_argument', `hwnd ${hwnd} was last seen on the background desktop ${origin}`, {
      hint: `For that window, use run_steps with desktop ${origin}. For one of the user's, send its title too.`,
    });
  }
}
