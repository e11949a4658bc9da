import type { Desktop, Finding } from '../../../desktop/desktop.js';
import type { Point, Rect } from '../../../desktop/geometry.js';
import type { Presence } from '../../../desktop/input.js';
import type { Pixels, Screen, Screens } from '../../../desktop/screens.js';
import type { WaylandWindows } from '../windows.js';
import type { Consent } from './consent.js';
import type { KeyboardState } from './layout.js';

/** Without a clipboard and pins of the shell's own, those of the Wayland protocols are used. */
export type ShellPorts = Partial<Pick<Desktop, 'clipboard' | 'pins'>> & { windows: WaylandWindows };

/** Tells the user's input from ours, where the shell does not name devices. */
export interface InputTally {
  begin(): Promise<void>;
  /** `holdsKey` says that a key which is no modifier is down afterwards. */
  own(send: () => Promise<void>, holdsKey: boolean): Promise<void>;
  interrupted(): Promise<boolean>;
}

export type PressEvent = 'KeyboardKeycode' | 'PointerButton';

/** Where the end of a session does not release what it held. */
export interface HeldInput {
  note(event: PressEvent, code: number, down: boolean): void;
  /** Works without a session. */
  release(): Promise<void>;
}

/** What a desktop's shell tells and does beyond the portals. What it cannot do throws `unsupported`. */
export interface Shell extends Pick<Presence, 'limits' | 'clock' | 'onChord'> {
  readonly name: string;
  /** The package with this desktop's back end for xdg-desktop-portal. */
  readonly portalPackage: string;
  /** The box of the portal's question that makes the answer last. */
  readonly rememberChoice: string;
  /** Whether text may be pasted, which needs a clipboard that can be put back afterwards. */
  readonly lendsClipboard: boolean;
  /** Enters text whole, as an input method does. Absent while the shell cannot. */
  readonly commit?: (hwnd: number, text: string) => Promise<void>;
  /** What the user can do to get `commit`. */
  readonly commitHint?: string;
  /** The compositor takes a point of a stream for physical pixels, though the portal checks it as logical ones. */
  readonly dividesMotionByScale?: boolean;
  /** How many of the portal's steps make one notch of the wheel, if not one. */
  readonly stepsPerNotch?: number;
  /** Why a session that asked for the screens would fail, if it would. */
  readonly cannotStream?: string;
  /** The portal does not say which screen a stream shows, but gives one stream of them all on request. */
  readonly hidesStreamPositions?: boolean;
  /** A part of a screen without a stream, where the compositor allows that. */
  screenshot?(screen: Screen, part: Rect): Promise<Pixels | undefined>;
  ports(consent: Consent, screens: Screens): ShellPorts;
  cursor(): Promise<Point>;
  screenLocked(): Promise<boolean>;
  /** Whether a dialog of the shell's own is open, such as the one that asks for a password. */
  showsPrompt?(): Promise<boolean>;
  keyboard?(): Promise<KeyboardState>;
  /** Gives keys straight to the focused program, and not to the input method first. It lapses after some seconds. */
  bypassInputMethod?(on: boolean): Promise<void>;
  /** The processes that keys pass through otherwise. None where the shell has no input method. */
  keyRelays?(): Promise<number[]>;
  watchDevices?(): Promise<void>;
  /** Those that were used since `watchDevices`. */
  usedDevices?(): Promise<{ keyboard: boolean; hardware: boolean }[]>;
  readonly tally?: InputTally;
  readonly held?: HeldInput;
  /** Resolves once the portal's back end has passed our input to the compositor. */
  inputForwarded?(): Promise<void>;
  diagnose(): Promise<Finding[]>;
  close?(): Promise<void>;
}

export const worksWithoutShell = 'Screenshots of whole screens, OCR, typing and clicks by coordinates work without it.';

/** `where` starts each sentence. */
export function limitsWithoutShell(where: string): string[] {
  return [
    `${where} the stop key does not work. \`glasshand disarm\` does, and so does ending the screen sharing.`,
    `${where} the user’s input is seen between actions, but does not stop one that is running.`,
    `${where} windows cannot be seen, so password fields, password managers, the app lists and the client’s own windows are not protected.`,
  ];
}
