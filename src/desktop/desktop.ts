import type { Clipboard, Pins } from './clipboard.js';
import type { Elements } from './elements.js';
import type { Size } from './geometry.js';
import type { Input, Presence } from './input.js';
import type { LiveView } from './live-view.js';
import type { Programs } from './programs.js';
import type { Screens } from './screens.js';
import type { Windows } from './windows.js';

/**
 * One desktop, on any system. Every method has a deadline. What a back end cannot do throws `unsupported` with the
 * reason, and a lost connection throws `unavailable`. An idle desktop uses no CPU.
 */
export interface Desktop {
  /** The same in every process that uses this desktop, and fit for a file name: `x11-0`. It names the input lock. */
  readonly key: string;
  /** For people: `X11 display :0`. */
  readonly description: string;
  /** False once its connection is lost. The next call then opens the desktop anew. */
  readonly alive: boolean;
  readonly screens: Screens;
  readonly windows: Windows;
  readonly elements: Elements;
  readonly input: Input;
  readonly presence: Presence;
  readonly clipboard: Clipboard;
  readonly pins: Pins;
  readonly programs: Programs;
  /** For so long after the click that opened it, a menu may ignore a click. */
  readonly deafMenuMs?: number;
  /** Only a private desktop that a VNC server can attach to has one. */
  readonly liveView?: LiveView;
  /** Whether a lock screen or a secure desktop that is no listed window has the input. */
  locked(): Promise<boolean>;
  close(): Promise<void>;
}

/** One line of `glasshand doctor`. */
export interface Finding {
  check: string;
  status: 'ok' | 'limited' | 'failed';
  detail: string;
  /** The exact command or step that mends it. */
  fix?: string;
}

/** The size of a private desktop, unless another is asked for. */
export const defaultSize: Size = { width: 1920, height: 1080 };

/** Plain text for the user, which stays on show until the signal aborts. */
export interface Notification {
  title: string;
  body: string;
  until: AbortSignal;
}

/** One operating system. */
export interface Platform {
  /** The user's own desktop. `undefined` where there is none; `unavailable` where one is found but unusable. */
  openHost(): Promise<Desktop | undefined>;
  /**
   * Starts a desktop of our own, with a key that no other ever had. Its `close` ends all that runs on it.
   * Its programs keep their settings in the folder `profile`. Without one, those go with the desktop.
   */
  startPrivate(size: Size, profile?: string): Promise<Desktop>;
  /** Throws where it cannot be shown. Without `findDesktop`, only the session that this process was given is tried. */
  notify(notification: Notification, options: { findDesktop: boolean }): Promise<void>;
  /** False where that is not known. */
  onBattery(): Promise<boolean>;
  /** What only this system knows to check, such as a missing package. */
  diagnose(): Promise<Finding[]>;
}
