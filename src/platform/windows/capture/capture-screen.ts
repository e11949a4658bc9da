import { intersection, rectOf, type Rect, type Size } from '../../../desktop/geometry.js';
import type { Pixels } from '../../../desktop/screens.js';
import { Bitmap, blit } from './bitmap.js';
import { currentScale } from './monitors.js';
import { failure, user32 } from '../native/api.js';
import * as C from '../native/constants.js';
import { scaleRect, type Scale } from './scale.js';

export interface CapturePlan {
  size: Size;
  /** `source` is physical, and `target` lies in the picture. */
  parts: { source: Rect; target: Rect }[];
}

/** How to picture a logical rect. Across screens, the picture has the finest of their scales. */
export function planCapture(scale: Scale, rect: Rect): CapturePlan {
  const touched = scale.monitors.flatMap(({ logical, physical, dpr }) => {
    const part = intersection(rect, logical);
    return part
      ? [{ part, dpr, source: scaleRect(part, logical, physical), whole: scaleRect(rect, logical, physical) }]
      : [];
  });
  const { w, h } = touched.toSorted((a, b) => b.dpr - a.dpr)[0]?.whole ?? rect;
  const size = { width: w, height: h };
  return { size, parts: touched.map(({ part, source }) => ({ source, target: scaleRect(part, rect, rectOf(size)) })) };
}

export function captureScreen(rect: Rect): Pixels {
  return copyScreen(planCapture(currentScale(), rect));
}

export function copyScreen({ size, parts }: CapturePlan): Pixels {
  return Bitmap.use(size, (bitmap) => {
    const screen = user32.GetDC(0);
    try {
      for (const { source, target } of parts) {
        if (blit(screen, source, bitmap.dc, target, C.CAPTUREBLT)) continue;
        throw failure(
          'The screen cannot be read',
          'It may be locked, show an elevation prompt, or be a minimized remote session. Ask the user.',
        );
      }
    } finally {
      user32.ReleaseDC(0, screen);
    }
    return bitmap.read();
  });
}
