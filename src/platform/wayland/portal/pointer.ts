import { GlasshandError, ignoring } from '../../../base/errors.js';
import { poll } from '../../../base/wait.js';
import { contains, type Point } from '../../../desktop/geometry.js';
import { screenAt } from '../../../desktop/screens.js';
import type { Outputs } from '../outputs.js';
import type { Consent } from './consent.js';
import type { PortalPresence } from './presence.js';
import type { PortalSession } from './session.js';
import type { Shell } from './shell.js';

interface Parts {
  outputs: Outputs;
  consent: Consent;
  shell: Shell;
  presence: PortalPresence;
}

/** A compositor without a graphics card takes input only between frames. */
const arrivalMs = 3000;

/** On a pixel's very edge, a compositor's rounding may give a program the pixel before. Relative motions keep the inset. */
const inset = 0.25;
const insetSessions = new WeakSet<PortalSession>();

/** Moves the pointer during one action. The portal does not say where a motion ended, so the shell is asked. */
export class PointerMotion {
  private sentTo: Point | undefined;

  constructor(
    private readonly parts: Parts,
    private readonly session: PortalSession,
  ) {}

  async move(point: Point): Promise<void> {
    const { outputs, consent, shell } = this.parts;
    const screens = await outputs.screens();
    const screen = screenAt(screens, point);
    const stream = this.session.streamOf(screen, screens);
    const { x, y } = (stream ?? screen).rect;
    if (!stream && !shell.cannotStream)
      throw consent.insufficient(`The screen at ${point.x},${point.y} is not among those that the user shared`);
    if (stream && (screen.dpr === 1 || !shell.dividesMotionByScale)) {
      await this.send('PointerMotionAbsolute', 'udd', stream.node, point.x - x, point.y - y);
    } else {
      // The portal refuses a point that is multiplied by the scale, and any point without a stream. A relative motion
      // is exact, and so is a screen's corner at any scale.
      let from = this.sentTo ?? (stream ? await this.cursor() : await shell.cursor());
      if (stream && !(from && contains(screen.rect, from) && insetSessions.has(this.session))) {
        await this.send('PointerMotionAbsolute', 'udd', stream.node, 0, 0);
        from = { x: x - inset, y: y - inset };
        insetSessions.add(this.session);
      }
      await this.send('PointerMotion', 'dd', point.x - from!.x, point.y - from!.y);
    }
    this.sentTo = point;
  }

  /** Throws unless the pointer is where it was sent, or the shell cannot tell. */
  async confirm(): Promise<void> {
    const { sentTo } = this;
    if (!sentTo) return;
    let seen: Point | undefined;
    const outcome = async (): Promise<'arrived' | 'taken' | undefined> => {
      seen = await this.cursor();
      // At a fractional scale, a position may be rounded to the pixel beside it.
      if (!seen || Math.max(Math.abs(seen.x - sentTo.x), Math.abs(seen.y - sentTo.y)) <= 1) return 'arrived';
      return (await this.parts.presence.interrupted()) ? 'taken' : undefined;
    };
    const result = await poll(outcome, { timeoutMs: arrivalMs, intervalMs: 2 });
    if (result === 'arrived') return;
    const where = `The pointer is at ${seen!.x},${seen!.y} and not at ${sentTo.x},${sentTo.y}, so nothing was pressed`;
    throw new GlasshandError(result === 'taken' ? 'user_active' : 'not_delivered', where, {
      hint: 'The user may have moved it, or a program such as a game or a virtual machine holds it. Look at the screen, then try again.',
    });
  }

  private cursor(): Promise<Point | undefined> {
    return this.parts.shell.cursor().catch(ignoring('unsupported'));
  }

  private send(event: string, signature: string, ...values: number[]): Promise<void> {
    return this.parts.presence.own(() => this.session.notify(event, signature, ...values));
  }
}
