// A Store app's frame belongs to ApplicationFrameHost, which they all share.
import { childrenOf, classOf, pidOf, titleOf, topLevelWindows } from './hwnd.js';

export function isStoreFrame(hwnd: number): boolean {
  return classOf(hwnd) === 'ApplicationFrameWindow';
}

/** The process that shows its content in a window. Several, where a frame could be that of any of them. */
export function programsIn(hwnd: number): number[] {
  const host = pidOf(hwnd);
  if (!isStoreFrame(hwnd)) return [host];
  const inside = childrenOf(hwnd)
    .map(pidOf)
    .find((pid) => pid && pid !== host);
  if (inside) return [inside];
  // While the frame is minimized, the app's own window is a top-level one, and only its title ties the two together.
  const detached = topLevelWindows().filter((other) => classOf(other) === 'Windows.UI.Core.CoreWindow');
  const titled = detached.filter((other) => titleOf(other) && titleOf(hwnd).endsWith(titleOf(other)));
  return titled.length === 1 ? titled.map(pidOf) : [host, ...detached.map(pidOf)];
}
