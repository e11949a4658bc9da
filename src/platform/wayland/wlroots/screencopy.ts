import type { Rect } from '../../../desktop/geometry.js';
import type { Pixels } from '../../../desktop/screens.js';
import { cutOut, type Frame } from '../frames.js';
import type { Output } from '../outputs.js';
import type { Wire } from '../wire/connection.js';
import { awaitStep, chooseLayout, SharedFrame } from './shared-frame.js';

/** A part of what an output shows now. */
export async function screencopy(wire: Wire, output: Output, part: Rect): Promise<Pixels> {
  // The whole output, because compositors round a region in different ways at a fractional scale.
  const copy = wire.offered('zwlr_screencopy_manager_v1') ? wlrScreencopy : imageCopyCapture;
  return cutOut(await copy(wire, output), output.rect, part);
}

async function wlrScreencopy(wire: Wire, output: Output): Promise<Frame> {
  const manager = wire.use('zwlr_screencopy_manager_v1');
  let shared: SharedFrame | undefined;
  let bottomUp = false;
  let settle: (copied: boolean) => void;
  const copied = new Promise<boolean>((resolve) => (settle = resolve));
  const frame = wire.create('zwlr_screencopy_frame_v1', {
    buffer(format, width, height, stride) {
      shared = new SharedFrame(wire, { format, width, height, stride });
      frame.send('copy', shared.buffer);
    },
    flags: (flags) => (bottomUp = (flags & 1) !== 0),
    ready: () => settle(true),
    failed: () => settle(false),
  });
  manager.send('capture_output', frame, 0, output.proxy);
  try {
    await awaitStep(wire, output.name, copied);
    return { ...shared!.read(), bottomUp, transform: output.transform };
  } finally {
    frame.send('destroy');
    shared?.destroy();
  }
}

/** The standard successor, which is all that COSMIC has. Only a session's first frame comes without a change on screen. */
export async function imageCopyCapture(wire: Wire, output: Output): Promise<Frame> {
  const sources = wire.use('ext_output_image_capture_source_manager_v1');
  const manager = wire.use('ext_image_copy_capture_manager_v1');
  const source = wire.create('ext_image_capture_source_v1');
  sources.send('create_source', source, output.proxy);
  const formats: number[] = [];
  let size = { width: 0, height: 0 };
  let transform = 0;
  let settle: (succeeded: boolean) => void;
  const step = (): Promise<void> => awaitStep(wire, output.name, new Promise((resolve) => (settle = resolve)));
  let described = (): void => settle(true);
  const session = wire.create('ext_image_copy_capture_session_v1', {
    buffer_size: (width, height) => (size = { width, height }),
    shm_format: (format) => formats.push(format),
    done: () => described(),
    stopped: () => settle(false),
  });
  manager.send('create_session', session, source, 0);
  try {
    await step();
    described = () => undefined;
    const shared = new SharedFrame(wire, chooseLayout(size, formats));
    const frame = wire.create('ext_image_copy_capture_frame_v1', {
      transform: (applied) => (transform = applied),
      ready: () => settle(true),
      failed: () => settle(false),
    });
    session.send('create_frame', frame);
    frame.send('attach_buffer', shared.buffer);
    frame.send('damage_buffer', 0, 0, size.width, size.height);
    frame.send('capture');
    try {
      await step();
      return { ...shared.read(), bottomUp: false, transform };
    } finally {
      frame.send('destroy');
      shared.destroy();
    }
  } finally {
    session.send('destroy');
    source.send('destroy');
  }
}
