import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { GlasshandError } from '../../../base/errors.js';
import { privateFolder } from '../../../base/folders.js';
import { Lazy } from '../../../base/lazy.js';
import { within } from '../../../base/wait.js';
import { busDaemon, type Connection } from '../../linux/dbus/connection.js';
import { registerAppId } from './app-id.js';
import { PortalSession, remoteDesktop, type Sources } from './session.js';

export interface ConsentOptions {
  tokenFile: string;
  sources?: Sources;
  locked(): Promise<boolean>;
  /** How long one call waits for the user's answer. */
  patienceMs?: number;
  /** How long a no stands, so that an agent that retries cannot pester the user. */
  respiteMs?: number;
}

/** Asks the user once, and keeps their answer. */
export class Consent {
  private readonly session = new Lazy(
    () => this.ask(),
    (session) => !session.ended.aborted,
  );
  private latest: PortalSession | undefined;
  /** A refusal or revocation. Its time starts when a caller first hears of it. */
  private no: { error: GlasshandError; until?: number } | undefined;
  private watching = false;

  constructor(
    private readonly bus: Connection,
    private readonly options: ConsentOptions,
  ) {}

  /** The session, if the user is sharing now. */
  get current(): PortalSession | undefined {
    const session = this.session.peek();
    return session?.ended.aborted ? undefined : session;
  }

  async get(): Promise<PortalSession> {
    const { patienceMs = 40_000, respiteMs = 15_000 } = this.options;
    if (this.no) {
      const retryAfterMs = Math.ceil((this.no.until ??= performance.now() + respiteMs) - performance.now());
      if (retryAfterMs > 0) throw this.no.error.with({ retryAfterMs });
      this.no = undefined;
    }
    return within(patienceMs, this.session.get(), () => {
      throw new GlasshandError('unavailable', 'The user has not yet answered the request to share the screen', {
        hint: 'Ask them to allow remote interaction, pick every screen and press Share. Then call again.',
      });
    });
  }

  /** Ends a session that does not allow what is needed, so that the user is asked again. */
  insufficient(message: string): GlasshandError {
    const session = this.current;
    session?.end(message);
    session?.close();
    return new GlasshandError('unavailable', message, {
      hint: 'Ask the user whether they want to allow it. Another call asks for their consent again.',
    });
  }

  private async ask(): Promise<PortalSession> {
    if (await this.options.locked()) {
      throw new GlasshandError('unavailable', 'The screen is locked', { hint: 'Ask the user to unlock it.' });
    }
    await this.watchPortal();
    await registerAppId(this.bus);
    const session = (this.latest = new PortalSession(this.bus));
    await session.start(this.takeToken(), this.options.sources).catch((thrown: unknown) => {
      this.no = { error: GlasshandError.from(thrown) };
      throw thrown;
    });
    if (session.restoreToken) {
      privateFolder(dirname(this.options.tokenFile));
      writeFileSync(this.options.tokenFile, session.restoreToken, { mode: 0o600 });
    }
    session.ended.addEventListener('abort', () => void this.revoked(session));
    return session;
  }

  /** With the token, the next call would undo the user's choice without a word. The lock screen is no such choice. */
  private async revoked(session: PortalSession): Promise<void> {
    if (!this.bus.alive) return;
    this.no = { error: session.ended.reason as GlasshandError };
    if (await this.options.locked().catch(() => false)) this.no = undefined;
    else rmSync(this.options.tokenFile, { force: true });
  }

  /** A portal that crashes says nothing. */
  private async watchPortal(): Promise<void> {
    if (this.watching) return;
    await this.bus.subscribe({ sender: busDaemon.destination, member: 'NameOwnerChanged' }, ({ body: [name, old] }) => {
      if (name === remoteDesktop.destination && old) this.latest?.end('The desktop portal has stopped');
    });
    this.watching = true;
  }

  private takeToken(): string | undefined {
    try {
      const token = readFileSync(this.options.tokenFile, 'utf8');
      rmSync(this.options.tokenFile);
      return token;
    } catch {
      return undefined;
    }
  }
}
