import { GlasshandError, hasCode } from '../base/errors.js';
import type { SuspensionWatch } from '../base/guardian.js';
import { sleep } from '../base/wait.js';
import type { Desktop } from '../desktop/desktop.js';
import type { TopLevel } from '../desktop/windows.js';
import type { Caller } from './caller.js';
import type { DesktopSession, LastAction } from './desktop-session.js';
import { createEyes, type Eyes } from './eyes.js';

const pauseStepMs = 20;

export function userActive(retryAfterMs: number): GlasshandError {
  return new GlasshandError('user_active', 'The user is using the mouse or keyboard', {
    hint: 'Wait, look at the screen again, and then retry. A background desktop works while the user does.',
    retryAfterMs: Math.max(1, Math.ceil(retryAfterMs)),
  });
}

/** The input of one call: it holds the input lock, and runs the checks between one event and the next. */
export class InputTransaction {
  /** Whether this call has begun to change anything. */
  acted = false;
  /** The window that this call has activated, clicked or typed in. */
  chosen: TopLevel | undefined;
  /** The program that was last aimed at, for the audit log. */
  app: string | undefined;
  /** Whether the Windows key went down. */
  calledShell = false;
  readonly eyes: Eyes;
  private state: 'free' | 'locked' | 'sending' = 'free';
  private suspension: SuspensionWatch | undefined;
  private began = { at: 0, focusKept: true };

  constructor(
    readonly session: DesktopSession,
    readonly caller: Caller,
    readonly signal: AbortSignal,
  ) {
    this.eyes = createEyes(session, caller.settings);
  }

  get desktop(): Desktop {
    return this.session.desktop;
  }

  get lastAction(): LastAction | undefined {
    return this.session.lastActions.get(this.caller.client);
  }

  /** Keeps every other call and process from sending input during `work`. However that ends, nothing stays down. */
  async hold<T>(work: () => Promise<T>): Promise<T> {
    if (this.state !== 'free') return work();
    const unlock = await this.session.lockInput(this.signal);
    this.state = 'locked';
    let disturbed = false;
    try {
      return await work();
    } catch (thrown) {
      disturbed = hasCode(thrown, 'user_active', 'focus_changed');
      throw thrown;
    } finally {
      await this.finish(disturbed).finally(unlock);
    }
  }

  /** Called within `hold`, before each event or burst. It throws when the action must not go on. */
  async proceed(): Promise<void> {
    this.session.takeOver.check();
    await this.suspension?.check();
    if (this.state === 'locked') await this.begin();
    else if (this.session.activity && (await this.desktop.presence.interrupted())) {
      throw userActive(this.caller.settings.presenceIdle);
    }
    this.signal.throwIfAborted();
    this.acted = true;
  }

  /** Called within `hold`: waits as long as was asked, and stops as promptly as an action does. */
  async pause(ms: number, check?: () => Promise<unknown>): Promise<void> {
    for (const end = performance.now() + ms; performance.now() < end;) {
      await sleep(Math.min(pauseStepMs, end - performance.now()), this.signal);
      await this.proceed();
      await check?.();
    }
  }

  private async begin(): Promise<void> {
    const last = this.lastAction;
    const [locked, active] = await Promise.all([
      this.desktop.locked(),
      last && !this.chosen ? this.desktop.windows.active() : last?.focus,
    ]);
    this.began = { at: performance.now(), focusKept: active?.hwnd === last?.focus?.hwnd };
    if (locked) {
      throw new GlasshandError('sensitive_focus', 'The screen is locked, or a secure prompt has the input', {
        hint: 'Ask the user to unlock it, with ask_user.',
      });
    }
    const waitMs = await this.session.activity?.claim(this.caller.settings.presenceIdle);
    if (waitMs) throw userActive(waitMs);
    this.state = 'sending';
    this.suspension = this.session.guardian.watchSuspension();
    await this.desktop.input.begin();
  }

  private async finish(disturbed: boolean): Promise<void> {
    const sending = this.state === 'sending';
    this.state = 'free';
    if (!sending) return;
    try {
      await this.desktop.input.end();
    } finally {
      this.suspension?.close();
      this.suspension = undefined;
      await Promise.all([this.session.activity?.release(), this.remember(disturbed)]);
    }
  }

  /** Where someone else has put the focus, before or during the action, must not pass for where we left it. */
  private async remember(disturbed: boolean): Promise<void> {
    if (!this.chosen && (disturbed || !this.began.focusKept)) return;
    const windows = await this.desktop.windows.list().catch(() => undefined);
    if (!windows) return;
    const { lastActions } = this.session;
    const takenOver = !this.chosen && this.lastAction?.takenOver;
    if (this.chosen) for (const other of lastActions.values()) other.takenOver = true;
    const left = disturbed
      ? { focus: this.chosen, at: this.began.at }
      : { focus: windows.find(({ active }) => active), at: performance.now() };
    lastActions.set(this.caller.client, { ...left, windows, takenOver, calledShell: this.calledShell });
  }
}
