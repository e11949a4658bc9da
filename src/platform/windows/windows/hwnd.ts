// Plain questions about one window or control. Rects are in physical pixels.
import koffi from 'koffi';
import { GlasshandError } from '../../../base/errors.js';
import type { Point, Rect } from '../../../desktop/geometry.js';
import { dwmapi, plainHandle, user32 } from '../native/api.js';
import { elementGone } from '../native/com.js';
import * as C from '../native/constants.js';
import { sizeOf, wideText } from '../native/types.js';

export interface Edges {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export function fromEdges({ left = 0, top = 0, right = 0, bottom = 0 }: Partial<Edges>): Rect {
  return { x: left, y: top, w: right - left, h: bottom - top };
}

function filledBy(
  fill: (hwnd: number, buffer: Buffer, length: number) => number,
  hwnd: number,
  length: number,
): string {
  const buffer = Buffer.alloc(2 * length);
  return wideText(buffer.subarray(0, 2 * fill(hwnd, buffer, length)));
}

export function classOf(hwnd: number): string {
  return filledBy(user32.GetClassNameW, hwnd, 257);
}

/** The system's class that this one was derived from, if any. */
export function baseClassOf(hwnd: number): string {
  return filledBy(user32.RealGetWindowClassW, hwnd, 257);
}

/** Sends no message, so a frozen program cannot hold it up. */
export function titleOf(hwnd: number): string {
  return filledBy(user32.InternalGetWindowText, hwnd, 1024).toWellFormed();
}

export function styleOf(hwnd: number): number {
  return user32.GetWindowLongW(hwnd, C.GWL_STYLE);
}

export function extendedStyleOf(hwnd: number): number {
  return user32.GetWindowLongW(hwnd, C.GWL_EXSTYLE);
}

export function rootOf(hwnd: number): number {
  return user32.GetAncestor(hwnd, C.GA_ROOT);
}

export function threadOf(hwnd: number): number {
  return user32.GetWindowThreadProcessId(hwnd, null);
}

export function pidOf(hwnd: number): number {
  const pid = new Uint32Array(1);
  user32.GetWindowThreadProcessId(hwnd, pid);
  return pid[0]!;
}

/** Those of this thread's desktop, topmost first, hidden ones included. */
export function topLevelWindows(): number[] {
  const all: number[] = [];
  user32.EnumWindows((hwnd: number) => all.push(plainHandle(hwnd)), 0);
  return all;
}

/** Topmost first, which for controls is their tab order. */
export function childrenOf(hwnd: number): number[] {
  // A set, because windows that are reordered meanwhile can lead in a circle.
  const children = new Set<number>();
  let child = user32.GetWindow(hwnd, C.GW_CHILD);
  for (; child && !children.has(child); child = user32.GetWindow(child, C.GW_HWNDNEXT)) children.add(child);
  return [...children];
}

export function windowRect(hwnd: number): Rect {
  const edges = {};
  user32.GetWindowRect(hwnd, edges);
  return fromEdges(edges);
}

/** What is seen of a top-level window: `windowRect` without the invisible borders for resizing. */
export function frameRect(hwnd: number): Rect {
  const edges = new Int32Array(4);
  const result = dwmapi.DwmGetWindowAttribute(hwnd, C.DWMWA_EXTENDED_FRAME_BOUNDS, edges, edges.byteLength);
  const [left, top, right, bottom] = edges;
  return result < 0 || left === right ? windowRect(hwnd) : fromEdges({ left, top, right, bottom });
}

export function clientRect(hwnd: number): Rect {
  const [edges, origin] = [{}, { x: 0, y: 0 }];
  user32.GetClientRect(hwnd, edges);
  user32.ClientToScreen(hwnd, origin);
  const rect = fromEdges(edges);
  // In a right-to-left window, the origin is the top right corner.
  return { ...rect, x: origin.x - (extendedStyleOf(hwnd) & C.WS_EX_LAYOUTRTL ? rect.w : 0), y: origin.y };
}

/** A cloaked window counts as visible, yet is on another virtual desktop or belongs to a suspended app. */
export function isShown(hwnd: number): boolean {
  if (!user32.IsWindowVisible(hwnd)) return false;
  const cloaked = new Uint32Array(1);
  return dwmapi.DwmGetWindowAttribute(hwnd, C.DWMWA_CLOAKED, cloaked, 4) < 0 || cloaked[0] === 0;
}

export interface ThreadInput {
  hwndActive: number;
  hwndFocus: number;
  hwndCapture: number;
}

/** Where the input of the window's thread goes. */
export function inputOf(hwnd: number): ThreadInput {
  const info = { cbSize: sizeOf('GUITHREADINFO'), hwndActive: 0, hwndFocus: 0, hwndCapture: 0 };
  const thread = threadOf(hwnd);
  if (thread) user32.GetGUIThreadInfo(thread, info);
  return {
    hwndActive: plainHandle(info.hwndActive),
    hwndFocus: plainHandle(info.hwndFocus),
    hwndCapture: plainHandle(info.hwndCapture),
  };
}

/** A point as a message carries it. */
export function packed({ x, y }: Point): number {
  return (((y & 0xffff) << 16) | (x & 0xffff)) >>> 0;
}

type Parameter = number | Buffer;

/** The program's answer, or `undefined` if none came in time. Windows copies the buffers of its own messages across. */
export function trySend(hwnd: number, ms: number, message: number, ...parameters: Parameter[]): number | undefined {
  const [w = 0, l = 0] = parameters.map((value) => (typeof value === 'number' ? value : koffi.address(value)));
  const answer = new BigUint64Array(1);
  if (!user32.SendMessageTimeoutW(hwnd, message, w, l, C.SMTO_ABORTIFHUNG, ms, answer)) return undefined;
  return Number(BigInt.asIntN(32, answer[0]!));
}

export function send(hwnd: number, message: number, ...parameters: Parameter[]): number {
  const answer = trySend(hwnd, 3000, message, ...parameters);
  if (answer !== undefined) return answer;
  if (user32.IsWindow(hwnd)) throw unresponsive();
  throw elementGone();
}

export function unresponsive(): GlasshandError {
  return new GlasshandError('app_unresponsive', 'The program does not answer', {
    hint: 'Wait for it and try again, or ask the user.',
  });
}

export function requireWindow(hwnd: number): void {
  if (user32.IsWindow(hwnd)) return;
  throw new GlasshandError('not_found', `Window ${hwnd} has closed`, {
    hint: 'Call list_visible_windows.',
    candidates: [],
  });
}

/** For calls that have no deadline of their own. */
export function requireAnswer(hwnd: number): void {
  if (trySend(hwnd, 3000, C.WM_NULL) !== undefined) return;
  requireWindow(hwnd);
  throw unresponsive();
}
