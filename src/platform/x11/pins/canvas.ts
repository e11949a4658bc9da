import { GlasshandError } from '../../../base/errors.js';
import type { Rect, Size } from '../../../desktop/geometry.js';
import type { Pixels } from '../../../desktop/screens.js';
import type { XConnection } from '../protocol/connection.js';
import type { Visual } from '../protocol/handshake.js';
import { Op } from '../protocol/core.js';
import { pack, pad, words } from '../protocol/wire.js';

const Render = {
  QueryPictFormats: 1,
  CreatePicture: 4,
  FreePicture: 7,
  Composite: 8,
  SetPictureTransform: 28,
  SetPictureFilter: 30,
};
const trueColour: Visual = { depth: 24, masks: [0xff0000, 0xff00, 0xff] };
const zPixmap = 2;
const sourceOperator = 1;
/** The attribute `repeat`, set to `pad`: without it the filter would blend the edges with black. */
const padEdges = [1, 2];
const one = 0x10000;

/** The RENDER extension, and its names for our pixels' format and the screen's. */
export interface Renderer {
  opcode: number;
  ours: number;
  screen: number;
}

export async function findRenderer(x: XConnection): Promise<Renderer> {
  const opcode = (await x.extension('RENDER'))?.opcode;
  const reply = opcode ? await x.request(opcode, Render.QueryPictFormats) : Buffer.alloc(32);
  const formats = Array.from({ length: reply.readUInt32LE(8) }, (_, index) => reply.subarray(32 + index * 28));
  const formatOf = ({ depth, masks }: Visual): number | undefined =>
    formats
      .find(
        (format) =>
          format[5] === depth &&
          masks.every((mask, at) => mask === format.readUInt16LE(10 + at * 4) << format.readUInt16LE(8 + at * 4)),
      )
      ?.readUInt32LE(0);
  const [ours, screen] = [formatOf(trueColour), formatOf(x.setup.visuals.get(x.setup.rootVisual)!)];
  if (opcode && ours && screen && x.setup.bitsPerPixel.get(24) === 32) return { opcode, ours, screen };
  throw new GlasshandError('unsupported', 'This X server cannot draw scaled pictures in true colour', {
    hint: 'Use copy_shot_to_clipboard instead.',
  });
}

/** A picture that is kept in the X server, which draws it into a window at any size. */
export class Canvas {
  readonly size: Size;
  private readonly source: number;
  private readonly target: number;

  constructor(
    private readonly x: XConnection,
    private readonly renderer: Renderer,
    window: number,
    pixels: Pixels,
  ) {
    this.size = { width: pixels.width, height: pixels.height };
    [this.source, this.target] = [x.newId(), x.newId()];
    const pixmap = upload(x, pixels);
    x.send(renderer.opcode, Render.CreatePicture, words(this.source, pixmap, renderer.ours, ...padEdges));
    x.send(renderer.opcode, Render.CreatePicture, words(this.target, window, renderer.screen, 0));
    x.send(renderer.opcode, Render.SetPictureFilter, pack('I Hxx', this.source, 4), pad(Buffer.from('good')));
    x.send(Op.FreePixmap, 0, words(pixmap));
    x.freeId(pixmap);
  }

  /** Draws `area` of a window that the picture fills. */
  draw(window: Rect, { x, y, w, h }: Rect): void {
    const { opcode } = this.renderer;
    const [across, down] = [this.size.width / window.w, this.size.height / window.h].map((step) =>
      Math.round(step * one),
    );
    this.x.send(opcode, Render.SetPictureTransform, words(this.source, across!, 0, 0, 0, down!, 0, 0, 0, one));
    this.x.send(
      opcode,
      Render.Composite,
      pack('Bxxx III hh hh hh HH', sourceOperator, this.source, 0, this.target, x, y, 0, 0, x, y, w, h),
    );
  }

  free(): void {
    for (const picture of [this.source, this.target]) {
      this.x.send(this.renderer.opcode, Render.FreePicture, words(picture));
      this.x.freeId(picture);
    }
  }
}

function upload(x: XConnection, { data, width, height }: Pixels): number {
  const [pixmap, context] = [x.newId(), x.newId()];
  x.send(Op.CreatePixmap, 24, pack('II HH', pixmap, x.root, width, height));
  x.send(Op.CreateGC, 0, words(context, pixmap, 0));
  const band = Math.floor((x.setup.maxRequestBytes - 24) / (width * 4));
  for (let top = 0; top < height; top += band) {
    const rows = Math.min(band, height - top);
    const image = Buffer.allocUnsafe(rows * width * 4);
    for (let to = 0, from = top * width * 3; to < image.length; to += 4, from += 3) {
      image.writeUInt32LE(data.readUIntBE(from, 3), to);
    }
    if (!x.setup.littleEndianImages) image.swap32();
    x.send(Op.PutImage, zPixmap, pack('II HH hh BBxx', pixmap, context, width, rows, 0, top, 0, 24), image);
  }
  x.send(Op.FreeGC, 0, words(context));
  x.freeId(context);
  return pixmap;
}
