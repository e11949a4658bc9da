// The thread of the low-level hooks. All input on the desktop waits for it, so it does nothing else.
import koffi from 'koffi';
import type { Point } from '../../../desktop/geometry.js';
import { modifiers, type Chord } from '../../../desktop/keys.js';
import { failure, kernel32, user32 } from '../native/api.js';
import * as C from '../native/constants.js';
import type { Pointer } from '../native/types.js';
import { signature } from '../input/send-input.js';
import type { ThreadContext } from './thread-loop.js';
import { keysBearing, layoutOf, namedKey } from '../input/virtual-keys.js';

export interface HooksApi {
  /** Starts to look for input that is not ours. */
  begin(): void;
  end(): void;
  expectMove(point: Point): void;
  interrupted(): boolean;
  /** From now on, each press of the chord is a notice of `id`. */
  watch(id: number, chord: Chord): void;
}

const modifierCodes = {
  Control: [C.VK_CONTROL],
  Alt: [C.VK_MENU],
  Shift: [C.VK_SHIFT],
  Meta: [C.VK_LWIN, C.VK_RWIN],
};

class Hook {
  private handle = 0;
  private readonly procedure: Pointer;

  constructor(
    private readonly kind: number,
    listener: (message: number, event: Pointer) => void,
  ) {
    this.procedure = koffi.register((code: number, message: number, event: number) => {
      if (code === C.HC_ACTION) listener(message, BigInt(event));
      return user32.CallNextHookEx(0, code, message, event);
    }, 'HOOKPROC');
  }

  /** Windows removes a hook that was once too slow, and does not say so. So it is put in anew each time. */
  set(on: boolean): void {
    const old = this.handle;
    this.handle = on ? user32.SetWindowsHookExW(this.kind, this.procedure, kernel32.GetModuleHandleW(null), 0) : 0;
    const error = on && !this.handle && failure("The user's input cannot be watched");
    if (old) user32.UnhookWindowsHookEx(old);
    if (error) throw error;
  }
}

function isPressed({ key, modifiers: wanted }: Chord, code: number): boolean {
  const layout = layoutOf(user32.GetWindowThreadProcessId(user32.GetForegroundWindow(), null));
  const last = typeof key === 'string' ? namedKey(key) : keysBearing(key.character, layout)?.at(-1);
  // With Control held, the Pause key reports itself as Cancel.
  if (last?.code !== (code === C.VK_CANCEL ? C.VK_PAUSE : code)) return false;
  const isDown = (each: number): boolean => user32.GetAsyncKeyState(each) < 0;
  return modifiers.every((modifier) => !wanted.includes(modifier) || modifierCodes[modifier].some(isDown));
}

export function serve(context: ThreadContext<number>): HooksApi {
  const chords = new Map<number, Chord>();
  let [sending, interrupted] = [false, false];
  let expected: Point | undefined;

  const keyboard = new Hook(C.WH_KEYBOARD_LL, (_message, pointer) => {
    const event = koffi.decode(pointer, 'KBDLLHOOKSTRUCT') as Record<
      'vkCode' | 'scanCode' | 'flags' | 'dwExtraInfo',
      number
    >;
    // For AltGr, ours or not, Windows itself adds a press of Control with this scan code.
    if (event.dwExtraInfo === signature || event.scanCode === 0x21d) return;
    if (sending) interrupted = true;
    if (event.flags & C.LLKHF_UP) return;
    for (const [id, chord] of chords) if (isPressed(chord, event.vkCode)) context.notify(id);
  });

  const mouse = new Hook(C.WH_MOUSE_LL, (message, pointer) => {
    const { pt, dwExtraInfo } = koffi.decode(pointer, 'MSLLHOOKSTRUCT') as { pt: Point; dwExtraInfo: number };
    if (dwExtraInfo === signature) return;
    // The hook runs before the pointer moves. A virtual machine or remote session echoes our moves, as moves to where it is.
    const now = { x: 0, y: 0 };
    user32.GetCursorPos(now);
    const ours = [now, expected].some((point) => point?.x === pt.x && point.y === pt.y);
    if (message !== C.WM_MOUSEMOVE || !ours) interrupted = true;
  });

  context.cleanups.push(() => [keyboard, mouse].forEach((hook) => hook.set(false)));
  return {
    begin() {
      [sending, interrupted, expected] = [true, false, undefined];
      keyboard.set(true);
      mouse.set(true);
    },
    end() {
      sending = false;
      // A hook on the mouse would slow each of the user's moves.
      mouse.set(false);
      keyboard.set(chords.size > 0);
    },
    expectMove: (point) => void (expected = point),
    interrupted: () => interrupted,
    watch(id, chord) {
      chords.set(id, chord);
      keyboard.set(true);
    },
  };
}
