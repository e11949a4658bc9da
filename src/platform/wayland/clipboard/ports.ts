import type { Desktop } from '../../../desktop/desktop.js';
import { hostedPorts } from '../../linux/clipboard/ports.js';
import type { Placed } from '../windows.js';
import type { Wire } from '../wire/connection.js';
import { DataControl, dataControlOf } from './data-control.js';

export function clipboardAndPins(
  wire: Wire,
  socket: string,
  focused: () => Promise<Placed | undefined>,
): Pick<Desktop, 'clipboard' | 'pins'> {
  let control: DataControl | undefined;
  return hostedPorts({
    kind: 'wayland',
    key: socket,
    env: { WAYLAND_DISPLAY: socket },
    async sync() {
      await wire.sync();
      if (!dataControlOf(wire)) wire.needed('ext_data_control_manager_v1');
    },
    read: async () => (control ??= new DataControl(wire)).read(),
    // For an X11 program, the compositor does the fetching.
    taker: () => focused().then((window) => (window?.xwayland ? undefined : window?.pid)),
  });
}
