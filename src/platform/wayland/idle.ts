import type { InputClock } from '../../desktop/input.js';
import type { Wire } from './wire/connection.js';

/** The end of an idle spell is Wayland's only sign of input. With any delay, input just after ours would end none. */
const idleAfterMs = 0;

/** The same in every process. */
export function monotonicMs(): number {
  return Number(process.hrtime.bigint() / 1000n) / 1000;
}

/** Sees when input arrives, through the protocol that screen lockers use. */
export class IdleWatch {
  /** How often input came that was not sent through `own`. */
  foreignInputs = 0;
  /** Whether the next input will be reported by itself. */
  resting = false;
  /** What happened before we looked is unknown, and to wait needlessly is the safe mistake. */
  private lastInput = monotonicMs();
  private ours = false;

  static offeredBy(wire: Wire): boolean {
    return Boolean(wire.offered('ext_idle_notifier_v1') ?? wire.offered('org_kde_kwin_idle'));
  }

  constructor(private readonly wire: Wire) {
    if (!IdleWatch.offeredBy(wire)) return;
    const seat = wire.use('wl_seat', 3);
    const standard = wire.offered('ext_idle_notifier_v1');
    const notifier = standard && wire.use('ext_idle_notifier_v1', 2);
    const forerunner = standard ? undefined : wire.use('org_kde_kwin_idle');
    let foreign = false;
    const notification = wire.create('ext_idle_notification_v1', {
      resumed: () => {
        this.lastInput = monotonicMs();
        this.resting = false;
        foreign = !this.ours;
        if (foreign) this.foreignInputs++;
      },
      idled: () => {
        this.resting = true;
        if (foreign) this.lastInput = monotonicMs();
      },
    });
    notifier?.send(
      this.inhibitable ? 'get_idle_notification' : 'get_input_idle_notification',
      notification,
      idleAfterMs,
      seat,
    );
    forerunner?.send('get_idle_timeout', notification, seat, idleAfterMs);
  }

  get limits(): string[] {
    if (!IdleWatch.offeredBy(this.wire)) {
      return ['This compositor does not report input, so glasshand cannot yield to the user.'];
    }
    const inhibited = 'While a program keeps the screen awake, as a video player does, the user’s input is not seen.';
    const unknown = 'Input from before glasshand connected is unknown, so the user counts as active at that moment.';
    return this.inhibitable ? [inhibited, unknown] : [unknown];
  }

  async clock(): Promise<InputClock> {
    await this.wire.sync();
    return { now: monotonicMs(), lastInput: this.lastInput };
  }

  /** The compositor handles these requests in one go, so whatever it reports between the two marks is their doing. */
  own(send: () => void): Promise<void> {
    this.wire.mark(() => (this.ours = true));
    send();
    this.wire.mark(() => (this.ours = false));
    return this.wire.sync();
  }

  /** As `own`, for input that another client sends on again. All that comes until `echoed` is done counts as ours. */
  async ownWithEcho(send: () => void, echoed: () => Promise<unknown>): Promise<void> {
    this.wire.mark(() => (this.ours = true));
    send();
    await echoed().finally(() => this.wire.mark(() => (this.ours = false)));
    await this.wire.sync();
  }

  private get inhibitable(): boolean {
    return (this.wire.offered('ext_idle_notifier_v1')?.version ?? 0) < 2;
  }
}
