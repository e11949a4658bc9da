import { GlasshandError, ignoring } from '../../base/errors.js';
import { poll } from '../../base/wait.js';
import { familyOf } from '../../desktop/windows.js';
import type { SeenWindow } from '../../safety/seen-window.js';
import type { DesktopCall } from '../call.js';
import { PixelWatch } from './pixel-watch.js';

/** Waits until a window's pixels, its elements and its pop-ups have all kept still for `quietMs`. */
export async function waitForIdle(
  call: DesktopCall,
  window: SeenWindow,
  { quietMs, timeoutMs }: { quietMs: number; timeoutMs: number },
): Promise<{ waitedMs: number }> {
  const { windows, elements } = call.eyes;
  const start = performance.now();
  const layout = async (): Promise<string> => JSON.stringify(familyOf(window, await windows.list()));
  // A frozen program keeps still too. Asking for its events finds that out.
  const events = await elements.watch(window).catch(ignoring('unsupported', 'unavailable'));
  let pixels: PixelWatch | undefined;
  try {
    if (!window.minimized) pixels = await PixelWatch.start(call, window.rect);
    let last = { layout: await layout(), at: performance.now(), what: 'it had only just been watched' };
    const quiet = async (): Promise<boolean> => {
      const asked = performance.now();
      const [now, repainted, heard] = await Promise.all([layout(), pixels?.changed(), events?.take()]);
      const what = repainted ? 'its picture' : heard?.length ? 'its elements' : now !== last.layout && 'its windows';
      if (what) last = { layout: now, at: performance.now(), what: `${what} kept changing` };
      return asked - last.at >= quietMs;
    };
    if (await poll(quiet, { timeoutMs, signal: call.signal }))
      return { waitedMs: Math.round(performance.now() - start) };
    throw new GlasshandError('timeout', `The window was not idle within ${timeoutMs} ms: ${last.what}`, {
      hint: 'It may show an animation. Use wait_for_element for what you expect instead.',
    });
  } finally {
    pixels?.close();
    events?.close();
  }
}
