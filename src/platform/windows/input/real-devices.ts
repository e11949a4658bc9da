import { GlasshandError } from '../../../base/errors.js';
import { boundsOf, type Point } from '../../../desktop/geometry.js';
import type { Button, Direction } from '../../../desktop/input.js';
import type { Devices } from './devices.js';
import { inputOf, rootOf, threadOf } from '../windows/hwnd.js';
import { currentScale, cursorPosition } from '../capture/monitors.js';
import { user32 } from '../native/api.js';
import * as C from '../native/constants.js';
import { refuseElevated } from '../programs/process-info.js';
import { absolutePoint } from '../capture/scale.js';
import { buttonEvent, keyEvent, mouseEvent, sendInput, textEvents } from './send-input.js';
import { layoutOf, type VirtualKey } from './virtual-keys.js';

function isAt(point: Point): boolean {
  const now = cursorPosition();
  return now.x === point.x && now.y === point.y;
}

/** For when a move has missed. Unlike SendInput's, this event cannot carry our signature. */
export function placePointer(point: Point): void {
  if (user32.SetCursorPos(point.x, point.y) && isAt(point)) return;
  throw new GlasshandError('not_delivered', 'The pointer did not go where it was sent', {
    hint: 'A program may confine it, or the user is moving it. Look at the screen and try again.',
  });
}

/** The keyboard and mouse of the user's desktop, through SendInput. */
export class RealDevices implements Devices {
  pointer(): Point {
    return cursorPosition();
  }

  focus(): number {
    const window = user32.GetForegroundWindow();
    return inputOf(window).hwndFocus || window;
  }

  move(point: Point): boolean {
    // An elevated window in front blocks the mouse too, wherever it points.
    refuseElevated(user32.GetForegroundWindow());
    const { x, y } = absolutePoint(point, boundsOf(currentScale().monitors.map(({ physical }) => physical)));
    const dwFlags = C.MOUSEEVENTF_MOVE | C.MOUSEEVENTF_ABSOLUTE | C.MOUSEEVENTF_VIRTUALDESK;
    sendInput([mouseEvent({ dx: x, dy: y, dwFlags })]);
    return isAt(point);
  }

  button(button: Button, down: boolean): void {
    if (down) this.checkPointer();
    sendInput([buttonEvent(button, down)]);
  }

  scroll(direction: Direction): void {
    this.checkPointer();
    const dwFlags = direction === 'up' || direction === 'down' ? C.MOUSEEVENTF_WHEEL : C.MOUSEEVENTF_HWHEEL;
    const turn = direction === 'up' || direction === 'right' ? C.WHEEL_DELTA : -C.WHEEL_DELTA;
    sendInput([mouseEvent({ dwFlags, mouseData: turn >>> 0 })]);
  }

  keys(keys: VirtualKey[], down: boolean): void {
    if (down) refuseElevated(user32.GetForegroundWindow());
    const layout = layoutOf(threadOf(this.focus()));
    sendInput(keys.map((key) => keyEvent(key, down, layout)));
  }

  text(text: string): void {
    refuseElevated(user32.GetForegroundWindow());
    sendInput(textEvents(text));
  }

  private checkPointer(): void {
    refuseElevated(user32.GetForegroundWindow());
    refuseElevated(rootOf(user32.WindowFromPoint(cursorPosition())));
  }
}
