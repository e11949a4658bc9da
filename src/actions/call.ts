import type { Lazy } from '../base/lazy.js';
import type { UiNode } from '../desktop/elements.js';
import type { Point, Rect, Size } from '../desktop/geometry.js';
import type { History } from '../history/history.js';
import type { ShotEncoder } from '../image/shot-encoder.js';
import type { Match } from '../ocr/lines.js';
import type { OcrWorker } from '../ocr/worker.js';
import type { Answer, Caller } from '../safety/caller.js';
import type { Eyes } from '../safety/eyes.js';
import type { Aim, Hands } from '../safety/hands.js';
import type { PresenceState } from '../safety/presence.js';
import type { SeenWindow } from '../safety/seen-window.js';
import type { MarkedShot } from './capture/mark.js';
import type { ElementIds } from './elements/ids.js';
import type { StepMemory } from './remembered/steps.js';
import type { RecentTrees } from './remembered/trees.js';
import type { Described } from './targets/saved/description.js';
import type { TypedText } from './trace/typed-text.js';

export interface RequestState {
  answer: Answer | 'pending';
  /** The ways by which the request has been put before the owner. */
  reached: ('client' | 'notification' | 'page')[];
}

/** The parts of the server that a tool may use. None of them leads to a desktop's ports. */
export interface ToolServices {
  readonly history: Lazy<History>;
  readonly ocrWorker: Lazy<OcrWorker>;
  readonly shotEncoder: ShotEncoder;
  readonly elementIds: ElementIds;
  readonly recentTrees: RecentTrees;
  readonly typedText: TypedText;
  /** What this client has done. */
  readonly steps: StepMemory;
  /** By desktop, the newest last. */
  readonly lastMarked: Map<string, MarkedShot>;
  /** Background desktops, by name. A name may be left out while only one runs. */
  readonly backgrounds: {
    start(size: Size, profile: string | undefined): Promise<string>;
    stop(name: string | undefined): Promise<string>;
    find(name: string | undefined): string;
  };
  /** A tool can ask the owner and wait, but has no means to answer. */
  readonly owner: {
    /** Gives the request's id. Without `desktop`, it is about the main one. */
    ask(message: string, desktop: string | undefined, caller: Caller): Promise<string>;
    wait(request: string, timeoutMs: number, call: Caller & { signal: AbortSignal }): Promise<RequestState>;
  };
}

/** What every tool gets. */
export interface Call extends Caller {
  services: ToolServices;
  /** Aborts, with a `GlasshandError` as its reason, on cancellation, at the deadline, and for an action on `disarm`. */
  signal: AbortSignal;
  /** The deadline, as `performance.now()` counts. */
  endsAt: number;
  /** The desktop that the call is bound to, by a background tool or by `run_steps`. */
  bound?: string;
  /** For a tool that needs a desktop only at times. Without a name: the one that the call acts on. */
  onDesktop(name?: string): Promise<DesktopCall>;
  /** As `onDesktop`, for a long call: it has the desktop only while `work` runs, so that a take-over in between leaves it be. */
  look<Seen>(name: string | undefined, work: (call: DesktopCall) => Promise<Seen>): Promise<Seen>;
  /** Checks a call of another tool. What it returns runs that through the gate, within this call's time. */
  prepare(tool: string, args: unknown, replay?: Replay): (bound?: string) => Promise<object>;
}

/** Makes a call a step of a flow, whose window and target are found only when it runs. */
export interface Replay {
  /** Other tools that do the same. `--tools` has to offer one of them, or the tool itself. */
  standsFor: string[];
  /** The arguments that `complete` stands in for. */
  gives: string[];
  /** For the audit log. */
  target?: string;
  /** Runs inside the gate, just before the tool, and gives further arguments. */
  complete(call: DesktopCall): Promise<Record<string, unknown>>;
  /** With `--trace`, gets the action's JPEG. */
  traced(picture: Buffer | undefined): void;
}

export interface DesktopCall extends Call {
  eyes: Eyes;
  /** What shots and element ids remember, to find this desktop again. */
  desktopName: string;
  /** Whether the gate would let an action through right now. */
  presence(): Promise<PresenceState>;
  onlookers: Onlooker[];
}

/** What an action is aimed at: a `Target`, or just a window. Without `where`, it is the active window. */
export interface Subject {
  readonly where?: SeenWindow | Point;
  readonly node?: UiNode;
  readonly match?: Match;
  /** Where it knows its lasting description by itself. `sought` is the text by which the caller named it. */
  describe?(sought?: string): Described;
}

/** Follows a call, to keep a record of it. It never throws. */
export interface Onlooker {
  /** The call has found its desktop. */
  entered?(call: DesktopCall): Promise<void> | void;
  /** Just before the action. `observed` is false where the caller has asked for speed. */
  acting?(call: DesktopCall, subject: Subject, observed: boolean): Promise<void>;
  /** What `acting` has left running, and has to end before the pointer moves. */
  readonly looking?: Promise<void>;
  /** Just before a drag from `start`. */
  dragging?(call: DesktopCall, start: Point, to: Subject, via: Point[]): Promise<void>;
  /** Just before each press. `text` is the place of a text that was found in pixels. */
  aimed?(call: DesktopCall, aim: Aim, text?: Rect): Promise<void>;
}

/** What a tool of level `control` gets, once the gate has let it in. */
export interface ControlCall extends DesktopCall {
  hands: Hands;
}
