import koffi from 'koffi';
import type { Button } from '../../../desktop/input.js';
import { failure, user32 } from '../native/api.js';
import * as C from '../native/constants.js';
import { encoded, sizeOf } from '../native/types.js';
import { layoutOf, scanCode, type VirtualKey } from './virtual-keys.js';

/** Travels with each of our events, so that the hooks can tell them from a person's and from another program's. */
export const signature = 0x676c6173;

export function mouseEvent(event: { dx?: number; dy?: number; mouseData?: number; dwFlags?: number }): Buffer {
  return encoded('INPUT', { type: C.INPUT_MOUSE, mi: { ...event, dwExtraInfo: signature } });
}

function keyboardEvent(event: { wVk?: number; wScan: number; dwFlags: number }): Buffer {
  const input = encoded('INPUT', { type: C.INPUT_KEYBOARD });
  encoded('KEYBDINPUT', { ...event, dwExtraInfo: signature }).copy(input, koffi.offsetof('INPUT', 'mi'));
  return input;
}

export function keyEvent({ code, extended }: VirtualKey, down: boolean, layout = layoutOf(0)): Buffer {
  const dwFlags = (extended ? C.KEYEVENTF_EXTENDEDKEY : 0) | (down ? 0 : C.KEYEVENTF_KEYUP);
  return keyboardEvent({ wVk: code, wScan: scanCode(code, layout), dwFlags });
}

/** Each UTF-16 unit goes down and up as itself, whatever the layout, CapsLock or input method. */
export function textEvents(text: string): Buffer[] {
  return text.split('').flatMap((unit) => {
    const wScan = unit.charCodeAt(0);
    return [0, C.KEYEVENTF_KEYUP].map((up) => keyboardEvent({ wScan, dwFlags: C.KEYEVENTF_UNICODE | up }));
  });
}

export function buttonEvent(button: Button, down: boolean): Buffer {
  // SendInput names the physical buttons, which a left-handed user has swapped.
  const swapped = user32.GetSystemMetrics(C.SM_SWAPBUTTON) !== 0;
  const left = down ? C.MOUSEEVENTF_LEFTDOWN : C.MOUSEEVENTF_LEFTUP;
  const right = down ? C.MOUSEEVENTF_RIGHTDOWN : C.MOUSEEVENTF_RIGHTUP;
  const middle = down ? C.MOUSEEVENTF_MIDDLEDOWN : C.MOUSEEVENTF_MIDDLEUP;
  return mouseEvent({ dwFlags: { left: swapped ? right : left, right: swapped ? left : right, middle }[button] });
}

export function trySendInput(events: Buffer[]): boolean {
  return user32.SendInput(events.length, Buffer.concat(events), sizeOf('INPUT')) === events.length;
}

export function sendInput(events: Buffer[]): void {
  if (events.length === 0 || trySendInput(events)) return;
  throw failure('Windows refused the input', 'The screen may be locked or show an elevation prompt. Ask the user.');
}

export interface Held {
  keys: VirtualKey[];
  buttons: Button[];
}

/** Also the guardian's undoer. */
export function releaseHeld({ keys, buttons }: Held): void {
  const events = [...buttons.map((button) => buttonEvent(button, false)), ...keys.map((key) => keyEvent(key, false))];
  if (events.length > 0) trySendInput(events);
}
