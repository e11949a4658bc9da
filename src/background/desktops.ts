import { randomBytes } from 'node:crypto';
import { GlasshandError } from '../base/errors.js';
import type { Guardian } from '../base/guardian.js';
import { Lazy } from '../base/lazy.js';
import type { Release } from '../base/lock.js';
import { quote, shorten } from '../base/text.js';
import { defaultSize, type Platform } from '../desktop/desktop.js';
import type { Size } from '../desktop/geometry.js';
import { DesktopSession } from '../safety/desktop-session.js';
import type { Settings } from '../settings/settings.js';
import { claimProfile } from './profiles.js';

const mostBackgrounds = 8;

/** A background desktop, or the virtual one. */
export interface PrivateDesktop {
  session: DesktopSession;
  name: string;
  size: Size;
  profile?: string;
  startedAt: string;
}

/** The desktops that one server has open. Each opens on first use, and anew after its connection was lost. */
export class Desktops {
  private readonly hostSession = new Lazy(
    () => this.openHost(),
    // Without a desktop, look again: the user may have logged in since. Once a virtual one stands in, keep to that.
    (session) => (session ? session.desktop.alive : this.virtualSession.peek() !== undefined),
  );
  private readonly virtualSession = new Lazy(
    () => this.openVirtual(),
    (session) => session.desktop.alive,
  );
  private readonly backgrounds = new Map<string, DesktopSession>();
  private readonly starting = new Set<Promise<unknown>>();
  private readonly running = new Map<DesktopSession, PrivateDesktop & { release?: Release }>();
  private readonly stopping = new Set<Promise<unknown>>();
  private lastHost: DesktopSession | undefined;
  private lastVirtual: DesktopSession | undefined;

  /** `changed` is called when a private desktop has started or stopped. */
  constructor(
    private readonly platform: Lazy<Platform>,
    private readonly guardian: Guardian,
    private readonly dataFolder: string,
    private readonly changed: () => Promise<void>,
  ) {}

  get private(): PrivateDesktop[] {
    return [...this.running.values()];
  }

  /** The user's desktop, if a call has opened it. */
  get openedHost(): DesktopSession | undefined {
    return this.hostSession.peek();
  }

  /** The user's desktop, if there is one. */
  host(): Promise<DesktopSession | undefined> {
    return this.hostSession.get();
  }

  /** Where a call acts unless it names another desktop. */
  async main(choice: Settings['desktop']): Promise<DesktopSession> {
    const host = choice === 'virtual' ? undefined : await this.host();
    if (host) return host;
    // A desktop that went away is no reason to carry on, unnoticed, on an empty one.
    if (choice === 'virtual' || (choice === 'auto' && !this.lastHost)) return this.virtualSession.get();
    throw new GlasshandError('unavailable', this.lastHost ? 'The desktop has gone away' : 'No desktop was found', {
      hint: 'Log in to a desktop and try again, or start glasshand with --desktop virtual.',
    });
  }

  /** The desktop that a shot or an element id remembers. */
  async remembered(name: string, choice: Settings['desktop']): Promise<DesktopSession> {
    if (this.isBackground(name)) return this.background(name);
    const main = name.startsWith('bg-') ? undefined : await this.main(choice);
    if (main?.name === name) return main;
    throw new GlasshandError('stale_element', 'That comes from a desktop which is not open here', {
      hint: 'Take a new screenshot, or list the elements again.',
    });
  }

  isBackground(name: string): boolean {
    return this.backgrounds.has(name);
  }

  /** The name of a running background desktop. It may be left out while only one runs. */
  backgroundName(name: string | undefined): string {
    const candidates = [...this.backgrounds.keys()];
    if (name === undefined && candidates.length > 1) {
      throw new GlasshandError('ambiguous', 'Several background desktops are running', {
        hint: 'Say which with desktop.',
        candidates,
      });
    }
    const found = name ?? candidates[0];
    if (found !== undefined && this.backgrounds.has(found)) return found;
    throw new GlasshandError(
      'not_found',
      `There is no background desktop${name ? ` ${quote(shorten(name, 40))}` : ''}`,
      {
        hint: 'Call background_start, and pass on the desktop that it returns.',
        candidates,
      },
    );
  }

  background(name: string | undefined): DesktopSession {
    const session = this.backgrounds.get(this.backgroundName(name))!;
    if (session.desktop.alive) return session;
    throw new GlasshandError('unavailable', `The display of ${session.name} has died`, {
      hint: 'Call background_stop, then background_start.',
    });
  }

  get backgroundCount(): number {
    return this.backgrounds.size + this.starting.size;
  }

  async start(size: Size, profile?: string): Promise<string> {
    if (this.backgroundCount >= mostBackgrounds) {
      throw new GlasshandError('too_large', `At most ${mostBackgrounds} background desktops run at once`, {
        hint: 'Call background_stop on one that you no longer need.',
      });
    }
    const starting = this.openPrivate('background', 'bg', size, profile);
    this.starting.add(starting);
    try {
      const session = await starting;
      this.backgrounds.set(session.name, session);
      return session.name;
    } finally {
      this.starting.delete(starting);
    }
  }

  async stop(name: string | undefined): Promise<string> {
    const session = this.backgrounds.get(this.backgroundName(name))!;
    session.takeOver.check();
    this.backgrounds.delete(session.name);
    await this.closeSession(session);
    return session.name;
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.starting);
    const sessions = [await this.hostSession.take(), await this.virtualSession.take(), ...this.backgrounds.values()];
    this.backgrounds.clear();
    await Promise.allSettled([
      ...this.stopping,
      ...sessions.map(async (session) => session && this.closeSession(session)),
    ]);
  }

  private async openHost(): Promise<DesktopSession | undefined> {
    await this.lastHost?.desktop.close().catch(() => undefined);
    const desktop = await (await this.platform.get()).openHost();
    return desktop && (this.lastHost = await DesktopSession.open(desktop, this.guardian, 'host'));
  }

  private async openVirtual(): Promise<DesktopSession> {
    if (this.lastVirtual) await this.closeSession(this.lastVirtual).catch(() => undefined);
    return (this.lastVirtual = await this.openPrivate('virtual', 'virtual', defaultSize));
  }

  private async openPrivate(
    kind: 'virtual' | 'background',
    prefix: string,
    size: Size,
    profile?: string,
  ): Promise<DesktopSession> {
    const name = `${prefix}-${randomBytes(4).toString('hex')}`;
    const { folder, release } = profile === undefined ? {} : await claimProfile(this.dataFolder, profile);
    try {
      const desktop = await (await this.platform.get()).startPrivate(size, folder);
      const session = await DesktopSession.open(desktop, this.guardian, kind, name);
      this.running.set(session, { session, name, size, profile, startedAt: new Date().toISOString(), release });
      await this.changed();
      return session;
    } catch (thrown) {
      release?.();
      throw thrown;
    }
  }

  /** A profile is free once its programs have ended. */
  private async closeSession(session: DesktopSession): Promise<void> {
    const release = this.running.get(session)?.release;
    this.running.delete(session);
    const closing = Promise.all([this.changed(), session.desktop.close().finally(release)]);
    this.stopping.add(closing);
    await closing.finally(() => this.stopping.delete(closing));
  }
}
