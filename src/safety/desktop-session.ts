import { ignoring } from '../base/errors.js';
import { Lazy } from '../base/lazy.js';
import { lock, type Release } from '../base/lock.js';
import { abortable } from '../base/wait.js';
import type { Desktop } from '../desktop/desktop.js';
import { chordText, type Chord } from '../desktop/keys.js';
import type { TopLevel } from '../desktop/windows.js';
import { UserActivity } from './user-activity.js';

export type DesktopKind = 'host' | 'virtual' | 'background';

/** How our last action left the desktop. */
export interface LastAction {
  focus: TopLevel | undefined;
  windows: TopLevel[];
  at: number;
}

/** One open desktop, with what the gate remembers about it from call to call. */
export class DesktopSession {
  lastAction: LastAction | undefined;
  /** When we last sent something that can move focus inside a window. */
  focusMayMoveAt = -Infinity;
  /** Set while our last click on a window was a right click. */
  contextMenu: { pid: number; at: number; onPassword: boolean } | undefined;
  private queue = Promise.resolve();
  private readonly stopKeys = new Map<string, Lazy<void>>();

  private constructor(
    readonly desktop: Desktop,
    /** What shots and element ids remember. For a background desktop, the string that `background_start` gave. */
    readonly name: string,
    readonly kind: DesktopKind,
    /** Absent on a background desktop, which yields to nobody. */
    readonly activity: UserActivity | undefined,
  ) {}

  static async open(desktop: Desktop, kind: DesktopKind, name = desktop.key): Promise<DesktopSession> {
    if (kind === 'background') return new DesktopSession(desktop, name, kind, undefined);
    return new DesktopSession(
      desktop,
      name,
      kind,
      kind === 'host' ? UserActivity.shared(desktop) : await UserActivity.fresh(desktop),
    );
  }

  /** Takes the desktop's input lock. This server's own calls get it in the order in which they ask. */
  async lockInput(signal: AbortSignal): Promise<Release> {
    const earlier = this.queue;
    let leave!: Release;
    const left = new Promise<void>((resolve) => (leave = resolve));
    this.queue = earlier.then(() => left);
    try {
      await abortable(earlier, signal);
      const unlock = await lock(`input ${this.desktop.key}`, signal);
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
}
