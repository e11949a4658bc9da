import { ignoring } from '../../../base/errors.js';
import { untilAsleep } from '../../linux/quiescence.js';
import type { PortalPresence } from './presence.js';
import type { Shell } from './shell.js';

/**
 * Keeps keys and modifiers in order. GNOME Shell passes each key through IBus, even on a plain layout, but tells the
 * program of a change of modifiers at once. So the shell is asked to leave IBus out, or else the keys are waited for.
 */
export class KeyOrder {
  /** Whether the shell now gives keys straight to the program. */
  bypassed = false;
  private keysUnderWay = false;

  constructor(
    private readonly shell: Shell,
    private readonly presence: PortalPresence,
  ) {}

  /** For before each burst of keys, since the shell ends a bypass that is not renewed. */
  async prepare(): Promise<void> {
    const asking = this.shell.bypassInputMethod?.(true).then(() => true);
    this.bypassed = (await asking?.catch(ignoring('unsupported'))) ?? false;
  }

  async beforeKey({ modifies }: { modifies: boolean }): Promise<void> {
    if (modifies) await this.keysThrough();
    else this.keysUnderWay = !this.bypassed;
  }

  async keysThrough(): Promise<void> {
    if (!this.keysUnderWay) return;
    this.keysUnderWay = false;
    const relays = (await this.shell.keyRelays?.()) ?? [];
    if (relays.length === 0) return;
    await this.presence.arrived();
    await untilAsleep(relays);
  }

  async end(): Promise<void> {
    await this.keysThrough();
    if (this.bypassed) await this.shell.bypassInputMethod!(false).catch(ignoring('unsupported', 'unavailable'));
    this.bypassed = false;
  }
}
