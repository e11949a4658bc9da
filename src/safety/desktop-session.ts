import { GlasshandError, hasCode, ignoring } from '../base/errors.js';
import type { Guardian } from '../base/guardian.js';
import { Lazy } from '../base/lazy.js';
import { lock, type Release } from '../base/lock.js';
import { isSuspended } from '../base/process-state.js';
import { RecentMap } from '../base/recent-map.js';
import { abortable } from '../base/wait.js';
import type { Desktop } from '../desktop/desktop.js';
import { chordText, type Chord } from '../desktop/keys.js';
import type { TopLevel } from '../desktop/windows.js';
import { mostClients, type Caller } from './caller.js';
import { TakeOver } from './take-over.js';
import { UserActivity } from './user-activity.js';

const holderCheckMs = 1000;

export type DesktopKind = 'host' | 'virtual' | 'background';

/** How a client's last action left the desktop. */
export interface LastAction {
  focus: TopLevel | undefined;
  windows: TopLevel[];
  at: number;
  /** Another client has since clicked, typed or activated a window. */
  takenOver?: boolean;
  /** It pressed the Windows key, which the shell may answer with a window of its own. */
  calledShell?: boolean;
}

/** One open desktop, with what the gate remembers about it from call to call. */
export class DesktopSession {
  readonly lastActions = new RecentMap<Caller['client'], LastAction>(mostClients);
  /** When we last sent something that can move focus inside a window. */
  focusMayMoveAt = -Infinity;
  /** When we last clicked anything but a pop-up. */
  menuMayOpenAt = -Infinity;
  /** Set while our last click on a window was a right click. */
  contextMenu: { pid: number; at: number; onPassword: boolean } | undefined;
  /** Whether a password field had the focus at our last click on a window, so that a menu opened by it acts on that field. */
  menuOverPassword = false;
  /** Whether a terminal may still be starting the command that our last Enter ended. */
  enterPending = false;
  /** This process's ancestors when first asked for. It can lose some, and never gains any. */
  ancestors: number[] | undefined;
  readonly takeOver: TakeOver;
  private queue = Promise.resolve();
  private readonly stopKeys = new Map<string, Lazy<void>>();

  private constructor(
    readonly desktop: Desktop,
    readonly guardian: Guardian,
    /** What shots and element ids remember. For a background desktop, the string that `background_start` gave. */
    readonly name: string,
    readonly kind: DesktopKind,
    /** Absent on a background desktop, which yields to nobody. */
    readonly activity: UserActivity | undefined,
  ) {
    this.takeOver = new TakeOver(name);
  }

  static async open(
    desktop: Desktop,
    guardian: Guardian,
    kind: DesktopKind,
    name = desktop.key,
  ): Promise<DesktopSession> {
    if (kind === 'background') return new DesktopSession(desktop, guardian, name, kind, undefined);
    const activity = kind === 'host' ? UserActivity.shared(desktop) : await UserActivity.fresh(desktop);
    return new DesktopSession(desktop, guardian, name, kind, activity);
  }

  /** Takes the desktop's input lock. This server's own calls get it in the order in which they ask. */
  async lockInput(signal: AbortSignal): Promise<Release> {
    const earlier = this.queue;
    let leave!: Release;
    const left = new Promise<void>((resolve) => (leave = resolve));
    this.queue = earlier.then(() => left);
    try {
      await abortable(earlier, signal);
      const unlock = await this.lockAcrossProcesses(signal);
      return () => {
        unlock();
        leave();
      };
    } catch (thrown) {
      leave();
      throw thrown;
    }
  }

  /** Listens for a stop key for as long as the desktop is open. `presence.limits` says where that cannot be done. */
  watchStopKey(chord: Chord, stop: () => void): Promise<void> {
    const name = chordText(chord);
    const watch =
      this.stopKeys.get(name) ??
      new Lazy(() => this.desktop.presence.onChord(chord, stop).catch(ignoring('unsupported')));
    this.stopKeys.set(name, watch);
    return watch.get();
  }

  /** A holder that is suspended would never let go, so that is not waited for. */
  private async lockAcrossProcesses(signal: AbortSignal): Promise<Release> {
    const stuck = new AbortController();
    const watch = setInterval(() => {
      const holder = this.activity?.holder;
      if (holder !== undefined && isSuspended(holder)) stuck.abort(heldBy('unavailable', holder, 'is suspended'));
    }, holderCheckMs);
    try {
      return await lock(`input ${this.desktop.key}`, AbortSignal.any([signal, stuck.signal]));
    } catch (thrown) {
      throw hasCode(thrown, 'timeout') ? heldBy('timeout', this.activity?.holder, 'is busy or suspended') : thrown;
    } finally {
      clearInterval(watch);
    }
  }
}

function heldBy(code: 'unavailable' | 'timeout', pid: number | undefined, state: string): GlasshandError {
  const holder = `Another glasshand process${pid === undefined ? '' : ` (pid ${pid})`}`;
  return new GlasshandError(code, `${holder} ${state} in the middle of an action, and holds the input lock`, {
    hint: 'Ask the user to resume or end the program that started it. Reading and background desktops still work.',
  });
}
