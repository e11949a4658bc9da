import { shorten } from '../../base/text.js';
import type { Notification } from '../../desktop/desktop.js';
import { failure, shell32, user32 } from './native/api.js';
import * as C from './native/constants.js';
import { encoded, sizeOf } from './native/types.js';
import { createWindow } from './windows/own-window.js';

/** Shows a balloon from an icon in the notification area, which Windows 10 and 11 turn into a toast. */
export async function notify({ title, body, until }: Notification): Promise<void> {
  if (until.aborted) return;
  // The icon needs a window to belong to. This one takes no broadcasts, so its thread need not read messages.
  const hWnd = createWindow('STATIC', { parent: C.HWND_MESSAGE });
  const icon = encoded('NOTIFYICONDATAW', {
    cbSize: sizeOf('NOTIFYICONDATAW'),
    hWnd,
    uFlags: C.NIF_ICON | C.NIF_TIP | C.NIF_INFO,
    hIcon: user32.LoadIconW(0, BigInt(C.IDI_INFORMATION)),
    szTip: title,
    szInfoTitle: title,
    szInfo: shorten(body, 255),
  });
  if (!shell32.Shell_NotifyIconW(C.NIM_ADD, icon)) {
    const error = failure('Could not show a notification');
    user32.DestroyWindow(hWnd);
    throw error;
  }
  until.addEventListener('abort', () => {
    shell32.Shell_NotifyIconW(C.NIM_DELETE, icon);
    user32.DestroyWindow(hWnd);
  });
}
