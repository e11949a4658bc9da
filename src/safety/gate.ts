import { GlasshandError, hasCode } from '../base/errors.js';
import type { Release } from '../base/lock.js';
import { sleep } from '../base/wait.js';
import type { TopLevel } from '../desktop/windows.js';
import type { Mode } from '../settings/settings.js';
import type { Caller, Level } from './caller.js';
import type { DesktopSession } from './desktop-session.js';
import { Hands } from './hands.js';
import { InputTransaction, userActive } from './input-transaction.js';
import { MasterSwitch } from './master-switch.js';
import { checkWindowNotTakenOver, focusChanged } from './window-checks.js';

const modeNeeded: Record<Level, Mode[]> = {
  read: ['readonly', 'standard', 'automation'],
  write: ['standard', 'automation'],
  control: ['automation'],
};

/** Polled, because a file watch can be lost without notice and this one must not be. */
const switchPollMs = 15;

/** The safety gate for one call. It is the only source of `Hands`. */
export class Gate {
  private readonly masterSwitch: MasterSwitch;
  private transaction: InputTransaction | undefined;
  private readonly admissions: Release[] = [];

  constructor(private readonly caller: Caller) {
    this.masterSwitch = new MasterSwitch(caller.settings.folders.state);
  }

  get armed(): boolean {
    return this.masterSwitch.state(this.caller.settings.armed ? this.caller.lastDisarm : undefined).armed;
  }

  /** What the last action was aimed at, for the audit log. */
  get actedOn(): { app?: string } {
    return { app: this.transaction?.app };
  }

  /** The steps that need no desktop: the opt-in and the master switch. */
  refusal(level: Level): GlasshandError | undefined {
    const { mode } = this.caller.settings;
    if (!modeNeeded[level].includes(mode)) {
      return new GlasshandError('mode_forbids', `This tool does not run in ${mode} mode`, {
        hint: `Ask the user to start glasshand with --mode ${modeNeeded[level][0]}.`,
      });
    }
    if (level !== 'control' || this.armed) return undefined;
    const { stoppedBy } = this.masterSwitch;
    const why = stoppedBy ? `glasshand was disarmed by ${stoppedBy}` : 'glasshand is not armed';
    return new GlasshandError('not_armed', why, {
      hint: 'Ask the user to run `glasshand arm`. Only a person may arm it.',
    });
  }

  /** Lets the call use a desktop until `leave`, whatever its level. A take-over refuses it, or stops it. */
  admit(session: DesktopSession, call: AbortController): void {
    this.admissions.push(session.takeOver.admit(call));
  }

  leave(): void {
    for (const release of this.admissions.splice(0)) release();
  }

  watchStopKey(session: DesktopSession): Promise<void> {
    return session.watchStopKey(this.caller.settings.stopKey, () => this.masterSwitch.stop());
  }

  /**
   * Runs `action` with hands on the desktop, and aborts its signal when glasshand is disarmed.
   * If the user is active before anything was sent, this waits for quiet and runs `action` again from its start,
   * so that it never acts on what it saw before the wait. With `onActiveWindow`, that must still be the same window.
   */
  async control<T>(
    session: DesktopSession,
    call: AbortController,
    { onActiveWindow }: { onActiveWindow: boolean },
    action: (hands: Hands) => Promise<T>,
  ): Promise<T> {
    const activeWindow = async (): Promise<TopLevel | undefined> =>
      onActiveWindow && session.activity ? session.desktop.windows.active() : undefined;
    const meant = await activeWindow();
    const owners = meant?.owner === undefined ? [] : await session.desktop.windows.list();
    if (onActiveWindow) await checkWindowNotTakenOver(session, this.caller);
    const watchSwitch = (): void => {
      const refusal = this.refusal('control');
      if (refusal) call.abort(refusal);
    };
    // Opening the desktop may have taken a while since the switch was read.
    watchSwitch();
    const watch = setInterval(watchSwitch, switchPollMs);
    let patience: number | undefined;
    try {
      for (;;) {
        const transaction = (this.transaction = new InputTransaction(session, this.caller, call.signal));
        try {
          return await action(new Hands(transaction));
        } catch (thrown) {
          // A take-over has aborted the call, and lasts too long to wait for.
          if (transaction.acted || call.signal.aborted || !hasCode(thrown, 'user_active')) throw thrown;
        }
        // Short of the call's own deadline, so that the answer still says why.
        patience ??= performance.now() + Math.min(this.caller.settings.presenceWait, 50_000);
        await this.waitForQuiet(session, patience, call.signal);
        const active = await activeWindow();
        if (active?.hwnd === meant?.hwnd) continue;
        throw focusChanged(meant, active, this.caller.settings, [...owners, ...(await session.desktop.windows.list())]);
      }
    } finally {
      clearInterval(watch);
    }
  }

  private async waitForQuiet(session: DesktopSession, patience: number, signal: AbortSignal): Promise<void> {
    for (;;) {
      const waitMs = this.caller.settings.presenceIdle - ((await session.activity?.idleMs()) ?? Infinity);
      const leftMs = patience - performance.now();
      if (leftMs <= 0) throw userActive(Math.max(waitMs, 0));
      if (waitMs <= 0) return;
      await sleep(Math.min(waitMs, leftMs), signal);
    }
  }
}
