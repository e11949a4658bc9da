import type { Clipboard, Pins } from '../../../desktop/clipboard.js';
import { hostedPorts } from '../../linux/clipboard/ports.js';
import { readClipboard } from './reader.js';
import type { XConnection } from '../protocol/connection.js';

export function clipboardAndPins(x: XConnection, env: NodeJS.ProcessEnv): { clipboard: Clipboard; pins: Pins } {
  const { DISPLAY, XAUTHORITY, HOME } = env;
  return hostedPorts({
    kind: 'x11',
    key: DISPLAY!.replace(/^unix:/, ':').replace(/\.0$/, ''),
    env: { DISPLAY, XAUTHORITY, HOME },
    sync: () => x.sync(),
    read: () => readClipboard(x),
  });
}
