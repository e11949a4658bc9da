import type { Display } from '../display.js';
import { getWords } from '../protocol/properties.js';

const lockers = /lock|screensaver|greeter|^xsecure/i;

/** Whether a screen locker's window is up. Lockers go round the window manager, and cover at least one monitor. */
export async function showsLocker({ x, windows }: Display): Promise<boolean> {
  const [scene, [status], locked] = await Promise.all([
    windows.current(),
    x.atom('_SCREENSAVER_STATUS').then((atom) => getWords(x, x.root, atom)),
    x.atom('LOCK'),
  ]);
  // XScreenSaver says so itself.
  if (status === locked) return true;
  return scene.windows.some(({ top, frame }) => {
    const names = [top.app, ...(top.aliases ?? [])];
    const isLarge = frame.rect.w >= 640 && frame.rect.h >= 480;
    return frame.overrideRedirect && isLarge && names.some((name) => lockers.test(name) && !/clock|block/i.test(name));
  });
}
