import { randomInt } from 'node:crypto';
import { GlasshandError } from '../../../base/errors.js';
import { quote, shorten } from '../../../base/text.js';
import type { XConnection } from '../protocol/connection.js';
import { createHelperWindow, destroyWindow } from '../protocol/helper-window.js';
import { Inbox } from '../protocol/inbox.js';
import { clientMessage, sendEvent } from '../protocol/properties.js';
import { EventCode, Op } from '../protocol/core.js';
import type { Atoms, XWindow } from './window-reader.js';
import { pack, words } from '../protocol/wire.js';

/** Whether the program, within `ms`, has worked through all that was sent to it before, or has closed the window. */
export type Ping = (window: XWindow, ms: number) => Promise<boolean>;

/** The answers go to the root, whose events `WindowList` has selected. */
export function pinger(x: XConnection, atoms: Atoms): Ping {
  return async ({ client }, ms) => {
    const token = randomInt(1, 1 << 24);
    const answers = new Inbox(x, ({ code, bytes }) =>
      code === EventCode.ClientMessage
        ? bytes.readUInt32LE(12) === atoms._NET_WM_PING && bytes.readUInt32LE(16) === token
        : code === EventCode.DestroyNotify && bytes.readUInt32LE(8) === client.id,
    );
    sendEvent(x, client.id, 0, clientMessage(client.id, atoms.WM_PROTOCOLS, atoms._NET_WM_PING, token, client.id));
    const exists = await x.request(Op.GetGeometry, 0, words(client.id)).catch(() => undefined);
    const answered = !exists || (await answers.next(ms)) !== undefined || !x.alive;
    answers.close();
    return answered;
  };
}

/**
 * Waits for the window manager, which is slow to take in a keymap, and meanwhile holds back clicks and misses its
 * shortcuts. It has to approve each resize, even of a window that is never shown.
 */
export async function managerCaughtUp(x: XConnection): Promise<void> {
  const window = createHelperWindow(x);
  const resized = new Inbox(
    x,
    ({ code, bytes }) => code === EventCode.ConfigureNotify && bytes.readUInt32LE(8) === window,
  );
  const width = 0x4;
  x.send(Op.ConfigureWindow, 0, pack('I Hxx I', window, width, 2));
  await resized.next(1000);
  resized.close();
  destroyWindow(x, window);
}

export function unresponsive({ top }: XWindow, what: string, hint: string): GlasshandError {
  return new GlasshandError('app_unresponsive', `Window ${top.hwnd} ${quote(shorten(top.title, 80))} ${what}`, {
    hint,
  });
}
