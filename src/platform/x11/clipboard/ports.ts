import type { Clipboard, Pins } from '../../../desktop/clipboard.js';
import { hostedPorts } from '../../linux/clipboard/ports.js';
import { readClipboard } from './reader.js';
import type { Display } from '../display.js';
import { X11Origins } from './origin.js';

export function clipboardAndPins(display: Display): { clipboard: Clipboard; pins: Pins } {
  const { x, env } = display;
  const origins = new X11Origins(display);
  return hostedPorts({
    kind: 'x11',
    key: env.DISPLAY!.replace(/^unix:/, ':').replace(/\.0$/, ''),
    env,
    sync: () => x.sync(),
    origin: (selection) => origins.of(selection),
    read: () => readClipboard(x),
  });
}
