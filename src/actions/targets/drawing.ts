// An icon or an empty field that was marked in the pixels. Only its looks say that it is still there.
import type { GlasshandError } from '../../base/errors.js';
import type { Point, Rect } from '../../desktop/geometry.js';
import { looksSame, thumbnailOf } from '../../ocr/marks/thumbnail.js';
import type { Aim } from '../../safety/hands.js';
import type { SeenWindow } from '../../safety/seen-window.js';
import type { ControlCall } from '../call.js';
import { captureArea } from '../capture/views.js';
import { checkReachable } from './ocr.js';
import type { Target } from './target.js';

interface Parts {
  window: SeenWindow;
  point: Point;
  name: string;
  drawing: { rect: Rect; thumbnail: string };
  /** Its label, which has to be there too. */
  caption?: Target;
  gone: GlasshandError;
}

export function drawingTarget({ window, point, name, drawing, caption, gone }: Parts): Target {
  async function aim(call: ControlCall): Promise<Aim> {
    const text = await caption?.aim(call);
    const verify: Aim['verify'] = async (there) => {
      await text?.verify?.(there);
      await checkReachable(call, window, { center: point, text: name });
      if (!looksSame(drawing.thumbnail, await thumbnailOf((await captureArea(call, drawing.rect)).pixels))) throw gone;
    };
    return { point, label: text?.label, verify };
  }
  return { where: point, label: caption?.label, limit: caption?.limit ?? { attempts: 1 }, aim };
}
